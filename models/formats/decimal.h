#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace topicscope {

/// A number of any size and precision, as written: 0.digits × 10^point.
struct Decimal {
    bool negative = false;
    /// Without leading or trailing zeros, so empty for zero.
    std::string digits;
    std::int64_t point = 0;

    /// Parses a number in JSON's syntax.
    static std::optional<Decimal> parse(std::string_view text);

    std::strong_ordering operator<=>(const Decimal& other) const;
    bool operator==(const Decimal&) const = default;
};

} // namespace topicscope
