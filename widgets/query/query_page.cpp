#include "widgets/query/query_page.h"

#include "models/messages/format_store.h"
#include "models/query/examples.h"
#include "models/tables/query_table.h"
#include "widgets/messages/mask_dialog.h"
#include "widgets/query/result_chart.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/code_box.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"
#include "widgets/shared/file_dialogs.h"
#include "widgets/shared/search_menu.h"
#include "widgets/shared/topic_chooser.h"

#include <QButtonGroup>
#include <QFileInfo>
#include <QHeaderView>
#include <QMenu>
#include <QProgressBar>
#include <QShortcut>
#include <QSplitter>
#include <QTime>

namespace topicscope {
namespace {

const QString queryHint =
    "A topic is a table with partition, offset, timestamp, key, value and headers. To read a field, write "
    "value ->> 'status'.\nWrite a query and press Ctrl+Enter, or start from an example.";

JobResult exportAfresh(Cluster& cluster, const QueryRequest& request, ResultFile& file, const QString& path,
                       const JobContext& job)
{
    QuerySink sink = file.sink();
    sink.progress = [&](const QueryStatus& status) { job.report(status.progress(), status.summary()); };
    const auto status = runQuery(cluster, request, sink, job.stop());
    if (job.stop().stop_requested()) {
        return {JobState::Stopped, "The export was cancelled, and no file was written."};
    }
    if (const auto error = firstError(status, status ? file.commit() : Result<>())) {
        return JobResult::of(*error);
    }
    const QStringList lines{QString("Saved %1 to %2.").arg(format::counted(status->rows, "row"), path),
                            status->summary()};
    return {status->complete() ? JobState::Done : JobState::Incomplete, (lines + status->details()).join('\n')};
}

JobResult exportRows(const QStringList& columns, const std::vector<SqlRow>& rows, ResultFile& file, const QString& path)
{
    const QuerySink sink = file.sink();
    sink.columns(columns);
    for (const SqlRow& row : rows) {
        if (const auto written = sink.row(row); !written) {
            return JobResult::of(written.error());
        }
    }
    const auto committed = file.commit();
    return committed ? JobResult{JobState::Done,
                                 QString("Saved %1 to %2.").arg(format::counted(std::ssize(rows), "row"), path)}
                     : JobResult::of(committed.error());
}

} // namespace

QueryPage::QueryPage(Workspace& workspace)
    : m_workspace(workspace), m_topic(new TopicChooser("exampleTopic", &workspace, "Topic for the examples")),
      m_editor(new CodeBox("sql", "The query")),
      m_history(new SearchMenu(workspace.workbench(), SearchMenu::Of::Queries,
                               [this] { return KeptSearch{"sql", ui::exactText(*m_editor).trimmed()}; })),
      m_run(ui::button("Run", "runQuery", "primary")), m_stop(ui::button("Stop", "stopQuery")),
      m_summary(ui::shrinkable(ui::label({}, "querySummary"))), m_progress(ui::busyBar()),
      m_time(ui::mutedLabel({}, "queryTime")), m_scanRest(ui::button("Scan the rest", "scanRest", "segment")),
      m_messages(new Banner("queryBanner")), m_notes(new Banner("queryNotes", false)), m_rows(new QueryTable),
      m_table(new DataTable("queryRows", "Result", m_rows)), m_chart(new ResultChart)
{
    m_topic->makeSearchable();
    m_topic->setAccessibleName("Topic for the examples");
    m_topic->setMinimumContentsLength(28);
    m_editor->showText({}, CodeBox::Syntax::Sql);
    m_editor->setPlaceholderText("select value ->> 'status', count(*) from orders group by 1");
    m_editor->showLineNumbers();
    m_run->setToolTip("Ctrl+Enter");
    m_scanRest->setToolTip("Runs again to the end of the log, to find records whose timestamps are far out of order.");
    m_progress->setFixedWidth(120);
    m_export = buildExport();
    m_table->leaveToPage([this] { m_editor->setFocus(); }, [this] { m_export->showMenu(); });
    QBoxLayout* tools = ui::row({{m_summary, 1}, m_progress, m_time, m_scanRest});
    tools->setSpacing(6);
    m_views = ui::addSegments(tools, "queryView", {"Table", "Bars", "Lines"}, this);
    tools->addWidget(maskButton(workspace.workbench()));
    tools->addWidget(m_export);
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setHandleWidth(ui::gap);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(m_editor);
    splitter->addWidget(ui::panel(ui::column({tools, m_messages, m_notes, {m_table, 1}, {m_chart, 1}})));
    splitter->setSizes({2700, 7300});
    ui::fill(this,
             ui::column({ui::row({ui::heading("Query", 1.4), {}, m_topic, buildExamples(), m_history, m_stop, m_run}),
                         {splitter, 1}}));
    clearResult();

    for (const char* keys : {"Ctrl+Return", "Ctrl+Enter"}) {
        new QShortcut(QKeySequence(keys), this, this, [this] { run(false); });
    }
    connect(m_run, &QPushButton::clicked, this, [this] { run(false); });
    connect(m_scanRest, &QPushButton::clicked, this, [this] { run(true); });
    connect(m_stop, &QPushButton::clicked, this, [this] { m_stopping.request_stop(); });
    connect(m_views, &QButtonGroup::idClicked, this, &QueryPage::showView);
    connect(m_history, &SearchMenu::chosen, this, [this](const KeptSearch& query) { setSql(query.text); });
    connect(m_history, &SearchMenu::failed, this,
            [this](const Error& error) { m_messages->showError(error, Tone::Warning); });
    // Rows read before a field was masked would reveal that field.
    connect(&workspace.workbench(), &Workbench::masksChanged, this, &QueryPage::clearResult);
}

QPushButton* QueryPage::buildExamples()
{
    QPushButton* button = ui::button("Examples ▾", "queryExamples");
    button->setMenu(new QMenu(button));
    for (size_t index = 0; const QueryExample& example : queryExamples()) {
        const auto show = [this, index = index++] {
            ExampleSubjects subjects;
            subjects.topic = m_topic->topic().isEmpty() ? subjects.topic : shortName(m_topic->topic());
            setSql(queryExamples(subjects)[index].sql);
        };
        button->menu()->addAction(example.title, this, show)->setObjectName("example:" + example.title);
    }
    return button;
}

QPushButton* QueryPage::buildExport()
{
    QPushButton* button = ui::button("Export ▾", "exportResult", "segment");
    button->setMenu(new QMenu(button));
    for (const auto& [title, suffix, layout] : {std::tuple{"CSV", "csv", ResultLines::Layout::Csv},
                                                {"JSON Lines", "jsonl", ResultLines::Layout::JsonLines}}) {
        const auto ask = [this, title = QString(title), suffix = QString(suffix), layout = layout] {
            ui::askSavePath(this, "result." + suffix, title + " (*." + suffix + ')',
                            [this, layout](const QString& path) { exportTo(path, layout); });
        };
        button->menu()->addAction(title + QString("…"), this, ask)->setObjectName(QString("exportResult:") + suffix);
    }
    return button;
}

/// As an edit, so that Undo brings back what was there.
void QueryPage::setSql(const QString& sql)
{
    m_editor->selectAll();
    m_editor->insertPlainText(sql);
    m_editor->setFocus();
}

void QueryPage::countBy(const QString& topic, const RecordField& field)
{
    m_topic->setTopic(topic);
    setSql(countingQuery(shortName(topic), field));
    run(false);
}

void QueryPage::clearResult()
{
    m_task.cancel();
    m_rows->setColumns({});
    m_hasAllRows = false;
    m_table->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    m_table->setEmptyText(queryHint);
    m_summary->clear();
    m_notes->hide();
    m_messages->hide();
    setRunning(false);
}

void QueryPage::run(bool scanToEnd)
{
    clearResult();
    const auto formats = FormatStore(m_workspace.profile().bootstrapServers).load();
    if (const auto problem = formats ? m_workspace.workbench().problem() : formats.error()) {
        m_messages->showError(*problem, Tone::Warning);
    }
    m_request = {.sql = ui::exactText(*m_editor),
                 .formatsOf = FormatStore::chosenOrKept({}, formats.value_or(QHash<QString, TopicFormats>())),
                 .registry = m_workspace.registry(),
                 .scanToEnd = scanToEnd,
                 .masks = m_workspace.workbench().masks()};
    m_table->setEmptyText("Running…");
    m_progress->setRange(0, 0);
    m_stopping = {};
    m_task.start(
        [this, cluster = m_workspace.cluster(), request = m_request, stop = m_stopping](const TaskContext& task) {
            const std::stop_callback stopWithPage(task.stop(), [&stop] { stop.request_stop(); });
            auto batch = std::make_shared<std::vector<SqlRow>>();
            std::int64_t rows = 0;
            size_t bytes = 0;
            const auto flush = [&] {
                task.post([this, full = std::exchange(batch, std::make_shared<std::vector<SqlRow>>())] {
                    m_rows->append(std::move(*full));
                });
            };
            const auto keep = [&](SqlRow row) -> Result<bool> {
                if (rows++ == limits::shownQueryRows || bytes > limits::shownQueryBytes) {
                    return false;
                }
                bytes += footprintOf(batch->emplace_back(std::move(row)));
                return true;
            };
            const auto progress = [&](const QueryStatus& status) {
                flush();
                task.post([this, status] { showStatus(status); });
            };
            const auto begin = [&](const QStringList& columns) {
                task.post([this, columns] {
                    m_rows->setColumns(columns);
                    m_history->remember();
                });
            };
            const auto result = runQuery(*cluster, request, {begin, keep, progress}, stop.get_token());
            flush();
            task.post([this, result] { finish(result); });
        });
    setRunning(true);
}

void QueryPage::showStatus(const QueryStatus& status)
{
    const bool running = status.state == QueryStatus::State::Running;
    const bool certain = status.complete() && !status.partlyDecoded();
    Tone tone = certain ? Tone::Good : Tone::Warning;
    tone = running || (certain && status.assumesTimeOrder()) ? Tone::Normal : tone;
    ui::showCell(m_summary, {status.summary(), tone, status.summary()});
    m_time->setText(QString("%1 s").arg(status.seconds, 0, 'f', 1) +
                    (running ? "" : ", at " + QTime::currentTime().toString("HH:mm")));
    if (running && status.progress() < 1) {
        ui::showProgress(m_progress, status.progress());
    } else {
        m_progress->setRange(0, 0);
    }
    QStringList lines = status.details();
    if (status.state == QueryStatus::State::SinkFull) {
        lines.prepend(QString("The table holds up to %1 rows or %2. Export runs the query again, with no such limit.")
                          .arg(format::count(limits::shownQueryRows), format::bytes(limits::shownQueryBytes)));
    }
    if (lines.isEmpty()) {
        m_notes->hide();
    } else {
        m_notes->showMessage(tone == Tone::Warning ? tone : Tone::Normal, lines.front(), lines.mid(1, 6).join('\n'));
    }
}

void QueryPage::finish(const Result<QueryStatus>& result)
{
    m_task.cancel();
    setRunning(false);
    if (!result) {
        const bool stopped = result.error().kind == ErrorKind::Cancelled;
        ui::showCell(m_summary,
                     {m_rows->rowCount() > 0 ? "Incomplete: the query failed after these rows." : "There is no result.",
                      Tone::Warning});
        m_table->setEmptyText(queryHint);
        m_notes->hide();
        m_messages->showResult(stopped ? Result<>() : Failure(result.error()));
        return;
    }
    showStatus(*result);
    m_hasAllRows = result->complete();
    m_export->setEnabled(true);
    m_scanRest->setVisible(result->complete() && result->assumesTimeOrder());
    m_table->setEmptyText(result->complete() ? "No rows." : "No rows so far.");
}

void QueryPage::setRunning(bool running)
{
    m_stop->setEnabled(running);
    m_progress->setVisible(running);
    m_export->setEnabled(false);
    m_scanRest->hide();
    m_time->clear();
    showView();
}

void QueryPage::showView()
{
    // While rows arrive the table shows them, whichever view is chosen.
    const bool chart = m_views->checkedId() > 0 && !m_task.running();
    if (chart) {
        m_chart->showRows(m_rows->columns(), m_rows->rows(), static_cast<ResultChart::Shape>(m_views->checkedId() - 1));
    }
    m_chart->setVisible(chart);
    m_table->setVisible(!chart);
}

void QueryPage::exportTo(const QString& path, ResultLines::Layout layout)
{
    m_messages->showMessage(Tone::Normal,
                            "Exporting… The Activity page shows the progress, and lets you stop the export.");
    const auto rows = m_hasAllRows ? std::make_shared<const std::vector<SqlRow>>(m_rows->rows()) : nullptr;
    m_workspace.jobs().start(
        "Export to " + QFileInfo(path).fileName(), this,
        [this, cluster = m_workspace.cluster(), request = m_request, columns = m_rows->columns(), rows, path,
         layout](const JobContext& job) {
            ResultFile file(path, layout);
            JobResult result =
                rows ? exportRows(columns, *rows, file, path) : exportAfresh(*cluster, request, file, path, job);
            job.tellPage([this, result] {
                m_messages->showMessage(result.state == JobState::Done ? Tone::Good : Tone::Warning,
                                        result.text.section('\n', 0, 0), result.text.section('\n', 1));
            });
            return result;
        });
}

} // namespace topicscope
