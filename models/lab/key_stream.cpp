#include "models/lab/key_stream.h"

namespace topicscope {

std::uint32_t KeyStream::addKey(Key key)
{
    if (key) {
        m_bytes += *key;
    } else {
        m_nullIndex = m_ends.size();
    }
    m_ends.push_back(static_cast<std::uint32_t>(m_bytes.size()));
    return static_cast<std::uint32_t>(m_ends.size() - 1);
}

} // namespace topicscope
