#pragma once

#include "models/balance/placement.h"

namespace topicscope {

/// Where a broker still leads far more traffic than the mean after reordering, moves its busiest partitions to quiet
/// brokers. To keep the disks even, a quiet partition may go the other way. Copies `spareBytes` at most.
void relieveBusyLeaders(Placement& placement, const std::vector<int>& partitions, double spareBytes);

} // namespace topicscope
