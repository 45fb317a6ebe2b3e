#pragma once

#include "models/cluster/cluster.h"
#include "models/rates/storage.h"

namespace topicscope::cli {

/// Reads the sizes of the metadata's partitions, and warns of those that are unknown or estimated. Blocks.
Storage readSizes(Cluster& cluster, const Metadata& metadata);

struct TierStart {
    std::int64_t remote = 0;
    std::int64_t local = 0;
};
using TierStarts = std::map<TopicPartition, TierStart>;

/// Has only the partitions whose oldest records are in tiered storage alone.
TierStarts readTierStarts(Cluster& cluster, const Metadata& metadata);

} // namespace topicscope::cli
