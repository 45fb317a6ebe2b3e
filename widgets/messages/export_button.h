#pragma once

#include "models/messages/exporter.h"
#include "models/tables/record_table.h"
#include "models/workspace/workspace.h"

#include <QPushButton>

namespace topicscope {

class Banner;

/// Exports the table, or repeats the read straight into a file. During an export, the button shows the progress and a
/// click cancels.
class ExportButton : public QPushButton {
public:
    /// `request` returns the read that the form describes.
    ExportButton(Workspace& workspace, const RecordTable& table, std::function<Result<ScanRequest>()> request,
                 Banner* messages);

private:
    enum class Scope { Rows, Matches, Everything };

    void ask(Scope scope, FileFormat format);
    void writeRows(const QString& path, FileFormat format);
    void writeScan(const ScanRequest& request, const QString& path, FileFormat format);
    void setBusy(bool busy);
    /// Runs the export as a job, and shows its progress and its result.
    void start(const QString& path, Job::Work work);

    Workspace& m_workspace;
    const RecordTable& m_table;
    std::function<Result<ScanRequest>()> m_request;
    Banner* m_messages;
    QMenu* m_menu;
    /// Null unless an export is in progress.
    QPointer<Job> m_job;
};

} // namespace topicscope
