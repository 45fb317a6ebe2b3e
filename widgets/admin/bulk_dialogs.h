#pragma once

#include "widgets/admin/batch_dialog.h"

/// The dialogs that change a selection of topics, namespaces or groups. Each returns at once. `messages` gets the
/// summary of a success, and is the dialog's place in the window.
namespace topicscope::dialogs {

void changeConfigs(Workspace& workspace, Scope scope, const QStringList& names, Banner* messages,
                   const QString& key = {});
void changeBrokerConfig(Workspace& workspace, int broker, const QString& key, Banner* messages);
void emptyTopics(Workspace& workspace, const QStringList& topics, Banner* messages);
BatchDialog* deleteTopics(Workspace& workspace, const QStringList& topics, Banner* messages);
void unloadTopics(Workspace& workspace, const QStringList& topics, Banner* messages);
void cloneTopic(Workspace& workspace, const QString& topic, Banner* messages);

BatchDialog* deleteGroups(Workspace& workspace, const QStringList& groups, Banner* messages);
/// `topic` is the one to start with, and may be empty.
void deleteCommits(Workspace& workspace, const QStringList& groups, const QString& topic, Banner* messages);
void clearBacklogs(Workspace& workspace, const QStringList& subscriptions, Banner* messages);

void undo(Workspace& workspace, const Activity& change, Banner* messages);

} // namespace topicscope::dialogs
