#include "widgets/topics/topic_dialogs.h"

#include "models/cluster/changes.h"
#include "models/cluster/limits.h"
#include "widgets/shared/change_dialog.h"
#include "widgets/shared/controls.h"

#include <QComboBox>
#include <QPlainTextEdit>

namespace topicscope::dialogs {

using Change = ChangeDialog::Change;

void whenDone(ChangeDialog* dialog, Workspace& workspace, const std::function<void()>& done)
{
    QObject::connect(dialog, &QDialog::finished, &workspace, &Workspace::refresh);
    QObject::connect(dialog, &ChangeDialog::failed, &workspace, &Workspace::refresh);
    QObject::connect(dialog, &QDialog::accepted, dialog, done);
}

void createTopic(QWidget* parent, Workspace& workspace, const QString& inNamespace,
                 const std::function<void(const QString&)>& done)
{
    auto* dialog = new ChangeDialog(parent, "Create a topic", "Create");
    const auto brokers = static_cast<int>(workspace.metadata().brokers.size());
    const bool hasNamespaces = workspace.cluster()->namespaces() != nullptr;
    const bool hasReplicas = workspace.cluster()->replicaAdmin() != nullptr;
    QLineEdit* name = ui::textBox("name");
    QSpinBox* partitions = ui::numberBox("partitions", 1, limits::partitions, 6);
    QSpinBox* replicas = ui::numberBox("replicas", 1, limits::replicationFactor, std::clamp(brokers, 1, 3));
    auto* configs = new QPlainTextEdit;
    configs->setObjectName("configs");
    configs->setPlaceholderText("Optional: a key=value on each line, such as retention.ms=3d");
    configs->setTabChangesFocus(true);
    configs->setFixedHeight(dialog->fontMetrics().height() * 6);

    QComboBox* namespaces = ui::comboBox("topicNamespace");
    namespaces->addItems(workspace.metadata().namespaces);
    namespaces->setCurrentText(inNamespace.isEmpty() ? defaultNamespace : inNamespace);

    QFormLayout* form = ui::form();
    dialog->body()->addLayout(form);
    form->addRow("Name", name);
    form->addRow("Namespace", namespaces);
    form->addRow("Partitions", partitions);
    form->addRow("Replication factor",
                 ui::row({{replicas, 1}, ui::mutedLabel("The cluster lists " + format::counted(brokers, "broker"))}));
    form->addRow("Configs", configs);
    replicas->setAccessibleName("Replication factor");
    form->setRowVisible(namespaces, hasNamespaces);
    form->setRowVisible(3, hasReplicas);
    form->setRowVisible(configs, workspace.cluster()->topicConfigEditor() != nullptr);

    const auto sentName = std::make_shared<QString>();
    whenDone(dialog, workspace, [=] { done(*sentName); });
    dialog->openFor([=, cluster = workspace.cluster()] {
        const QString typed = name->text().trimmed();
        const bool bare = hasNamespaces && !typed.isEmpty() && !typed.contains('/');
        *sentName = cluster->fullName(bare ? namespaces->currentText() + '/' + typed : typed);
        const auto factor = hasReplicas ? std::optional(replicas->value()) : std::nullopt;
        return parseConfigs(configs->toPlainText().split('\n')).map([&](const auto& parsed) -> Change {
            return [cluster, topic = NewTopic{*sentName, partitions->value(), factor, parsed}](
                       const std::stop_token& stop) { return topicscope::createTopic(cluster, topic, stop); };
        });
    });
}

void deleteTopic(QWidget* parent, Workspace& workspace, const Topic& topic, const std::function<void()>& done)
{
    auto* dialog = new ChangeDialog(parent, "Delete " + topic.name, "Delete the topic", "danger");
    const double rate = Load::of(workspace.rates().history().current().topic(topic.name)).sum;
    dialog->warn("This cannot be undone.",
                 QString("All records in its %1 are lost.").arg(format::counted(topic.partitionCount(), "partition")) +
                     (rate > 0
                          ? QString(" The topic is being written to right now, at %1 msg/s.").arg(format::rate(rate))
                          : "") +
                     (topic.internal ? " The cluster itself depends on this topic." : ""));
    dialog->requireTyping(shortName(topic.name));
    whenDone(dialog, workspace, done);
    dialog->openFor([cluster = workspace.cluster(), name = topic.name]() -> Change {
        return [cluster, name](const std::stop_token& stop) { return topicscope::deleteTopic(cluster, name, stop); };
    });
}

} // namespace topicscope::dialogs
