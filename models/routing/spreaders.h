#pragma once

#include <QString>

#include <cstdint>
#include <functional>
#include <optional>

namespace topicscope {

/// The bytes of a Kafka batch that come before its records.
constexpr int batchHeaderBytes = 61;

/// What one producer knows when it routes.
struct SenderContext {
    int partitions = 1;
    /// Which of the parallel producers or subtasks this is.
    int sender = 0;
    /// Absent values take the client's default. For Pulsar they are the batch's size and publish delay.
    std::optional<int> batchBytes;
    std::optional<int> lingerMs;
    std::uint64_t seed = 0;
    /// How many brokers lead the partitions, in turn.
    int brokers = 3;
    /// The compressed size of a batch with that many bytes of records, as a fraction of them. Null without compression.
    std::function<double(std::int64_t bytes)> compressionRatio;
    /// How long the sender thread takes to finish a batch's compression.
    double compressionMs = 0;
};

/// Picks the partition of one producer's next record, from the bytes of its key, value and headers, and the time since
/// the start.
using Spreader = std::function<int(int recordBytes, double timeMs)>;

/// How a client routes records whose key does not determine the partition.
struct SpreadRule {
    QString description;
    Spreader (*start)(const SenderContext&) = nullptr;
    /// True if chance or timing plays a part. A seeded simulation then shows a typical spread, not each record's real
    /// partition.
    bool simulated = true;
    /// True if each producer writes to a single partition.
    bool pinsSender = false;
};

namespace spread {

extern const SpreadRule random;
extern const SpreadRule javaSticky;
extern const SpreadRule librdkafkaSticky;
extern const SpreadRule batchSticky;
extern const SpreadRule pythonBatchSticky;
extern const SpreadRule franzSticky;
extern const SpreadRule roundRobin;
extern const SpreadRule roundRobinAnywhere;
extern const SpreadRule skippingRoundRobin;
extern const SpreadRule single;
extern const SpreadRule bySubtask;
extern const SpreadRule pulsarByClock;
extern const SpreadRule pulsarByBatch;
extern const SpreadRule pulsarGoByBatch;

} // namespace spread
} // namespace topicscope
