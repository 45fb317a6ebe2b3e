#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace topicscope {

/// Whether the bytes of `needle`, which must not be empty, occur in `text`. Takes linear time.
///
/// memmem decides, but it builds a table on every call, which is most of its cost on a short record. So places are
/// first ruled out sixteen at a time, by the needle's first, middle and last byte.
inline bool containsBytes(std::string_view text, std::string_view needle)
{
    using Block = char __attribute__((vector_size(16)));
    if (text.size() < needle.size()) {
        return false;
    }
    const auto mayBeginInBlock = [&](size_t start) {
        const auto fits = [&](size_t index) {
            Block block;
            std::memcpy(&block, text.data() + start + index, sizeof block);
            return block == needle[index];
        };
        const auto hits = fits(0) & fits(needle.size() / 2) & fits(needle.size() - 1);
        std::uint64_t halves[2];
        std::memcpy(halves, &hits, sizeof halves);
        return (halves[0] | halves[1]) != 0;
    };
    size_t start = 0;
    if (const size_t places = text.size() - needle.size() + 1; places >= sizeof(Block)) {
        // The last block overlaps the one before it, so that no byte past the text is read.
        const size_t lastStart = places - sizeof(Block);
        for (; !mayBeginInBlock(start); start = std::min(start + sizeof(Block), lastStart)) {
            if (start == lastStart) {
                return false;
            }
        }
    }
    return memmem(text.data() + start, text.size() - start, needle.data(), needle.size()) != nullptr;
}

/// Whether the text has only printable ASCII characters, and no backslash that could start an escape.
inline bool isPlainAscii(std::string_view text)
{
    using Block = signed char __attribute__((vector_size(16)));
    if (text.size() < sizeof(Block)) {
        return std::ranges::none_of(text, [](signed char byte) { return byte < ' ' || byte == '\\'; });
    }
    Block odd{};
    const auto lookAt = [&](size_t start) {
        Block block;
        std::memcpy(&block, text.data() + start, sizeof block);
        odd |= (block < ' ') | (block == '\\');
    };
    for (size_t start = 0; start < text.size() - sizeof(Block); start += sizeof(Block)) {
        lookAt(start);
    }
    lookAt(text.size() - sizeof(Block));
    std::uint64_t halves[2];
    std::memcpy(halves, &odd, sizeof halves);
    return (halves[0] | halves[1]) == 0;
}

} // namespace topicscope
