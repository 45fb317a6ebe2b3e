#pragma once

#include <cstdint>
#include <string_view>

/// The hash functions that clients route by, bit for bit.
namespace topicscope::hash {

/// Kafka's variant of MurmurHash2.
std::uint32_t murmur2(std::string_view bytes);
/// KafkaJS 1.x's port of murmur2, which multiplies in floating point and mixes the last bytes twice.
std::uint32_t murmur2Legacy(std::string_view bytes);
/// MurmurHash3 x86_32 with the seed 0.
std::uint32_t murmur3(std::string_view bytes);
std::uint32_t crc32(std::string_view bytes);
std::uint32_t fnv1a(std::string_view bytes);
/// Java's String.hashCode() of the bytes decoded as UTF-8.
std::uint32_t javaString(std::string_view utf8);
/// String.hashCode()'s polynomial applied to bytes, as ports to other languages compute it.
std::uint32_t polynomialUnsigned(std::string_view bytes);
std::uint32_t polynomialSigned(std::string_view bytes);
/// Boost's string hash, from 1.82, on 64-bit machines.
std::uint64_t boost(std::string_view bytes);

/// Clears the sign bit.
constexpr std::uint32_t positive(std::uint32_t value)
{
    return value & 0x7fffffffU;
}

/// The absolute value of the bits read as a signed integer. The minimum integer yields 2^31.
constexpr std::uint32_t magnitude(std::uint32_t value)
{
    return value >> 31 ? 0U - value : value;
}

} // namespace topicscope::hash
