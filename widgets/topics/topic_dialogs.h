#pragma once

#include "models/rates/cluster_monitor.h"

class QWidget;

/// The dialogs that change a topic. Each returns at once, and calls `done` only if the change was made.
namespace topicscope::dialogs {

void createTopic(QWidget* parent, ClusterMonitor& monitor, const std::function<void(const QString& name)>& done);
void addPartitions(QWidget* parent, ClusterMonitor& monitor, const Topic& topic,
                   const std::function<void(int partitions)>& done);
void editConfig(QWidget* parent, ClusterMonitor& monitor, const QString& topic, const ConfigEntry& entry,
                const std::function<void()>& done);
void deleteTopic(QWidget* parent, ClusterMonitor& monitor, const Topic& topic, const std::function<void()>& done);

} // namespace topicscope::dialogs
