#pragma once

#include "models/cluster/gated_cluster.h"

namespace topicscope {

// Changes to one topic. Each function goes through the gate, logs any values that it replaces, and blocks.

Result<> createTopic(const GatedCluster& cluster, const NewTopic& topic, const std::stop_token& stop);
Result<> growTopic(const GatedCluster& cluster, const QString& topic, int partitions, const std::stop_token& stop);
Result<> deleteTopic(const GatedCluster& cluster, const QString& topic, const std::stop_token& stop);
/// For a caller that has checked for a TopicAdmin, and has read the topic's metadata or failed to.
Result<> deleteKnownTopic(const GatedCluster& cluster, const QString& topic, const std::optional<Topic>& before,
                          const std::stop_token& stop);
/// Without a value, the key returns to its default.
Result<> setTopicConfig(const GatedCluster& cluster, const QString& topic, const QString& key,
                        const std::optional<QString>& value, const std::stop_token& stop);
Result<Election> electPreferredLeaders(const GatedCluster& cluster, const Topic& topic, const std::stop_token& stop);
/// Deletes the records below the offset, and returns the partition's new start.
Result<std::int64_t> deleteRecords(const GatedCluster& cluster, const TopicPartition& place, std::int64_t before,
                                   const std::stop_token& stop);

/// Follows an old value that was not the subject's own.
inline const QString inheritedMark = " (inherited)";
/// A config's change with any secret hidden. `old` is null if the subject has no such key.
ValueChange loggedConfigChange(const QString& key, const ConfigEntry* old, const std::optional<QString>& value);
/// The same change for an undo. Absent for a secret.
std::optional<Edit> configEdit(Scope scope, const QString& name, const QString& key, const ConfigEntry* old,
                               const std::optional<QString>& value);

/// The first check of a change: that the cluster has the interface, and that the connection may write. `what` is passed
/// to `unsupported`, and `action` is the text for the log.
Result<> checkPossible(const GatedCluster& cluster, const void* optionalInterface, const QString& what,
                       const QString& action);

/// Logged as an old value that could not be read, since that must not block the change.
inline const QString valueNotRead = "(not read)";

/// Names a partition in the log, such as "orders:3".
QString logName(const TopicPartition& place);

} // namespace topicscope
