#include "models/messages/exporter.h"

#include "models/messages/record_csv.h"
#include "models/messages/record_json.h"

namespace topicscope {

Exporter::Exporter(const QString& path, FileFormat format) : m_file(path), m_format(format)
{
    if (format == FileFormat::Csv) {
        m_file.pending() = recordCsvHeader;
    }
}

Result<> Exporter::add(const QString& topic, const RecordView& record, const Codecs& codecs)
{
    (m_format == FileFormat::Csv ? appendCsvRow : appendJsonLine)(m_file.pending(), topic, record, codecs);
    return m_file.flushIfFull();
}

Result<ScanStatus> exportScan(Cluster& cluster, const ScanRequest& request, const QString& path, FileFormat format,
                              const std::function<void(const ScanStatus&)>& progress, const std::stop_token& stop)
{
    Exporter exporter(path, format);
    return scan(cluster, request, {std::bind_front(&Exporter::add, &exporter), progress}, stop)
        .and_then([&](const ScanStatus& status) {
            return (stop.stop_requested() ? cancelled() : exporter.commit()).map([&] { return status; });
        });
}

} // namespace topicscope
