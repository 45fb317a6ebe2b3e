#pragma once

#include "models/cluster/cluster.h"

#include <functional>

namespace topicscope {

/// Creates the sandbox's demo topics if they are missing, calls `flowing`, and feeds and reads them until stopped.
/// Blocks.
Result<> runDemoTraffic(Cluster& cluster, const std::function<void()>& flowing, const std::stop_token& stop);

} // namespace topicscope
