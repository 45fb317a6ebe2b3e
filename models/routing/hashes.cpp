#include "models/routing/hashes.h"

#include <QStringDecoder>
#include <QtEndian>

#include <libdeflate.h>

#include <algorithm>
#include <bit>
#include <span>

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

/// Computes `value * murmur2Factor` as JavaScript does: in a double, which loses the low bits of a large product.
std::uint32_t timesAsDouble(std::uint32_t value)
{
    const double product = static_cast<double>(static_cast<std::int32_t>(value)) * murmur2Factor;
    return static_cast<std::uint32_t>(static_cast<std::int64_t>(product));
}

std::uint32_t scramble(std::uint32_t word)
{
    return std::rotl(word * 0xcc9e2d51U, 15) * 0x1b873593U;
}

template <class Unit, class Range>
std::uint32_t polynomial(const Range& units)
{
    const auto at = [&units](size_t i) { return static_cast<std::uint32_t>(static_cast<Unit>(units[i])); };
    std::uint32_t state = 0;
    size_t i = 0;
    // Four steps at once, so that each multiplication need not wait for the one before.
    for (; i + 4 <= units.size(); i += 4) {
        state =
            state * (31 * 31 * 31 * 31) + (at(i) * (31 * 31 * 31) + at(i + 1) * (31 * 31) + at(i + 2) * 31 + at(i + 3));
    }
    for (; i < units.size(); ++i) {
        state = state * 31 + at(i);
    }
    return state;
}

bool isAscii(std::string_view bytes)
{
    std::uint64_t bits = 0;
    while (!bytes.empty()) {
        bits |= takeWord<std::uint64_t>(bytes);
    }
    return (bits & 0x8080808080808080U) == 0;
}

std::uint64_t foldedProduct(std::uint64_t value)
{
    const auto product = static_cast<__uint128_t>(value) * 0xdf442d22ce4859b9U;
    return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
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
    return libdeflate_crc32(0, bytes.data(), bytes.size());
}

std::uint32_t fnv1a(std::string_view bytes)
{
    std::uint32_t state = 0x811c9dc5;
    for (const char byte : bytes) {
        state = (state ^ static_cast<unsigned char>(byte)) * 0x01000193;
    }
    return state;
}

std::uint32_t murmur2Legacy(std::string_view bytes)
{
    auto state = murmur2Seed ^ static_cast<std::uint32_t>(bytes.size());
    while (!bytes.empty()) {
        const bool partial = bytes.size() < 4;
        const auto word = takeWord<std::uint32_t>(bytes);
        const std::uint32_t mixed = timesAsDouble(word);
        state = timesAsDouble(state) ^ timesAsDouble(mixed ^ (mixed >> 24));
        if (partial) {
            state = timesAsDouble(state ^ word);
        }
    }
    state = timesAsDouble(state ^ (state >> 13));
    return state ^ (state >> 15);
}

std::uint32_t murmur3(std::string_view bytes)
{
    const auto length = static_cast<std::uint32_t>(bytes.size());
    std::uint32_t state = 0;
    while (bytes.size() >= 4) {
        state = std::rotl(state ^ scramble(takeWord<std::uint32_t>(bytes)), 13) * 5 + 0xe6546b64U;
    }
    state ^= scramble(takeWord<std::uint32_t>(bytes)) ^ length;
    state = (state ^ (state >> 16)) * 0x85ebca6bU;
    state = (state ^ (state >> 13)) * 0xc2b2ae35U;
    return state ^ (state >> 16);
}

std::uint32_t javaString(std::string_view utf8)
{
    if (isAscii(utf8)) {
        return polynomialUnsigned(utf8);
    }
    QStringDecoder decode(QStringDecoder::Utf8,
                          QStringDecoder::Flag::Stateless | QStringDecoder::Flag::ConvertInitialBom);
    const QString text = decode(QByteArrayView(utf8));
    return polynomial<char16_t>(std::span(text.utf16(), text.size()));
}

std::uint32_t polynomialUnsigned(std::string_view bytes)
{
    return polynomial<std::uint8_t>(bytes);
}

std::uint32_t polynomialSigned(std::string_view bytes)
{
    return polynomial<std::int8_t>(bytes);
}

std::uint64_t boost(std::string_view bytes)
{
    constexpr std::uint64_t step = 0x9e3779b97f4a7c15U;
    std::uint64_t salt = foldedProduct(step);
    std::uint64_t state = salt ^ bytes.size();
    for (size_t words = bytes.size() / 8 + 1; words > 0; --words) {
        salt += step;
        state ^= foldedProduct(takeWord<std::uint64_t>(bytes) + salt);
    }
    return foldedProduct(state + salt);
}

} // namespace topicscope::hash
