#pragma once

#include "models/cluster/cluster.h"

namespace topicscope {

/// Reads the demo topics in three groups until stopped: one keeps up, one falls behind, and one stops early. Blocks.
void runDemoGroups(Cluster& cluster, const std::stop_token& stop);

} // namespace topicscope
