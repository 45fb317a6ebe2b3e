#include "models/messages/exporter.h"

#include "models/base/files.h"
#include "models/messages/record_csv.h"
#include "models/messages/record_json.h"

namespace topicscope {

Exporter::Exporter(const QString& path, FileFormat format)
    : m_file(path), m_format(format), m_pending(format == FileFormat::Csv ? recordCsvHeader : "")
{
    std::ignore = m_file.open(QIODevice::WriteOnly);
}

Result<> Exporter::add(const QString& topic, const RecordView& record, const Codecs& codecs)
{
    (m_format == FileFormat::Csv ? appendCsvRow : appendJsonLine)(m_pending, topic, record, codecs);
    return m_pending.size() > 1 << 18 ? flush() : Result<>();
}

Result<> Exporter::flush()
{
    if (!m_file.isOpen() || m_file.write(m_pending.data(), std::ssize(m_pending)) != std::ssize(m_pending)) {
        return unwritable(m_file);
    }
    m_pending.clear();
    return {};
}

Result<> Exporter::commit()
{
    return flush().and_then([this] { return m_file.commit() ? Result<>() : flush(); });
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
