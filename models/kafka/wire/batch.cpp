#include "models/kafka/wire/batch.h"

#include <isa-l/crc.h>
#include <zlib.h>

#include <cstring>

namespace topicscope::kafka::wire {
namespace {

// Byte positions within a batch.
constexpr size_t lengthEnd = 12;
constexpr size_t magicAt = 16;
constexpr size_t checksumAt = 17;
constexpr size_t checksumEnd = 21;
constexpr size_t recordsAt = 61;

constexpr size_t usualBufferBytes = 256 << 10;
constexpr size_t longestVarint = 10;
/// A header of two bytes takes forty in memory.
constexpr std::int64_t mostHeaders = 500'000;

/// Damaged values must not overflow.
std::int64_t wrappingSum(std::int64_t left, std::int64_t right)
{
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(left) + static_cast<std::uint64_t>(right));
}

Bytes takeNullable(ByteReader& reader)
{
    const std::int64_t length = reader.zigzagVarint();
    return length == -1 ? Bytes() : reader.take(length);
}

} // namespace

std::optional<StoredBatch> StoredBatch::at(std::string_view log)
{
    ByteReader reader(log);
    StoredBatch batch;
    BatchHeader& header = batch.header;
    // No log gets near this, and it leaves room to add to any offset.
    constexpr std::int64_t highestOffset = std::int64_t{1} << 62;
    header.baseOffset = std::clamp<std::int64_t>(reader.bigEndian<std::int64_t>(), -1, highestOffset);
    reader = ByteReader(reader.take(reader.bigEndian<std::uint32_t>()));
    const size_t length = reader.rest().size();
    if (log.size() < lengthEnd || length != qFromBigEndian<std::uint32_t>(log.data() + 8)) {
        return std::nullopt;
    }
    batch.bytes = log.substr(0, lengthEnd + length);
    header.storedBytes = static_cast<int>(batch.bytes.size());
    if (batch.isOldFormat()) {
        header.lastOffset = header.baseOffset;
        return batch;
    }
    header.leaderEpoch = reader.bigEndian<std::int32_t>();
    reader.take(checksumEnd - magicAt);
    const auto attributes = reader.bigEndian<std::uint16_t>();
    header.codec = static_cast<BatchCodec>(attributes & 0x07);
    header.logAppendTime = (attributes & 0x08) != 0;
    header.transactional = (attributes & 0x10) != 0;
    header.control = (attributes & 0x20) != 0;
    header.lastOffset = header.baseOffset + reader.bigEndian<std::int32_t>();
    header.baseTimestamp = reader.bigEndian<std::int64_t>();
    header.maxTimestamp = reader.bigEndian<std::int64_t>();
    header.producerId = reader.bigEndian<std::int64_t>();
    header.producerEpoch = reader.bigEndian<std::int16_t>();
    header.baseSequence = reader.bigEndian<std::int32_t>();
    header.recordCount = reader.bigEndian<std::int32_t>();
    return batch;
}

bool StoredBatch::intact() const
{
    if (isOldFormat()) {
        // The old formats have a CRC-32 in the place of the leader epoch.
        return header.baseOffset >= 0 &&
               crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()) + magicAt, bytes.size() - magicAt) ==
                   qFromBigEndian<std::uint32_t>(bytes.data() + lengthEnd);
    }
    if (bytes.size() < recordsAt || bytes[magicAt] != 2 || header.baseOffset < 0 ||
        header.lastOffset < header.baseOffset) {
        return false;
    }
    auto* covered = reinterpret_cast<unsigned char*>(const_cast<char*>(bytes.data())) + checksumEnd;
    return ~crc32_iscsi(covered, static_cast<int>(bytes.size() - checksumEnd), ~0U) ==
           qFromBigEndian<std::uint32_t>(bytes.data() + checksumAt);
}

bool StoredBatch::isOldFormat() const
{
    return bytes.size() > magicAt && (bytes[magicAt] == 0 || bytes[magicAt] == 1);
}

void BatchRecords::open(const StoredBatch& batch, int partition)
{
    const BatchHeader& header = batch.header;
    m_fault.reset();
    m_source = nullptr;
    m_unread = batch.bytes.substr(recordsAt);
    m_recordsLeft = header.recordCount;
    m_record = {.partition = partition, .offset = header.baseOffset - 1, .batch = &header};
    const auto codec = static_cast<size_t>(header.codec);
    if (codec >= m_decompressors.size()) {
        stopWith(QString("It uses the unknown codec %1.").arg(codec));
    } else if (header.codec != BatchCodec::None && m_recordsLeft > 0) {
        auto& decompressor = m_decompressors[codec];
        if (!decompressor) {
            decompressor = Decompressor::create(header.codec);
        }
        decompressor->start(std::exchange(m_unread, {}));
        m_source = decompressor.get();
        m_expanded = 0;
    } else if (header.codec != BatchCodec::None) {
        m_unread = {};
    }
}

const RecordView* BatchRecords::next()
{
    if (m_source && m_unread.size() < longestVarint) {
        ensure(longestVarint);
    }
    if (m_fault || (m_recordsLeft == 0 && m_unread.empty())) {
        return nullptr;
    }
    ByteReader reader(m_unread);
    const std::int64_t size = reader.zigzagVarint();
    m_unread = reader.rest();
    if (m_source && std::cmp_greater(size, m_unread.size())) {
        if (std::cmp_greater(size, limits::expandedRecordBytes)) {
            return stopWith(QString("One of its records expands beyond the limit of %1 MiB.")
                                .arg(limits::expandedRecordBytes >> 20));
        }
        ensure(size);
    }
    if (m_recordsLeft <= 0 || size < 0 || std::cmp_greater(size, m_unread.size()) || !parse(m_unread.substr(0, size))) {
        return stopWith("Its records are malformed.");
    }
    m_unread.remove_prefix(size);
    --m_recordsLeft;
    return &m_record;
}

void BatchRecords::ensure(size_t bytes)
{
    // The buffer grows for a large record, and shrinks again when records are small.
    const size_t wanted = bytes + usualBufferBytes;
    std::unique_ptr<char[]> previous;
    if (m_capacity < bytes + usualBufferBytes / 2 || m_capacity > 32 * wanted + m_unread.size()) {
        m_capacity = wanted;
        previous = std::exchange(m_buffer, std::make_unique_for_overwrite<char[]>(m_capacity));
    }
    size_t filled = m_unread.size();
    if (filled > 0) {
        std::memmove(m_buffer.get(), m_unread.data(), filled);
    }
    previous.reset();
    while (m_source && filled < bytes) {
        const auto count = m_source->read({m_buffer.get() + filled, std::min(m_capacity, wanted) - filled});
        filled += count.value_or(0);
        m_expanded += count.value_or(0);
        if (!count) {
            stopWith(count.error().summary);
        } else if (m_expanded > limits::expandedBatchBytes) {
            stopWith(QString("It expands beyond the limit of %1 GiB.").arg(limits::expandedBatchBytes >> 30));
        } else if (*count == 0) {
            m_source = nullptr;
        }
    }
    m_unread = {m_buffer.get(), filled};
}

// With its reads inlined, the reader stays in registers.
[[gnu::flatten]] bool BatchRecords::parse(std::string_view bytes)
{
    const BatchHeader& header = *m_record.batch;
    const std::int64_t previousOffset = m_record.offset;
    ByteReader reader(bytes);
    // The record's attributes are unused.
    reader.take(1);
    const std::int64_t timestamp = wrappingSum(header.baseTimestamp, reader.zigzagVarint());
    m_record.timestamp = header.logAppendTime ? header.maxTimestamp : timestamp;
    m_record.offset = wrappingSum(header.baseOffset, reader.zigzagVarint());
    m_record.key = takeNullable(reader);
    m_record.value = takeNullable(reader);
    const std::int64_t headerCount = reader.zigzagVarint();
    m_headers.clear();
    while (std::ssize(m_headers) < std::min(headerCount, mostHeaders) && !reader.failed()) {
        const std::string_view name = reader.take(reader.zigzagVarint());
        m_headers.push_back({name, takeNullable(reader)});
    }
    m_record.headers = m_headers;
    return !reader.failed() && reader.rest().empty() && headerCount == std::ssize(m_headers) &&
           m_record.offset > previousOffset && m_record.offset <= header.lastOffset;
}

const RecordView* BatchRecords::stopWith(const QString& reason)
{
    m_source = nullptr;
    if (!m_fault) {
        m_fault = {ErrorKind::Storage, reason};
    }
    return nullptr;
}

} // namespace topicscope::kafka::wire
