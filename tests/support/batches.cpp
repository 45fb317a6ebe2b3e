#include "tests/support/batches.h"

#include <QDataStream>
#include <QIODevice>
#include <QtEndian>

#include <zstd.h>

namespace topicscope::test {
namespace {

QByteArray varint(std::int64_t value)
{
    QByteArray bytes;
    auto rest = static_cast<std::uint64_t>(value < 0 ? -2 * value - 1 : 2 * value);
    for (; rest >= 0x80; rest >>= 7) {
        bytes += static_cast<char>(rest | 0x80);
    }
    return bytes + static_cast<char>(rest);
}

/// Bit by bit, from the polynomial, so that it shares nothing with the product's library.
std::uint32_t crc32c(QByteArrayView bytes)
{
    std::uint32_t crc = ~0U;
    for (const char byte : bytes) {
        crc ^= static_cast<std::uint8_t>(byte);
        for (int bit = 0; bit < 8; ++bit) {
            crc = (crc >> 1) ^ ((crc & 1) != 0 ? 0x82f63b78 : 0);
        }
    }
    return ~crc;
}

} // namespace

QByteArray recordsWith(const QList<QByteArray>& values)
{
    QByteArray records;
    for (qsizetype i = 0; i < values.size(); ++i) {
        const QByteArray record =
            '\0' + varint(0) + varint(i) + varint(-1) + varint(values[i].size()) + values[i] + varint(0);
        records += varint(record.size()) + record;
    }
    return records;
}

QByteArray zstdOf(const QByteArray& bytes)
{
    QByteArray packed(static_cast<qsizetype>(ZSTD_compressBound(bytes.size())), Qt::Uninitialized);
    packed.resize(
        static_cast<qsizetype>(ZSTD_compress(packed.data(), packed.size(), bytes.constData(), bytes.size(), 1)));
    return packed;
}

QByteArray batchAround(const QByteArray& payload, std::int64_t baseOffset, int records, BatchCodec codec)
{
    QByteArray batch;
    constexpr qint64 timestamp = 1000;
    QDataStream(&batch, QIODevice::WriteOnly)
        << qint64{baseOffset} << static_cast<qint32>(49 + payload.size()) << qint32{0} << qint8{2} << qint32{0}
        << static_cast<qint16>(codec) << qint32{records - 1} << timestamp << timestamp << qint64{-1} << qint16{-1}
        << qint32{-1} << qint32{records};
    sealBatch(batch += payload);
    return batch;
}

void sealBatch(QByteArray& batch)
{
    qToBigEndian(crc32c(QByteArrayView(batch).sliced(21)), batch.data() + 17);
}

} // namespace topicscope::test
