#include "widgets/messages/message_browser.h"

#include "widgets/messages/export_button.h"
#include "widgets/messages/field_actions.h"
#include "widgets/messages/field_columns.h"
#include "widgets/messages/mask_dialog.h"
#include "widgets/messages/produce_dialog.h"
#include "widgets/messages/read_form.h"
#include "widgets/messages/record_actions.h"
#include "widgets/messages/record_pane.h"
#include "widgets/messages/search_row.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollBar>
#include <QSplitter>
#include <QTime>

namespace topicscope {

MessageBrowser::MessageBrowser(MessageContext context, bool manyTopics)
    : m_context(std::move(context)), m_form(new ReadForm(manyTopics, m_context.workspace)),
      m_messages(new Banner("readBanner")), m_notes(new Banner("readNotes", false)),
      m_summary(ui::shrinkable(ui::label({}, "readSummary"))), m_speed(ui::mutedLabel({}, "readSpeed")),
      m_pause(ui::button("Pause", "pauseRead", "segment")),
      m_scanRest(ui::button("Scan the rest", "scanRest", "segment")),
      m_listUnreadable(ui::button("List unreadable records", "listUnreadable", "segment")), m_progress(ui::busyBar()),
      m_records(new RecordTable({}, m_context.workspace.cluster()->messageIds() != nullptr)),
      m_table(new DataTable("records", "Records", m_records)), m_pane(new RecordPane(m_messages)),
      m_columns(new FieldColumns(m_context.workspace.workbench(), *m_table, *m_records, m_messages)),
      m_actions(new RecordActions(m_context, *m_table, *m_records))
{
    m_table->setColumnHidden(RecordTable::TopicSection, !manyTopics);
    m_table->setEmptyText("Enter the topics to read, and press Read.");
    m_pause->setCheckable(true);
    m_pause->setToolTip("Pausing skips no records: reading resumes where it stopped.");
    m_scanRest->setToolTip(
        "Reads again, to the end of the log, to find records whose timestamps are far out of order.");
    m_listUnreadable->setToolTip(
        "Runs the search again, and lists the records that it could not read instead of the matches.");
    m_progress->setFixedWidth(120);
    auto* exports = new ExportButton(m_context.workspace, *m_records, [this] { return request(); }, m_messages);
    m_table->leaveToPage([this] { m_form->search().focus(); }, [exports] { exports->showMenu(); });
    auto* splitter = new QSplitter;
    splitter->setHandleWidth(ui::gap);
    splitter->addWidget(m_table);
    splitter->addWidget(m_pane);
    splitter->setSizes({manyTopics ? 7400 : 6400, 3600});
    m_pane->hide();
    QBoxLayout* results = ui::row({{m_summary, 1},
                                   m_progress,
                                   m_speed,
                                   m_pause,
                                   m_scanRest,
                                   m_listUnreadable,
                                   m_columns,
                                   maskButton(m_context.workspace.workbench()),
                                   m_actions,
                                   exports});
    results->setSpacing(6);
    ui::fill(this, ui::column({m_form, results, m_messages, m_notes, {splitter, 1}}), 0);
    layout()->setContentsMargins(0, ui::gap, 0, 0);
    layout()->setSpacing(6);
    setReading(false);
    m_records->setMasks(m_context.workspace.workbench().masks());
    if (manyTopics) {
        m_columns->setTopic({});
    }

    connect(m_form, &ReadForm::readRequested, this, [this] { read(); });
    connect(m_scanRest, &QPushButton::clicked, this, [this] { read(Variant::ToTheEnd); });
    connect(m_listUnreadable, &QPushButton::clicked, this, [this] { read(Variant::Unreadable); });
    connect(m_form, &ReadForm::stopRequested, this, [this] { m_read.stop(); });
    connect(m_form, &ReadForm::formatsChanged, this, &MessageBrowser::keepFormats);
    connect(m_form, &ReadForm::zoneChanged, this, [this] {
        m_records->setZone(m_form->zone());
        showSelected();
    });
    connect(m_pause, &QPushButton::toggled, this, [this](bool paused) {
        m_read.setPaused(paused);
        m_pause->setText(paused ? "Resume" : "Pause");
        m_speed->setText(paused ? "paused" : "");
    });
    connect(m_table, &DataTable::selectedKeyChanged, this, &MessageBrowser::showSelected);
    connect(m_records, &RecordTable::layoutChanged, this, [this] { m_table->scrollTo(m_table->currentIndex()); });
    connect(&m_context.workspace.workbench(), &Workbench::masksChanged, this, [this] {
        m_records->setMasks(m_context.workspace.workbench().masks());
        showSelected();
    });
    connect(m_columns, &FieldColumns::fieldsFound, &m_form->search(), &SearchRow::offerFields);
    connect(m_columns, &FieldColumns::deadLettersFound, m_actions, &RecordActions::offerRedrive);
    connect(m_columns, &FieldColumns::changed, this, [this] {
        m_pane->setColumns(m_records->fields());
        setPaneOpen(!m_pane->isHidden());
    });
    connect(&m_form->search(), &SearchRow::failed, this,
            [this](const Error& error) { m_messages->showError(error, Tone::Warning); });
    connectPane();
}

void MessageBrowser::connectPane()
{
    const FieldActions* fields = &m_pane->fieldActions();
    connect(fields, &FieldActions::columnToggled, m_columns, &FieldColumns::toggle);
    connect(fields, &FieldActions::searchRequested, this, [this](const Query& query) {
        m_form->search().narrowBy(query);
        read();
    });
    connect(fields, &FieldActions::followRequested, this,
            [this](const QString& value) { m_context.follow(value, m_pane->record().timestamp); });
    connect(fields, &FieldActions::countRequested, this,
            [this](const RecordField& field) { m_context.countBy(m_pane->record().topic, field); });
    connect(fields, &FieldActions::maskRequested, this,
            [this](const QString& rule) { m_messages->showResult(addMask(m_context.workspace.workbench(), rule)); });
    connect(m_pane, &RecordPane::historyRequested, m_actions, &RecordActions::showHistory);
    connect(m_pane, &RecordPane::resendRequested, this, [this](const std::shared_ptr<const Record>& record) {
        (new ProduceDialog(this, m_context, record->topic))->openWith(record, m_records->codecs()[record->topic]);
    });
    connect(m_pane, &RecordPane::schemaRequested, this, m_context.showSchema);
}

void MessageBrowser::setTopic(const QString& topic)
{
    m_topic = topic;
    m_columns->setTopic(topic);
    m_form->reset(m_context.formats.load().value_or(QHash<QString, TopicFormats>()).value(topic));
    m_unread = true;
    if (isVisible()) {
        read();
    }
}

void MessageBrowser::showMoment(int partition, std::int64_t timeMs)
{
    m_form->startAt(partition, timeMs);
    read();
}

void MessageBrowser::showPosition(const TopicPartition& place, std::optional<std::int64_t> offset)
{
    m_form->startAtPosition(place.partition,
                            offset ? m_context.workspace.cluster()->positionText(place, *offset) : QString());
    read();
}

void MessageBrowser::showKey(const QString& key)
{
    m_form->findKey(key);
    read();
}

void MessageBrowser::follow(const QString& value, std::int64_t timeMs)
{
    m_form->findEverywhere(value, timeMs);
    read();
}

void MessageBrowser::setParked(bool parked)
{
    m_read.setPaused(m_pause->isChecked() || (parked && m_showsNewest));
}

qint64 MessageBrowser::heldBytes() const
{
    return m_records->bytes();
}

void MessageBrowser::dropRecords()
{
    m_read.abandon();
    m_records->clear();
    m_unread = true;
}

void MessageBrowser::showEvent(QShowEvent* /*event*/)
{
    if (m_unread) {
        read();
    }
}

Result<ScanRequest> MessageBrowser::request() const
{
    return m_form->request().map([this](ScanRequest request) {
        request.topics.name = m_topic;
        request.scanToEnd = m_variant == Variant::ToTheEnd;
        request.query.unreadable = m_variant == Variant::Unreadable;
        request.registry = m_context.workspace.registry();
        // Across many topics, Automatic means each topic's saved formats.
        const auto none = QHash<QString, TopicFormats>();
        request.formatsOf = FormatStore::chosenOrKept(
            m_form->formats(), m_topic.isEmpty() ? m_context.formats.load().value_or(none) : none);
        return request;
    });
}

void MessageBrowser::read(Variant variant)
{
    m_variant = variant;
    m_unread = false;
    m_read.abandon();
    m_records->clear();
    setPaneOpen(false);
    m_notes->hide();
    m_messages->showResult(m_context.formats.load().map([](const auto&) {}));
    if (const auto& problem = m_context.workspace.workbench().problem()) {
        m_messages->showMessage(Tone::Warning, "No field is masked, and columns and searches are not kept.",
                                problem->text());
    }
    const auto asked = request();
    m_actions->setRead(asked ? std::optional(*asked) : std::nullopt);
    if (!asked) {
        finish(Failure(asked.error()));
        return;
    }
    m_showsNewest = asked->follow;
    m_records->setMarks(MatchMarks(asked->query));
    m_form->search().remember();
    m_table->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    m_table->setEmptyText("Reading…");
    ui::showCell(m_summary, {"Finding where to start…", Tone::Muted});
    m_progress->setRange(0, 0);
    setReading(true);
    const auto finished = [this, asked = *asked](const Result<ScanStatus>& result) {
        finish(result);
        m_columns->discover();
        // Partitions arrive interleaved, so only sorting by time gives a meaningful order.
        const bool newestFirst = asked.start.kind == ScanStart::Kind::Newest && !asked.follow;
        if (!asked.follow) {
            m_table->sortByColumn(RecordTable::TimeSection, newestFirst ? Qt::DescendingOrder : Qt::AscendingOrder);
        }
        if (result && result->filtered && m_records->rowCount() == 1) {
            m_table->selectRow(0);
        }
    };
    m_read.start(m_context.workspace.cluster(), *asked,
                 {std::bind_front(&MessageBrowser::receive, this), std::bind_front(&MessageBrowser::showStatus, this),
                  finished});
}

void MessageBrowser::receive(LiveRead::Batch batch)
{
    if (batch.records.empty()) {
        return;
    }
    const QScrollBar* bar = m_table->verticalScrollBar();
    const bool atEnd = bar->value() == bar->maximum();
    if (m_showsNewest && m_records->rowCount() == 0) {
        std::ranges::stable_sort(batch.records, {}, &Record::timestamp);
    }
    m_table->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    m_records->addCodecs(batch.codecs);
    const bool isFirst = m_records->rowCount() == 0;
    m_records->append(std::move(batch.records));
    if (isFirst) {
        m_columns->discover();
    }
    if (m_showsNewest && atEnd && m_table->selectedKey().isEmpty()) {
        m_table->scrollToBottom();
    }
}

void MessageBrowser::showStatus(const ScanStatus& status)
{
    using State = ScanStatus::State;
    const bool following = status.state == State::Following;
    const bool troubled = !status.problems.empty() || !status.delays.empty();
    const bool doubtful = troubled || status.unsearchable > 0 ||
                          (status.state == State::Stopped && (status.progress < 1 || !status.tail));
    Tone tone = Tone::Normal;
    if (doubtful) {
        tone = Tone::Warning;
    } else if (status.complete() && status.whole) {
        tone = Tone::Good;
    }
    ui::showCell(m_summary, {status.summary(), tone, status.summary()});
    m_scanRest->setVisible(status.state == State::Finished && status.assumedOffsets > 0);
    m_listUnreadable->setVisible(status.unsearchable > 0 && !m_read.running());
    ui::showProgress(m_progress, status.progress);
    m_progress->setVisible(m_read.running() && status.progress < 1);
    if (!m_pause->isChecked()) {
        const QString rate = format::rate(static_cast<double>(status.scanned) / status.seconds) + " records/s";
        const QString took = QString("%1 s").arg(status.seconds, 0, 'f', 1);
        // The results stay while the user is elsewhere, so they say how old they are.
        const QString ended = "read at " + QTime::currentTime().toString("HH:mm");
        m_speed->setText(following ? "" : (m_read.running() ? took : ended));
        m_speed->setToolTip(took + ", " + rate);
    }
    const char* emptyText = "No records.";
    if (following) {
        emptyText = "Waiting for records…";
    } else if (m_read.running()) {
        emptyText = "Reading…";
    } else if (!status.problems.empty()) {
        emptyText = "Nothing was found in what could be read.";
    } else if (status.filtered && status.scanned > 0) {
        emptyText = "No record matches.";
    } else if (status.complete() && status.whole) {
        emptyText = "The topic is empty.";
    }
    m_table->setEmptyText(emptyText);
    QStringList lines = status.details(status.unsearchable > 0 ? 3 : 5) << m_records->dropNotice();
    if (m_variant == Variant::Unreadable) {
        lines.prepend("These are the records that the search could not read. Search again to see the matches.");
    }
    lines.removeAll(QString());
    if (lines.isEmpty()) {
        m_notes->hide();
    } else {
        const QString first = lines.takeFirst();
        m_notes->showMessage(troubled ? Tone::Warning : Tone::Normal, first, lines.join('\n'));
    }
}

void MessageBrowser::finish(const Result<ScanStatus>& result)
{
    setReading(false);
    if (result) {
        showStatus(*result);
        return;
    }
    const bool stopped = result.error().kind == ErrorKind::Cancelled;
    ui::showCell(m_summary, {stopped ? "Stopped before anything was read." : "Nothing was read.", Tone::Warning});
    m_table->setEmptyText({});
    if (!stopped) {
        m_messages->showError(result.error());
    }
}

void MessageBrowser::setReading(bool reading)
{
    m_form->setReading(reading);
    m_pause->setChecked(false);
    m_pause->setVisible(reading);
    m_scanRest->hide();
    m_listUnreadable->hide();
    m_progress->setVisible(reading);
    m_speed->clear();
}

void MessageBrowser::setPaneOpen(bool open)
{
    // In a narrow window, the pane leaves little room for the value. The pane shows the place.
    const bool narrow = open && width() < fontMetrics().horizontalAdvance('0') * 170;
    const bool hasFields = !m_records->fields().empty();
    m_table->showColumnIf(RecordTable::OffsetSection, !narrow);
    m_records->setCompact(narrow);
    m_table->showColumnIf(RecordTable::PartitionSection, !narrow || !hasFields);
    m_pane->setVisible(open);
}

void MessageBrowser::showSelected()
{
    const RecordTable::Row record = m_actions->firstSelected();
    setPaneOpen(record != nullptr);
    if (record) {
        m_pane->showRecord(
            record, m_records->codecs()[record->topic],
            {m_form->zone(), m_context.workspace.workbench().masks(), m_records->marks(), m_records->fields()});
    }
}

void MessageBrowser::keepFormats()
{
    if (!m_topic.isEmpty() || m_records->rowCount() > 0) {
        read();
    }
    if (const auto saved = m_topic.isEmpty() ? Result<>() : m_context.formats.save(m_topic, m_form->formats());
        !saved) {
        m_messages->showError(saved.error(), Tone::Warning);
    }
}

} // namespace topicscope
