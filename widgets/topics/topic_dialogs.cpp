#include "widgets/topics/topic_dialogs.h"

#include "models/cluster/changes.h"
#include "models/cluster/limits.h"
#include "models/groups/offset_reset.h"
#include "widgets/shared/change_dialog.h"
#include "widgets/shared/controls.h"

#include <QCheckBox>
#include <QComboBox>
#include <QPlainTextEdit>

namespace topicscope::dialogs {
namespace {

using Change = ChangeDialog::Change;

void whenDone(ChangeDialog* dialog, Workspace& workspace, const std::function<void()>& done)
{
    QObject::connect(dialog, &QDialog::finished, &workspace, &Workspace::refresh);
    QObject::connect(dialog, &ChangeDialog::failed, &workspace, &Workspace::refresh);
    QObject::connect(dialog, &QDialog::accepted, dialog, done);
}

} // namespace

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
    configs->setPlaceholderText("Optional: a key=value on each line");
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

void editConfig(QWidget* parent, Workspace& workspace, const QString& topic, const ConfigEntry& entry,
                const std::function<void()>& done)
{
    auto* dialog = new ChangeDialog(parent, "Change " + entry.name, "Apply");
    QLineEdit* value = ui::textBox("value");
    value->setText(entry.value.value_or(QString()));
    auto* inherit = new QCheckBox("Remove this topic's own value, and use the broker's");
    inherit->setObjectName("inherit");
    inherit->setEnabled(entry.source == ConfigEntry::Source::Topic);
    QObject::connect(inherit, &QCheckBox::toggled, value, &QWidget::setDisabled);
    QFormLayout* form = ui::form();
    form->addRow("Topic", ui::shrinkable(ui::label(topic)));
    form->addRow("Value", value);
    form->addRow(QString(), inherit);
    dialog->body()->addLayout(form);
    dialog->body()->addWidget(ui::note("Only this key changes. It takes effect at once."));

    whenDone(dialog, workspace, done);
    dialog->openFor([=, cluster = workspace.cluster(), key = entry.name]() -> Change {
        const auto wanted = inherit->isChecked() ? std::nullopt : std::optional(value->text().trimmed());
        return [cluster, topic, key, wanted](const std::stop_token& stop) {
            return topicscope::setTopicConfig(cluster, topic, key, wanted, stop);
        };
    });
}

void deleteTopic(QWidget* parent, Workspace& workspace, const Topic& topic, const std::function<void()>& done)
{
    auto* dialog = new ChangeDialog(parent, "Delete " + topic.name, "Delete the topic", "danger");
    const double rate = Load::of(workspace.rates().history().current().topic(topic.name)).sum;
    dialog->warn(
        "This cannot be undone.",
        QString("All records in its %1 are lost.").arg(format::counted(topic.partitionCount(), "partition")) +
            (rate > 0 ? QString(" It is being written to right now, at %1 msg/s.").arg(format::rate(rate)) : "") +
            (topic.internal ? " The cluster itself depends on this topic." : ""));
    dialog->requireTyping(shortName(topic.name));
    whenDone(dialog, workspace, done);
    dialog->openFor([cluster = workspace.cluster(), name = topic.name]() -> Change {
        return [cluster, name](const std::stop_token& stop) { return topicscope::deleteTopic(cluster, name, stop); };
    });
}

void deleteRecords(QWidget* parent, Workspace& workspace, const QString& topic, const PartitionRow& row,
                   const std::function<void(std::int64_t)>& done)
{
    const TopicPartition place{topic, row.partition.id};
    auto* dialog = new ChangeDialog(parent, QString("Delete records of %1, partition %2").arg(topic, row.key()),
                                    "Delete the records", "danger");
    QLineEdit* before = ui::textBox("before", "The first offset to keep");
    QLabel* effect = ui::note({}, "deletionEffect");
    QFormLayout* form = ui::form();
    form->addRow("Offsets now",
                 ui::label(row.start < 0 || row.end < 0
                               ? format::unknown
                               : QString("start %1, end %2").arg(format::count(row.start), format::count(row.end))));
    form->addRow("Delete below", before);
    form->addRow(QString(), effect);
    dialog->body()->addLayout(form);
    dialog->warn("This cannot be undone.", "A group that has not read that far finds its commit out of range, and goes "
                                           "on where its auto.offset.reset says.");
    dialog->requireTyping(topic);

    const auto offset = [before] { return parseResetValue(ResetRequest::To::Offset, before->text(), Qt::UTC); };
    QObject::connect(before, &QLineEdit::textChanged, effect, [=] {
        const auto wanted = offset();
        if (!wanted || row.start < 0 || row.end < 0) {
            effect->clear();
        } else if (*wanted > row.end) {
            effect->setText("That is past the end.");
        } else if (*wanted <= row.start) {
            effect->setText("Nothing lies below that.");
        } else {
            effect->setText(
                QString("Deletes offsets %1 to %2.").arg(format::count(row.start), format::count(*wanted - 1)));
        }
    });
    const auto start = std::make_shared<std::int64_t>();
    whenDone(dialog, workspace, [=] { done(*start); });
    dialog->openFor([=, cluster = workspace.cluster()] {
        return offset().map([&](std::int64_t below) -> Change {
            return [=](const std::stop_token& stop) {
                return topicscope::deleteRecords(cluster, place, below, stop).map([&](std::int64_t first) {
                    *start = first;
                });
            };
        });
    });
}

} // namespace topicscope::dialogs
