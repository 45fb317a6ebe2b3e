#include "widgets/messages/message_browser.h"

#include "widgets/messages/export_button.h"
#include "widgets/messages/produce_dialog.h"
#include "widgets/messages/read_form.h"
#include "widgets/messages/record_pane.h"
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

namespace topicscope {

MessageBrowser::MessageBrowser(MessageContext context, bool manyTopics)
    : m_context(std::move(context)),
      m_form(new ReadForm(manyTopics, m_context.workspace.registry() != nullptr, *m_context.workspace.cluster())),
      m_messages(new Banner("readBanner")), m_notes(new Banner("readNotes", false)),
      m_summary(ui::shrinkable(ui::label({}, "readSummary"))), m_speed(ui::mutedLabel({}, "readSpeed")),
      m_pause(ui::button("Pause", "pauseRead", "segment")),
      m_scanRest(ui::button("Scan the rest", "scanRest", "segment")),
      m_listUnreadable(ui::button("List unreadable records", "listUnreadable", "segment")), m_progress(ui::busyBar()),
      m_records(new RecordTable({}, m_context.workspace.cluster()->messageIds() != nullptr)),
      m_table(new DataTable("records", "Records", m_records)), m_pane(new RecordPane(m_messages))
{
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->setColumnHidden(RecordTable::TopicSection, !manyTopics);
    m_table->setEmptyText("Name some topics, and press Read.");
    m_pause->setCheckable(true);
    m_pause->setToolTip("Nothing is lost: the read goes on from where it was.");
    m_scanRest->setToolTip(
        "Reads again, to the end of the log, to find records whose timestamps are far out of order.");
    m_listUnreadable->setToolTip(
        "Reads again, and shows the records that the search could not read in place of its matches.");
    m_progress->setFixedWidth(120);
    auto* exports = new ExportButton(m_context.workspace, *m_records, [this] { return request(); }, m_messages);
    m_table->leaveToPage([this] { m_form->focusSearch(); }, [exports] { exports->showMenu(); });
    auto* splitter = new QSplitter;
    splitter->setHandleWidth(ui::gap);
    splitter->addWidget(m_table);
    splitter->addWidget(m_pane);
    splitter->setSizes({manyTopics ? 7400 : 6400, 3600});
    m_pane->hide();
    ui::fill(this,
             ui::column({m_form,
                         ui::row({{m_summary, 1}, m_progress, m_speed, m_pause, m_scanRest, m_listUnreadable, exports}),
                         m_messages,
                         m_notes,
                         {splitter, 1}}),
             0);
    layout()->setContentsMargins(0, ui::gap, 0, 0);
    setReading(false);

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
    connect(m_pane, &RecordPane::resendRequested, this, [this](const std::shared_ptr<const Record>& record) {
        (new ProduceDialog(this, m_context, record->topic))->openWith(record, m_records->codecs()[record->topic]);
    });
    connect(m_pane, &RecordPane::schemaRequested, this, m_context.showSchema);
}

void MessageBrowser::setTopic(const QString& topic)
{
    m_topic = topic;
    m_read.abandon();
    m_records->clear();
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
        request.formatsOf = [chosen = m_form->formats(), kept = m_topic.isEmpty()
                                                                    ? m_context.formats.load().value_or(none)
                                                                    : none](const QString& topic) {
            return TopicFormats{chosen.key.format == Format::Auto ? kept[topic].key : chosen.key,
                                chosen.value.format == Format::Auto ? kept[topic].value : chosen.value};
        };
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
    const auto asked = request();
    if (!asked) {
        finish(Failure(asked.error()));
        return;
    }
    m_showsNewest = asked->follow;
    m_table->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    m_table->setEmptyText("Reading…");
    ui::showCell(m_summary, {"Finding where to start…", Tone::Muted});
    m_progress->setRange(0, 0);
    setReading(true);
    const auto finished = [this, asked = *asked](const Result<ScanStatus>& result) {
        finish(result);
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
    m_records->append(std::move(batch.records));
    if (m_showsNewest && atEnd && m_table->selectedKey().isEmpty()) {
        m_table->scrollToBottom();
    }
}

void MessageBrowser::showStatus(const ScanStatus& status)
{
    using State = ScanStatus::State;
    const bool following = status.state == State::Following;
    const bool troubled = !status.problems.empty() || !status.delays.empty();
    const bool doubtful =
        troubled || status.blind > 0 || (status.state == State::Stopped && (status.progress < 1 || !status.tail));
    Tone tone = Tone::Normal;
    if (doubtful) {
        tone = Tone::Warning;
    } else if (status.complete() && status.whole) {
        tone = Tone::Good;
    }
    ui::showCell(m_summary, {status.summary(), tone, status.summary()});
    m_scanRest->setVisible(status.state == State::Finished && status.assumedOffsets > 0);
    m_listUnreadable->setVisible(status.blind > 0 && !m_read.running());
    ui::showProgress(m_progress, status.progress);
    m_progress->setVisible(m_read.running() && status.progress < 1);
    if (!m_pause->isChecked()) {
        const QString rate = format::rate(static_cast<double>(status.scanned) / status.seconds) + " records/s";
        const QString rateSuffix = status.scanned > 10'000 ? "  ·  " + rate : "";
        m_speed->setText(following ? "" : QString("%1 s").arg(status.seconds, 0, 'f', 1) + rateSuffix);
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
    QStringList lines = status.details(status.blind > 0 ? 3 : 5) << m_records->dropNotice();
    if (m_variant == Variant::Unreadable) {
        lines.prepend("These are the records that the search could not read. Search again for its matches.");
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
    // In a narrow window, the topic column and the pane leave no room for the value. The pane shows the offset anyway.
    const bool narrow = width() < fontMetrics().horizontalAdvance('0') * 170;
    if (open == m_pane->isHidden()) {
        m_table->setColumnHidden(RecordTable::OffsetSection, open && narrow && m_topic.isEmpty());
        m_pane->setVisible(open);
    }
}

void MessageBrowser::showSelected()
{
    const QItemSelection selection = m_table->selectionModel()->selection();
    setPaneOpen(!selection.isEmpty());
    if (!selection.isEmpty()) {
        const RecordTable::Row& record = m_records->rows()[selection.first().top()];
        m_pane->showRecord(record, m_records->codecs()[record->topic], m_form->zone());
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
