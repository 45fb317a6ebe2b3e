#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace topicscope {

/// Sixteen bytes at a time, without a branch on their content.
namespace blocks {

using Block = unsigned char __attribute__((vector_size(16)));

inline Block at(std::string_view text, size_t start)
{
    Block block;
    std::memcpy(&block, text.data() + start, sizeof block);
    return block;
}

inline Block least(Block first, Block second)
{
    return first < second ? first : second;
}

inline bool hasZero(Block block)
{
    const auto zeros = block == 0;
    std::uint64_t halves[2];
    std::memcpy(halves, &zeros, sizeof halves);
    return (halves[0] | halves[1]) != 0;
}

/// Zero for each byte that is a backslash, a control character or beyond ASCII.
inline Block plainness(Block block)
{
    using Signed = signed char __attribute__((vector_size(16)));
    return reinterpret_cast<Block>(reinterpret_cast<Signed>(block) >= ' ') & (block ^ '\\');
}

} // namespace blocks

/// Whether the text has only printable ASCII characters, and no backslash that could start an escape.
inline bool isPlainAscii(std::string_view text)
{
    using namespace blocks;
    if (text.size() < sizeof(Block)) {
        return std::ranges::none_of(text, [](signed char byte) { return byte < ' ' || byte == '\\'; });
    }
    // The last block overlaps the one before it, so that no byte past the text is read.
    Block plain = plainness(at(text, text.size() - sizeof(Block)));
    for (size_t start = 0; start < text.size() - sizeof(Block); start += sizeof(Block)) {
        plain = least(plain, plainness(at(text, start)));
    }
    return !hasZero(plain);
}

enum class Presence {
    Found,
    /// The text is plain ASCII, so the needle cannot be there in another spelling.
    Absent,
    NotAsWritten
};

/// Looks for the bytes of `needle`, which must not be empty. Takes linear time.
///
/// memmem decides, but it builds a table on every call, which is most of its cost on a short record. So one pass first
/// tries to rule out every place, by the needle's first, middle and last byte.
inline Presence findBytes(std::string_view text, std::string_view needle)
{
    using namespace blocks;
    if (text.size() >= needle.size() + sizeof(Block)) {
        const size_t lastStart = text.size() - needle.size() + 1 - sizeof(Block);
        const auto misfit = [&](size_t start) {
            const auto differs = [&](size_t index) {
                return at(text, start + index) ^ static_cast<unsigned char>(needle[index]);
            };
            return differs(0) | differs(needle.size() / 2) | differs(needle.size() - 1);
        };
        Block misfits = misfit(lastStart);
        Block plain = plainness(at(text, lastStart));
        for (size_t start = 0; start < lastStart; start += sizeof(Block)) {
            misfits = least(misfits, misfit(start));
            plain = least(plain, plainness(at(text, start)));
        }
        if (!hasZero(misfits)) {
            return !hasZero(plain) && isPlainAscii(text.substr(lastStart)) ? Presence::Absent : Presence::NotAsWritten;
        }
    }
    if (text.size() >= needle.size() && memmem(text.data(), text.size(), needle.data(), needle.size()) != nullptr) {
        return Presence::Found;
    }
    return isPlainAscii(text) ? Presence::Absent : Presence::NotAsWritten;
}

} // namespace topicscope
