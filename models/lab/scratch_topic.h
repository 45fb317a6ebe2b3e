#pragma once

#include "models/cluster/gated_cluster.h"

namespace topicscope {

/// A topic that exists only for one run of the lab.
NewTopic planScratchTopic(Cluster& cluster, const Metadata& metadata, int partitions);

// Both calls block. A stop interrupts no request, because one that is abandoned half-way would leave the topic behind.

/// If the outcome is unknown, this waits for the topic to appear, or for a stop, and removes it before it fails.
Result<> createScratchTopic(const GatedCluster& cluster, const NewTopic& topic, const std::stop_token& stop);
/// For a topic that `createScratchTopic` has made. An unanswered request is repeated, but not after a stop.
Result<> removeScratchTopic(const GatedCluster& cluster, const NewTopic& topic, const std::stop_token& stop);

} // namespace topicscope
