#include "models/kafka/wire/old_messages.h"

namespace topicscope::kafka::wire {
namespace {

struct OldMessage {
    std::uint64_t offset = 0;
    int format = 0;
    BatchCodec codec = BatchCodec::None;
    bool logAppendTime = false;
    std::int64_t timestamp = noTimestamp;
    Bytes key;
    Bytes value;
};

/// Removes the first message from `log`. Returns nothing if that message is malformed.
std::optional<OldMessage> takeOldMessage(std::string_view& log)
{
    ByteReader outer(log);
    OldMessage message{outer.bigEndian<std::uint64_t>()};
    ByteReader reader(outer.take(outer.bigEndian<std::uint32_t>()));
    log = outer.rest();
    // The outer message's checksum has been checked, and covers the wrapped ones.
    reader.take(4);
    message.format = reader.bigEndian<std::uint8_t>();
    const auto attributes = reader.bigEndian<std::uint8_t>();
    message.codec = static_cast<BatchCodec>(attributes & 0x07);
    message.logAppendTime = message.format == 1 && (attributes & 0x08) != 0;
    message.timestamp = message.format == 1 ? reader.bigEndian<std::int64_t>() : noTimestamp;
    for (Bytes* part : {&message.key, &message.value}) {
        const auto length = reader.bigEndian<std::int32_t>();
        *part = length == -1 ? Bytes() : reader.take(length);
    }
    const bool sound =
        !reader.failed() && reader.rest().empty() && message.format <= 1 && message.codec <= BatchCodec::Lz4;
    return sound ? std::optional(message) : std::nullopt;
}

Error malformedMessages()
{
    return {ErrorKind::Storage, "Its messages are malformed."};
}

} // namespace

void OldMessages::open(const StoredBatch& message, int partition)
{
    m_fault.reset();
    m_record = {.partition = partition, .offset = -1};
    m_lastOffset = message.header.lastOffset;
    m_offsetBase = 0;
    m_appendTime.reset();
    m_unread = message.bytes;
    std::string_view log = message.bytes;
    const auto wrapper = takeOldMessage(log);
    if (!wrapper || wrapper->codec == BatchCodec::None) {
        return;
    }
    m_fault = firstError(expand(wrapper->codec, wrapper->value.value_or("")));
    m_unread = m_expanded;
    m_appendTime = wrapper->logAppendTime ? std::optional(wrapper->timestamp) : std::nullopt;
    // The wrapper has the last message's offset. In format 1 the wrapped offsets are relative.
    for (log = m_expanded; wrapper->format == 1 && !m_fault && !log.empty();) {
        if (const auto wrapped = takeOldMessage(log)) {
            m_offsetBase = wrapper->offset - wrapped->offset;
        } else {
            m_fault = malformedMessages();
        }
    }
}

const RecordView* OldMessages::next()
{
    if (m_fault || m_unread.empty()) {
        return nullptr;
    }
    const auto message = takeOldMessage(m_unread);
    const auto offset = static_cast<std::int64_t>(message ? m_offsetBase + message->offset : 0);
    if (!message || message->codec != BatchCodec::None || offset <= m_record.offset || offset > m_lastOffset ||
        (m_unread.empty() && offset != m_lastOffset)) {
        m_fault = malformedMessages();
        return nullptr;
    }
    m_record = {m_record.partition, offset, m_appendTime.value_or(message->timestamp), message->key, message->value};
    return &m_record;
}

Result<> OldMessages::expand(BatchCodec codec, std::string_view payload)
{
    // Format 0 has a wrong checksum in the header of its lz4 frames.
    std::string mended;
    if (codec == BatchCodec::Lz4 && payload.starts_with("\x04\x22\x4d\x18\x60\x40\x1a")) {
        mended = payload;
        mended[6] = '\x82';
        payload = mended;
    }
    const auto decompressor = Decompressor::create(codec);
    decompressor->start(payload);
    m_expanded.clear();
    constexpr size_t pieceBytes = 64 << 10;
    for (size_t size = 0; size + pieceBytes <= limits::expandedRecordBytes; size = m_expanded.size()) {
        m_expanded.resize(size + pieceBytes);
        const auto count = decompressor->read(std::span(m_expanded).subspan(size));
        m_expanded.resize(size + count.value_or(0));
        if (count.value_or(0) == 0) {
            return count.map([](size_t) {});
        }
    }
    return fail(ErrorKind::Storage,
                QString("It expands beyond the limit of %1 MiB.").arg(limits::expandedRecordBytes >> 20));
}

} // namespace topicscope::kafka::wire
