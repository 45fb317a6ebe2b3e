#pragma once

#include "models/cluster/gated_cluster.h"

#include <functional>

namespace topicscope {

/// Creates any missing demo topics in the sandbox, calls `flowing`, then produces to and consumes from the topics until
/// stopped. Blocks.
Result<> runDemoTraffic(const GatedCluster& cluster, const std::function<void()>& flowing, const std::stop_token& stop);

} // namespace topicscope
