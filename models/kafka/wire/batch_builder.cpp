#include "models/kafka/wire/batch_builder.h"

#include "models/kafka/wire/encoding.h"

#include <isa-l/crc.h>

#include <bit>

namespace topicscope::kafka::wire {
namespace {

constexpr size_t builtHeaderBytes = 61;
/// The base offset and the length come before what the length counts.
constexpr size_t builtLengthEnd = 12;
constexpr size_t builtChecksumEnd = 21;

std::uint64_t zigzagOf(std::int64_t number)
{
    return static_cast<std::uint64_t>(number) << 1 ^ static_cast<std::uint64_t>(number >> 63);
}

size_t zigzagBytes(std::int64_t number)
{
    return (std::bit_width(zigzagOf(number) | 1) + 6) / 7;
}

size_t sizedBytes(Bytes field)
{
    return field ? zigzagBytes(std::ssize(*field)) + field->size() : 1;
}

void appendZigzag(std::string& bytes, std::int64_t number)
{
    std::uint64_t rest = zigzagOf(number);
    for (; rest >= 0x80; rest >>= 7) {
        bytes += static_cast<char>(rest | 0x80);
    }
    bytes += static_cast<char>(rest);
}

void appendSized(std::string& bytes, Bytes field)
{
    appendZigzag(bytes, field ? std::ssize(*field) : -1);
    bytes += field.value_or("");
}

} // namespace

bool BatchBuilder::add(const OutgoingRecord& record, std::int64_t timestamp, size_t mostBytes)
{
    const std::int64_t first = m_count == 0 ? timestamp : m_firstTimestamp;
    size_t length = 1 + zigzagBytes(timestamp - first) + zigzagBytes(m_count) + sizedBytes(record.key) +
                    sizedBytes(record.value) + zigzagBytes(std::ssize(record.headers));
    for (const HeaderView& header : record.headers) {
        length += sizedBytes(header.name) + sizedBytes(header.value);
    }
    constexpr size_t longestLength = 5;
    if (m_count > 0 && size() + longestLength + length > mostBytes) {
        return false;
    }
    // A batch that has come this far will probably fill, and growing in steps would copy it several times.
    if (constexpr size_t busyBytes = 16 << 10; m_records.size() > busyBytes) {
        m_records.reserve(mostBytes);
    }
    appendZigzag(m_records, static_cast<std::int64_t>(length));
    // The record's attributes, of which none is in use.
    m_records += '\0';
    appendZigzag(m_records, timestamp - first);
    appendZigzag(m_records, m_count);
    appendSized(m_records, record.key);
    appendSized(m_records, record.value);
    appendZigzag(m_records, std::ssize(record.headers));
    for (const HeaderView& header : record.headers) {
        appendSized(m_records, header.name);
        appendSized(m_records, header.value);
    }
    m_firstTimestamp = first;
    m_largestTimestamp = m_count++ == 0 ? timestamp : std::max(m_largestTimestamp, timestamp);
    return true;
}

size_t BatchBuilder::size() const
{
    return builtHeaderBytes + m_records.size();
}

std::string BatchBuilder::build(const BatchStamp& stamp) const
{
    constexpr std::int64_t baseOffset = 0;
    constexpr std::int32_t noLeaderEpoch = -1;
    constexpr std::int8_t format = 2;
    constexpr std::int32_t checksumToCome = 0;
    constexpr std::int16_t noAttributes = 0;
    Encoder header(0, false);
    std::apply([&](auto... fields) { (header.writeInteger(fields), ...); },
               std::tuple(baseOffset, static_cast<std::int32_t>(size() - builtLengthEnd), noLeaderEpoch, format,
                          checksumToCome, noAttributes, m_count - 1, m_firstTimestamp, m_largestTimestamp,
                          stamp.producerId, stamp.epoch, stamp.sequence, m_count));
    std::string batch = *header.finish() + m_records;
    auto* covered = reinterpret_cast<unsigned char*>(batch.data()) + builtChecksumEnd;
    qToBigEndian<quint32>(~crc32_iscsi(covered, static_cast<int>(batch.size() - builtChecksumEnd), ~0U), covered - 4);
    return batch;
}

} // namespace topicscope::kafka::wire
