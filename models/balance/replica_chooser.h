#pragma once

#include "models/balance/placement.h"

namespace topicscope {

/// Gives the partition `factor` replicas, none on a drained broker, spread over the racks. It keeps every replica that
/// it can, and takes the emptiest brokers for the rest. Returns false, and changes nothing, if the brokers that the
/// racks call for have no room.
bool chooseReplicas(Placement& placement, int partition, int factor, const std::vector<int>& drained);

} // namespace topicscope
