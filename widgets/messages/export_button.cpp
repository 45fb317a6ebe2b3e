#include "widgets/messages/export_button.h"

#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/file_dialogs.h"

#include <QFileInfo>
#include <QMenu>

namespace topicscope {

namespace {

JobResult failedExport(const Error& error)
{
    if (error.kind == ErrorKind::Cancelled) {
        return {JobState::Stopped, "The export was cancelled, and no file was written."};
    }
    return JobResult::of(error);
}

} // namespace

ExportButton::ExportButton(Workspace& workspace, const RecordTable& table, std::function<Result<ScanRequest>()> request,
                           Banner* messages)
    : m_workspace(workspace), m_table(table), m_request(std::move(request)), m_messages(messages),
      m_menu(new QMenu(this))
{
    setObjectName("exportRecords");
    setProperty("look", "segment");
    for (const auto& [scope, title] : {std::pair{Scope::Rows, "Rows in the table"},
                                       {Scope::Matches, "Every match, read again from the cluster"},
                                       {Scope::Everything, "All records, from start to end"}}) {
        QMenu* formats = m_menu->addMenu(title);
        for (const auto& [format, name] :
             {std::pair{FileFormat::JsonLines, "JSON Lines…"}, {FileFormat::Csv, "CSV…"}}) {
            formats->addAction(name, this, [this, scope = scope, format = format] { ask(scope, format); })
                ->setObjectName(QString("export:%1:%2").arg(title, fileFormatNames[static_cast<int>(format)]));
        }
    }
    connect(this, &QPushButton::clicked, this, [this] {
        if (m_job) {
            m_job->stop();
        }
    });
    setBusy(false);
}

void ExportButton::setBusy(bool busy)
{
    setMenu(busy ? nullptr : m_menu);
    setText(busy ? "Exporting… Cancel" : "Export ▾");
}

void ExportButton::ask(Scope scope, FileFormat format)
{
    auto request = m_request();
    if (!request && scope != Scope::Rows) {
        m_messages->showError(request.error());
        return;
    }
    if (scope == Scope::Everything) {
        request = ScanRequest{.topics = request->topics,
                              .isolation = request->isolation,
                              .formatsOf = request->formatsOf,
                              .registry = request->registry};
    } else if (request) {
        request->follow = false;
    }
    const QString stem = request && !request->topics.name.isEmpty() ? ui::fileStem(request->topics.name) : "records";
    ui::askSavePath(this, stem + '.' + fileFormatNames[static_cast<int>(format)],
                    format == FileFormat::Csv ? "CSV (*.csv)" : "JSON Lines (*.jsonl)",
                    [this, scope, format, request](const QString& path) {
                        m_messages->hide();
                        setBusy(true);
                        if (scope == Scope::Rows) {
                            writeRows(path, format);
                        } else {
                            writeScan(*request, path, format);
                        }
                    });
}

void ExportButton::start(const QString& path, Job::Work work)
{
    m_job = m_workspace.jobs().start("Export to " + QFileInfo(path).fileName(), this, std::move(work));
    connect(m_job, &Job::changed, this, [this, job = m_job.data()] {
        if (job->active()) {
            setText(QString("Exporting %1… Cancel").arg(format::percent(std::fmax(job->progress(), 0))));
            return;
        }
        m_job.clear();
        setBusy(false);
        const QMap<JobState, Tone> tones{
            {JobState::Done, Tone::Good}, {JobState::Incomplete, Tone::Warning}, {JobState::Failed, Tone::Bad}};
        m_messages->showMessage(tones.value(job->state(), Tone::Normal), job->text().section('\n', 0, 0),
                                job->text().section('\n', 1));
    });
}

void ExportButton::writeRows(const QString& path, FileFormat format)
{
    start(path, [rows = std::make_shared<std::deque<RecordTable::Row>>(m_table.rows()), codecs = m_table.codecs(), path,
                 format](const JobContext& job) {
        // An import sends the rows as they come, so a key's old value must not follow its new one.
        std::ranges::sort(*rows, {}, [](const RecordTable::Row& row) { return row->logOrder(); });
        Exporter exporter(path, format);
        std::vector<HeaderView> headers;
        for (const auto& row : *rows) {
            const auto added = job.stop().stop_requested()
                                   ? cancelled()
                                   : exporter.add(row->topic, row->view(headers), codecs[row->topic]);
            if (!added) {
                return failedExport(added.error());
            }
        }
        if (const auto committed = exporter.commit(); !committed) {
            return failedExport(committed.error());
        }
        return JobResult{
            JobState::Done,
            QString("Saved %1 to %2, in the order of the log.").arg(format::counted(std::ssize(*rows), "row"), path)};
    });
}

void ExportButton::writeScan(const ScanRequest& request, const QString& path, FileFormat format)
{
    start(path, [cluster = m_workspace.cluster(), request, path, format](const JobContext& job) {
        const auto progress = [&](const ScanStatus& status) { job.report(status.progress, status.summary()); };
        const auto status = exportScan(*cluster, request, path, format, progress, job.stop());
        if (!status) {
            return failedExport(status.error());
        }
        const QStringList lines{QString("Saved %1 to %2.").arg(format::counted(status->matched, "record"), path),
                                status->summary()};
        return JobResult{status->complete() ? JobState::Done : JobState::Incomplete,
                         (lines + status->details()).join('\n')};
    });
}

} // namespace topicscope
