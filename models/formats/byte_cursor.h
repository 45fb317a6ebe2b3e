#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace topicscope {

/// Reads big-endian data from the front of some bytes, for parsers that recurse.
class ByteCursor {
public:
    /// Thrown when the bytes end too early, and by a parser that finds them malformed.
    struct Malformed {};

    explicit ByteCursor(std::string_view bytes) : m_rest(bytes) {}

    [[nodiscard]] std::string_view rest() const { return m_rest; }

    std::string_view take(std::uint64_t size)
    {
        if (size > m_rest.size()) {
            throw Malformed();
        }
        const std::string_view taken = m_rest.substr(0, size);
        m_rest.remove_prefix(size);
        return taken;
    }

    std::uint64_t takeUnsigned(int size)
    {
        std::uint64_t number = 0;
        for (const unsigned char byte : take(size)) {
            number = number << 8 | byte;
        }
        return number;
    }

    std::int64_t takeSigned(int size)
    {
        const int unused = 64 - 8 * size;
        return static_cast<std::int64_t>(takeUnsigned(size) << unused) >> unused;
    }

private:
    std::string_view m_rest;
};

/// Appends the number's lowest `size` bytes.
inline void appendBigEndian(std::string& bytes, std::uint64_t number, int size)
{
    while (size-- > 0) {
        bytes += static_cast<char>(number >> 8 * size);
    }
}

} // namespace topicscope
