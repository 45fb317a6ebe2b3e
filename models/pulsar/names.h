#pragma once

#include <QString>

#include <optional>

namespace topicscope::pulsar {

/// Completes "topic" and "tenant/namespace/topic", as Pulsar's clients do.
QString fullTopicName(const QString& topic, const QString& homeNamespace);
bool isTransient(const QString& topic);
bool isSystemTopic(const QString& topic);
/// The topic that holds one partition of a partitioned topic.
QString partitionName(const QString& topic, int partition);
/// The reverse of `partitionName`. Absent if the name is not a partition's name.
std::optional<std::pair<QString, int>> splitPartition(const QString& name);

QString encoded(const QString& segment);
/// Such as "persistent/public/default/a%20b".
QString pathOf(const QString& topic);

} // namespace topicscope::pulsar
