#pragma once

#include "models/cluster/gated_cluster.h"

namespace topicscope {

/// Reads the demo topics in three groups until stopped: one keeps up, one falls behind, and one stops early. Blocks.
void runDemoGroups(const GatedCluster& cluster, const std::stop_token& stop);

} // namespace topicscope
