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
std::uint32_t hashed(std::string_view key)
{
    return dropSign(static_cast<std::uint32_t>(hashOf(key)));
}

int modulo(std::uint32_t hash, int partitions)
{
    return static_cast<int>(hash % static_cast<std::uint32_t>(partitions));
}

/// Pulsar's Java client stores a key given as bytes in Base64, and its router hashes that text.
template <auto hashOf>
std::uint32_t ofBase64(std::string_view key)
{
    const QByteArray text = QByteArray::fromRawData(key.data(), static_cast<qsizetype>(key.size())).toBase64();
    return hashOf({text.constData(), static_cast<size_t>(text.size())});
}

/// A key that is not valid UTF-8 can only be passed as bytes, so its Base64 is hashed.
template <auto hashOf>
std::uint32_t ofText(std::string_view key)
{
    return QByteArrayView(key).isValidUtf8() ? hashOf(key) : ofBase64<hashOf>(key);
}

int keyGroup(std::uint32_t hashCode, int parallelism)
{
    return flinkSubtask(hashCode, parallelism);
}

} // namespace

namespace rule {

const KeyRule murmur2{"murmur2", hashed<hash::murmur2, hash::positive>, modulo};
const KeyRule murmur2Legacy{"murmur2 in floating point", hashed<hash::murmur2Legacy, hash::positive>, modulo};
const KeyRule crc32{"CRC-32", hashed<hash::crc32, unchanged>, modulo};
const KeyRule fnvMagnitude{"FNV-1a, absolute value", hashed<hash::fnv1a, hash::magnitude>, modulo};
const KeyRule fnvPositive{"FNV-1a, sign bit cleared", hashed<hash::fnv1a, hash::positive>, modulo};
const KeyRule fnvUnsigned{"FNV-1a, unsigned", hashed<hash::fnv1a, unchanged>, modulo};
const KeyRule murmur3{"Murmur3", hashed<hash::murmur3, hash::positive>, modulo};
const KeyRule pulsarJavaString{"Java's string hash", hashed<ofText<hash::javaString>, hash::positive>, modulo, false};
const KeyRule pulsarJavaBytes{"Java's string hash of Base64", hashed<ofBase64<hash::javaString>, hash::positive>,
                              modulo, false};
const KeyRule pulsarJavaMurmur3{"Murmur3", hashed<ofText<hash::murmur3>, hash::positive>, modulo};
const KeyRule pulsarSignedChars{"string hash of signed bytes", hashed<hash::polynomialSigned, hash::positive>, modulo,
                                false};
const KeyRule pulsarUnsignedChars{"string hash of unsigned bytes", hashed<hash::polynomialUnsigned, hash::positive>,
                                  modulo, false};
const KeyRule pulsarGoString{"string hash of bytes, sign bit kept", hashed<hash::polynomialUnsigned, unchanged>, modulo,
                             false};
const KeyRule boost{"Boost's hash (1.82+)", hashed<hash::boost, hash::positive>, modulo};
const KeyRule flinkKeyBy{"key group", hashed<hash::javaString, unchanged>, keyGroup};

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
