#include "models/messages/json_filter.h"

#include "models/base/bytes.h"
#include "models/formats/json_cursor.h"

#include <QDateTime>
#include <QRegularExpression>

namespace topicscope {
namespace {

using simdjson::ondemand::json_type;
using Condition = JsonFilter::Condition;
using Test = JsonFilter::Test;

/// A typed time without a zone is in the value's zone. A value without one is in UTC, as Debezium's are.
std::partial_ordering compareTimes(const JsonFilter::Time& value, const JsonFilter::Time& typed)
{
    const int valueZone = value.zoneSeconds.value_or(0);
    const qint64 later =
        (value.clockSeconds - valueZone) - (typed.clockSeconds - typed.zoneSeconds.value_or(valueZone));
    return later != 0 ? later <=> 0 : value.fraction.compare(typed.fraction) <=> 0;
}

bool passes(Test test, std::partial_ordering order)
{
    return std::array{true,
                      std::is_eq(order),
                      std::is_neq(order),
                      std::is_lt(order),
                      std::is_lteq(order),
                      std::is_gt(order),
                      std::is_gteq(order)}[static_cast<size_t>(test)];
}

/// leafHolds() and holds() throw simdjson_error.
bool leafHolds(simdjson::ondemand::value& value, const Condition& condition)
{
    const json_type type = value.type();
    const bool string = type == json_type::string;
    if (type == json_type::array || type == json_type::object) {
        return condition.test == Test::Exists || condition.test == Test::Unequal;
    }
    const std::string_view text = string ? value.get_string().value() : JsonCursor::token(value);
    if (condition.test == Test::Contains) {
        return text.find(condition.literal.text) != std::string_view::npos;
    }
    if (condition.number) {
        // A numeric string counts as a number, since Protobuf and many APIs write long numbers that way.
        const auto number = Decimal::parse(text);
        return passes(condition.test, number ? *number <=> *condition.number : std::partial_ordering::unordered);
    }
    if (const auto time = condition.time ? JsonFilter::Time::parse(text) : std::nullopt) {
        return passes(condition.test, compareTimes(*time, *condition.time));
    }
    // A long number that is shown in quotes may be typed in quotes, but "20" is still less than "100".
    if (const auto number = string && condition.quotedNumber ? Decimal::parse(text) : std::nullopt) {
        return passes(condition.test, *number <=> *condition.quotedNumber);
    }
    return passes(condition.test, string == (condition.literal.kind == Json::Kind::String)
                                      ? text <=> condition.literal.text
                                      : std::partial_ordering::unordered);
}

bool holds(simdjson::ondemand::value value, const Condition& condition, size_t depth)
{
    if (depth == condition.path.size()) {
        return leafHolds(value, condition);
    }
    const auto* name = std::get_if<std::string>(&condition.path[depth]);
    const auto* index = std::get_if<int>(&condition.path[depth]);
    const bool any = index && *index == anyJsonItem;
    if (const json_type type = value.type(); type == json_type::object && (name || any)) {
        for (auto field : value.get_object()) {
            if ((any || field.unescaped_key().value() == *name) && holds(field.value(), condition, depth + 1)) {
                return true;
            }
        }
    } else if (type == json_type::array && index) {
        int position = 0;
        for (auto item : value.get_array()) {
            if ((any || position++ == *index) && holds(item.value(), condition, depth + 1)) {
                return true;
            }
        }
    }
    return false;
}

bool holds(simdjson::ondemand::document& document, const JsonFilter::Expression& expression)
{
    using Kind = JsonFilter::Expression::Kind;
    if (expression.kind == Kind::Single) {
        document.rewind();
        return holds(document.get_value(), expression.condition, 0);
    }
    const auto partHolds = [&](const JsonFilter::Expression& part) { return holds(document, part); };
    if (expression.kind == Kind::All) {
        return std::ranges::all_of(expression.parts, partHolds);
    }
    return std::ranges::any_of(expression.parts, partHolds) == (expression.kind == Kind::Any);
}

void addTestedMembers(const JsonFilter::Expression& expression, std::vector<std::string>& members)
{
    if (std::string name = lastMemberOf(expression.condition.path);
        !name.empty() && std::ranges::find(members, name) == members.end()) {
        members.push_back(std::move(name));
    }
    for (const JsonFilter::Expression& part : expression.parts) {
        addTestedMembers(part, members);
    }
}

} // namespace

std::optional<JsonFilter::Time> JsonFilter::Time::parse(std::string_view text)
{
    static const QRegularExpression form(
        R"(\A(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d)?)(?:\.(\d*?)0*)?(Z|[+-]\d\d:\d\d)?\z)");
    const auto parts = form.match(toText(text.substr(0, 64)));
    const bool zoned = parts.capturedLength(4) > 0;
    const QDateTime time = QDateTime::fromString(
        parts.captured(1) + 'T' + parts.captured(2) + (zoned ? parts.captured(4) : "Z"), Qt::ISODate);
    if (!time.isValid()) {
        return std::nullopt;
    }
    return JsonFilter::Time{time.toSecsSinceEpoch() + time.offsetFromUtc(), parts.captured(3),
                            zoned ? std::optional(time.offsetFromUtc()) : std::nullopt};
}

std::vector<std::string> JsonFilter::testedMembers() const
{
    std::vector<std::string> members;
    addTestedMembers(m_expression, members);
    return members;
}

std::optional<bool> JsonFilter::matches(std::string_view json) const
{
    thread_local JsonCursor cursor;
    simdjson::ondemand::document document;
    if (json.empty() || cursor.open(json, document)) {
        return std::nullopt;
    }
    try {
        return holds(document, m_expression);
    } catch (const simdjson::simdjson_error&) {
        return std::nullopt;
    }
}

} // namespace topicscope
