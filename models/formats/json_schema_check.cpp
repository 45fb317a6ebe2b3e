#include "models/base/bytes.h"
#include "models/formats/decimal.h"
#include "models/formats/json_schema_index.h"
#include "models/formats/numbers.h"

#include <algorithm>
#include <set>

namespace topicscope {
namespace {

constexpr std::int64_t freeSteps = 1'000'000;
constexpr std::int64_t stepsPerValue = 500;
constexpr int mostCheckDepth = 2000;

/// In the order in which a part's verdict overrides the whole's.
enum class Fit { Yes, Unchecked, No };

Fit fitIf(bool holds)
{
    return holds ? Fit::Yes : Fit::No;
}

/// Thrown inside the checker, which recurses.
struct TooCostly {};

std::int64_t sizeOfValue(const Json& json)
{
    std::int64_t size = 1 + std::ssize(json.text) / 16;
    for (const Json& item : json.items) {
        size += sizeOfValue(item);
    }
    return size;
}

bool hasType(const Json& value, std::string_view type)
{
    if (type == "integer") {
        const auto number = value.kind == Json::Kind::Number ? Decimal::parse(value.text) : std::nullopt;
        return number && number->point >= std::ssize(number->digits);
    }
    return type ==
           std::array{"null", "boolean", "number", "string", "array", "object"}.at(static_cast<size_t>(value.kind));
}

/// Equal for values that JSON Schema calls equal, such as 1 and 1.0.
std::string identityOf(const Json& json)
{
    if (const auto number = json.kind == Json::Kind::Number ? Decimal::parse(json.text) : std::nullopt) {
        return (number->negative ? "-." : ".") + number->digits + 'e' + std::to_string(number->point);
    }
    if (json.kind < Json::Kind::Array) {
        return json.compact();
    }
    const bool object = json.kind == Json::Kind::Object;
    std::vector<std::string> parts;
    parts.reserve(json.items.size());
    for (const Json& item : json.items) {
        parts.push_back((object ? Json::string(item.name).compact() : "") + identityOf(item) + ',');
    }
    if (object) {
        std::ranges::sort(parts);
    }
    std::string identity = object ? "{" : "[";
    std::ranges::for_each(parts, [&](const std::string& part) { identity += part; });
    return identity + ']';
}

Fit isMultiple(const Decimal& number, const Decimal& divisor)
{
    const auto step = exactInteger<std::int64_t>(divisor.digits);
    // Both are a whole number times a power of ten. The number's digits do not end in 0.
    const std::int64_t shift =
        (number.point - std::ssize(number.digits)) - (divisor.point - std::ssize(divisor.digits));
    if (!step || number.digits.empty() || shift < 0) {
        return step ? fitIf(number.digits.empty()) : Fit::Unchecked;
    }
    __int128_t remainder = 0;
    // A 64-bit divisor has fewer than 64 factors of 2 or 5, so more zeros change nothing.
    for (const char digit : number.digits + std::string(std::min<std::int64_t>(shift, 64), '0')) {
        remainder = (remainder * 10 + (digit - '0')) % *step;
    }
    return fitIf(remainder == 0);
}

bool hasFormat(const std::string& text, std::string_view format)
{
    static const std::string day = R"(\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01]))";
    static const std::string clock = R"(([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?([Zz]|[+-]\d\d:\d\d))";
    static const RE2 date(day);
    static const RE2 time(clock + '?');
    static const RE2 both(day + "[Tt]" + clock);
    if (format == "date" || format == "time") {
        return RE2::FullMatch(text, format == "date" ? date : time);
    }
    return format != "date-time" || RE2::FullMatch(text, both);
}

class Checker {
public:
    Checker(const JsonSchemaIndex& index, const Json& value)
        : m_index(index), m_stepsLeft(freeSteps + stepsPerValue * sizeOfValue(value))
    {
    }

    [[nodiscard]] QString problem() const { return toText(m_problem); }

    Fit check(const Json& schema, const Json& value)
    {
        if (schema.kind != Json::Kind::Object) {
            return schema.text == "false" ? refuse("is not allowed") : Fit::Yes;
        }
        spend(1 + std::ssize(schema.items));
        if (++m_depth > mostCheckDepth) {
            throw TooCostly();
        }
        Fit fit = Fit::Yes;
        const Json* target = m_index.target(schema);
        if (target) {
            fit = followReference(*target, value);
        }
        for (const Json& keyword : schema.items) {
            if (fit == Fit::No || (target && m_index.referencesHideSiblings())) {
                break;
            }
            fit = std::max(fit, checkKeyword(schema, keyword, value));
        }
        --m_depth;
        return fit;
    }

private:
    void spend(std::int64_t steps)
    {
        m_stepsLeft -= steps;
        if (m_stepsLeft < 0) {
            throw TooCostly();
        }
    }

    Fit refuse(const std::string& reason)
    {
        if (m_trials == 0) {
            m_problem = m_path + ' ' + reason + '.';
        }
        return Fit::No;
    }

    Fit require(Fit fit, const Json& keyword)
    {
        return fit == Fit::No && m_trials == 0 ? refuse("breaks the rule \"" + keyword.name +
                                                        "\": " + toText(keyword.compact()).left(100).toStdString())
                                               : fit;
    }

    /// Checks a schema that the value need not fit.
    Fit attempt(const Json& schema, const Json& value)
    {
        ++m_trials;
        const Fit fit = check(schema, value);
        --m_trials;
        return fit;
    }

    /// Only references let a small schema ask for the same work again and again, so their verdicts are kept.
    Fit followReference(const Json& target, const Json& value)
    {
        const auto known = m_verdicts.find({&target, &value});
        if (known != m_verdicts.end() && (known->second != Fit::No || m_trials > 0)) {
            return known->second;
        }
        spend(10);
        return m_verdicts[{&target, &value}] = check(target, value);
    }

    Fit checkChild(const Json& schema, const Json& parent, const Json& child)
    {
        const size_t length = m_path.size();
        m_path += parent.kind == Json::Kind::Object ? '.' + child.name
                                                    : '[' + std::to_string(&child - parent.items.data()) + ']';
        const Fit fit = check(schema, child);
        m_path.resize(length);
        return fit;
    }

    /// Stops at the first item that does not fit.
    template <class Check>
    Fit each(std::span<const Json> items, const Check& checkItem)
    {
        Fit fit = Fit::Yes;
        for (auto item = items.begin(); item != items.end() && fit != Fit::No; ++item) {
            spend(1);
            fit = std::max(fit, checkItem(*item));
        }
        return fit;
    }

    /// Whether the number of items that fit lies between `least` and `most`.
    template <class Check>
    Fit counted(std::span<const Json> items, std::int64_t least, std::int64_t most, const Check& checkItem)
    {
        std::int64_t sure = 0;
        std::int64_t possible = 0;
        for (auto item = items.begin(); item != items.end() && (sure < least || most < INT64_MAX); ++item) {
            spend(1);
            const Fit fit = checkItem(*item);
            sure += fit == Fit::Yes ? 1 : 0;
            possible += fit == Fit::No ? 0 : 1;
        }
        if (possible < least || sure > most) {
            return Fit::No;
        }
        return sure >= least && possible <= most ? Fit::Yes : Fit::Unchecked;
    }

    Fit checkKeyword(const Json& schema, const Json& keyword, const Json& value)
    {
        const std::string& name = keyword.name;
        const auto listed =
            keyword.kind == Json::Kind::Array && name != "const" ? keyword.items : std::span(&keyword, 1);
        const auto attemptValue = [&](const Json& inner) { return attempt(inner, value); };
        if (name == "type") {
            return require(
                fitIf(std::ranges::any_of(listed, [&](const Json& type) { return hasType(value, type.text); })),
                keyword);
        }
        if (name == "enum" || name == "const") {
            spend(sizeOfValue(keyword) + sizeOfValue(value));
            return require(fitIf(std::ranges::count(listed, identityOf(value), identityOf) > 0), keyword);
        }
        if (name == "allOf") {
            return each(listed, [&](const Json& inner) { return check(inner, value); });
        }
        if (name == "anyOf" || name == "oneOf" || name == "not") {
            const std::int64_t least = name == "not" ? 0 : 1;
            return require(counted(listed, least, name == "anyOf" ? INT64_MAX : least, attemptValue), keyword);
        }
        if (name == "if") {
            const Fit condition = attemptValue(keyword);
            const Json* consequence = schema.find(condition == Fit::Yes ? "then" : "else");
            if (condition == Fit::Unchecked) {
                return condition;
            }
            return consequence ? check(*consequence, value) : Fit::Yes;
        }
        if (JsonSchemaIndex::isUncheckedKeyword(name)) {
            return Fit::Unchecked;
        }
        switch (value.kind) {
        case Json::Kind::Number:
            return require(checkNumber(schema, keyword, value), keyword);
        case Json::Kind::String:
            return require(checkString(keyword, value.text), keyword);
        case Json::Kind::Array:
            return checkArray(schema, keyword, value);
        case Json::Kind::Object:
            return checkObject(schema, keyword, value);
        default:
            return Fit::Yes;
        }
    }

    /// For a pair of keywords such as minItems and maxItems.
    static Fit checkCount(const Json& keyword, std::int64_t count)
    {
        const auto bound = exactInteger<std::int64_t>(keyword.text);
        return fitIf(!bound || (keyword.name.starts_with("min") ? count >= *bound : count <= *bound));
    }

    Fit checkNumber(const Json& schema, const Json& keyword, const Json& value)
    {
        const auto bound = keyword.kind == Json::Kind::Number ? Decimal::parse(keyword.text) : std::nullopt;
        if (!bound) {
            return Fit::Yes;
        }
        spend(sizeOfValue(value));
        const Decimal number = *Decimal::parse(value.text);
        for (const auto& [inclusive, exclusive, beyond] : {std::tuple{"minimum", "exclusiveMinimum", number < *bound},
                                                           {"maximum", "exclusiveMaximum", number > *bound}}) {
            if (keyword.name == inclusive || keyword.name == exclusive) {
                // In draft 4 the exclusive keyword is a flag on the other.
                const bool strict = keyword.name == exclusive || schema.textOf(exclusive) == "true";
                return fitIf(!beyond && (!strict || number != *bound));
            }
        }
        return keyword.name == "multipleOf" ? isMultiple(number, *bound) : Fit::Yes;
    }

    Fit matches(const std::string& pattern, const std::string& text)
    {
        const RE2* expression = m_index.pattern(pattern);
        spend(1 + std::ssize(text) / 16);
        return expression ? fitIf(RE2::PartialMatch(text, *expression)) : Fit::Unchecked;
    }

    Fit checkString(const Json& keyword, const std::string& text)
    {
        if (keyword.name == "minLength" || keyword.name == "maxLength") {
            spend(std::ssize(text) / 16);
            return checkCount(keyword, std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; }));
        }
        if (keyword.name == "pattern") {
            return matches(keyword.text, text);
        }
        return fitIf(keyword.name != "format" || hasFormat(text, keyword.text));
    }

    Fit checkArray(const Json& schema, const Json& keyword, const Json& array)
    {
        const std::string& name = keyword.name;
        const std::span<const Json> items = array.items;
        if (name == "minItems" || name == "maxItems") {
            return require(checkCount(keyword, std::ssize(items)), keyword);
        }
        if (name == "uniqueItems" && keyword.text == "true") {
            spend(sizeOfValue(array));
            std::set<std::string> seen;
            return require(each(items, [&](const Json& item) { return fitIf(seen.insert(identityOf(item)).second); }),
                           keyword);
        }
        if (name == "contains") {
            return require(counted(items, exactInteger<std::int64_t>(schema.textOf("minContains")).value_or(1),
                                   exactInteger<std::int64_t>(schema.textOf("maxContains")).value_or(INT64_MAX),
                                   [&](const Json& item) { return attempt(keyword, item); }),
                           keyword);
        }
        if (name != "items" && name != "prefixItems" && name != "additionalItems") {
            return Fit::Yes;
        }
        if (keyword.kind == Json::Kind::Array) {
            return each(items.first(std::min(items.size(), keyword.items.size())),
                        [&](const Json& item) { return checkChild(keyword.items[&item - items.data()], array, item); });
        }
        const Json* leading = schema.find(name == "items" ? "prefixItems" : "items");
        const bool hasLeading = leading && leading->kind == Json::Kind::Array;
        if (name != "items" && !hasLeading) {
            return Fit::Yes;
        }
        return each(items.subspan(std::min(items.size(), hasLeading ? leading->items.size() : 0)),
                    [&](const Json& item) { return checkChild(keyword, array, item); });
    }

    /// Looks a member up in a table that is made once for each object.
    const Json* member(const Json* object, std::string_view name)
    {
        if (!object || object->items.size() < 16) {
            return object ? object->find(name) : nullptr;
        }
        auto& members = m_members[object];
        for (const Json& item : members.empty() ? object->items : std::span<const Json>()) {
            members.emplace(item.name, &item);
        }
        const auto found = members.find(name);
        return found == members.end() ? nullptr : found->second;
    }

    Fit checkRequired(const Json& names, const Json& object)
    {
        return each(names.items, [&](const Json& name) {
            return member(&object, name.text) ? Fit::Yes : refuse("lacks the member " + name.text);
        });
    }

    Fit checkObject(const Json& schema, const Json& keyword, const Json& object)
    {
        const std::string& name = keyword.name;
        if (name == "minProperties" || name == "maxProperties") {
            return require(checkCount(keyword, std::ssize(object.items)), keyword);
        }
        if (name == "required") {
            return checkRequired(keyword, object);
        }
        if (name == "dependencies" || name == "dependentRequired" || name == "dependentSchemas") {
            return each(keyword.items, [&](const Json& rule) {
                if (!member(&object, rule.name)) {
                    return Fit::Yes;
                }
                return rule.kind == Json::Kind::Array ? checkRequired(rule, object) : check(rule, object);
            });
        }
        if (!name.ends_with("roperties") && name != "propertyNames") {
            return Fit::Yes;
        }
        return each(object.items, [&](const Json& item) { return checkMember(schema, keyword, object, item); });
    }

    Fit checkMember(const Json& schema, const Json& keyword, const Json& object, const Json& item)
    {
        if (keyword.name == "properties") {
            const Json* inner = member(&keyword, item.name);
            return inner ? checkChild(*inner, object, item) : Fit::Yes;
        }
        if (keyword.name == "propertyNames") {
            // Verdicts are kept by address, so the name must stay where it is.
            return require(attempt(keyword, m_names.emplace_back(Json::string(item.name))), keyword);
        }
        const auto patterns = schema.itemsOf("patternProperties");
        if (keyword.name == "patternProperties") {
            return each(patterns, [&](const Json& inner) {
                const Fit named = matches(inner.name, item.name);
                if (named == Fit::Yes) {
                    return checkChild(inner, object, item);
                }
                return named == Fit::No ? Fit::Yes : named;
            });
        }
        if (keyword.name != "additionalProperties" || member(schema.find("properties"), item.name)) {
            return Fit::Yes;
        }
        const Fit named =
            counted(patterns, 1, INT64_MAX, [&](const Json& inner) { return matches(inner.name, item.name); });
        return named == Fit::No ? checkChild(keyword, object, item) : named;
    }

    const JsonSchemaIndex& m_index;
    std::int64_t m_stepsLeft;
    int m_depth = 0;
    int m_trials = 0;
    std::string m_path = "$";
    std::string m_problem;
    std::map<std::pair<const Json*, const Json*>, Fit> m_verdicts;
    std::map<const Json*, std::unordered_map<std::string_view, const Json*>> m_members;
    std::deque<Json> m_names;
};

} // namespace

Result<> checkAgainst(const JsonSchemaIndex& index, const Json& value)
{
    Checker checker(index, value);
    try {
        if (checker.check(index.root(), value) == Fit::No) {
            return fail(ErrorKind::InvalidInput, "The JSON does not fit the schema.", checker.problem());
        }
    } catch (const TooCostly&) {
        return invalid("The JSON cannot be checked: its schema is too complex.");
    }
    return {};
}

} // namespace topicscope
