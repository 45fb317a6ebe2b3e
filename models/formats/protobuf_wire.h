#pragma once

#include "models/formats/json.h"

#include <cstdint>
#include <optional>

/// Protobuf's wire format, and JSON that shows it without a schema.
namespace topicscope::protobuf {

/// The depth of messages that Protobuf's own parsers take.
constexpr int mostMessageDepth = 100;

enum class WireType { Varint = 0, Fixed64 = 1, Sized = 2, Group = 3, GroupEnd = 4, Fixed32 = 5 };

struct WireField {
    int number = 0;
    WireType type = WireType::Varint;
    std::uint64_t bits = 0;
    /// The content of a sized field or a group.
    std::string_view bytes;
};

/// Nullopt if the bytes are not a message.
std::optional<std::vector<WireField>> readFields(std::string_view bytes);
/// Removes one varint or fixed number from the front of the bytes.
std::optional<std::uint64_t> takeBits(std::string_view& bytes, WireType type);
void appendBits(std::string& bytes, WireType type, std::uint64_t bits);
void appendField(std::string& bytes, const WireField& field);

/// An object with a member for each field number. A number that repeats has an array. Each nested field takes one
/// of `valuesLeft`, and a message for which they do not suffice is shown as bytes.
Json rawJson(const std::vector<WireField>& fields, size_t& valuesLeft, int depth = 0);
Result<std::string> rawBytes(const Json& json);

} // namespace topicscope::protobuf
