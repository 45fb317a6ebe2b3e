#pragma once

#include "models/kafka/wire/log_walker.h"
#include "models/kafka/wire/routes.h"

namespace topicscope::kafka {

/// The progress of one range in the wire reader.
struct RangeFetch {
    OffsetRange range;
    wire::LogCursor cursor;
    /// Where the next fetch starts. It is ahead of `cursor` while a reply is being read.
    wire::LogCursor fetchFrom;
    wire::GapJudge gaps;
    /// Absent until the leader has been looked up, and after a failure.
    std::optional<wire::Route> route;
    bool inFlight = false;
    bool ended = false;
    /// Set if a fetch went by the topic's name, which says nothing of whether the topic is still the same.
    bool fetchedByName = false;
    /// When the range last got records, as a count of replies. Those that have waited longest are asked for first.
    std::int64_t lastServed = 0;
    /// Failures in a row, and when the first of them began.
    int failures = 0;
    Clock::time_point failingSince;
    Clock::time_point retryAt;
    /// Whether the listener has been told of the delay.
    bool delayTold = false;

    [[nodiscard]] bool follows() const { return range.to == OffsetRange::endless; }
};

/// Builds one Fetch request for ranges that share a leader. `brokers` is how many leaders the read has, which share
/// one budget of memory.
wire::FetchRequest fetchRequestFor(const std::vector<RangeFetch*>& fetches, Isolation isolation, size_t brokers);

} // namespace topicscope::kafka
