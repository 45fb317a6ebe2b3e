#pragma once

#include "models/cluster/gated_cluster.h"

/// Replication throttles that are still set although nothing moves, whichever tool set them.
namespace topicscope {

using Throttles = std::map<ThrottleKey, QString>;

/// Returns the live brokers' rates, and with `withTopics` the topics' lists of replicas too. Empty while any partition
/// moves. Blocks.
Result<Throttles> readLeftThrottles(Cluster& cluster, const Metadata& metadata, bool withTopics,
                                    const std::stop_token& stop);
/// Deletes the previewed configs, and reads them back. Refuses if they have changed, or if a move has begun. Blocks.
Result<> removeThrottles(const GatedCluster& cluster, const Throttles& previewed, const std::stop_token& stop);

} // namespace topicscope
