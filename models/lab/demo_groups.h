#pragma once

#include "models/cluster/gated_cluster.h"

namespace topicscope {

/// Runs four consumer groups on the demo topics until stopped: the first keeps up, the second falls behind, the third
/// stops early, and the fourth gets stuck on one partition. Blocks.
void runDemoGroups(const GatedCluster& cluster, const std::stop_token& stop);

} // namespace topicscope
