#pragma once

#include "models/base/error.h"

#include <QSaveFile>

#include <string>

namespace topicscope {

/// Writes a file in large pieces. The file appears, or is replaced, only on `commit`.
class BufferedFile {
public:
    /// A file that cannot be opened is reported by the first write.
    explicit BufferedFile(const QString& path);

    /// The bytes that are not yet written. Append to them, then call `flushIfFull`.
    [[nodiscard]] std::string& pending() { return m_pending; }
    Result<> flushIfFull();
    Result<> commit();

private:
    Result<> flush();

    QSaveFile m_file;
    std::string m_pending;
};

} // namespace topicscope
