#pragma once

#include "models/tables/partition_table.h"
#include "models/workspace/workspace.h"

class QWidget;

/// The dialogs that change a topic. Each returns at once, and calls `done` only if the change was made.
namespace topicscope::dialogs {

void createTopic(QWidget* parent, Workspace& workspace, const QString& inNamespace,
                 const std::function<void(const QString& name)>& done);
void editConfig(QWidget* parent, Workspace& workspace, const QString& topic, const ConfigEntry& entry,
                const std::function<void()>& done);
void deleteTopic(QWidget* parent, Workspace& workspace, const Topic& topic, const std::function<void()>& done);
void deleteRecords(QWidget* parent, Workspace& workspace, const QString& topic, const PartitionRow& row,
                   const std::function<void(std::int64_t newStart)>& done);

} // namespace topicscope::dialogs
