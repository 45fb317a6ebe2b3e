#pragma once

#include "models/base/error.h"

#include <string>
#include <string_view>
#include <vector>

namespace topicscope {

namespace limits {
/// The maximum depth of a JSON, Avro or Protobuf value.
constexpr int nesting = 200;
} // namespace limits

/// JSON as it was written. QJsonDocument would round long numbers, sort the members and drop repeated ones.
struct Json {
    enum class Kind { Null, Boolean, Number, String, Array, Object };

    Kind kind = Kind::Null;
    /// A string's content, or the spelling of a number, true, false or null.
    std::string text = "null";
    /// The member's name, if this value is a member of an object.
    std::string name;
    std::vector<Json> items;

    static Result<Json> parse(std::string_view text);

    [[nodiscard]] const Json* find(std::string_view member) const;
    /// Empty if there is no such member.
    [[nodiscard]] std::string_view textOf(std::string_view member) const;
    [[nodiscard]] std::string compact() const;
};

/// Appends UTF-8 text as a JSON string.
void appendQuoted(std::string& json, std::string_view text);
/// Pretty-prints valid JSON, leaving every token unchanged.
std::string indented(std::string_view json);

} // namespace topicscope
