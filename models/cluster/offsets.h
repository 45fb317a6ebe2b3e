#pragma once

#include "models/cluster/clock.h"
#include "models/cluster/message_id.h"

#include <cstdint>
#include <stop_token>
#include <variant>
#include <vector>

namespace topicscope {

enum class LogEnd {
    Start,
    End,
    /// Where the oldest open transaction begins; without one, the end.
    Stable,
    /// A count of the records written, for rates. It may begin again at 0, and need not be an offset.
    Written,
};

/// Stands for the first record whose timestamp is this or later.
struct AtTime {
    std::int64_t ms = 0;
};

using LogPosition = std::variant<LogEnd, AtTime, MessageId>;

/// The answer to a time that is later than every record.
constexpr std::int64_t pastLastRecord = INT64_MAX;

constexpr std::int64_t unknownOffset = -1;
/// The answer to a message id that the partition does not hold.
constexpr std::int64_t foreignId = -2;

/// What brokers that count tell of a partition.
struct Counters {
    /// Written, since the count of records began.
    std::int64_t bytes = unknownOffset;
    std::int64_t storedBytes = unknownOffset;
    /// Of the group that is furthest behind.
    std::int64_t backlog = unknownOffset;
    /// The broker that counted. Another one counts from 0.
    std::optional<int> broker;
};

struct OffsetReading {
    std::int64_t offset = unknownOffset;
    /// When this partition's own reply arrived, which a slow broker delays for its partitions only.
    Clock::time_point time;
    Counters counters;
    /// The partition was not asked in this sweep, and this is its last reading.
    bool held = false;
    /// Compaction keeps records apart from the log, which a read does not reach.
    bool compactedApart = false;
    /// How long the broker took to answer.
    float seconds = 0;
};

/// Reads the offsets of a fixed set of partitions, again and again.
class OffsetReader {
public:
    virtual ~OffsetReader() = default;

    /// One reading a partition, topic after topic. A reply that misses the deadline counts in a later sweep.
    virtual std::vector<OffsetReading> sweep(Clock::time_point deadline, std::stop_token stop) = 0;
};

} // namespace topicscope
