#pragma once

#include "models/messages/record_file.h"
#include "models/messages/scanner.h"

#include <QSaveFile>

namespace topicscope {

/// Writes records to a file as they come. The file appears, or is replaced, only on `commit`.
class Exporter {
public:
    /// `format` must be JSON Lines or CSV.
    Exporter(const QString& path, FileFormat format);

    Result<> add(const QString& topic, const RecordView& record, const Codecs& codecs);
    Result<> commit();

private:
    Result<> flush();

    QSaveFile m_file;
    FileFormat m_format;
    std::string m_pending;
};

/// Streams a scan's matches to a file. A stop leaves no file. Blocks.
Result<ScanStatus> exportScan(Cluster& cluster, const ScanRequest& request, const QString& path, FileFormat format,
                              const std::function<void(const ScanStatus&)>& progress, const std::stop_token& stop);

} // namespace topicscope
