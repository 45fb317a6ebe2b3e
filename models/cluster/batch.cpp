#include "models/cluster/batch.h"

#include "models/base/format.h"

namespace topicscope {

using namespace std::chrono_literals;

namespace {

constexpr auto readBackTime = 10s;

void countOutcome(ChangeCounts& counts, const Result<>& outcome)
{
    if (outcome) {
        ++counts.done;
    } else if (outcome.error().kind == ErrorKind::OutcomeUnknown) {
        ++counts.unknown;
    } else if (outcome.error().kind != ErrorKind::Cancelled) {
        ++counts.failed;
    }
}

} // namespace

QString BatchItem::status() const
{
    if (obstacle) {
        return needless() ? "unchanged" : "skipped";
    }
    if (!outcome || *outcome) {
        return outcome ? "done" : "planned";
    }
    const ErrorKind kind = outcome->error().kind;
    if (kind == ErrorKind::Cancelled) {
        return "skipped";
    }
    return kind == ErrorKind::OutcomeUnknown ? "outcome unknown" : "failed";
}

QString BatchItem::remark() const
{
    const auto error = outcome ? firstError(*outcome) : obstacle;
    return error ? error->oneLine() : note;
}

void Batch::add(std::vector<BatchItem> items, Operation operation)
{
    if (!items.empty()) {
        m_parts.push_back({m_items.size(), std::move(operation)});
        std::ranges::move(items, std::back_inserter(m_items));
    }
}

void Batch::addOne(BatchItem item, std::function<Result<>(const std::stop_token&)> change)
{
    add({std::move(item)},
        [change = std::move(change)](const std::stop_token& stop) { return std::vector{change(stop)}; });
}

void Batch::skip(BatchItem item, Error reason)
{
    // That kind marks an item that needs no change.
    reason.kind = reason.kind == ErrorKind::AlreadyExists ? ErrorKind::InvalidInput : reason.kind;
    item.obstacle = std::move(reason);
    m_items.push_back(std::move(item));
}

void Batch::skipNeedless(BatchItem item, const QString& reason)
{
    item.obstacle = Error{ErrorKind::AlreadyExists, reason};
    m_items.push_back(std::move(item));
}

void Batch::append(Batch other)
{
    for (Part& part : other.m_parts) {
        m_parts.push_back({m_items.size() + part.first, std::move(part.operation)});
    }
    std::ranges::move(other.m_items, std::back_inserter(m_items));
    for (const QString& warning : std::as_const(other.m_warnings)) {
        warn(warning);
    }
}

void Batch::warn(const QString& warning)
{
    if (!m_warnings.contains(warning)) {
        m_warnings.append(warning);
    }
}

bool Batch::risky() const
{
    return std::ranges::any_of(m_items, [](const BatchItem& item) { return item.risky && !item.obstacle; });
}

ChangeCounts Batch::counts() const
{
    ChangeCounts counts;
    for (const BatchItem& item : m_items) {
        counts.requested += item.obstacle ? 0 : 1;
        if (item.outcome) {
            countOutcome(counts, *item.outcome);
        }
    }
    return counts;
}

qsizetype Batch::skipped() const
{
    return std::ranges::count_if(m_items, [](const BatchItem& item) { return item.obstacle && !item.needless(); });
}

QString Batch::summary() const
{
    const ChangeCounts all = counts();
    QStringList sentences{"Nothing to change."};
    if (all.requested > 0) {
        sentences = {m_applied ? all.text("change", "made and verified", "not tried") + '.'
                               : format::counted(all.requested, "change") + " to make."};
    } else if (skipped() > 0) {
        sentences = {"No change can be made."};
    }
    if (skipped() > 0) {
        sentences.append(format::count(skipped()) + " skipped.");
    }
    if (const qint64 needless = std::ranges::count_if(m_items, &BatchItem::needless);
        needless > 0 && all.requested > 0) {
        sentences.append(format::count(needless) + " unchanged.");
    }
    return sentences.join(' ');
}

Result<> Batch::apply(Gate& gate, const std::stop_token& stop, const std::function<void(double)>& progress)
{
    if (auto writable = gate.checkWritable(m_title); !writable) {
        return writable;
    }
    m_applied = true;
    const std::vector<Part> parts = std::exchange(m_parts, {});
    for (size_t done = 0; done < parts.size() && !stop.stop_requested(); ++done) {
        size_t index = parts[done].first;
        for (Result<>& outcome : parts[done].operation(stop)) {
            m_items.at(index++).outcome = std::move(outcome);
        }
        if (progress) {
            progress((done + 1.0) / parts.size());
        }
    }
    for (BatchItem& item : m_items) {
        if (!item.obstacle && !item.outcome) {
            item.outcome = fail(ErrorKind::Cancelled, "Stopped before this change was tried.");
        }
    }
    return {};
}

Result<> Batch::applyWhole(Gate& gate, const std::stop_token& stop)
{
    return apply(gate, stop).and_then([this]() -> Result<> {
        for (const BatchItem& item : m_items) {
            if (const auto error = item.outcome ? firstError(*item.outcome) : item.obstacle;
                error && !item.needless()) {
                return Failure(*error);
            }
        }
        return {};
    });
}

std::vector<Result<>> passTogether(Gate& gate, Intent intent, const std::vector<std::optional<Edit>>& edits,
                                   const std::stop_token& stop,
                                   const std::function<std::vector<Result<>>(const Permit&)>& change)
{
    intent.requested = std::ssize(intent.values);
    for (const auto& edit : edits) {
        if (edit) {
            intent.edits.push_back(*edit);
        }
    }
    const auto attempt = [&](const Permit& permit) -> Result<std::vector<Result<>>> {
        std::vector<Result<>> outcomes = change(permit);
        for (Result<>& outcome : outcomes) {
            outcome = outcome.map_error(inDoubtUnlessRefused);
        }
        return outcomes;
    };
    const auto describe = [&](const Result<std::vector<Result<>>>& outcomes) {
        ChangeReport report{.counts = ChangeCounts{*intent.requested}};
        report.values.emplace();
        report.edits.emplace();
        QString firstFailure;
        for (size_t i = 0; i < outcomes->size(); ++i) {
            const Result<>& outcome = (*outcomes)[i];
            countOutcome(*report.counts, outcome);
            if (!outcome && firstFailure.isEmpty()) {
                firstFailure = QString(". %1: %2").arg(intent.values[i].item, outcome.error().summary);
            }
            if (outcome || outcome.error().kind == ErrorKind::OutcomeUnknown) {
                report.values->push_back(intent.values[i]);
                if (edits[i]) {
                    report.edits->push_back(*edits[i]);
                }
            }
        }
        report.outcome = report.counts->outcome();
        if (report.outcome != ChangeOutcome::Done) {
            report.detail = report.counts->text("change", "made", "not tried") + firstFailure;
        }
        return report;
    };
    const auto outcomes = gate.pass(intent, stop, attempt, describe);
    return outcomes ? *outcomes : std::vector<Result<>>(intent.values.size(), Failure(outcomes.error()));
}

Result<> awaitReadBack(const std::function<Result<bool>()>& shows, const std::stop_token& stop)
{
    const auto deadline = Clock::now() + readBackTime;
    Result<bool> shown = shows();
    const auto mayStillShow = [&] { return shown ? !*shown : shown.error().kind != ErrorKind::NotAuthorized; };
    for (auto pause = 20ms; mayStillShow() && Clock::now() < deadline && sleepUntil(Clock::now() + pause, stop);
         pause = std::min(pause * 2, 500ms)) {
        shown = shows();
    }
    if (shown && *shown) {
        return {};
    }
    return fail(ErrorKind::OutcomeUnknown,
                shown ? "The change was accepted, but the cluster does not show it yet."
                      : "The change was accepted, but could not be verified. " + shown.error().summary);
}

Failure changedSincePreview()
{
    return invalid("This item has changed since the preview, so it was left alone.");
}

} // namespace topicscope
