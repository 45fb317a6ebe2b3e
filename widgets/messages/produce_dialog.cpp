#include "widgets/messages/produce_dialog.h"

#include "models/cluster/limits.h"
#include "models/lab/child_router.h"
#include "models/messages/scan_request.h"
#include "models/messages/sending.h"
#include "widgets/messages/field_editor.h"
#include "widgets/messages/header_editor.h"
#include "widgets/messages/partitioner_box.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/profile_badge.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QRandomGenerator>
#include <QSpinBox>

namespace topicscope {
namespace {

Result<std::optional<std::int64_t>> timestampOf(const QString& text)
{
    if (text.isEmpty() || text.compare("none", Qt::CaseInsensitive) == 0) {
        return text.isEmpty() ? std::nullopt : std::optional(noTimestamp);
    }
    return parseTime(text, Qt::LocalTime);
}

} // namespace

ProduceDialog::ProduceDialog(QWidget* parent, MessageContext context, QString topic)
    : QDialog(parent), m_context(std::move(context)), m_topic(std::move(topic)),
      m_eventTime(m_context.workspace.dialect().producers().senderTime == ProducerTraits::SenderTime::EventTime),
      m_headers(new HeaderEditor(m_context.workspace.dialect())),
      m_timestamp(ui::textBox("sendTimestamp", m_eventTime ? "None" : "Now")),
      m_originalTime(ui::button("Original time", "originalTime", "segment")),
      m_partitioner(
          new PartitionerBox("sendPartitioner", {"By hand"}, [](const Partitioner& each) { return !each.fromJar; })),
      m_partition(ui::numberBox("sendPartition", 0, limits::partitions, 0)),
      m_destination(ui::shrinkable(ui::note({}, "destination"))), m_objection(new Banner("schemaNote", false)),
      m_result(new Banner("sendResult", false)), m_send(ui::button("Send", "send", "primary")),
      m_seed(QRandomGenerator::global()->generate())
{
    m_key = new FieldEditor({m_topic, Part::Key}, m_context.workspace.schemaSources());
    m_value = new FieldEditor({m_topic, Part::Value}, m_context.workspace.schemaSources());
    m_key->setNull(true);
    m_key->setMaximumHeight(fontMetrics().height() * 6);
    m_partitioner->choose(m_context.workspace.dialect().producers().defaultPartitioner);
    m_partition->setAccessibleName("Partition");
    m_timestamp->setToolTip(
        "Such as 2025-03-31 14:05 in local time, 2025-03-31T12:05:00Z, milliseconds since 1970, or none.");
    m_send->setShortcut(QKeySequence("Ctrl+Return"));
    m_send->setToolTip("Ctrl+Return");
    QPushButton* close = ui::button("Close", "cancel");
    m_destination->setText("Looking up the topic's schema…");
    m_inspecting.run(
        [cluster = m_context.workspace.cluster(), name = m_topic, registry = m_context.workspace.registry()](
            const std::stop_token& stop) { return TopicReaders::find(*cluster, name, registry, stop); },
        [this](TopicReaders readers) { learnOfReaders(std::move(readers)); });
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Produce to " + m_topic);
    ui::fill(
        this,
        ui::column({clusterBand(parent),
                    ui::shrinkable(ui::heading(windowTitle(), 1.2)),
                    m_key,
                    {m_value, 1},
                    m_headers,
                    ui::row({{ui::captioned(m_eventTime ? "Event time" : "Timestamp",
                                            ui::panel(ui::row({{m_timestamp, 1}, m_originalTime}))),
                              1},
                             {ui::captioned("Partition", ui::panel(ui::row({{m_partitioner, 1}, m_partition}))), 1}}),
                    m_objection,
                    m_result,
                    ui::row({{m_destination, 1}, close, m_send})}));
    m_originalTime->hide();
    resize(fontMetrics().horizontalAdvance('0') * 96, fontMetrics().height() * 42);
    // Enter in a field must never write to the cluster.
    for (QPushButton* button : findChildren<QPushButton*>()) {
        button->setAutoDefault(false);
    }

    m_pause.setSingleShot(true);
    m_pause.setInterval(80);
    m_pause.callOnTimeout(this, &ProduceDialog::prepare);
    for (const FieldEditor* editor : {m_key, m_value}) {
        connect(editor, &FieldEditor::changed, this, &ProduceDialog::edited);
    }
    connect(m_headers, &HeaderEditor::changed, this, &ProduceDialog::edited);
    connect(m_timestamp, &QLineEdit::textChanged, this, &ProduceDialog::edited);
    connect(m_partitioner, &QComboBox::currentIndexChanged, this, &ProduceDialog::edited);
    connect(m_partition, &QSpinBox::valueChanged, this, &ProduceDialog::edited);
    connect(&m_context.workspace.metadataPoller(), &Poller::updated, this, &ProduceDialog::schedule);
    connect(m_send, &QPushButton::clicked, this, &ProduceDialog::send);
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    schedule();
}

void ProduceDialog::open()
{
    const TopicFormats formats = m_context.formats.load().value_or(QHash<QString, TopicFormats>()).value(m_topic);
    for (auto [editor, format] : {std::pair{m_key, formats.key}, {m_value, formats.value}}) {
        // Without a record to take its schema from, Connect's JSON is written whole.
        editor->startIn(format.format == Format::ConnectJson ? FormatChoice{Format::Json} : format);
    }
    QDialog::open();
}

void ProduceDialog::learnOfReaders(TopicReaders readers)
{
    m_readers = std::move(readers);
    for (const auto& [editor, expected] : {std::pair{m_key, m_readers->key}, {m_value, m_readers->value}}) {
        // A format that is remembered for reading, such as Hex or a schema file, would not write what the readers
        // expect.
        if (expected && !m_originalPartition && !editor->formatWasPicked()) {
            editor->startIn(expected->format);
        }
    }
    schedule();
}

void ProduceDialog::openWith(const std::shared_ptr<const Record>& original, const Codecs& codecs)
{
    const Record& record = *original;
    m_opening.run(
        [original, codecs](const std::stop_token&) {
            return std::pair(FieldEditor::Opened::of(*original, Part::Key, *codecs.key),
                             FieldEditor::Opened::of(*original, Part::Value, *codecs.value));
        },
        [this, original](const auto& opened) {
            m_key->load(original, opened.first);
            m_value->load(original, opened.second);
            QDialog::open();
        });
    for (const Header& header : record.headers) {
        m_headers->add(header);
    }
    m_originalPartition = record.partition;
    m_partition->setValue(record.partition);
    m_originalTime->show();
    connect(m_originalTime, &QPushButton::clicked, this,
            [this, time = m_eventTime ? record.eventTime : record.timestamp] {
                m_timestamp->setText(time < 0 ? "none" : QString::number(time));
            });
    if (m_eventTime && record.eventTime >= 0) {
        m_originalTime->click();
    }
}

void ProduceDialog::edited()
{
    // The last result would be mistaken for the new record's result.
    m_result->setVisible(m_sending.running());
    schedule();
}

void ProduceDialog::schedule()
{
    m_partition->setVisible(!m_partitioner->partitioner());
    m_prepared.reset();
    m_preparing.cancel();
    m_send->setEnabled(false);
    m_pause.start();
}

void ProduceDialog::prepare()
{
    if (!m_readers) {
        return;
    }
    const Topic* topic = m_context.workspace.metadata().find(m_topic);
    const Partitioner* partitioner = m_partitioner->partitioner();
    const auto headers = m_headers->headers();
    const auto timestamp = timestampOf(m_timestamp->text().trimmed());
    const auto script = partitioner && partitioner->scripted() ? m_context.script() : Script();
    const int checkedPartition = partitioner ? 0 : m_partition->value();
    const auto placeable = topic ? Destination{*topic}.checkPartition(checkedPartition) : noSuchTopic(m_topic);
    if (const auto error = firstError(placeable, headers, timestamp, script)) {
        showPrepared(Failure(*error));
        return;
    }
    const Draft rest = m_eventTime ? Draft{.headers = *headers, .eventTime = timestamp->value_or(noTimestamp)}
                                   : Draft{.headers = *headers, .timestamp = *timestamp};
    m_preparing.run(
        [key = m_key->content(), value = m_value->content(), rest, cluster = m_context.workspace.cluster(), partitioner,
         byHand = m_partition->value(), count = topic->partitionCount(), seed = m_seed, script = *script,
         readers = *m_readers, topicName = m_topic](const std::stop_token& stop) -> Result<Prepared> {
            const auto keyBytes = key.encode(stop);
            const auto valueBytes = value.encode(stop);
            if (const auto error = firstError(keyBytes, valueBytes)) {
                return Failure(*error);
            }
            const Draft draft{*keyBytes, *valueBytes, rest.headers, rest.timestamp, {}, rest.eventTime};
            if (const auto carried = cluster->checkSendable({draft.key, draft.value, {}, viewsOf(draft.headers)});
                !carried) {
                return Failure(carried.error());
            }
            const QString objection = readers.objection(draft, stop);
            if (!partitioner) {
                return Prepared{draft, byHand, "set by hand", objection};
            }
            const bool decided = partitioner->scripted() || partitioner->place(draft.key, count);
            const auto placed =
                partitioner->scripted()
                    ? routeRecordByScript(
                          script,
                          {.topic = topicName, .key = draft.key, .value = draft.value, .headers = draft.headers}, count,
                          seed, stop)
                    : Placer(*partitioner, count, seed).place(draft);
            return placed.map([&](int partition) {
                return Prepared{draft, partition,
                                decided ? partitioner->describe(draft.key)
                                        : "not chosen by key, so any partition is possible",
                                objection};
            });
        },
        [this](const Result<Prepared>& prepared) { showPrepared(prepared); });
}

void ProduceDialog::showPrepared(const Result<Prepared>& prepared)
{
    const QString objection = prepared ? prepared->objection : QString();
    const QStringList notes = m_readers->notes;
    m_objection->showMessage(objection.isEmpty() ? Tone::Normal : Tone::Warning,
                             objection.isEmpty() ? notes.value(0) : objection,
                             objection.isEmpty() ? notes.mid(1).join('\n') : QString());
    m_objection->setVisible(!objection.isEmpty() || !notes.isEmpty());
    m_send->setText(objection.isEmpty() ? "Send" : "Send anyway");
    m_send->setShortcut(objection.isEmpty() ? QKeySequence("Ctrl+Return") : QKeySequence());
    if (!prepared) {
        ui::showCell(m_destination, {prepared.error().oneLine().left(400), Tone::Bad});
        return;
    }
    m_prepared = *prepared;
    m_send->setEnabled(!m_sending.running());
    const bool moves = m_originalPartition.value_or(prepared->partition) != prepared->partition;
    ui::showCell(m_destination,
                 {QString("Goes to partition %1 (%2).").arg(prepared->partition).arg(prepared->reason) +
                      (moves ? QString(" The original is in partition %1.").arg(*m_originalPartition) : "") +
                      (prepared->draft.value ? "" : " The record is a tombstone."),
                  moves ? Tone::Warning : Tone::Normal});
}

void ProduceDialog::send()
{
    m_send->setEnabled(false);
    m_result->showMessage(Tone::Normal, "Sending…");
    m_sending.run(
        [cluster = m_context.workspace.cluster(), topic = m_topic, prepared = *m_prepared](
            const std::stop_token& stop) { return sendOne(cluster, topic, prepared.draft, prepared.partition, stop); },
        [this, partition = m_prepared->partition,
         readable = m_prepared->objection.isEmpty()](const Result<ProducerReport>& sent) {
            if (sent) {
                m_result->showMessage(
                    readable ? Tone::Good : Tone::Warning,
                    QString("Sent to partition %1, %2.").arg(partition).arg(placeText(sent->lastOffset, sent->lastId)),
                    sent->notes.join('\n'));
                ++m_seed;
            } else {
                m_result->showError(sent.error());
            }
            schedule();
        });
}

} // namespace topicscope
