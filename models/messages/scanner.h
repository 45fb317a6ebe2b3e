#pragma once

#include "models/messages/scan_plan.h"

namespace topicscope {

struct ScanStatus {
    enum class State { Reading, Following, Finished, CountReached, Stopped };

    State state = State::Reading;
    std::int64_t scanned = 0;
    std::int64_t matched = 0;
    /// Records that did not match, but could not be fully searched.
    std::int64_t blind = 0;
    std::int64_t bytes = 0;
    /// Of the offsets that were there when the read began, from 0 to 1.
    double progress = 0;
    double seconds = 0;
    bool filtered = false;
    bool whole = false;
    QStringList notes;
    std::vector<Error> problems;

    /// Whether every record that was asked for was looked at.
    [[nodiscard]] bool complete() const { return state == State::Finished && problems.empty(); }
    /// One sentence that says what was found, and whether the scan was complete.
    [[nodiscard]] QString summary() const;
    /// The problems and the notes, a line each.
    [[nodiscard]] QStringList details() const;
};

/// No two calls overlap, and a call that blocks holds the scan up.
struct ScanSink {
    /// Each partition's records come in order. A failure ends the scan.
    std::function<Result<>(const QString& topic, const RecordView&, const Codecs&)> record;
    /// About ten times a second.
    std::function<void(const ScanStatus&)> progress = [](const ScanStatus&) {};
};

/// Reads, searches on several threads, and hands the matches to the sink. Blocks. A stop still gives a status.
Result<ScanStatus> scan(Cluster& cluster, const ScanRequest& request, const ScanSink& sink,
                        const std::stop_token& stop);

} // namespace topicscope
