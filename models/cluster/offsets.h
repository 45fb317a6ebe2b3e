#pragma once

#include "models/cluster/clock.h"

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
};

/// Stands for the first record whose timestamp is this or later.
struct AtTime {
    std::int64_t ms = 0;
};

using LogPosition = std::variant<LogEnd, AtTime>;

/// The answer to a time that is later than every record.
constexpr std::int64_t pastLastRecord = INT64_MAX;

constexpr std::int64_t unknownOffset = -1;

struct OffsetReading {
    std::int64_t offset = unknownOffset;
    /// When this partition's own reply arrived, which a slow broker delays for its partitions only.
    Clock::time_point time;
};

/// Reads the offsets of a fixed set of partitions, again and again.
class OffsetReader {
public:
    virtual ~OffsetReader() = default;

    /// One reading a partition, topic after topic. A reply that misses the deadline counts in a later sweep.
    virtual std::vector<OffsetReading> sweep(Clock::time_point deadline, std::stop_token stop) = 0;
};

} // namespace topicscope
