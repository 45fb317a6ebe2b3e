#include "models/query/functions.h"

#include "models/base/bytes.h"
#include "models/base/time_text.h"
#include "models/cluster/config_units.h"
#include "models/query/datum.h"

#include <re2/re2.h>

namespace topicscope::sql {
namespace {

/// How SQLite's JSON functions mark a text that is JSON already.
constexpr unsigned jsonSubtype = 'J';

bool isNull(sqlite3_value* value)
{
    return sqlite3_value_type(value) == SQLITE_NULL;
}

void refuse(sqlite3_context* context, const QString& text)
{
    sqlite3_result_error(context, qUtf8Printable(text), -1);
}

/// Calls `use` with what `compile` makes of an argument. SQLite keeps that for as long as the argument stays the same.
template <class Compiled, class Compile, class Use>
void withCompiled(sqlite3_context* context, int argument, Compile compile, Use use)
{
    if (const auto* kept = static_cast<const Compiled*>(sqlite3_get_auxdata(context, argument))) {
        use(*kept);
    } else if (std::unique_ptr<Compiled> compiled = compile()) {
        use(*compiled);
        sqlite3_set_auxdata(context, argument, compiled.release(),
                            [](void* gone) { delete static_cast<Compiled*>(gone); });
    }
}

enum class Extraction { AsJson, AsValue, AsValueOrJson };

template <Extraction extraction>
void extractField(sqlite3_context* context, int /*count*/, sqlite3_value** arguments)
{
    if (sqlite3_value_type(arguments[0]) != SQLITE_TEXT || isNull(arguments[1])) {
        return;
    }
    const auto compile = [&]() -> std::unique_ptr<FieldPath> {
        const bool isIndex = sqlite3_value_type(arguments[1]) == SQLITE_INTEGER;
        const std::string text(bytesOf(arguments[1]));
        const auto path = FieldPath::parse(isIndex ? (text.starts_with('-') ? "[#" : "[") + text + ']' : text);
        if (!path) {
            refuse(context, QString("'%1' is not a path. Write it like '$.items[0].sku'. For all items, use json_each.")
                                .arg(toText(text).left(80)));
        }
        return path ? std::make_unique<FieldPath>(*path) : nullptr;
    };
    withCompiled<FieldPath>(context, 1, compile, [&](const FieldPath& path) {
        thread_local JsonPicker picker;
        picker.open(bytesOf(arguments[0]));
        const auto picked = path.pickFrom(picker);
        if (!picked || extraction != Extraction::AsJson) {
            Datum::ofJson(picked).giveAsResult(context);
        } else {
            Datum::ofText(
                Json{picked->kind == Json::Kind::String ? picked->kind : Json::Kind::Number, std::string(picked->text)}
                    .compact())
                .giveAsResult(context);
        }
        if (picked && (extraction == Extraction::AsJson ||
                       (extraction == Extraction::AsValueOrJson && picked->kind >= Json::Kind::Array))) {
            sqlite3_result_subtype(context, jsonSubtype);
        }
    });
}

void matchExpression(sqlite3_context* context, int /*count*/, sqlite3_value** arguments)
{
    if (isNull(arguments[0]) || isNull(arguments[1])) {
        return;
    }
    const auto compile = [&]() -> std::unique_ptr<RE2> {
        auto expression = std::make_unique<RE2>(std::string(bytesOf(arguments[0])), RE2::Quiet);
        if (!expression->ok()) {
            refuse(context, "The regular expression is not valid: " + toText(expression->error()));
            return nullptr;
        }
        return expression;
    };
    withCompiled<RE2>(context, 0, compile, [&](const RE2& expression) {
        const std::string_view text = bytesOf(arguments[1]);
        sqlite3_result_int(context, RE2::PartialMatch({text.data(), text.size()}, expression) ? 1 : 0);
    });
}

const TimeBasis& basisOf(sqlite3_context* context)
{
    return *static_cast<const TimeBasis*>(sqlite3_user_data(context));
}

template <bool relative>
void timeOfText(sqlite3_context* context, int /*count*/, sqlite3_value** arguments)
{
    if (isNull(arguments[0])) {
        return;
    }
    // A field that holds no time gives NULL. A mistyped literal has been refused before the query began.
    if (const auto ms = basisOf(context).valueOf(relative ? "ago" : "millis", toText(bytesOf(arguments[0])))) {
        sqlite3_result_int64(context, *ms);
    }
}

void textOfTime(sqlite3_context* context, int /*count*/, sqlite3_value** arguments)
{
    if (const int type = sqlite3_value_numeric_type(arguments[0]); type == SQLITE_INTEGER || type == SQLITE_FLOAT) {
        Datum::ofText(timeText(sqlite3_value_int64(arguments[0]), basisOf(context).zone).toStdString())
            .giveAsResult(context);
    }
}

} // namespace

Result<std::int64_t> TimeBasis::valueOf(const QString& function, const QString& text) const
{
    if (function == "millis") {
        return parseTime(text, zone);
    }
    // Retention is the config whose units go from milliseconds to days.
    const auto span = parseConfigValue("retention.ms", text);
    if (!span || span->toLongLong() < 0 || *span == text.trimmed()) {
        return invalid(QString("'%1' is not a duration.").arg(text.left(40)),
                       "Write it like ago('15 min') or ago('2 d').");
    }
    return nowMs - span->toLongLong();
}

void addFunctions(sqlite3* connection, TimeBasis& basis)
{
    // Since 3.45, SQLite wants to be told of a function that marks its result as JSON.
    constexpr int setsSubtype = 0x001000000;
    using Function = void (*)(sqlite3_context*, int, sqlite3_value**);
    for (const auto& [name, count, function] : std::initializer_list<std::tuple<const char*, int, Function>>{
             {"->", 2, extractField<Extraction::AsJson>},
             {"->>", 2, extractField<Extraction::AsValue>},
             {"json_extract", 2, extractField<Extraction::AsValueOrJson>},
             {"regexp", 2, matchExpression},
             {"millis", 1, timeOfText<false>},
             {"ago", 1, timeOfText<true>},
             {"time_text", 1, textOfTime}}) {
        sqlite3_create_function(connection, name, count, SQLITE_UTF8 | SQLITE_DETERMINISTIC | setsSubtype, &basis,
                                function, nullptr, nullptr);
    }
}

} // namespace topicscope::sql
