#pragma once

#include "models/cluster/gated_cluster.h"

namespace topicscope {

/// A topic that exists only for one run of the lab.
NewTopic planScratchTopic(Cluster& cluster, const Metadata& metadata, int partitions);

// Neither call takes a stop token, because a call that is abandoned half-way would leave the topic behind. Both block.

/// If the outcome of the creation is unknown, waits for the topic to appear, removes it, and then fails.
Result<> createScratchTopic(const GatedCluster& cluster, const NewTopic& topic);
Result<> removeScratchTopic(const GatedCluster& cluster, const NewTopic& topic);

} // namespace topicscope
