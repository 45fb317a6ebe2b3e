#pragma once

#include "models/cluster/cluster.h"
#include "models/lab/workload.h"

namespace topicscope {

namespace limits {
constexpr int sampledRecords = 100'000;
constexpr int sampledKeyBytes = 8 << 20;
constexpr int sampledBytes = 256 << 20;
constexpr int sampleSeconds = 30;
} // namespace limits

struct KeySample {
    /// Oldest first.
    KeyList keys;
    int partitions = 0;
    /// Why the sample is smaller or less even than asked for; empty if it is not.
    QString shortfall;
};

/// Reads the keys of a topic's newest records, taking from each partition in proportion to its offset span. Blocks.
Result<KeySample> sampleKeys(Cluster& cluster, const Topic& topic, int records, const std::stop_token& stop);

} // namespace topicscope
