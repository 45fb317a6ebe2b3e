#pragma once

#include "models/messages/scan_plan.h"

namespace topicscope {

struct ScanStatus {
    enum class State { Reading, Following, Finished, CountReached, Stopped };

    State state = State::Reading;
    std::int64_t scanned = 0;
    std::int64_t matched = 0;
    /// Records that did not match, but could not be fully searched.
    std::int64_t unsearchable = 0;
    std::int64_t bytes = 0;
    /// Records that were read and lie outside the chosen times. `scanned` does not count them.
    std::int64_t passedOver = 0;
    /// Offsets that were not read, on the assumption that their records are too late for the time range.
    std::int64_t assumedOffsets = 0;
    /// The fraction read, from 0 to 1, of the offsets that existed when the read began.
    double progress = 0;
    double seconds = 0;
    bool filtered = false;
    bool whole = false;
    bool tail = false;
    QStringList notes;
    /// Each names records that were asked for and are missing.
    std::vector<Error> problems;
    /// The first few of the `unsearchable` records, a line each with its place and the cause.
    QStringList unreadable;
    /// Why partitions are waiting at this moment.
    std::vector<Error> delays;
    /// For a read of each key's latest record: how many keys there are.
    std::optional<std::int64_t> keys;

    /// Whether the read did all that was asked, and lost nothing.
    [[nodiscard]] bool complete() const
    {
        return (state == State::Finished || state == State::CountReached) && problems.empty();
    }
    /// One sentence that says what was found, and whether the scan was complete.
    [[nodiscard]] QString summary() const;
    /// The problems, the delays and the notes, a line each.
    [[nodiscard]] QStringList details(qsizetype mostOfAKind = 5) const;
};

/// Receives a scan's output. Calls never overlap, and a call that blocks stalls the scan.
struct ScanSink {
    /// Each partition's records come in order. A failure ends the scan.
    std::function<Result<>(const QString& topic, const RecordView&, const Codecs&)> record;
    /// Called about ten times a second.
    std::function<void(const ScanStatus&)> progress = [](const ScanStatus&) {};
    /// Called before anything is read, and may change the ranges. A failure ends the scan.
    std::function<Result<>(ScanPlan&)> planned = [](ScanPlan&) { return Result<>(); };
    /// Called for each partition that has been read to the end of its range.
    std::function<void(const TopicPartition&)> ended = [](const TopicPartition&) {};
    /// Called for records that the read passes over because they are damaged or gone. They are among the problems too.
    std::function<void(const Error&)> lost = [](const Error&) {};
};

/// Reads and searches on several threads, and passes the matches to the sink. Returns a status even after a stop.
/// Blocks.
Result<ScanStatus> scan(Cluster& cluster, const ScanRequest& request, const ScanSink& sink,
                        const std::stop_token& stop);

} // namespace topicscope
