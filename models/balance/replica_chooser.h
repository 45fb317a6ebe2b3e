#pragma once

#include "models/balance/placement.h"

namespace topicscope {

enum class Choice { Made, NoRoom, TooFewInSync };

/// Gives the partition `factor` replicas, none on a drained broker, spread over the racks. It keeps every replica that
/// it can, and takes the emptiest brokers for the rest. It changes nothing unless it can obey every hard rule.
Choice chooseReplicas(Placement& placement, int partition, int factor, const std::vector<int>& drained);

} // namespace topicscope
