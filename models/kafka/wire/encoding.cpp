#include "models/kafka/wire/encoding.h"

namespace topicscope::kafka::wire {

Result<std::string> Encoder::finish()
{
    if (m_tooLong) {
        return invalid("A name is longer than Kafka's limit of 32,767 bytes.");
    }
    return std::move(m_bytes);
}

void Encoder::writeLength(std::int64_t length, bool ofString)
{
    m_tooLong |= ofString && length > std::numeric_limits<std::int16_t>::max();
    // With room for the fields after a long one, it is not copied a second time.
    if (constexpr std::int64_t longField = 1 << 16; length > longField) {
        m_bytes.reserve(m_bytes.size() + length + 64);
    }
    if (m_flexible) {
        auto rest = static_cast<std::uint64_t>(length + 1);
        for (; rest >= 0x80; rest >>= 7) {
            m_bytes.push_back(static_cast<char>(rest | 0x80));
        }
        m_bytes.push_back(static_cast<char>(rest));
    } else if (ofString) {
        writeInteger(static_cast<std::int16_t>(length));
    } else {
        writeInteger(static_cast<std::int32_t>(length));
    }
}

void Encoder::writeNoTags()
{
    if (m_flexible) {
        m_bytes.push_back(0);
    }
}

Decoder::Decoder(std::string_view bytes, int version, bool flexible)
    : m_reader(bytes), m_version(version), m_flexible(flexible),
      m_allowedBytes(std::min(bytes.size() * limits::decodedExpansion, limits::decodedBytes))
{
}

void Decoder::skipTags()
{
    for (std::uint64_t count = m_flexible ? m_reader.unsignedVarint() : 0; count > 0 && !failed(); --count) {
        m_reader.unsignedVarint();
        m_reader.take(m_reader.unsignedVarint());
    }
}

std::optional<size_t> Decoder::readLength(bool ofString)
{
    std::int64_t length = 0;
    if (m_flexible) {
        length = static_cast<std::int64_t>(m_reader.unsignedVarint() - 1);
    } else {
        length = ofString ? m_reader.bigEndian<std::int16_t>() : m_reader.bigEndian<std::int32_t>();
    }
    if (length < -1 || length > std::ssize(m_reader.rest())) {
        m_reader.fail();
    }
    return length < 0 || failed() ? std::nullopt : std::optional<size_t>(length);
}

size_t Decoder::readCount(size_t itemBytes)
{
    const size_t count = readLength(false).value_or(0);
    if (count * itemBytes > m_allowedBytes) {
        m_reader.fail();
        return 0;
    }
    m_allowedBytes -= count * itemBytes;
    return count;
}

Failure malformed(const char* what)
{
    return fail(ErrorKind::WrongProtocol, QString("The broker sent a malformed %1 message.").arg(what));
}

Uuid idFromText(const QString& text)
{
    Uuid id{};
    std::ranges::copy(QByteArray::fromBase64(text.toLatin1(), QByteArray::Base64UrlEncoding).left(std::ssize(id)),
                      id.begin());
    return id;
}

QString idText(const Uuid& id)
{
    if (id == Uuid()) {
        return {};
    }
    return QByteArray(id.data(), std::ssize(id))
        .toBase64(QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals);
}

} // namespace topicscope::kafka::wire
