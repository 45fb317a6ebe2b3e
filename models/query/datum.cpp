#include "models/query/datum.h"

#include "models/base/bytes.h"

#include <QRegularExpression>

#include <charconv>

namespace topicscope::sql {
namespace {

/// SQLite takes a null pointer for NULL, and an empty view may hold one.
const char* startOf(std::string_view bytes)
{
    return bytes.empty() ? "" : std::to_address(bytes.begin());
}

std::optional<JsonPath> stepsOf(const QString& text)
{
    static const QRegularExpression form(R"re(\G(?:\."([^"]*)"|\.([^."\[]+)|\[(#-)?(\d{1,9})\]))re");
    JsonPath steps;
    qsizetype read = 0;
    for (const auto& step : form.globalMatch(text)) {
        if (const int index = step.captured(4).toInt(); step.capturedLength(4) > 0) {
            // The place after the last item is one that no array reaches.
            const int fromEnd = index == 0 ? INT32_MAX : jsonItemFromEnd(index);
            steps.emplace_back(step.capturedLength(3) > 0 ? fromEnd : index);
        } else {
            steps.emplace_back((step.captured(1) + step.captured(2)).toStdString());
        }
        read = step.capturedEnd();
    }
    return read == text.size() ? std::optional(steps) : std::nullopt;
}

} // namespace

Datum Datum::ofJson(const std::optional<PickedJson>& picked)
{
    if (!picked || picked->kind == Json::Kind::Null) {
        return {};
    }
    const std::string_view text = picked->text;
    if (picked->kind == Json::Kind::Boolean) {
        return ofNumber(text == "true" ? 1 : 0);
    }
    if (picked->kind != Json::Kind::Number) {
        return ofText(text);
    }
    Datum number = ofNumber(0);
    if (const auto [end, error] = std::from_chars(text.begin(), text.end(), number.whole); end == text.end()) {
        return error == std::errc() ? number : ofText(text);
    }
    number.type = SQLITE_FLOAT;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number.real);
    return end == text.end() && error == std::errc() ? number : ofText(text);
}

Datum Datum::ofJsonAsText(const std::optional<PickedJson>& picked)
{
    if (picked && picked->kind == Json::Kind::Boolean) {
        return ofText(picked->text == "true" ? "1" : "0");
    }
    return picked && picked->kind != Json::Kind::Null ? ofText(picked->text) : Datum();
}

void Datum::giveAsResult(sqlite3_context* context) const
{
    switch (type) {
    case SQLITE_INTEGER:
        return sqlite3_result_int64(context, whole);
    case SQLITE_FLOAT:
        return sqlite3_result_double(context, real);
    case SQLITE_TEXT:
        return sqlite3_result_text64(context, startOf(bytes), bytes.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
    case SQLITE_BLOB:
        return sqlite3_result_blob64(context, startOf(bytes), bytes.size(), SQLITE_TRANSIENT);
    default:
        return sqlite3_result_null(context);
    }
}

void Datum::bindTo(sqlite3_stmt* statement, int parameter) const
{
    if (type == SQLITE_INTEGER) {
        sqlite3_bind_int64(statement, parameter, whole);
    } else if (type == SQLITE_FLOAT) {
        sqlite3_bind_double(statement, parameter, real);
    } else if (type == SQLITE_TEXT) {
        sqlite3_bind_text64(statement, parameter, startOf(bytes), bytes.size(), SQLITE_STATIC, SQLITE_UTF8);
    } else if (type == SQLITE_BLOB) {
        sqlite3_bind_blob64(statement, parameter, startOf(bytes), bytes.size(), SQLITE_STATIC);
    } else {
        sqlite3_bind_null(statement, parameter);
    }
}

std::optional<FieldPath> FieldPath::parse(std::string_view text)
{
    const QString written = toText(text);
    if (written.startsWith('$') || written.startsWith('[')) {
        const auto steps = stepsOf(written.mid(written.startsWith('$') ? 1 : 0));
        return steps ? std::optional(FieldPath{*steps}) : std::nullopt;
    }
    const JsonPath asName{std::string(text)};
    const JsonPath steps = stepsOf('.' + written).value_or(asName);
    return steps == asName || steps.empty() ? FieldPath{asName} : FieldPath{steps, asName};
}

std::optional<PickedJson> FieldPath::pickFrom(JsonPicker& picker) const
{
    const auto named = wholeName.empty() ? std::nullopt : picker.pick(wholeName);
    return named ? named : picker.pick(steps);
}

} // namespace topicscope::sql
