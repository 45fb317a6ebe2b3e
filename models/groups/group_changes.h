#pragma once

#include "models/cluster/gated_cluster.h"
#include "models/groups/offset_reset.h"

namespace topicscope {

/// Commits exactly the plan's targets, and reads them back. Even after a stop, the result has each partition's outcome.
/// Blocks.
Result<ResetPlan> applyReset(const GatedCluster& cluster, const QString& group, ResetPlan plan,
                             const std::stop_token& stop);
/// Sums up a plan that was applied.
QString resetOutcome(const ResetPlan& plan);

/// Deletes the group's commits on some partitions of each topic, or on all of them if a topic's list is empty. Returns
/// each deleted commit, or why it is left. Blocks.
Result<Commits> deleteCommits(const GatedCluster& cluster, const QString& group,
                              const QMap<QString, QList<int>>& partitions, const std::stop_token& stop);

/// Refuses an active group, and names its members. Blocks.
Result<> deleteGroup(const GatedCluster& cluster, const QString& group, const std::stop_token& stop);

} // namespace topicscope
