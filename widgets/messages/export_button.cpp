#include "widgets/messages/export_button.h"

#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/file_dialogs.h"

#include <QMenu>

namespace topicscope {

ExportButton::ExportButton(std::shared_ptr<Cluster> cluster, const RecordTable& table,
                           std::function<Result<ScanRequest>()> request, Banner* messages)
    : m_cluster(std::move(cluster)), m_table(table), m_request(std::move(request)), m_messages(messages),
      m_menu(new QMenu(this))
{
    setObjectName("exportRecords");
    setProperty("look", "segment");
    for (const auto& [scope, title] : {std::pair{Scope::Rows, "Rows in the table"},
                                       {Scope::Matches, "Every match, read afresh"},
                                       {Scope::Everything, "All records, from start to end"}}) {
        QMenu* formats = m_menu->addMenu(title);
        for (const auto& [format, name] :
             {std::pair{FileFormat::JsonLines, "JSON Lines…"}, {FileFormat::Csv, "CSV…"}}) {
            formats->addAction(name, this, [this, scope = scope, format = format] { ask(scope, format); })
                ->setObjectName(QString("export:%1:%2").arg(title, fileFormatNames[static_cast<int>(format)]));
        }
    }
    connect(this, &QPushButton::clicked, this, [this] {
        if (m_task.running()) {
            m_task.cancel();
            setBusy(false);
            m_messages->showMessage(Tone::Normal, "The export was cancelled, and no file was written.");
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

void ExportButton::writeRows(const QString& path, FileFormat format)
{
    const QString done = QString("Saved %1 to %2.").arg(format::counted(m_table.rowCount(), "row"), path);
    m_task.run(
        [rows = std::make_shared<std::deque<RecordTable::Row>>(m_table.rows()), codecs = m_table.codecs(), path,
         format](const std::stop_token& stop) {
            Exporter exporter(path, format);
            std::vector<HeaderView> headers;
            for (const auto& row : *rows) {
                if (auto added = stop.stop_requested()
                                     ? cancelled()
                                     : exporter.add(row->topic, row->view(headers), codecs[row->topic]);
                    !added) {
                    return added;
                }
            }
            return exporter.commit();
        },
        [this, done](const Result<>& result) {
            setBusy(false);
            m_messages->showResult(result, done);
        });
}

void ExportButton::writeScan(const ScanRequest& request, const QString& path, FileFormat format)
{
    m_task.start([this, cluster = m_cluster, request, path, format](const TaskContext& task) {
        const auto progress = [&](const ScanStatus& status) {
            task.post([this, share = status.progress] {
                setText(QString("Exporting %1… Cancel").arg(format::percent(share)));
            });
        };
        task.post([this, path, status = exportScan(*cluster, request, path, format, progress, task.stop())] {
            setBusy(false);
            if (!status) {
                m_messages->showError(status.error());
                return;
            }
            m_messages->showMessage(status->complete() ? Tone::Good : Tone::Warning,
                                    QString("Saved %1 to %2.").arg(format::counted(status->matched, "record"), path),
                                    (QStringList{status->summary()} + status->details()).join('\n'));
        });
    });
}

} // namespace topicscope
