#include "models/lab/key_stream.h"

#include <algorithm>

namespace topicscope {

std::uint32_t KeyStream::addKey(Key key)
{
    if (key) {
        m_bytes += *key;
    } else {
        m_nullIndex = m_ends.size();
    }
    m_ends.push_back(static_cast<std::uint32_t>(m_bytes.size()));
    m_weights.push_back(0);
    return static_cast<std::uint32_t>(m_ends.size() - 1);
}

void KeyStream::addRecord(std::uint32_t keyIndex)
{
    m_records.push_back(keyIndex);
    ++m_weights[keyIndex];
}

QString keyText(Key key)
{
    if (!key) {
        return "null";
    }
    const QByteArrayView bytes(*key);
    const bool readable =
        bytes.isValidUtf8() && std::ranges::none_of(*key, [](unsigned char byte) { return byte < ' '; });
    const QString text = readable ? QString::fromUtf8(bytes) : QString(bytes.toByteArray().toHex());
    return QString(readable ? "\"%1\"" : "0x%1").arg(text.size() > 40 ? text.left(39) + "…" : text);
}

} // namespace topicscope
