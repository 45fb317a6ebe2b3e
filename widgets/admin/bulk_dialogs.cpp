#include "widgets/admin/bulk_dialogs.h"

#include "models/admin/group_plans.h"
#include "models/admin/topic_plans.h"
#include "models/admin/undo.h"
#include "widgets/admin/config_dialog.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"

namespace topicscope::dialogs {
namespace {

using Planner = BatchDialog::Planner;

QString selectionText(const QStringList& names, const QString& noun)
{
    return names.size() == 1 ? shortName(names.front()) : format::counted(names.size(), noun);
}

BatchDialog* destructiveDialog(Workspace& workspace, const QString& verb, const QStringList& names, const QString& noun,
                               Banner* messages)
{
    return new BatchDialog(messages->parentWidget(), workspace, verb + ' ' + selectionText(names, noun),
                           verb.section(' ', 0, 0), noun, messages, "danger");
}

BatchDialog* groupDialog(Workspace& workspace, const QString& verb, const QStringList& groups, Banner* messages)
{
    const bool subscriptions = workspace.cluster()->groups()->kind() == GroupKind::Subscription;
    BatchDialog* dialog =
        destructiveDialog(workspace, verb, groups, subscriptions ? "subscription" : "group", messages);
    QObject::connect(dialog, &BatchDialog::applied, &workspace, [&workspace, groups] {
        for (const QString& group : groups) {
            workspace.groups().refreshAfterChange(group);
        }
    });
    return dialog;
}

} // namespace

void changeConfigs(Workspace& workspace, Scope scope, const QStringList& names, Banner* messages, const QString& key)
{
    const QString title = QString("Change a %1 of %2")
                              .arg(workspace.cluster()->namespaces() ? "policy" : "config",
                                   selectionText(names, scopeNames[static_cast<int>(scope)]));
    (new ConfigDialog(messages->parentWidget(), workspace, scope, title, messages))
        ->openOn([names] { return names; }, key);
}

void changeBrokerConfig(Workspace& workspace, int broker, const QString& key, Banner* messages)
{
    auto* dialog =
        new ConfigDialog(messages->parentWidget(), workspace, Scope::Broker, "Change a broker config", messages);
    QComboBox* reach = ui::choices("configReach", {QString("Broker %1").arg(broker), "All brokers"});
    dialog->form()->insertRow(
        0, "Set for", ui::row({reach, {ui::mutedLabel("A broker's own value overrides the one for all brokers."), 1}}));
    reach->setAccessibleName("Set for");
    QObject::connect(reach, &QComboBox::currentIndexChanged, dialog, &ConfigDialog::edited);
    dialog->openOn([=] { return QStringList{reach->currentIndex() == 0 ? QString::number(broker) : QString()}; }, key);
}

void emptyTopics(Workspace& workspace, const QStringList& topics, Banner* messages)
{
    destructiveDialog(workspace, "Empty", topics, "topic", messages)
        ->openWith(Planner(std::bind_front(planEmptying, workspace.cluster(), topics)));
}

BatchDialog* deleteTopics(Workspace& workspace, const QStringList& topics, Banner* messages)
{
    BatchDialog* dialog = destructiveDialog(workspace, "Delete", topics, "topic", messages);
    const auto written = std::ranges::count_if(topics, [&](const QString& topic) {
        return Load::of(workspace.rates().history().current().topic(topic)).sum > 0;
    });
    if (written > 0) {
        dialog->warn(QString("Producers are writing to %1 of these topics right now.").arg(written), {});
    }
    dialog->openWith(Planner(std::bind_front(planTopicDeletion, workspace.cluster(), topics)));
    return dialog;
}

void unloadTopics(Workspace& workspace, const QStringList& topics, Banner* messages)
{
    auto* dialog = new BatchDialog(messages->parentWidget(), workspace, "Unload " + selectionText(topics, "topic"),
                                   "Unload", "topic", messages);
    dialog->openWith(Planner(
        [cluster = workspace.cluster(), topics](const std::stop_token&) { return planUnloading(cluster, topics); }));
}

void cloneTopic(Workspace& workspace, const QString& topic, Banner* messages)
{
    auto* dialog = new BatchDialog(messages->parentWidget(), workspace, "Clone the settings of " + shortName(topic),
                                   "Create", "topic", messages);
    QLineEdit* name = ui::textBox("name", "The new topic has the same partitions and configs, and no records");
    QFormLayout* form = ui::form();
    form->addRow("New name", name);
    dialog->body()->addLayout(form);
    QObject::connect(name, &QLineEdit::textChanged, dialog, [=, cluster = workspace.cluster()](const QString& text) {
        dialog->preview(Planner(std::bind_front(planClone, cluster, topic, text.trimmed())));
    });
    dialog->openWith(invalid("Enter a name for the new topic."));
}

BatchDialog* deleteGroups(Workspace& workspace, const QStringList& groups, Banner* messages)
{
    BatchDialog* dialog = groupDialog(workspace, "Delete", groups, messages);
    dialog->openWith(Planner(std::bind_front(planGroupDeletion, workspace.cluster(), groups)));
    return dialog;
}

void deleteCommits(Workspace& workspace, const QStringList& groups, const QString& topic, Banner* messages)
{
    QStringList topics;
    for (const QString& name : groups) {
        if (const WatchedGroup* group = workspace.groups().find(name)) {
            topics += group->lag.topics();
        }
    }
    topics.sort();
    topics.removeDuplicates();
    BatchDialog* dialog = groupDialog(workspace, "Delete the commits of", groups, messages);
    QComboBox* chosen = ui::comboBox("commitTopic");
    chosen->addItems(topics);
    chosen->setCurrentText(topic);
    QFormLayout* form = ui::form();
    form->addRow("On topic", chosen);
    dialog->body()->addLayout(form);
    const auto planner = [=, cluster = workspace.cluster()] {
        return Planner(std::bind_front(planCommitDeletion, cluster, groups, chosen->currentText()));
    };
    QObject::connect(chosen, &QComboBox::currentIndexChanged, dialog, [=] { dialog->preview(planner()); });
    dialog->openWith(topics.isEmpty() ? Result<Planner>(invalid("No commits have been read for this selection."))
                                      : planner());
}

void clearBacklogs(Workspace& workspace, const QStringList& subscriptions, Banner* messages)
{
    groupDialog(workspace, "Clear the backlog of", subscriptions, messages)
        ->openWith(Planner(std::bind_front(planBacklogClearing, workspace.cluster(), subscriptions)));
}

void undo(Workspace& workspace, const Activity& change, Banner* messages)
{
    const Scope scope = change.edits.front().scope;
    auto* dialog = new BatchDialog(messages->parentWidget(), workspace, "Undo: " + change.action.left(200), "Restore",
                                   scopeNames[static_cast<int>(scope)], messages);
    if (scope == Scope::Group || scope == Scope::ShareGroup) {
        QObject::connect(dialog, &BatchDialog::applied, &workspace, [&workspace, group = change.edits.front().name] {
            workspace.groups().refreshAfterChange(group);
        });
    }
    dialog->openWith(Planner(std::bind_front(planUndo, workspace.cluster(), change)));
}

} // namespace topicscope::dialogs
