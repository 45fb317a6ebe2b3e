#pragma once

#include "models/base/clock.h"
#include "models/cluster/message_id.h"
#include "models/cluster/metadata.h"

#include <cstdint>
#include <memory>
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
    /// Why the offset is unknown. Null if no answer came at all. Partitions with the same fault may share the error.
    std::shared_ptr<const Error> error;
};

/// Reads the offsets of a set of partitions, again and again.
class OffsetReader {
public:
    virtual ~OffsetReader() = default;

    /// One reading a partition, topic after topic. A reply that misses the deadline counts in a later sweep.
    virtual std::vector<OffsetReading> sweep(Clock::time_point deadline, std::stop_token stop) = 0;
    /// Takes new topics and leaders. A partition keeps its place in the queue, so that none is starved by changes.
    virtual void retarget(const Metadata& metadata) = 0;
};

/// For a cluster whose brokers count each partition's records and bytes, and report its size and backlog.
class PartitionCounters {
public:
    virtual ~PartitionCounters() = default;

    /// Its readings are counts of records written, not offsets, and may start again at 0.
    virtual std::unique_ptr<OffsetReader> counterReader(const Metadata& metadata) = 0;
};

/// For a cluster whose records are known by message ids. An offset there stands for a whole batch, and is our own
/// numbering, so people are shown the id.
class MessageIds {
public:
    virtual ~MessageIds() = default;

    /// The id at an offset that was read a moment ago. Does not block.
    [[nodiscard]] virtual QString idText(const TopicPartition& place, std::int64_t offset) const = 0;
};

} // namespace topicscope
