#include "models/kafka/wire/batch_builder.h"

#include "models/kafka/wire/encoding.h"

#include <isa-l/crc.h>

namespace topicscope::kafka::wire {
namespace {

constexpr size_t builtHeaderBytes = 61;
/// The base offset and the length come before what the length counts.
constexpr size_t builtLengthEnd = 12;
constexpr size_t builtChecksumEnd = 21;

void appendZigzag(std::string& bytes, std::int64_t number)
{
    auto rest = static_cast<std::uint64_t>(number) << 1 ^ static_cast<std::uint64_t>(number >> 63);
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
    std::string body(1, '\0');
    appendZigzag(body, timestamp - first);
    appendZigzag(body, m_count);
    appendSized(body, record.key);
    appendSized(body, record.value);
    appendZigzag(body, std::ssize(record.headers));
    for (const HeaderView& header : record.headers) {
        appendSized(body, header.name);
        appendSized(body, header.value);
    }
    constexpr size_t longestLength = 5;
    if (m_count > 0 && size() + longestLength + body.size() > mostBytes) {
        return false;
    }
    appendSized(m_records, body);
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
