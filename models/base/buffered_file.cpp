#include "models/base/buffered_file.h"

#include "models/base/files.h"

#include <QFileInfo>

#include <cerrno>

namespace topicscope {

BufferedFile::BufferedFile(const QString& path) : m_file(path)
{
    // QSaveFile would put a new file in the place of a device or a pipe.
    if (const QFileInfo target(path); target.exists() && !target.isFile() && !target.isDir()) {
        m_opened = unwritable(path, "It is not a regular file.");
    } else if (!m_file.open(QIODevice::WriteOnly)) {
        m_opened = unwritable(m_file);
    }
}

Result<> BufferedFile::flushIfFull()
{
    constexpr size_t bufferBytes = 1 << 18;
    return m_pending.size() > bufferBytes ? flush() : Result<>();
}

Result<> BufferedFile::flush()
{
    if (!m_opened) {
        return m_opened;
    }
    // QSaveFile::commit ignores a failure to write Qt's own buffer, so a full disk would leave a short file.
    const bool written =
        m_file.write(m_pending.data(), std::ssize(m_pending)) == std::ssize(m_pending) && m_file.flush();
    // After a short write, Qt's own text is "Unknown error".
    const int reason = errno;
    m_pending.clear();
    return written ? Result<>() : unwritable(m_file.fileName(), qt_error_string(reason));
}

Result<> BufferedFile::commit()
{
    return flush().and_then([this] { return m_file.commit() ? Result<>() : unwritable(m_file); });
}

} // namespace topicscope
