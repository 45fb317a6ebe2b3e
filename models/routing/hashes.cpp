#include "models/routing/hashes.h"

#include <QtEndian>

#include <zlib.h>

namespace topicscope::hash {
namespace {

constexpr std::uint32_t murmur2Factor = 0x5bd1e995;
constexpr std::uint32_t murmur2Seed = 0x9747b28c;

/// Takes the next little-endian word off the front, padded with zeros if too few bytes remain.
template <class Word>
Word takeWord(std::string_view& bytes)
{
    Word word = 0;
    if (bytes.size() >= sizeof(Word)) {
        word = qFromLittleEndian<Word>(bytes.data());
        bytes.remove_prefix(sizeof(Word));
        return word;
    }
    for (size_t i = 0; i < bytes.size(); ++i) {
        word |= static_cast<Word>(static_cast<unsigned char>(bytes[i])) << (8 * i);
    }
    bytes = {};
    return word;
}

} // namespace

std::uint32_t murmur2(std::string_view bytes)
{
    auto state = murmur2Seed ^ static_cast<std::uint32_t>(bytes.size());
    while (bytes.size() >= 4) {
        const std::uint32_t mixed = takeWord<std::uint32_t>(bytes) * murmur2Factor;
        state = (state * murmur2Factor) ^ ((mixed ^ (mixed >> 24)) * murmur2Factor);
    }
    if (!bytes.empty()) {
        state = (state ^ takeWord<std::uint32_t>(bytes)) * murmur2Factor;
    }
    state = (state ^ (state >> 13)) * murmur2Factor;
    return state ^ (state >> 15);
}

std::uint32_t crc32(std::string_view bytes)
{
    return static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

std::uint32_t fnv1a(std::string_view bytes)
{
    std::uint32_t state = 0x811c9dc5;
    for (const char byte : bytes) {
        state = (state ^ static_cast<unsigned char>(byte)) * 0x01000193;
    }
    return state;
}

} // namespace topicscope::hash
