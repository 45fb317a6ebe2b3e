#pragma once

#include "models/cluster/batch.h"
#include "models/cluster/gated_cluster.h"

/// Previews of changes to many topics. Each changes nothing, and blocks.
namespace topicscope {

/// Deletes the records that each topic holds now. Those that arrive after the preview stay.
Result<Batch> planEmptying(const GatedCluster& cluster, const QStringList& topics, const std::stop_token& stop);
Result<Batch> planTopicDeletion(const GatedCluster& cluster, const QStringList& topics, const std::stop_token& stop);
Result<Batch> planUnloading(const GatedCluster& cluster, const QStringList& topics);

/// The partition count, the replication factor and the own configs of a topic, for a new topic of that name.
NewTopic settingsOf(const Topic& topic, const Configs& configs, const QString& newName);
/// Adds a topic's creation to the batch.
void addCreation(Batch& batch, const GatedCluster& cluster, const NewTopic& topic);
void addGrowth(Batch& batch, const GatedCluster& cluster, const QString& topic, int from, int to);
/// Creates an empty topic with another topic's settings.
Result<Batch> planClone(const GatedCluster& cluster, const QString& topic, const QString& newName,
                        const std::stop_token& stop);

/// Whether the key lists replicas that a move throttles, which mean nothing to another topic.
bool isThrottleList(const QString& key);

} // namespace topicscope
