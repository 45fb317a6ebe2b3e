#pragma once

#include "models/base/buffered_file.h"
#include "models/messages/record_file.h"
#include "models/messages/scanner.h"

namespace topicscope {

/// Writes records to a file as they come. The file appears, or is replaced, only on `commit`.
class Exporter {
public:
    /// `format` must be JSON Lines or CSV.
    Exporter(const QString& path, FileFormat format);

    Result<> add(const QString& topic, const RecordView& record, const Codecs& codecs);
    Result<> commit() { return m_file.commit(); }

private:
    BufferedFile m_file;
    FileFormat m_format;
};

/// Streams a scan's matches to a file. A stop leaves no file. Blocks.
Result<ScanStatus> exportScan(Cluster& cluster, const ScanRequest& request, const QString& path, FileFormat format,
                              const std::function<void(const ScanStatus&)>& progress, const std::stop_token& stop);

} // namespace topicscope
