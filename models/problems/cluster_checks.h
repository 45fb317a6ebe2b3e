#pragma once

#include "models/balance/left_throttles.h"
#include "models/problems/problem_tracker.h"
#include "models/rates/cluster_summary.h"
#include "models/rates/storage.h"

/// The checks of brokers, replicas and disks.
namespace topicscope {

void checkOutage(const Error& outage, Clock::time_point lastAnswer, Findings& findings);
void checkBrokers(const ClusterSummary& summary, Findings& findings);
/// Finds the partitions that are offline, below their minimum of replicas, or under-replicated.
void checkReplicas(const Metadata& metadata, Findings& findings);
/// Call this only while nothing moves.
void checkBalance(const ClusterSummary& summary, const Storage& storage, Findings& findings);
/// Call this after `checkBrokers`.
void checkDisks(const Storage& storage, int diskPercent, Findings& findings);
void checkThrottles(const Throttles& left, Findings& findings);

} // namespace topicscope
