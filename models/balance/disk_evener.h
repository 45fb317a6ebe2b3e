#pragma once

#include "models/balance/placement.h"

namespace topicscope {

/// A broker within this share of the mean counts as even.
constexpr double evenTolerance = 0.10;

/// The bytes that each node should hold: the same for all, except that a small disk gets only what it has room for.
std::vector<double> fairShares(const Placement& placement);

/// Evens out bytes, and then counts of replicas, while copying little more than the brokers' surplus. Only the nodes in
/// `receivers` get replicas. With `onlyFilling` they get their share and no more, even if the cluster counts as even.
/// Returns the bytes that may still be copied for other ends, which is no limit if the disks were even already.
double evenOutDisks(Placement& placement, const std::vector<int>& receivers, bool onlyFilling);

} // namespace topicscope
