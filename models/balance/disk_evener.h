#pragma once

#include "models/balance/placement.h"

namespace topicscope {

/// A broker within this share of the mean counts as even.
constexpr double evenTolerance = 0.10;

/// The bytes that each node should hold: the same for all, except that a small disk gets only what it has room for.
std::vector<double> fairShares(const Placement& placement);

/// Evens out bytes, and then counts of replicas, while copying little more than the brokers' surplus. Only the nodes in
/// `receivers` get replicas. Unless `always` is set, bytes that are even enough already stay where they are.
void evenOutDisks(Placement& placement, const std::vector<int>& receivers, bool always);

} // namespace topicscope
