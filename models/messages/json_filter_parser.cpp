#include "models/base/bytes.h"
#include "models/messages/json_filter.h"

#include <QRegularExpression>

namespace topicscope {
namespace {

using FilterExpression = JsonFilter::Expression;

/// A word that is not JSON, or is in single quotes, is treated as a string.
Json filterLiteralOf(const QString& text)
{
    return Json::parse(text.toStdString())
        .value_or(Json{Json::Kind::String, (text.startsWith('\'') ? text.sliced(1).chopped(1) : text).toStdString()});
}

/// Absent for a mistyped number such as 1,5 or 1O0: compared as text, it would silently match nothing.
std::optional<FilterExpression> comparisonOf(const JsonPath& path, JsonFilter::Test test, const QString& word)
{
    using Test = JsonFilter::Test;
    static const QRegularExpression numberLike(R"(^-?\d[^-:]*$)");
    JsonFilter::Condition condition{path, test, filterLiteralOf(word)};
    if (condition.literal.kind == Json::Kind::Number) {
        condition.number = Decimal::parse(condition.literal.text);
    } else if (condition.literal.kind == Json::Kind::String && test >= Test::Less) {
        condition.quotedNumber = Decimal::parse(condition.literal.text);
    }
    condition.time = JsonFilter::Time::parse(condition.literal.text);
    if (test >= Test::Less && test <= Test::AtLeast && !condition.number && word.contains(numberLike)) {
        return std::nullopt;
    }
    return FilterExpression{.condition = std::move(condition)};
}

/// Each function removes what it reads from the front of the text. After a failure, the text starts at the fault.
class FilterParser {
public:
    using Parsed = std::optional<FilterExpression>;

    explicit FilterParser(QString text) : m_rest(std::move(text)) {}

    [[nodiscard]] QString rest() const { return m_rest.trimmed(); }

    Parsed takeAny(int depth)
    {
        return takeJoined(Kind::Any, R"(\|\||(?i:or)(?=[\s($!]))", [&] {
            return takeJoined(Kind::All, R"(&&|(?i:and)(?=[\s($!]))", [&] { return takeOperand(depth); });
        });
    }

private:
    using Kind = FilterExpression::Kind;

    QRegularExpressionMatch take(const QString& pattern)
    {
        if (!m_patterns.contains(pattern)) {
            m_patterns.insert(pattern, QRegularExpression(R"(\A\s*(?:)" + pattern + ')'));
        }
        QRegularExpressionMatch match = m_patterns[pattern].match(m_rest);
        m_rest = m_rest.mid(match.capturedLength());
        return match;
    }

    bool skip(const QString& pattern) { return take(pattern).hasMatch(); }

    static Parsed negated(Parsed expression)
    {
        return expression ? Parsed({.kind = Kind::Not, .parts = {std::move(*expression)}}) : std::nullopt;
    }

    Parsed takeJoined(Kind kind, const QString& joint, const std::function<Parsed()>& takePart)
    {
        FilterExpression joined{kind};
        do {
            Parsed part = takePart();
            if (!part) {
                return std::nullopt;
            }
            joined.parts.push_back(std::move(*part));
        } while (skip(joint));
        return joined.parts.size() == 1 ? std::move(joined.parts.front()) : std::move(joined);
    }

    Parsed takeOperand(int depth)
    {
        if (depth > limits::nesting) {
            return std::nullopt;
        }
        if (skip(R"(!|(?i:not)\b)")) {
            return negated(takeOperand(depth + 1));
        }
        // A path alone asks whether the field exists, so the word adds nothing.
        skip(R"((?i:exists)\b)");
        if (!skip(R"(\()")) {
            return takeCondition();
        }
        ++m_openParentheses;
        Parsed inner = takeAny(depth + 1);
        --m_openParentheses;
        return inner && skip(R"(\))") ? std::move(inner) : std::nullopt;
    }

    Parsed takeCondition()
    {
        if (!skip(R"(\$)")) {
            return std::nullopt;
        }
        // The cursor wraps the document in an array.
        JsonPath path{0};
        std::ranges::move(takeJsonSteps(m_rest, m_openParentheses > 0), std::back_inserter(path));
        if (path.size() > limits::nesting) {
            return std::nullopt;
        }
        if (const auto list = take(R"((?i:(not\s+)?in)\s*[(\[])"); list.hasMatch()) {
            return list.capturedLength(1) > 0 ? takeList(path, Kind::All, JsonFilter::Test::Unequal)
                                              : takeList(path, Kind::Any, JsonFilter::Test::Equal);
        }
        const QString word = m_openParentheses > 0 ? R"((?:[^\s&|()]|\([^\s&|()]*\))+)" : R"([^\s&|]+)";
        const auto comparison =
            take(R"((==?|!=|<=?|>=?|~|contains\s)\s*()" + quotedPattern + R"(|(?!["'\[{=<>]))" + word + ')');
        if (!comparison.hasMatch()) {
            const bool lacks = take(R"((?i:(not\s+)?exists)\b)").capturedLength(1) > 0;
            const FilterExpression exists{.condition = {path}};
            return lacks ? negated(exists) : exists;
        }
        static const QMap<QString, QString> synonyms{{"=", "=="}, {"~", "contains"}};
        const QString sign = comparison.captured(1).trimmed();
        const auto index =
            QStringList{"==", "!=", "<", "<=", ">", ">=", "contains"}.indexOf(synonyms.value(sign, sign));
        Parsed condition = comparisonOf(path, static_cast<JsonFilter::Test>(index + 1), comparison.captured(2));
        if (!condition) {
            m_rest.prepend(comparison.captured(2));
        }
        return condition;
    }

    Parsed takeList(const JsonPath& path, Kind kind, JsonFilter::Test test)
    {
        Parsed list = takeJoined(kind, ",", [&] {
            const auto item = take('(' + quotedPattern + R"(|[^\s&|"',()\[\]]+))");
            return item.hasMatch() ? comparisonOf(path, test, item.captured(1)) : std::nullopt;
        });
        return list && skip(R"([)\]])") ? std::move(list) : std::nullopt;
    }

    QString m_rest;
    int m_openParentheses = 0;
    QHash<QString, QRegularExpression> m_patterns;
};

} // namespace

Result<JsonFilter> JsonFilter::parse(const QString& text)
{
    FilterParser parser(text);
    if (auto expression = parser.takeAny(0); expression && parser.rest().isEmpty()) {
        JsonFilter filter;
        filter.m_expression = std::move(*expression);
        return filter;
    }
    return invalid(parser.rest().isEmpty()
                       ? "The JSON condition is unfinished."
                       : QString("The JSON condition is not understood from '%1' on.").arg(parser.rest().left(40)),
                   R"(Write it like $.amount > 100 && !($.status in ("open", "held")). The tests are == != < <= > >=, )"
                   "contains, in and exists. Join them with && and ||.");
}

QString JsonFilter::allOf(QStringList filters)
{
    for (QString& filter : filters) {
        const auto parsed = filters.size() > 1 ? parse(filter) : cancelled();
        if (parsed && parsed->m_expression.kind == Expression::Kind::Any) {
            filter = '(' + filter + ')';
        }
    }
    return filters.join(" && ");
}

} // namespace topicscope
