#include "models/formats/decimal.h"

#include <algorithm>
#include <tuple>

namespace topicscope {
namespace {

bool take(std::string_view& text, char wanted)
{
    const bool found = text.starts_with(wanted);
    text.remove_prefix(found ? 1 : 0);
    return found;
}

std::string_view takeDigits(std::string_view& text)
{
    const std::string_view digits =
        text.substr(0, std::ranges::find_if(text, [](char each) { return each < '0' || each > '9'; }) - text.begin());
    text.remove_prefix(digits.size());
    return digits;
}

} // namespace

std::optional<Decimal> Decimal::parse(std::string_view text)
{
    Decimal number{.negative = take(text, '-'), .digits = std::string(takeDigits(text))};
    number.point = std::ssize(number.digits);
    bool valid = number.point == 1 || (number.point > 1 && number.digits.front() != '0');
    if (take(text, '.')) {
        number.digits += takeDigits(text);
        valid &= std::ssize(number.digits) > number.point;
    }
    if (take(text, 'e') || take(text, 'E')) {
        const int sign = !take(text, '+') && take(text, '-') ? -1 : 1;
        const std::string digits(takeDigits(text));
        valid &= !digits.empty() && digits.size() < 10;
        number.point += valid ? sign * std::stoi(digits) : 0;
    }
    if (!valid || !text.empty()) {
        return std::nullopt;
    }
    const size_t first = number.digits.find_first_not_of('0');
    if (first == std::string::npos) {
        return Decimal{};
    }
    number.digits = number.digits.substr(first, number.digits.find_last_not_of('0') + 1 - first);
    number.point -= static_cast<std::int64_t>(first);
    return number;
}

std::strong_ordering Decimal::operator<=>(const Decimal& other) const
{
    if (negative != other.negative) {
        return other.negative <=> negative;
    }
    const auto magnitude = [](const Decimal& number) {
        return std::tuple(!number.digits.empty(), number.point, std::string_view(number.digits));
    };
    return negative ? magnitude(other) <=> magnitude(*this) : magnitude(*this) <=> magnitude(other);
}

} // namespace topicscope
