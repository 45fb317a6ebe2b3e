#pragma once

#include "models/messages/exporter.h"
#include "models/tables/record_table.h"

#include <QPushButton>

namespace topicscope {

class Banner;

/// Exports the table, or reads again straight into a file. While it works, it shows how far, and cancels.
class ExportButton : public QPushButton {
public:
    /// `request` gives the read that the form describes.
    ExportButton(std::shared_ptr<Cluster> cluster, const RecordTable& table,
                 std::function<Result<ScanRequest>()> request, Banner* messages);

private:
    enum class Scope { Rows, Matches, Everything };

    void ask(Scope scope, FileFormat format);
    void writeRows(const QString& path, FileFormat format);
    void writeScan(const ScanRequest& request, const QString& path, FileFormat format);
    void setBusy(bool busy);

    std::shared_ptr<Cluster> m_cluster;
    const RecordTable& m_table;
    std::function<Result<ScanRequest>()> m_request;
    Banner* m_messages;
    QMenu* m_menu;
    Task m_task;
};

} // namespace topicscope
