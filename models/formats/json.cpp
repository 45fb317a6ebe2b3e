#include "models/formats/json.h"

#include "models/base/bytes.h"
#include "models/formats/decimal.h"
#include "models/formats/json_cursor.h"

#include <QRegularExpression>

#include <algorithm>
#include <array>

namespace topicscope {
namespace {

using simdjson::ondemand::json_type;

/// Throws simdjson_error.
Json build(simdjson::ondemand::value value, int depth)
{
    if (depth > limits::nesting) {
        throw simdjson::simdjson_error(simdjson::DEPTH_ERROR);
    }
    Json json{.text = {}};
    switch (value.type().value()) {
    case json_type::array:
        json.kind = Json::Kind::Array;
        for (auto item : value.get_array()) {
            json.items.push_back(build(item.value(), depth + 1));
        }
        return json;
    case json_type::object:
        json.kind = Json::Kind::Object;
        for (auto field : value.get_object()) {
            const std::string_view name = field.unescaped_key();
            json.items.emplace_back(build(field.value(), depth + 1)).name = name;
        }
        return json;
    case json_type::string:
        return {Json::Kind::String, std::string(value.get_string().value())};
    default:
        json.text = JsonCursor::token(value);
    }
    if (json.text == "true" || json.text == "false") {
        json.kind = Json::Kind::Boolean;
    } else if (Decimal::parse(json.text)) {
        json.kind = Json::Kind::Number;
    } else if (json.text != "null") {
        throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
    }
    return json;
}

void append(std::string& out, const Json& json)
{
    if (json.kind == Json::Kind::String) {
        appendQuoted(out, json.text);
        return;
    }
    if (json.kind < Json::Kind::Array) {
        out += json.text;
        return;
    }
    const bool object = json.kind == Json::Kind::Object;
    out += object ? '{' : '[';
    for (const Json& item : json.items) {
        out += &item == json.items.data() ? "" : ",";
        if (object) {
            appendQuoted(out, item.name);
            out += ':';
        }
        append(out, item);
    }
    out += object ? '}' : ']';
}

QString placeAfter(std::string_view before)
{
    const auto line = std::ranges::count(before, '\n') + 1;
    const auto column = toText(before.substr(before.rfind('\n') + 1)).size() + 1;
    return line > 1 ? QString("line %1, column %2").arg(line).arg(column) : QString("column %1").arg(column);
}

} // namespace

Result<Json> Json::parseLossily(std::string_view text)
{
    auto json = parse(text);
    if (json || !isUtf8(text)) {
        return json;
    }
    // Whole pairs and all other escapes are passed over.
    static const QRegularExpression loneSurrogate(
        R"(\\(?:ud[89ab]..\\ud[c-f]..|[^u])(*SKIP)(*FAIL)|\\ud[89a-f][0-9a-f]{2})",
        QRegularExpression::CaseInsensitiveOption);
    const QString original = toText(text);
    const QString mended = QString(original).replace(loneSurrogate, "\\ufffd");
    return mended == original ? std::move(json) : parse(mended.toStdString());
}

Result<Json> Json::parse(std::string_view text)
{
    JsonCursor cursor;
    simdjson::ondemand::document document;
    if (const auto error = cursor.open(text, document)) {
        return fail(ErrorKind::InvalidInput, "That is not JSON.", simdjson::error_message(error));
    }
    try {
        Json wrapper = build(document.get_value(), 0);
        if (wrapper.items.size() == 1 && document.current_location().error() == simdjson::OUT_OF_BOUNDS) {
            return std::move(wrapper.items.front());
        }
        return invalid(wrapper.items.empty() ? "That is not JSON: it is empty."
                                             : "That is not JSON: more follows the value.");
    } catch (const simdjson::simdjson_error& error) {
        if (error.error() == simdjson::DEPTH_ERROR) {
            return invalid(QString("The JSON is nested deeper than the limit of %1.").arg(limits::nesting));
        }
        const char* place = nullptr;
        return invalid(document.current_location().get(place)
                           ? "That is not JSON: it ends too early."
                           : QString("That is not JSON: see near %1.").arg(placeAfter(cursor.before(place))));
    }
}

Json Json::object(std::initializer_list<std::pair<const char*, Json>> members)
{
    Json json{Kind::Object, {}};
    for (const auto& [name, value] : members) {
        json.add(name, value);
    }
    return json;
}

std::span<const Json> Json::itemsOf(std::string_view member) const
{
    const Json* found = find(member);
    return found ? found->items : std::span<const Json>();
}

const Json* Json::find(std::string_view member) const
{
    const auto found = std::ranges::find(items, member, &Json::name);
    return kind == Kind::Object && found != items.end() ? &*found : nullptr;
}

std::string_view Json::textOf(std::string_view member) const
{
    const Json* found = find(member);
    return found ? std::string_view(found->text) : std::string_view();
}

std::string Json::compact() const
{
    std::string out;
    append(out, *this);
    return out;
}

void appendQuoted(std::string& json, std::string_view text)
{
    constexpr std::string_view special = "\"\\\n\r\t";
    constexpr std::string_view letters = "\"\\nrt";
    json += '"';
    for (const char each : text) {
        if (static_cast<unsigned char>(each) >= ' ' && each != '"' && each != '\\') {
            json += each;
        } else if (const size_t index = special.find(each); index != std::string_view::npos) {
            json += {'\\', letters[index]};
        } else {
            json += "\\u00" + toHex({&each, 1});
        }
    }
    json += '"';
}

std::string indented(std::string_view json)
{
    std::string out;
    size_t depth = 0;
    bool opened = false;
    const auto newLine = [&] { out.append(1, '\n').append(2 * depth, ' '); };
    for (size_t i = json.find_first_not_of(" \t\r\n"); i < json.size(); i = json.find_first_not_of(" \t\r\n", i + 1)) {
        const char each = json[i];
        const bool closes = each == '}' || each == ']';
        depth -= closes ? 1 : 0;
        // An empty object or array stays on its line.
        if (std::exchange(opened, each == '{' || each == '[') != closes) {
            newLine();
        }
        depth += opened ? 1 : 0;
        const size_t start = i;
        while (each == '"' && json[++i] != '"') {
            i += json[i] == '\\' ? 1 : 0;
        }
        out.append(json.substr(start, i + 1 - start)).append(each == ':' ? " " : "");
        if (each == ',') {
            newLine();
        }
    }
    return out;
}

} // namespace topicscope
