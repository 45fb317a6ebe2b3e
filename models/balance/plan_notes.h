#pragma once

#include "models/balance/placement.h"

namespace topicscope {

// Each returns sentences for a plan's notes, or nothing if there is nothing to say.

/// Why these nodes end far from their share of the bytes.
QStringList whyUneven(const Placement& placement, const std::vector<int>& nodes, int diskPercent);
/// Names a partition whose traffic no order of leaders can even out.
QStringList whyTrafficUneven(const Placement& placement);
/// What the hard rules could not be checked against: disks and sizes that are unknown.
QStringList unknownsOf(const Snapshot& snapshot, const std::vector<Move>& moves, int diskPercent);

} // namespace topicscope
