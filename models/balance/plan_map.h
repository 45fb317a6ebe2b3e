#pragma once

#include "models/balance/plan.h"
#include "models/balance/snapshot.h"
#include "models/rates/map_cells.h"

namespace topicscope {

/// The cluster map before the moves, with the replicas that leave marked, or after them, with those that arrive.
MapSource planMap(const Snapshot& snapshot, const std::vector<Move>& moves, bool after);

} // namespace topicscope
