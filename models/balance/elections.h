#pragma once

#include "models/cluster/gated_cluster.h"

namespace topicscope {

struct ClusterElection {
    std::vector<TopicPartition> elected;
    Refusals refused;

    /// Such as "12 leaders moved." and the first refusal.
    [[nodiscard]] QString text() const;
};

/// Hands every partition to its first replica, if that replica is in sync and the partition is not moving. Blocks.
Result<ClusterElection> electAllPreferredLeaders(const GatedCluster& cluster, const std::stop_token& stop);

/// Sends a few hundred partitions at a time, so that clients do not have to find all their leaders at once. Blocks.
Refusals electInBatches(ReplicaMover& mover, const Permit& permit, const std::vector<TopicPartition>& places,
                        const std::stop_token& stop);

} // namespace topicscope
