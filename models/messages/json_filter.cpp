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

/// Removes the pattern's match from the front of the text, and returns the match.
QRegularExpressionMatch take(QString& text, const QString& pattern)
{
    QRegularExpressionMatch match = QRegularExpression("\\A(?:" + pattern + ")").match(text);
    text = text.mid(match.capturedLength());
    return match;
}

/// A word that is not JSON, or is in single quotes, is treated as a string.
Json literalOf(const QString& text)
{
    return Json::parse(text.toStdString())
        .value_or(Json{Json::Kind::String, (text.startsWith('\'') ? text.sliced(1).chopped(1) : text).toStdString()});
}

std::optional<JsonFilter::Time> timeOf(std::string_view text)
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

/// A typed time without a zone is in the value's zone. A value without one is in UTC, as Debezium's are.
std::partial_ordering compareTimes(const JsonFilter::Time& value, const JsonFilter::Time& typed)
{
    const int valueZone = value.zoneSeconds.value_or(0);
    const qint64 later =
        (value.clockSeconds - valueZone) - (typed.clockSeconds - typed.zoneSeconds.value_or(valueZone));
    return later != 0 ? later <=> 0 : value.fraction.compare(typed.fraction) <=> 0;
}

std::optional<Condition> takeCondition(QString& text)
{
    Condition condition;
    // The cursor wraps the document in an array.
    condition.path.emplace_back(0);
    if (!take(text, R"(\s*\$)").hasMatch()) {
        return std::nullopt;
    }
    std::ranges::move(takeJsonSteps(text), std::back_inserter(condition.path));
    if (const auto comparison =
            take(text, R"(\s*(==?|!=|<=?|>=?|~|contains\s)\s*()" + quotedPattern + R"(|[^\s&|"'\[{=<>][^\s&|]*))");
        comparison.hasMatch()) {
        const QString sign = comparison.captured(1).trimmed();
        QString canonical = sign;
        if (sign == "=") {
            canonical = "==";
        } else if (sign == "~") {
            canonical = "contains";
        }
        const auto index = QStringList{"==", "!=", "<", "<=", ">", ">=", "contains"}.indexOf(canonical);
        condition.test = static_cast<Test>(index + 1);
        condition.literal = literalOf(comparison.captured(2));
        condition.number =
            condition.literal.kind == Json::Kind::Number ? Decimal::parse(condition.literal.text) : std::nullopt;
        if (condition.literal.kind == Json::Kind::String && condition.test >= Test::Less) {
            condition.quotedNumber = Decimal::parse(condition.literal.text);
        }
        condition.time = timeOf(condition.literal.text);
        // Reject a mistyped number such as 1,5 or 1O0: compared as text, it would silently match nothing.
        if (const QString word = comparison.captured(2); (sign[0] == '<' || sign[0] == '>') && !condition.number &&
                                                         word.contains(QRegularExpression(R"(^-?\d[^-:]*$)"))) {
            text.prepend(word);
            return std::nullopt;
        }
    }
    return condition;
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
    if (const auto time = condition.time ? timeOf(text) : std::nullopt) {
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

} // namespace

Result<JsonFilter> JsonFilter::parse(const QString& text)
{
    JsonFilter filter;
    QString rest = text.trimmed();
    while (auto condition = takeCondition(rest)) {
        if (condition->path.size() > limits::nesting) {
            break;
        }

        filter.m_conditions.push_back(std::move(*condition));
        if (rest.isEmpty()) {
            return filter;
        }
        if (!take(rest, R"(\s*&&|\s+(?i:and)\s)").hasMatch()) {
            break;
        }
    }
    return invalid(
        rest.isEmpty() ? "The JSON condition is unfinished."
                       : QString("The JSON condition is not understood from '%1' on.").arg(rest.trimmed().left(40)),
        R"(Write it like $.amount > 100 && $.items[*].sku == "a-1". The tests are == != < <= > >= and contains.)");
}

std::optional<bool> JsonFilter::matches(std::string_view json) const
{
    thread_local JsonCursor cursor;
    simdjson::ondemand::document document;
    if (json.empty() || cursor.open(json, document)) {
        return std::nullopt;
    }
    try {
        return std::ranges::all_of(m_conditions, [&](const Condition& condition) {
            document.rewind();
            return holds(document.get_value(), condition, 0);
        });
    } catch (const simdjson::simdjson_error&) {
        return std::nullopt;
    }
}

} // namespace topicscope
