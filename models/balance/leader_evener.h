#pragma once

#include "models/balance/placement.h"

namespace topicscope {

/// For each node, the bytes a second of the partitions whose first replica it holds.
std::vector<double> leaderTraffic(const Placement& placement);

/// Reorders the replicas of these partitions, to even out the traffic that each broker leads and then the count of
/// leaders. This copies nothing.
void evenOutLeaders(Placement& placement, std::vector<int> partitions);

} // namespace topicscope
