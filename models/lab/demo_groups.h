#pragma once

#include "models/cluster/gated_cluster.h"

namespace topicscope {

/// Runs three consumer groups on the demo topics until stopped: the first keeps up, the second falls behind, and the
/// third stops early. Blocks.
void runDemoGroups(const GatedCluster& cluster, const std::stop_token& stop);

} // namespace topicscope
