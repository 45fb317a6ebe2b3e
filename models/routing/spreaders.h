#pragma once

#include <QString>

#include <cstdint>
#include <functional>
#include <optional>

namespace topicscope {

/// What one producer knows when it routes.
struct SenderContext {
    int partitions = 1;
    /// Which of the parallel producers this is.
    int sender = 0;
    /// Absent values take the client's default.
    std::optional<int> batchBytes;
    std::optional<int> lingerMs;
    std::uint64_t seed = 0;
};

/// Picks the partition of one producer's next record, from its size and the time since the start.
using Spreader = std::function<int(int recordBytes, double timeMs)>;

/// How a client places the records whose key does not decide.
struct SpreadRule {
    QString description;
    Spreader (*start)(const SenderContext&) = nullptr;
    /// Chance plays a part, so a seeded simulation shows a typical spread and no particular record's partition.
    bool simulated = true;
};

namespace spread {

extern const SpreadRule random;
extern const SpreadRule javaSticky;
extern const SpreadRule librdkafkaSticky;

} // namespace spread
} // namespace topicscope
