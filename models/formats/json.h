#pragma once

#include "models/base/error.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace topicscope {

namespace limits {
/// The maximum depth of a JSON, Avro or Protobuf value.
constexpr int nesting = 200;
/// The fields and items of one Protobuf, MessagePack or CBOR value.
constexpr size_t decodedValues = 5'000'000;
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
    /// Also takes the escape of half a surrogate pair, as U+FFFD. Only for text that is then passed on as it is.
    static Result<Json> parseLossily(std::string_view text);
    static Json string(std::string_view utf8) { return {Kind::String, std::string(utf8)}; }
    static Json number(std::integral auto whole) { return {Kind::Number, std::to_string(whole)}; }
    static Json boolean(bool truth) { return {Kind::Boolean, truth ? "true" : "false"}; }
    static Json array(std::vector<Json> items = {}) { return {Kind::Array, {}, {}, std::move(items)}; }
    static Json object(std::initializer_list<std::pair<const char*, Json>> members);

    /// Appends a member to an object.
    void add(std::string_view member, Json value) { items.emplace_back(std::move(value)).name = member; }

    [[nodiscard]] const Json* find(std::string_view member) const;
    /// Empty if there is no such member.
    [[nodiscard]] std::string_view textOf(std::string_view member) const;
    /// The items of a member that is an array or an object. Empty if there is no such member.
    [[nodiscard]] std::span<const Json> itemsOf(std::string_view member) const;
    [[nodiscard]] std::string compact() const;
};

/// Appends UTF-8 text as a JSON string.
void appendQuoted(std::string& json, std::string_view text);
/// Pretty-prints valid JSON, leaving every token unchanged.
std::string indented(std::string_view json);

} // namespace topicscope
