#pragma once

#include "models/base/error.h"
#include "models/cluster/edit.h"

#include <QDateTime>
#include <QStringList>

#include <vector>

namespace topicscope {

namespace limits {
/// The most pairs of old and new values that are logged for one change.
constexpr int loggedValues = 10'000;
} // namespace limits

enum class ChangeOutcome { Done, Failed, Unknown, Blocked, Partial };

/// Indexed by ChangeOutcome.
inline const QStringList outcomeNames{"done", "failed", "outcome unknown", "blocked", "partial"};

/// One value that a change replaces. A side is absent if the value did not exist.
struct ValueChange {
    /// Such as "retention.ms" or "orders:3".
    QString item;
    std::optional<QString> before;
    std::optional<QString> after;

    bool operator==(const ValueChange&) const = default;
};

/// The outcomes of the records or partitions that a change covers. The remainder of `requested` was never tried.
struct ChangeCounts {
    qint64 requested = 0;
    qint64 done = 0;
    qint64 failed = 0;
    qint64 unknown = 0;

    [[nodiscard]] qint64 untried() const { return requested - done - failed - unknown; }
    [[nodiscard]] ChangeOutcome outcome() const;
    /// Such as "2 of 3 partitions reset, 1 failed", for the noun "partition" and the `doneWord` "reset".
    [[nodiscard]] QString text(const QString& noun, const QString& doneWord, const QString& untriedWord) const;
    bool operator==(const ChangeCounts&) const = default;
};

/// One change to a cluster.
struct Activity {
    /// When the change began, or ended if it has.
    QDateTime time;
    QString connection;
    QString servers;
    /// How the connection logged in.
    QString login;
    QString action;
    /// Links an intent's log line to its outcome's log line. Empty in a log of version 1.
    QString id;
    /// False while only the intent has been logged.
    bool finished = true;
    ChangeOutcome outcome = ChangeOutcome::Unknown;
    QString detail;
    std::optional<ChangeCounts> counts;
    std::vector<ValueChange> values;
    /// In an entry that was read, how many values exceeded `limits::loggedValues`.
    qint64 valuesLeftOut = 0;
    /// The entry's index among the entries that were read.
    int position = 0;
    /// Kafka's cluster id. Empty in older entries, for Pulsar, and for a change that needed no cluster.
    QString clusterId;
    /// What an undo would restore. Empty for a change that cannot be undone.
    std::vector<Edit> edits;

    [[nodiscard]] QString key() const
    {
        return id.isEmpty() ? QString::number(time.toMSecsSinceEpoch()) + ':' + QString::number(position) : id;
    }
};

/// Every change that this user's Topicscope made to any cluster, as JSON Lines. Any thread or process may append.
class ActivityLog {
public:
    explicit ActivityLog(QString path = defaultPath()) : m_path(std::move(path)) {}

    static QString defaultPath();
    [[nodiscard]] const QString& path() const { return m_path; }

    [[nodiscard]] Result<> add(const Activity& activity) const;
    /// The changes in the last few megabytes, newest first, with each intent replaced by its outcome. A line that
    /// cannot be read becomes an entry that says so.
    [[nodiscard]] Result<std::vector<Activity>> newest() const;

private:
    QString m_path;
};

} // namespace topicscope
