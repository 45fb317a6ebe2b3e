#pragma once

#include <QtEndian>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace topicscope {

/// A key of Kafka Streams that ends in its window. Streams picks the partition by the key alone.
struct WindowedKey {
    std::string_view key;
    std::int64_t startMs = 0;
    /// Only a session's key has the end.
    std::optional<std::int64_t> endMs;
    /// Only a window store's changelog has this.
    std::optional<std::int32_t> sequence;

    /// Nothing marks such a key, so it is recognised by a time of this century after at least one other byte.
    static std::optional<WindowedKey> split(std::string_view bytes)
    {
        const auto takeTime = [](std::string_view& from) -> std::optional<std::int64_t> {
            constexpr std::int64_t year2000 = 946'684'800'000;
            constexpr std::int64_t year2100 = 4'102'444'800'000;
            const std::int64_t ms = from.size() > 8 ? qFromBigEndian<qint64>(&from[from.size() - 8]) : 0;
            if (ms < year2000 || ms >= year2100) {
                return std::nullopt;
            }
            from.remove_suffix(8);
            return ms;
        };
        WindowedKey windowed{bytes};
        auto start = takeTime(windowed.key);
        if (!start && bytes.size() > 4) {
            windowed.key.remove_suffix(4);
            windowed.sequence = qFromBigEndian<qint32>(&bytes[windowed.key.size()]);
            start = takeTime(windowed.key);
        } else if (start) {
            windowed.endMs = takeTime(windowed.key);
        }
        windowed.startMs = start.value_or(0);
        return start ? std::optional(windowed) : std::nullopt;
    }

    [[nodiscard]] std::string bytes() const
    {
        std::string joined(key);
        const auto append = [&joined](auto number) {
            number = qToBigEndian(number);
            joined.append(reinterpret_cast<const char*>(&number), sizeof number);
        };
        if (endMs) {
            append(qint64{*endMs});
        }
        append(qint64{startMs});
        if (sequence) {
            append(*sequence);
        }
        return joined;
    }
};

} // namespace topicscope
