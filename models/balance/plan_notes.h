#pragma once

#include "models/balance/placement.h"

namespace topicscope {

// Each returns sentences for a plan's notes, or nothing if there is nothing to say.

/// Why these nodes end far from their share of the bytes.
QStringList whyUneven(const Placement& placement, const std::vector<int>& nodes, int diskPercent);
/// Why one broker ends leading far more traffic than the others.
QStringList whyTrafficUneven(const Placement& placement);
/// What the moves risk, and what the plan could not take into account: unknown disks, sizes and rates, and other moves.
QStringList caveatsOf(const Snapshot& snapshot, const std::vector<Move>& moves, int diskPercent);

} // namespace topicscope
