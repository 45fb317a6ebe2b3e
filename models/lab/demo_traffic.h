#pragma once

#include "models/cluster/gated_cluster.h"

#include <functional>

namespace topicscope {

/// Creates the sandbox's demo topics if they are missing, calls `flowing`, and feeds and reads them until stopped.
/// Blocks.
Result<> runDemoTraffic(const GatedCluster& cluster, const std::function<void()>& flowing, const std::stop_token& stop);

} // namespace topicscope
