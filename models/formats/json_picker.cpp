#include "models/formats/json_picker.h"

#include "models/formats/json_cursor.h"

namespace topicscope {
namespace {

using LazyValue = simdjson::ondemand::value;
using LazyType = simdjson::ondemand::json_type;

/// This and `pickedOf` throw simdjson_error.
std::optional<LazyValue> stepInto(LazyValue value, const JsonPath::value_type& step)
{
    const LazyType type = value.type();
    if (const auto* name = std::get_if<std::string>(&step); name && type == LazyType::object) {
        for (auto field : value.get_object()) {
            // Most names differ in their first character, and need not be unescaped.
            const char first = *field.key().value().raw();
            if ((first == '\\' || name->empty() || first == name->front()) && field.unescaped_key().value() == *name) {
                return field.value().value();
            }
        }
    } else if (!name && type == LazyType::array) {
        simdjson::ondemand::array items = value.get_array();
        std::int64_t skipped = std::get<int>(step);
        if (skipped < anyJsonItem) {
            skipped += static_cast<std::int64_t>(items.count_elements().value()) - anyJsonItem;
        }
        for (auto item : items) {
            if (skipped-- == 0) {
                return item.value();
            }
        }
    }
    return std::nullopt;
}

PickedJson pickedOf(LazyValue value, std::string& storage)
{
    const LazyType type = value.type();
    if (type == LazyType::string) {
        return {Json::Kind::String, value.get_string().value()};
    }
    if (type == LazyType::object || type == LazyType::array) {
        const std::string_view written = simdjson::to_json_string(value);
        storage.resize(written.size() + simdjson::SIMDJSON_PADDING);
        size_t size = 0;
        if (const auto error = simdjson::minify(written.data(), written.size(), storage.data(), size)) {
            throw simdjson::simdjson_error(error);
        }
        return {type == LazyType::object ? Json::Kind::Object : Json::Kind::Array, {storage.data(), size}};
    }
    const std::string_view token = JsonCursor::token(value);
    if (type == LazyType::number && token.find_first_not_of("0123456789+-.eE") == std::string_view::npos) {
        return {Json::Kind::Number, token};
    }
    if (token != "null" && token != "true" && token != "false") {
        throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
    }
    return {token == "null" ? Json::Kind::Null : Json::Kind::Boolean, token};
}

} // namespace

struct JsonPicker::Parser {
    JsonCursor cursor;
    simdjson::ondemand::document document;
    std::string minified;
};

JsonPicker::JsonPicker() : m_parser(std::make_unique<Parser>()) {}

JsonPicker::~JsonPicker() = default;

bool JsonPicker::open(std::string_view json)
{
    const size_t first = json.find_first_not_of(" \t\r\n");
    const char last = first == std::string_view::npos ? ' ' : json[json.find_last_not_of(" \t\r\n")];
    m_valid = ((last == '}' && json[first] == '{') || (last == ']' && json[first] == '[')) &&
              !m_parser->cursor.open(json, m_parser->document);
    return m_valid;
}

std::optional<PickedJson> JsonPicker::pick(const JsonPath& path)
{
    if (!m_valid) {
        return std::nullopt;
    }
    try {
        m_parser->document.rewind();
        // The cursor wraps the text in an array.
        std::optional<LazyValue> value = stepInto(m_parser->document.get_value(), 0);
        for (auto step = path.begin(); value && step != path.end(); ++step) {
            value = stepInto(*value, *step);
        }
        return value ? std::optional(pickedOf(*value, m_parser->minified)) : std::nullopt;
    } catch (const simdjson::simdjson_error&) {
        m_valid = false;
        return std::nullopt;
    }
}

} // namespace topicscope
