#include "models/formats/numbers.h"

#include "models/base/bytes.h"
#include "models/base/owned.h"
#include "models/formats/decimal.h"

#include <openssl/bn.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace topicscope {
namespace {

using BigNumber = Owned<BIGNUM, BN_free>;

/// Converting between binary and decimal digits takes quadratic time.
constexpr int mostDecimalDigits = 2000;

/// Turns a negative number's two's complement into its magnitude, and back.
void negate(std::string& bytes)
{
    bool carry = true;
    std::for_each(bytes.rbegin(), bytes.rend(), [&carry](char& byte) {
        byte = static_cast<char>(~byte + (carry ? 1 : 0));
        carry &= byte == 0;
    });
}

} // namespace

std::optional<__int128_t> wideInteger(std::string_view text)
{
    constexpr int mostDigits = 30;
    const auto decimal = Decimal::parse(text);
    if (!decimal || decimal->point < std::ssize(decimal->digits) || decimal->point > mostDigits) {
        return std::nullopt;
    }
    __int128_t number = 0;
    for (std::int64_t place = 0; place < decimal->point; ++place) {
        number = number * 10 + (place < std::ssize(decimal->digits) ? decimal->digits[place] - '0' : 0);
    }
    return decimal->negative ? -number : number;
}

template <class Real>
std::optional<Real> exactReal(std::string_view text)
{
    Real number = 0;
    if (const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
        error != std::errc() || end != text.end()) {
        return std::nullopt;
    }
    const auto written = Decimal::parse(text);
    if (!written || written == Decimal::parse(realJson(number).text)) {
        return written || realJson(number).text == text ? std::optional(number) : std::nullopt;
    }
    // Other programs print more digits than the shortest form has, such as 0.10000000149011612 for the float 0.1.
    std::array<char, 1024> digits{};
    const auto printed = std::to_chars(digits.begin(), digits.end(), number, std::chars_format::scientific,
                                       static_cast<int>(std::min<size_t>(written->digits.size() - 1, 900)));
    return written == Decimal::parse({digits.data(), printed.ptr}) ? std::optional(number) : std::nullopt;
}

template <class Real>
Json realJson(Real number)
{
    if (std::isnan(number)) {
        return Json::string("NaN");
    }
    if (std::isinf(number)) {
        return Json::string(number > 0 ? "Infinity" : "-Infinity");
    }
    std::array<char, 32> digits{};
    return {Json::Kind::Number, {digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr}};
}

template std::optional<float> exactReal(std::string_view);
template std::optional<double> exactReal(std::string_view);
template Json realJson(float);
template Json realJson(double);

std::optional<std::string> scaledText(std::string_view unscaled, std::int64_t scale)
{
    if (unscaled.empty() || unscaled.size() > mostDecimalDigits / 3 || std::abs(scale) > mostDecimalDigits) {
        return std::nullopt;
    }
    std::string bytes(unscaled);
    const bool negative = (bytes.front() & 0x80) != 0;
    if (negative) {
        negate(bytes);
    }
    const BigNumber number(
        BN_bin2bn(reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size()), nullptr));
    char* printed = BN_bn2dec(number.get());
    std::string digits = printed;
    // OPENSSL_free would put this file's path in the program.
    CRYPTO_free(printed, nullptr, 0);
    if (scale > 0) {
        digits.insert(0, scale + 1 - std::min(std::ssize(digits), scale + 1), '0');
        digits.insert(digits.size() - scale, 1, '.');
    } else if (scale < 0) {
        digits += 'e' + std::to_string(-scale);
    }
    return negative ? '-' + digits : digits;
}

std::optional<std::string> unscaledBytes(std::string_view text, std::int64_t scale, int precision, int size)
{
    const auto decimal = Decimal::parse(text);
    const std::int64_t length = decimal && !decimal->digits.empty() ? decimal->point + scale : 0;
    // Rounding would alter the user's number.
    if (!decimal || length < std::ssize(decimal->digits) || length > mostDecimalDigits ||
        (precision > 0 && length > precision) || size > mostDecimalDigits) {
        return std::nullopt;
    }
    BIGNUM* parsed = nullptr;
    BN_dec2bn(&parsed, ('0' + decimal->digits + std::string(length - decimal->digits.size(), '0')).c_str());
    const BigNumber number(parsed);
    std::string bytes(std::max(BN_num_bytes(parsed) + 1, size), '\0');
    BN_bn2binpad(parsed, reinterpret_cast<unsigned char*>(bytes.data()), static_cast<int>(bytes.size()));
    if (decimal->negative) {
        negate(bytes);
    }
    while (std::ssize(bytes) > std::max(size, 1) && bytes[0] == ((bytes[1] & 0x80) != 0 ? '\xff' : '\0')) {
        bytes.erase(0, 1);
    }
    return bytes;
}

std::int64_t writtenScale(std::string_view text)
{
    const size_t exponentAt = std::min(text.find_first_of("eE"), text.size());
    const size_t pointAt = text.find('.');
    const auto fractionDigits = static_cast<std::int64_t>(pointAt < exponentAt ? exponentAt - pointAt - 1 : 0);
    return fractionDigits - (exponentAt < text.size() ? borrowed(text.substr(exponentAt + 1)).toInt() : 0);
}

} // namespace topicscope
