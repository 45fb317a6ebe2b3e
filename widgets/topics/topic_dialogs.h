#pragma once

#include "models/tables/partition_table.h"
#include "models/workspace/workspace.h"
#include "widgets/shared/change_dialog.h"

/// The dialogs that change a topic. Each returns at once, and calls `done` only if the change was made.
namespace topicscope::dialogs {

void createTopic(QWidget* parent, Workspace& workspace, const QString& inNamespace,
                 const std::function<void(const QString& name)>& done);
void editConfig(QWidget* parent, Workspace& workspace, const Topic& topic, const ConfigEntry& entry,
                const std::function<void()>& done);
void deleteTopic(QWidget* parent, Workspace& workspace, const Topic& topic, const std::function<void()>& done);
/// There must be at least one row.
void deleteRecords(QWidget* parent, Workspace& workspace, const Topic& topic, const std::vector<PartitionRow>& rows,
                   const std::function<void(const QString& outcome)>& done);

/// Has the workspace read again after the dialog, and calls `done` if the dialog made its change.
void whenDone(ChangeDialog* dialog, Workspace& workspace, const std::function<void()>& done);

} // namespace topicscope::dialogs
