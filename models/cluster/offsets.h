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
    /// The start of the oldest open transaction, or the end if no transaction is open.
    Stable,
    /// The first offset on the leader's own disk. Earlier ones are in tiered storage.
    LocalStart,
};

/// Stands for the first record whose timestamp is this or later.
struct AtTime {
    std::int64_t ms = 0;
};

using LogPosition = std::variant<LogEnd, AtTime, MessageId>;

/// The offset returned for a time that is later than every record.
constexpr std::int64_t pastLastRecord = INT64_MAX;

constexpr std::int64_t unknownOffset = -1;
/// The offset returned for a message id that the partition does not hold.
constexpr std::int64_t foreignId = -2;

/// A partition's statistics, from brokers that keep them.
struct Counters {
    /// Bytes written since the record counter started.
    std::int64_t bytes = unknownOffset;
    std::int64_t storedBytes = unknownOffset;
    /// The backlog of the group that is furthest behind.
    std::int64_t backlog = unknownOffset;
    /// The broker that keeps these counters. A new owner starts again from 0.
    std::optional<int> broker;
};

struct OffsetReading {
    std::int64_t offset = unknownOffset;
    /// When this partition's reply arrived. A slow broker delays only its own partitions.
    Clock::time_point time;
    Counters counters;
    /// True if the partition was not polled in this sweep, and this reading repeats the previous one.
    bool held = false;
    /// True if compaction has stored records outside the log, where a read does not reach them.
    bool compactedApart = false;
    /// How long the broker took to answer.
    float seconds = 0;
    /// For a log's end: the epoch of the leader that answered. Negative if unknown.
    int leaderEpoch = -1;
    /// Why the offset is unknown. Null if no answer came at all. Partitions with the same fault may share the error.
    std::shared_ptr<const Error> error;
};

/// Polls the offsets of a set of partitions.
class OffsetReader {
public:
    virtual ~OffsetReader() = default;

    /// Returns one reading for each partition, topic after topic. A reply that misses the deadline is used by a later
    /// sweep.
    virtual std::vector<OffsetReading> sweep(Clock::time_point deadline, std::stop_token stop) = 0;
    /// Switches to new topics and leaders. Each partition keeps its place in the queue, so frequent changes starve
    /// none.
    virtual void retarget(const Metadata& metadata) = 0;
};

/// For a cluster whose brokers count each partition's records and bytes, and report its size and backlog.
class PartitionCounters {
public:
    virtual ~PartitionCounters() = default;

    /// The reader's readings are counts of records written, not offsets, and may restart at 0.
    virtual std::unique_ptr<OffsetReader> counterReader(const Metadata& metadata) = 0;
};

/// For a cluster whose records are identified by message ids. Its offsets are Topicscope's own numbering, one for each
/// batch, so users are shown the id instead.
class MessageIds {
public:
    virtual ~MessageIds() = default;

    /// Returns the message id at a recently read offset. Does not block.
    [[nodiscard]] virtual QString idText(const TopicPartition& place, std::int64_t offset) const = 0;
    /// When the entry at a recently read offset was published, in milliseconds since the epoch. Attaches no reader.
    virtual Result<std::int64_t> publishTime(const Topic& topic, int partition, std::int64_t offset,
                                             std::stop_token stop) = 0;
    /// For each partition, the mean number of records in a batch since its broker loaded it. 1 if that is unknown.
    virtual std::vector<double> recordsPerOffset(const Topic& topic, std::stop_token stop) = 0;
};

} // namespace topicscope
