#include "models/routing/key_rules.h"

#include "models/routing/hashes.h"

#include <QtEndian>

#include <algorithm>
#include <bit>

namespace topicscope {
namespace {

constexpr std::uint32_t unchanged(std::uint32_t value)
{
    return value;
}

template <auto hashOf, auto dropSign>
int modulo(std::string_view key, int partitions)
{
    return static_cast<int>(dropSign(static_cast<std::uint32_t>(hashOf(key))) % static_cast<std::uint32_t>(partitions));
}

/// Pulsar's Java client stores a key given as bytes in Base64, and its router hashes that text.
template <auto hashOf>
std::uint32_t ofBase64(std::string_view key)
{
    const QByteArray text = QByteArray::fromRawData(key.data(), static_cast<qsizetype>(key.size())).toBase64();
    return hashOf({text.constData(), static_cast<size_t>(text.size())});
}

/// A key that is not text can only be given as bytes.
template <auto hashOf>
std::uint32_t ofText(std::string_view key)
{
    return QByteArrayView(key).isValidUtf8() ? hashOf(key) : ofBase64<hashOf>(key);
}

int keyByString(std::string_view key, int parallelism)
{
    return flinkSubtask(hash::javaString(key), parallelism);
}

} // namespace

namespace rule {

const KeyRule murmur2{"murmur2", modulo<hash::murmur2, hash::positive>};
const KeyRule murmur2Legacy{"murmur2 in floating point", modulo<hash::murmur2Legacy, hash::positive>};
const KeyRule crc32{"CRC-32", modulo<hash::crc32, unchanged>};
const KeyRule fnvMagnitude{"FNV-1a, absolute value", modulo<hash::fnv1a, hash::magnitude>};
const KeyRule fnvPositive{"FNV-1a, sign bit cleared", modulo<hash::fnv1a, hash::positive>};
const KeyRule fnvUnsigned{"FNV-1a, unsigned", modulo<hash::fnv1a, unchanged>};
const KeyRule murmur3{"Murmur3", modulo<hash::murmur3, hash::positive>};
const KeyRule pulsarJavaString{"Java's string hash", modulo<ofText<hash::javaString>, hash::positive>};
const KeyRule pulsarJavaBytes{"Java's string hash of Base64", modulo<ofBase64<hash::javaString>, hash::positive>};
const KeyRule pulsarJavaMurmur3{"Murmur3", modulo<ofText<hash::murmur3>, hash::positive>};
const KeyRule pulsarSignedChars{"string hash of signed bytes", modulo<hash::polynomialSigned, hash::positive>};
const KeyRule pulsarUnsignedChars{"string hash of unsigned bytes", modulo<hash::polynomialUnsigned, hash::positive>};
const KeyRule pulsarGoString{"string hash of bytes, sign bit kept", modulo<hash::polynomialUnsigned, unchanged>};
const KeyRule boost{"Boost's hash (1.82+)", modulo<hash::boost, hash::positive>};
const KeyRule flinkKeyBy{"key group", keyByString};

} // namespace rule

int flinkSubtask(std::uint32_t hashCode, int parallelism, int maxParallelism)
{
    const auto subtasks = static_cast<std::uint32_t>(parallelism);
    const std::uint32_t groups =
        maxParallelism > 0 ? maxParallelism : std::clamp(std::bit_ceil(subtasks + subtasks / 2), 128U, 32'768U);
    const std::uint32_t bytes = qToLittleEndian(hashCode);
    // Clearing the sign afterwards turns the minimum integer into 0, as Flink does.
    const std::uint32_t mixed =
        hash::positive(hash::magnitude(hash::murmur3({reinterpret_cast<const char*>(&bytes), sizeof bytes})));
    return static_cast<int>(std::uint64_t{mixed % groups} * subtasks / groups);
}

} // namespace topicscope
