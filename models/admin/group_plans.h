#pragma once

#include "models/cluster/batch.h"
#include "models/cluster/gated_cluster.h"

/// Previews of changes to many groups or subscriptions. Each changes nothing, and blocks.
namespace topicscope {

Result<Batch> planGroupDeletion(const GatedCluster& cluster, const QStringList& groups, const std::stop_token& stop);
/// Deletes each group's commits on one topic, and leaves its other commits.
Result<Batch> planCommitDeletion(const GatedCluster& cluster, const QStringList& groups, const QString& topic,
                                 const std::stop_token& stop);
Result<Batch> planBacklogClearing(const GatedCluster& cluster, const QStringList& subscriptions,
                                  const std::stop_token& stop);

/// Deletes the commits of an idle group, and reads that back. Blocks.
Result<> deleteCommitsAndConfirm(const GatedCluster& cluster, const QString& group,
                                 const QMap<QString, QList<int>>& partitions, const std::stop_token& stop);

} // namespace topicscope
