#include "models/query/field_uses.h"

namespace topicscope::sql {
namespace {

bool isAnyOf(const Token& token, const QStringList& words)
{
    return words.contains(token.text, Qt::CaseInsensitive);
}

struct FoundField {
    qsizetype start = 0;
    qsizetype end = 0;
    QString qualifier;
    FieldColumn column;
};

std::optional<FieldPath> pathAt(const Tokens& tokens, qsizetype place)
{
    const Token token = tokens.value(place);
    return token.isString() ? FieldPath::parse(token.content().toStdString()) : std::nullopt;
}

/// `[table.]key`, `value` or `headers`.
std::optional<FoundField> sourceAt(const Tokens& tokens, qsizetype start)
{
    const bool qualified = tokens.value(start).isName() && tokens.matchesAt(start + 1, {u"."});
    const qsizetype name = start + (qualified ? 2 : 0);
    for (const auto& [word, source] :
         {std::pair{u"key", KeyColumn}, {u"value", ValueColumn}, {u"headers", HeadersColumn}}) {
        if (tokens.matchesAt(name, {word}) && !tokens.matchesAt(start - 1, {u"."})) {
            return FoundField{start, name + 1, qualified ? tokens[start].text + '.' : "", {source}};
        }
    }
    return std::nullopt;
}

/// `value ->> 'a'`, or a chain such as `value -> 'a' ->> 'b'`.
std::optional<FoundField> arrowsAt(const Tokens& tokens, qsizetype start)
{
    auto found = sourceAt(tokens, start);
    // These bind as tightly as the arrows do, and from the left.
    if (!found || isAnyOf(tokens.value(start - 1), {"||", "->", "->>"})) {
        return std::nullopt;
    }
    for (bool first = true;; first = false, found->end += 2) {
        const bool last = tokens.matchesAt(found->end, {u"->>"});
        const auto path = last || tokens.matchesAt(found->end, {u"->"}) ? pathAt(tokens, found->end + 1) : std::nullopt;
        if (!path || (!path->wholeName.empty() && !(first && last))) {
            return std::nullopt;
        }
        std::ranges::copy(path->steps, std::back_inserter(found->column.path.steps));
        if (last) {
            found->column.path.wholeName = path->wholeName;
            found->end += 2;
            return found;
        }
    }
}

std::optional<FoundField> extractionAt(const Tokens& tokens, qsizetype start)
{
    auto found = tokens.matchesAt(start, {u"json_extract", u"("}) ? sourceAt(tokens, start + 2) : std::nullopt;
    const auto path = found && tokens.matchesAt(found->end, {u","}) && tokens.matchesAt(found->end + 2, {u")"})
                          ? pathAt(tokens, found->end + 1)
                          : std::nullopt;
    if (!path) {
        return std::nullopt;
    }
    return FoundField{start, found->end + 3, found->qualifier, {found->column.source, *path}};
}

bool isEqualsSign(const Token& token)
{
    return token.text == "=" || token.text == "==";
}

/// Whether `key` itself starts here, and not an expression of it.
bool isKeyAt(const Tokens& tokens, qsizetype start)
{
    const auto source = sourceAt(tokens, start);
    return source && source->column.source == KeyColumn && !tokens.value(source->end).text.startsWith("->");
}

/// SQL turns an expression into text to compare it with the key, but would not do that to a column.
bool isComparedWithKey(const Tokens& tokens, const FoundField& field)
{
    const auto afterAny = [&](qsizetype place, QStringView word) {
        return place + (tokens.matchesAt(place, {word}) ? 1 : 0);
    };
    const auto beforeAny = [&](qsizetype place, QStringView word) {
        return place - (tokens.matchesAt(place, {word}) ? 1 : 0);
    };
    const qsizetype in = afterAny(field.end, u"not");
    const qsizetype select = beforeAny(field.start - 1, u"distinct");
    return (isEqualsSign(tokens.value(field.end)) && isKeyAt(tokens, field.end + 1)) ||
           (isEqualsSign(tokens.value(field.start - 1)) && tokens.matchesAt(field.start - 2, {u"key"})) ||
           (tokens.matchesAt(in, {u"in", u"(", u"select"}) && isKeyAt(tokens, afterAny(in + 3, u"distinct"))) ||
           (tokens.matchesAt(select - 2, {u"in", u"(", u"select"}) &&
            tokens.matchesAt(beforeAny(select - 3, u"not"), {u"key"}));
}

struct Subquery {
    /// The place of its FROM.
    qsizetype from = 0;
    /// The columns that it selects as they are.
    ColumnSet passedOn = 0;
};

/// Absent for a subquery that reads more than one table, or that has a union.
std::optional<Subquery> subqueryAt(const Tokens& tokens, qsizetype select)
{
    Subquery subquery;
    bool inFrom = false;
    for (qsizetype i = select, depth = 0; i < tokens.size() && depth >= 0; ++i) {
        depth += tokens[i].text == "(" ? 1 : 0;
        depth -= tokens[i].text == ")" ? 1 : 0;
        if (depth != 0) {
            continue;
        }
        if (isAnyOf(tokens[i], {"join", "union", "intersect", "except"}) || (inFrom && tokens[i].text == ",")) {
            return std::nullopt;
        }
        if (subquery.from == 0 && isAnyOf(tokens[i], {"from"})) {
            subquery.from = i;
        }
        inFrom = i == subquery.from || (inFrom && !isAnyOf(tokens[i], {"where", "group", "window", "order", "limit"}));
        if (subquery.from == 0 && isAnyOf(tokens[i], {"select", "distinct", ","})) {
            const auto source = sourceAt(tokens, i + 1);
            subquery.passedOn |= tokens.matchesAt(i + 1, {u"*"}) ? ~ColumnSet() : 0;
            subquery.passedOn |=
                source && isAnyOf(tokens.value(source->end), {",", "from"}) ? ColumnSet{1} << source->column.source : 0;
        }
    }
    return subquery.from > 0 ? std::optional(subquery) : std::nullopt;
}

/// Whether the field is one end of a range, with no text nearby that it would have to be converted for.
bool isInPlainRange(const Tokens& tokens, const FoundField& field)
{
    constexpr qsizetype reach = 10;
    for (qsizetype i = field.start - reach; i < field.end + reach; ++i) {
        if (tokens.matchesAt(i, {u"key"}) || tokens.matchesAt(i, {u"cast"})) {
            return false;
        }
    }
    const QStringList signs{"<", "<=", ">", ">=", "between"};
    return isAnyOf(tokens.value(field.start - 1), signs) || isAnyOf(tokens.value(field.end), signs);
}

/// Whether SQLite could look the field up here: beside =, in a range, or as a result column that a query further out
/// may join on.
bool mayBeLookedUp(const Tokens& tokens, const FoundField& field)
{
    const Token before = tokens.value(field.start - 1);
    const Token after = tokens.value(field.end);
    const bool beginsColumn = before.is(u"select") || before.is(u"distinct") || before.is(u",") || before.is(u"by");
    const bool endsColumn =
        after.text.isEmpty() || after.is(u",") || (after.isName() && !isAnyOf(after, {"is", "in", "not", "between"}));
    return isEqualsSign(before) || isEqualsSign(after) || (beginsColumn && endsColumn) || isInPlainRange(tokens, field);
}

std::vector<FoundField> findFields(const Tokens& tokens)
{
    // json_extract marks an object as JSON for the functions that build JSON. A column cannot.
    const bool buildsJson = std::ranges::any_of(tokens, [](const Token& token) {
        return token.text.startsWith("json", Qt::CaseInsensitive) && !token.is(u"json_extract");
    });
    std::vector<FoundField> fields;
    for (qsizetype start = 0; start < tokens.size(); ++start) {
        auto found = arrowsAt(tokens, start);
        found = found || buildsJson ? found : extractionAt(tokens, start);
        if (!found) {
            continue;
        }
        if (tokens.matchesAt(start - 2, {u"cast", u"("}) && tokens.matchesAt(found->end, {u"as", u"text", u")"})) {
            found->start -= 2;
            found->end += 3;
            found->column.asText = true;
        }
        if (!fields.empty() && fields.back().end + 1 == found->start && isEqualsSign(tokens[found->start - 1])) {
            // A cast on one side converts the other too.
            found->column.asText = fields.back().column.asText |= found->column.asText;
        }
        found->column.asText |= isComparedWithKey(tokens, *found);
        start = fields.emplace_back(*found).end - 1;
    }
    return fields;
}

} // namespace

std::vector<FieldUse> findFieldUses(const Tokens& tokens, Columns& columns)
{
    std::vector<FieldUse> uses;
    for (const FoundField& found : findFields(tokens)) {
        const auto index = std::ranges::find(columns.fields, found.column) - columns.fields.begin();
        if (index == std::ssize(columns.fields) && columns.count() < mostColumns) {
            columns.fields.push_back(found.column);
        }
        if (index < std::ssize(columns.fields)) {
            const int column = FirstFieldColumn + static_cast<int>(index);
            const QString name = found.qualifier + Columns::name(column);
            // With a plus, a column compares exactly as an expression does, but cannot be looked up.
            uses.push_back({found.start, found.end,
                            found.column.asText || mayBeLookedUp(tokens, found) ? name : "(+" + name + ')', column,
                            !found.qualifier.isEmpty()});
        }
    }
    return uses;
}

Tokens withFieldsPassedOn(Tokens tokens, const std::vector<FieldUse>& uses, const Columns& columns,
                          const QStringList& topics)
{
    for (qsizetype start = 1; start < tokens.size(); ++start) {
        const bool isTable = isAnyOf(tokens.value(start - 1), {"as", "materialized", "from", "join"}) &&
                             tokens.matchesAt(start, {u"(", u"select"});
        const auto subquery = isTable ? subqueryAt(tokens, start + 1) : std::nullopt;
        if (!subquery || !topics.contains(tokens.value(subquery->from + 1).content())) {
            continue;
        }
        QStringList names;
        for (const FieldUse& use : uses) {
            if (hasColumn(subquery->passedOn, columns.fields[use.column - FirstFieldColumn].source)) {
                names.append(',' + Columns::name(use.column));
            }
        }
        names.removeDuplicates();
        tokens[subquery->from].space.prepend(names.join(""));
    }
    return tokens;
}

bool picksFromValue(const Tokens& tokens, const std::vector<FieldUse>& replaced)
{
    for (qsizetype start = 0; start < tokens.size(); ++start) {
        const auto source = sourceAt(tokens, start);
        const bool picks =
            source && source->column.source == ValueColumn &&
            (tokens.value(source->end).text.startsWith("->") || tokens.matchesAt(start - 2, {u"json_extract", u"("}));
        if (picks && std::ranges::none_of(
                         replaced, [start](const FieldUse& use) { return use.start <= start && start < use.end; })) {
            return true;
        }
    }
    return false;
}

QString withReplacements(const Tokens& tokens, const std::vector<FieldUse>& uses)
{
    QString text;
    auto use = uses.begin();
    for (qsizetype i = 0; i < tokens.size(); ++i) {
        text += tokens[i].space;
        if (use != uses.end() && use->start == i) {
            text += use->replacement;
            i = use++->end - 1;
        } else {
            text += tokens[i].text;
        }
    }
    return text;
}

} // namespace topicscope::sql
