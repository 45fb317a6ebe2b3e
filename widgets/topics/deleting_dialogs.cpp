#include "models/base/time_text.h"
#include "models/cluster/changes.h"
#include "models/cluster/config_units.h"
#include "models/groups/offset_reset.h"
#include "widgets/shared/controls.h"
#include "widgets/topics/loss_dialog.h"
#include "widgets/topics/topic_dialogs.h"

#include <QCheckBox>

/// The dialogs whose change may delete some of a topic's records.
namespace topicscope::dialogs {
namespace {

using Cuts = std::map<int, std::int64_t>;

/// An offset, or the place to look up in each partition.
using CutPlace = std::variant<std::int64_t, LogPosition>;

Result<CutPlace> parseCutPlace(const QString& typed)
{
    const QString text = typed.trimmed();
    if (text.compare("end", Qt::CaseInsensitive) == 0) {
        return LogEnd::End;
    }
    if (text.indexOf('-') > 0) {
        return parseTime(text, Qt::LocalTime).map([](std::int64_t ms) { return CutPlace(AtTime{ms}); });
    }
    const auto offset = parseResetValue(ResetRequest::To::Offset, text, Qt::UTC);
    return offset ? Result<CutPlace>(*offset)
                  : invalid("Enter an offset, a local time such as 2025-03-31 14:05, or the word \"end\".");
}

/// Blocks.
Result<Cuts> cutsAt(Cluster& cluster, const Topic& topic, const std::vector<int>& partitions, const CutPlace& place,
                    const std::stop_token& stop)
{
    const auto* position = std::get_if<LogPosition>(&place);
    const auto found = position ? readOffsets(cluster, topic, *position, stop) : std::vector<std::int64_t>();
    const auto ends = readOffsets(cluster, topic, LogEnd::End, stop);
    Cuts cuts;
    for (const int partition : partitions) {
        cuts[partition] = position ? std::min(found[partition], ends[partition]) : std::get<std::int64_t>(place);
        if (cuts[partition] == unknownOffset || ends[partition] == unknownOffset) {
            return fail(ErrorKind::Unreachable, QString("The offsets of partition %1 cannot be read.").arg(partition));
        }
        // Records that arrive after the preview would be deleted unseen.
        if (cuts[partition] > ends[partition]) {
            return invalid(
                QString("Partition %1 ends at offset %2.").arg(partition).arg(format::count(ends[partition])),
                "To delete all of its records, enter \"end\".");
        }
    }
    return cuts;
}

/// Goes on after a partition that fails, and then names both kinds. Blocks.
Result<QString> deleteBelow(const GatedCluster& cluster, const QString& topic, const Cuts& cuts,
                            const std::stop_token& stop)
{
    std::vector<int> done;
    std::vector<int> failed;
    std::optional<Error> error;
    std::int64_t start = 0;
    for (const auto& [partition, below] : cuts) {
        const auto deleted = topicscope::deleteRecords(cluster, {topic, partition}, below, stop);
        (deleted ? done : failed).push_back(partition);
        error = error ? error : firstError(deleted);
        start = deleted.value_or(start);
    }
    const QString success =
        cuts.size() == 1
            ? QString("Partition %1 now starts at offset %2.").arg(format::ranges(done), format::count(start))
            : QString("Deleted records of partitions %1.").arg(format::ranges(done));
    if (error && cuts.size() > 1) {
        error->summary.prepend((done.empty() ? "" : success + ' ') +
                               QString("Partition %1: ").arg(format::ranges(failed)));
    }
    return error ? Failure(*error) : Result<QString>(success);
}

QString effectOfOffset(const PartitionRow& row, std::int64_t wanted)
{
    if (row.start < 0 || row.end < 0) {
        return {};
    }
    if (wanted > row.end || wanted <= row.start) {
        return wanted > row.end ? "That offset is past the end of the partition."
                                : "There are no records before that offset.";
    }
    return QString("Deletes offsets %1 to %2.").arg(format::count(row.start), format::count(wanted - 1));
}

QString exactValueText(const QString& key, const Result<QString>& value)
{
    const QString inUnits = value ? configInUnits(key, *value) : QString();
    return inUnits.isEmpty() ? configUnitHint(key)
                             : QString("%1 is sent as %2. %3").arg(inUnits, *value, configUnitHint(key));
}

} // namespace

void editConfig(QWidget* parent, Workspace& workspace, const Topic& topic, const ConfigEntry& entry,
                const std::function<void()>& done)
{
    const QString key = entry.name;
    auto* dialog = new LossDialog(parent, "Change " + key, "Apply", "primary", topic.name);
    QLineEdit* value = ui::textBox("value");
    const QString inUnits = configInUnits(key, entry.value.value_or(""));
    value->setText(parseConfigValue(key, inUnits) == entry.value.value_or("") ? inUnits : entry.value.value_or(""));
    QLabel* exact = ui::note({}, "exactValue");
    auto* inherit = new QCheckBox("Remove this topic's own value, and use the broker's");
    inherit->setObjectName("inherit");
    inherit->setEnabled(entry.source == ConfigEntry::Source::Own);
    QFormLayout* form = ui::form();
    form->addRow("Topic", ui::shrinkable(ui::label(topic.name)));
    form->addRow("Value", value);
    form->addRow(QString(), exact);
    form->addRow(QString(), inherit);
    form->setRowVisible(exact, !configUnitHint(key).isEmpty());
    dialog->body()->addWidget(ui::note(
        (configPurpose(key) + " The change takes effect immediately, and no other config is changed.").trimmed(),
        "configPurpose"));
    dialog->body()->addLayout(form);
    dialog->addLossBanner(false);

    const auto wanted = [=]() -> Result<std::optional<QString>> {
        if (inherit->isChecked()) {
            return std::nullopt;
        }
        return parseConfigValue(key, value->text());
    };
    const auto edited = [=, cluster = workspace.cluster()] {
        value->setDisabled(inherit->isChecked());
        exact->setText(exactValueText(key, parseConfigValue(key, value->text())));
        dialog->preview(wanted()
                            .map([&](const std::optional<QString>& next) -> LossDialog::Preview {
                                if (!decidesDeletion(key)) {
                                    return {};
                                }
                                return [=](const std::stop_token& stop) {
                                    return lossByConfig(*cluster, topic, key, next, stop);
                                };
                            })
                            .map_error([](Error error) {
                                // The hint stands above it already.
                                error.advice.clear();
                                return error;
                            }));
    };
    QObject::connect(value, &QLineEdit::textChanged, dialog, edited);
    QObject::connect(inherit, &QCheckBox::toggled, dialog, edited);
    edited();
    whenDone(dialog, workspace, done);
    dialog->openFor([=, cluster = workspace.cluster()] {
        return wanted().map([&](const std::optional<QString>& next) -> ChangeDialog::Change {
            return [=](const std::stop_token& stop) { return setTopicConfig(cluster, topic.name, key, next, stop); };
        });
    });
}

void deleteRecords(QWidget* parent, Workspace& workspace, const Topic& topic, const std::vector<PartitionRow>& rows,
                   const std::function<void(const QString&)>& done)
{
    std::vector<int> partitions;
    std::ranges::transform(rows, std::back_inserter(partitions),
                           [](const PartitionRow& row) { return row.partition.id; });
    std::ranges::sort(partitions);
    const PartitionRow& first = rows.front();
    auto* dialog =
        new LossDialog(parent, "Delete records of " + topic.name, "Delete the records", "danger", topic.name);
    QLineEdit* before = ui::textBox("before", "The first offset to keep, a time, or \"end\"");
    QLabel* effect = ui::note({}, "deletionEffect");
    QFormLayout* form = ui::form();
    form->addRow(rows.size() == 1 ? "Partition" : format::counted(std::ssize(rows), "partition"),
                 ui::label(format::ranges(partitions), "chosenPartitions"));
    if (rows.size() == 1 && first.start >= 0 && first.end >= 0) {
        form->addRow("Offsets now",
                     ui::label(QString("start %1, end %2").arg(format::count(first.start), format::count(first.end))));
    }
    form->addRow("Delete records before", before);
    form->addRow(QString(), effect);
    dialog->body()->addLayout(form);
    dialog->addLossBanner(true);

    // Exactly what was previewed is deleted, though more records may have arrived since. Each preview has its own cuts.
    const auto previewed = std::make_shared<std::shared_ptr<Result<Cuts>>>();
    const auto edited = [=, cluster = workspace.cluster()] {
        const auto place = parseCutPlace(before->text());
        const auto* offset = place && rows.size() == 1 ? std::get_if<std::int64_t>(&*place) : nullptr;
        effect->setText(offset ? effectOfOffset(rows.front(), *offset) : QString());
        dialog->preview(place.map([&](const CutPlace& typed) -> LossDialog::Preview {
            return [=, cuts = *previewed = std::make_shared<Result<Cuts>>()](const std::stop_token& stop) {
                *cuts = cutsAt(*cluster, topic, partitions, typed, stop);
                return cuts->map([&](const Cuts& found) { return lossBelow(*cluster, topic, found, stop); });
            };
        }));
    };
    QObject::connect(before, &QLineEdit::textChanged, dialog, edited);
    edited();
    const auto outcome = std::make_shared<QString>();
    whenDone(dialog, workspace, [=] { done(*outcome); });
    dialog->openFor([=, cluster = workspace.cluster()] {
        return (*previewed)->map([&](const Cuts& cuts) -> ChangeDialog::Change {
            return [=](const std::stop_token& stop) {
                return deleteBelow(cluster, topic.name, cuts, stop).map([&](const QString& text) { *outcome = text; });
            };
        });
    });
}

} // namespace topicscope::dialogs
