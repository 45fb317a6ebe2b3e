#pragma once

#include "models/cluster/cluster.h"
#include "models/diagnosis/topic_sample.h"

namespace topicscope {

namespace limits {
constexpr int sampledRecords = 100'000;
constexpr int sampledKeyBytes = 8 << 20;
constexpr int sampledBytes = 256 << 20;
constexpr int sampleSeconds = 30;
} // namespace limits

struct SampleRequest {
    /// The last 15 minutes if they hold enough records, or else the whole log.
    struct Recent {};
    struct WholeLog {};

    std::variant<Recent, WholeLog, AtTime> from;
    int records = limits::sampledRecords;
    int bytes = limits::sampledBytes;
};

/// Reads runs of records from across the requested time range, in every partition, and weights each run by the offsets
/// that it represents. `progress` receives the fraction done. Blocks.
Result<TopicSample> sampleTopic(Cluster& cluster, const Topic& topic, const SampleRequest& request,
                                const std::stop_token& stop, const std::function<void(double)>& progress = {});

} // namespace topicscope
