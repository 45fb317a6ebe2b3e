#pragma once

#include "models/groups/watched_group.h"
#include "models/problems/problem_tracker.h"
#include "models/problems/watch_settings.h"
#include "models/rates/storage.h"

namespace topicscope {

/// What the checks of a group need to know of the cluster.
struct GroupSurroundings {
    Cluster& cluster;
    const Metadata& metadata;
    const Storage& storage;
    const std::vector<Threshold>& thresholds;
};

/// Finds a group's stuck partitions, lag that grows or that retention will overtake, repeated rebalances, and lag
/// beyond the user's thresholds.
void checkGroup(const WatchedGroup& group, const GroupSurroundings& surroundings, Findings& findings);

/// Says where a group is stuck. Does not block.
QString stuckStatement(const Group& group, const PartitionLag& partition, Cluster& cluster);

} // namespace topicscope
