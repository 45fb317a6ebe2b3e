#pragma once

#include <cstdint>
#include <string_view>

/// The hash functions that clients route by, bit for bit.
namespace topicscope::hash {

/// Kafka's variant of MurmurHash2.
std::uint32_t murmur2(std::string_view bytes);
std::uint32_t crc32(std::string_view bytes);
std::uint32_t fnv1a(std::string_view bytes);

/// Clears the sign bit.
constexpr std::uint32_t positive(std::uint32_t value)
{
    return value & 0x7fffffffU;
}

/// The absolute value of the signed reading. That of the minimum integer is 2^31.
constexpr std::uint32_t magnitude(std::uint32_t value)
{
    return value >> 31 ? 0U - value : value;
}

} // namespace topicscope::hash
