#pragma once

#include "models/rates/cluster_monitor.h"
#include "models/tables/partition_table.h"

class QWidget;

/// The dialogs that change a topic. Each returns at once, and calls `done` only if the change was made.
namespace topicscope::dialogs {

void createTopic(QWidget* parent, ClusterMonitor& monitor, const QString& inNamespace,
                 const std::function<void(const QString& name)>& done);
void editConfig(QWidget* parent, ClusterMonitor& monitor, const QString& topic, const ConfigEntry& entry,
                const std::function<void()>& done);
void deleteTopic(QWidget* parent, ClusterMonitor& monitor, const Topic& topic, const std::function<void()>& done);
void deleteRecords(QWidget* parent, ClusterMonitor& monitor, const QString& topic, const PartitionRow& row,
                   const std::function<void(std::int64_t newStart)>& done);

} // namespace topicscope::dialogs
