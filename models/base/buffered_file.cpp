#include "models/base/buffered_file.h"

#include "models/base/files.h"

#include <QFileInfo>

namespace topicscope {

BufferedFile::BufferedFile(const QString& path) : m_file(path)
{
    // QSaveFile would put a new file in the place of a device or a pipe.
    if (const QFileInfo target(path); target.exists() && !target.isFile() && !target.isDir()) {
        m_opened = fail(ErrorKind::Storage, QString("%1 cannot be written.").arg(path), "It is not a regular file.");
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
    // QSaveFile::commit ignores a failure to write Qt's own buffer, so a full disk would leave a short file.
    const bool written =
        m_opened && m_file.write(m_pending.data(), std::ssize(m_pending)) == std::ssize(m_pending) && m_file.flush();
    m_pending.clear();
    return written || !m_opened ? m_opened : unwritable(m_file);
}

Result<> BufferedFile::commit()
{
    return flush().and_then([this] { return m_file.commit() ? Result<>() : unwritable(m_file); });
}

} // namespace topicscope
