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
    /// The last 15 minutes where they hold enough records, else the whole log.
    struct Recent {};
    struct WholeLog {};

    std::variant<Recent, WholeLog, AtTime> from;
    int records = limits::sampledRecords;
    int bytes = limits::sampledBytes;
};

/// Reads runs of records from all over the stretch, in every partition, and weights each by the offsets it stands for.
/// Blocks. `progress` is told the share that is done.
Result<TopicSample> sampleTopic(Cluster& cluster, const Topic& topic, const SampleRequest& request,
                                const std::stop_token& stop, const std::function<void(double)>& progress = {});

} // namespace topicscope
