#pragma once

#include "models/formats/json.h"

#include <cstdint>
#include <optional>
#include <utility>

/// Conversions between JSON's numbers and binary ones. Each returns nullopt where it would change the value.
namespace topicscope {

/// Also takes spellings such as 1.0 and 1e3.
std::optional<__int128_t> wideInteger(std::string_view text);

template <class Integer>
std::optional<Integer> exactInteger(std::string_view text)
{
    const auto wide = wideInteger(text);
    return wide && *wide == static_cast<Integer>(*wide) ? std::optional(static_cast<Integer>(*wide)) : std::nullopt;
}

/// Takes a number whose every digit the type keeps, or "NaN", "Infinity" or "-Infinity". `Real` is float or double.
template <class Real>
std::optional<Real> exactReal(std::string_view text);
/// The shortest number that reads back the same, or one of those three strings.
template <class Real>
Json realJson(Real number);

/// Formats a decimal that is stored as Java stores it: a big-endian integer in two's complement, and a scale.
std::optional<std::string> scaledText(std::string_view unscaled, std::int64_t scale);
/// The reverse. A `precision` of 0 sets no limit on the digits, and `size` is the least number of bytes.
std::optional<std::string> unscaledBytes(std::string_view text, std::int64_t scale, int precision = 0, int size = 0);
/// The scale at which a number is written: 2 for 1.50, and -3 for 1e3.
std::int64_t writtenScale(std::string_view text);

} // namespace topicscope
