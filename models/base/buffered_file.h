#pragma once

#include "models/base/error.h"

#include <QSaveFile>

#include <string>

namespace topicscope {

/// Writes a file in large pieces. The file appears, or is replaced, only on `commit`.
class BufferedFile {
public:
    explicit BufferedFile(const QString& path);

    /// Whether the file could be opened. If not, the first write fails with the same error.
    [[nodiscard]] const Result<>& opened() const { return m_opened; }
    /// The bytes that are not yet written. Append to them, then call `flushIfFull`.
    [[nodiscard]] std::string& pending() { return m_pending; }
    Result<> flushIfFull();
    Result<> commit();

private:
    Result<> flush();

    QSaveFile m_file;
    Result<> m_opened;
    std::string m_pending;
};

} // namespace topicscope
