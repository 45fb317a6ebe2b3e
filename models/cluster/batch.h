#pragma once

#include "models/base/clock.h"
#include "models/cluster/gate.h"

#include <functional>

namespace topicscope {

/// One line of a batch's preview, and later of its results.
struct BatchItem {
    /// Such as a topic's name.
    QString subject;
    /// What changes, as it is shown. It never holds a secret.
    ValueChange value;
    /// What the user should know before agreeing.
    QString note;
    /// True if the change loses something, or overwrites what someone else did. The user must then confirm by typing.
    bool risky = false;
    /// True for a config, which without a value of its own still has one.
    bool inherits = false;
    /// Why the item is left out. Its kind is AlreadyExists if there is simply nothing to change.
    std::optional<Error> obstacle;
    /// Absent until the item has been tried.
    std::optional<Result<>> outcome;

    [[nodiscard]] bool needless() const { return obstacle && obstacle->kind == ErrorKind::AlreadyExists; }
    /// One of "planned", "unchanged", "skipped", "done", "failed" and "outcome unknown".
    [[nodiscard]] QString status() const;
    /// The reason for a skip or a failure, or else the note.
    [[nodiscard]] QString remark() const;
};

/// Changes that are previewed together, and then made with a result for each. Making a batch changes nothing.
class Batch {
public:
    /// Goes through the gate, reads its changes back, and returns a result for each of its items. Blocks.
    using Operation = std::function<std::vector<Result<>>(const std::stop_token&)>;

    /// `title` is such as "Delete 3 topics".
    explicit Batch(QString title = {}) : m_title(std::move(title)) {}

    /// Adds items that one operation changes together. Without items, the operation is dropped.
    void add(std::vector<BatchItem> items, Operation operation);
    void addOne(BatchItem item, std::function<Result<>(const std::stop_token&)> change);
    void skip(BatchItem item, Error reason);
    void skipNeedless(BatchItem item, const QString& reason = "Nothing to change.");
    void append(Batch other);
    /// Adds a sentence about the whole batch, unless it is there already.
    void warn(const QString& warning);

    [[nodiscard]] const QString& title() const { return m_title; }
    [[nodiscard]] const QStringList& warnings() const { return m_warnings; }
    [[nodiscard]] std::vector<BatchItem>& items() { return m_items; }
    [[nodiscard]] const std::vector<BatchItem>& items() const { return m_items; }
    [[nodiscard]] bool risky() const;
    /// Counts only the items that have no obstacle.
    [[nodiscard]] ChangeCounts counts() const;
    /// The items that were asked for and cannot be made.
    [[nodiscard]] qsizetype skipped() const;
    /// Such as "3 changes to make. 1 skipped.", or afterwards "2 of 3 changes made and verified, 1 failed."
    [[nodiscard]] QString summary() const;

    /// Gives each item its outcome, and goes on after a failure. Fails only if the connection is read-only. `progress`
    /// gets the share that is done. Blocks.
    Result<> apply(Gate& gate, const std::stop_token& stop, const std::function<void(double)>& progress = {});
    /// Applies the batch, and returns the first failure or obstacle among its items. Blocks.
    Result<> applyWhole(Gate& gate, const std::stop_token& stop);

private:
    struct Part {
        size_t first = 0;
        Operation operation;
    };

    QString m_title;
    QStringList m_warnings;
    std::vector<BatchItem> m_items;
    std::vector<Part> m_parts;
    bool m_applied = false;
};

/// Makes changes under one entry of the log, whose outcome keeps the values of those that were or may have been made.
/// `intent.values` has a value for each change, and `edits` an edit for each change that can be undone.
std::vector<Result<>> passTogether(Gate& gate, Intent intent, const std::vector<std::optional<Edit>>& edits,
                                   const std::stop_token& stop,
                                   const std::function<std::vector<Result<>>(const Permit&)>& change);

/// Reads until `shows` finds a change in effect, since the server that answers may hear of the change a moment later.
/// Fails as OutcomeUnknown if that never happens. Blocks.
Result<> awaitReadBack(const std::function<Result<bool>()>& shows, const std::stop_token& stop);

/// The same for many changes that one reading shows. Each success in `outcomes` for which `shows(reading, index)` never
/// holds becomes that failure.
template <class Read, class Shows>
void readBackEach(std::vector<Result<>>& outcomes, Read read, Shows shows, const std::stop_token& stop)
{
    std::vector<size_t> open;
    for (size_t i = 0; i < outcomes.size(); ++i) {
        if (outcomes[i]) {
            open.push_back(i);
        }
    }
    const auto allShow = [&] {
        return read().map([&](const auto& reading) {
            std::erase_if(open, [&](size_t i) { return shows(reading, i); });
            return open.empty();
        });
    };
    const Result<> confirmed = open.empty() ? Result<>() : awaitReadBack(allShow, stop);
    for (const size_t i : open) {
        outcomes[i] = confirmed;
    }
}

/// The error of an item that someone else changed between its preview and its turn.
Failure changedSincePreview();

} // namespace topicscope
