#include "models/base/buffered_file.h"

#include "models/base/files.h"

#include <tuple>

namespace topicscope {

BufferedFile::BufferedFile(const QString& path) : m_file(path)
{
    std::ignore = m_file.open(QIODevice::WriteOnly);
}

Result<> BufferedFile::flushIfFull()
{
    constexpr size_t bufferBytes = 1 << 18;
    return m_pending.size() > bufferBytes ? flush() : Result<>();
}

Result<> BufferedFile::flush()
{
    const bool written =
        m_file.isOpen() && m_file.write(m_pending.data(), std::ssize(m_pending)) == std::ssize(m_pending);
    m_pending.clear();
    return written ? Result<>() : unwritable(m_file);
}

Result<> BufferedFile::commit()
{
    return flush().and_then([this] { return m_file.commit() ? Result<>() : unwritable(m_file); });
}

} // namespace topicscope
