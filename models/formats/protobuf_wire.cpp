#include "models/formats/protobuf_wire.h"

#include "models/formats/marks.h"
#include "models/formats/numbers.h"

#include <QtEndian>

#include <google/protobuf/io/coded_stream.h>

#include <algorithm>
#include <array>
#include <map>

namespace topicscope::protobuf {
namespace {

constexpr int highestFieldNumber = (1 << 29) - 1;
/// Each level that is guessed to be a message is written once more to check the guess.
constexpr int mostGuessedDepth = 20;

std::optional<WireField> takeField(std::string_view& bytes, int depth);

/// Removes a group's content and its end tag from the front of the bytes, and returns the content.
Bytes takeGroup(std::string_view& bytes, int number, int depth)
{
    for (const std::string_view all = bytes; depth < mostMessageDepth;) {
        const size_t size = all.size() - bytes.size();
        const auto field = takeField(bytes, depth + 1);
        if (!field || field->type == WireType::GroupEnd) {
            return field && field->number == number ? Bytes(all.substr(0, size)) : std::nullopt;
        }
    }
    return std::nullopt;
}

std::optional<WireField> takeField(std::string_view& bytes, int depth)
{
    const auto tag = takeBits(bytes, WireType::Varint);
    if (!tag || *tag >> 3 == 0 || *tag >> 3 > highestFieldNumber || (*tag & 7) > 5) {
        return std::nullopt;
    }
    WireField field{static_cast<int>(*tag >> 3), static_cast<WireType>(*tag & 7)};
    if (field.type == WireType::GroupEnd) {
        return field;
    }
    if (field.type == WireType::Group) {
        const Bytes content = takeGroup(bytes, field.number, depth);
        field.bytes = content.value_or("");
        return content ? std::optional(field) : std::nullopt;
    }
    const auto bits = takeBits(bytes, field.type);
    if (!bits || (field.type == WireType::Sized && *bits > bytes.size())) {
        return std::nullopt;
    }
    field.bits = *bits;
    if (field.type == WireType::Sized) {
        field.bytes = bytes.substr(0, *bits);
        bytes.remove_prefix(*bits);
    }
    return field;
}

/// Nullopt if the bytes are not a message, or have too many fields.
std::optional<Json> nestedMessage(std::string_view bytes, size_t& valuesLeft, int depth)
{
    const auto fields = valuesLeft > 0 ? readFields(bytes) : std::nullopt;
    if (!fields || fields->size() > valuesLeft) {
        return std::nullopt;
    }
    valuesLeft -= fields->size();
    return rawJson(*fields, valuesLeft, depth + 1);
}

/// Without a schema, a sized field may be text, a message or bytes.
Json guessedContent(std::string_view bytes, size_t& valuesLeft, int depth)
{
    // A message often starts with 0a, the tag of a sized field 1, and text seldom starts with a line feed.
    const bool text = isPrintable(bytes);
    if (depth < mostGuessedDepth && (!text || bytes.starts_with('\n'))) {
        if (auto message = nestedMessage(bytes, valuesLeft, depth); message && rawBytes(*message) == bytes) {
            return std::move(*message);
        }
    }
    return text ? Json::string(bytes) : bytesMark(bytes);
}

Json rawValue(const WireField& field, size_t& valuesLeft, int depth)
{
    switch (field.type) {
    case WireType::Fixed32:
        return mark("$fixed32", Json::number(field.bits));
    case WireType::Fixed64:
        return mark("$fixed64", Json::number(field.bits));
    case WireType::Group: {
        auto content = nestedMessage(field.bytes, valuesLeft, depth);
        return mark("$group", content ? std::move(*content) : bytesMark(field.bytes));
    }
    case WireType::Sized:
        return guessedContent(field.bytes, valuesLeft, depth);
    default:
        return Json::number(static_cast<std::int64_t>(field.bits));
    }
}

Result<> appendRawValue(std::string& bytes, int number, const Json& json)
{
    const Json* fixed32 = markContent(json, "$fixed32");
    const Json* fixed = fixed32 ? fixed32 : markContent(json, "$fixed64");
    if (fixed || json.kind == Json::Kind::Number) {
        const auto whole = wideInteger(fixed ? fixed->text : json.text);
        if (!whole || *whole < (fixed ? 0 : INT64_MIN) || *whole > (fixed32 ? UINT32_MAX : UINT64_MAX)) {
            return invalid(QString("Field %1 needs a whole number that fits its size.").arg(number));
        }
        const WireType fixedType = fixed32 ? WireType::Fixed32 : WireType::Fixed64;
        appendField(bytes, {number, fixed ? fixedType : WireType::Varint, static_cast<std::uint64_t>(*whole)});
        return {};
    }
    const Json* group = markContent(json, "$group");
    const OwnedBytes text = group ? markedBytes(*group) : textOrMarkedBytes(json);
    return (text ? Result<std::string>(*text) : rawBytes(group ? *group : json)).map([&](const std::string& content) {
        appendField(bytes, {number, group ? WireType::Group : WireType::Sized, 0, content});
    });
}

} // namespace

std::optional<std::uint64_t> takeBits(std::string_view& bytes, WireType type)
{
    google::protobuf::io::CodedInputStream input(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                                 static_cast<int>(bytes.size()));
    std::uint64_t wide = 0;
    std::uint32_t narrow = 0;
    bool read = false;
    if (type == WireType::Fixed32) {
        read = input.ReadLittleEndian32(&narrow);
    } else {
        read = type == WireType::Fixed64 ? input.ReadLittleEndian64(&wide) : input.ReadVarint64(&wide);
    }
    bytes.remove_prefix(read ? input.CurrentPosition() : 0);
    return read ? std::optional(wide | narrow) : std::nullopt;
}

void appendBits(std::string& bytes, WireType type, std::uint64_t bits)
{
    std::array<std::uint8_t, 10> buffer{};
    if (type == WireType::Fixed32 || type == WireType::Fixed64) {
        qToLittleEndian(bits, buffer.data());
        bytes.append(buffer.data(), buffer.data() + (type == WireType::Fixed32 ? 4 : 8));
    } else {
        bytes.append(buffer.data(), google::protobuf::io::CodedOutputStream::WriteVarint64ToArray(bits, buffer.data()));
    }
}

void appendField(std::string& bytes, const WireField& field)
{
    const auto appendTag = [&](WireType type) {
        appendBits(bytes, WireType::Varint,
                   static_cast<std::uint64_t>(field.number) << 3 | static_cast<unsigned>(type));
    };
    appendTag(field.type);
    if (field.type == WireType::Group) {
        bytes += field.bytes;
        appendTag(WireType::GroupEnd);
    } else if (field.type == WireType::Sized) {
        appendBits(bytes, WireType::Varint, field.bytes.size());
        bytes += field.bytes;
    } else {
        appendBits(bytes, field.type, field.bits);
    }
}

std::optional<std::vector<WireField>> readFields(std::string_view bytes)
{
    std::vector<WireField> fields;
    while (!bytes.empty()) {
        const auto field = takeField(bytes, 0);
        if (!field || field->type == WireType::GroupEnd || fields.size() == limits::decodedValues) {
            return std::nullopt;
        }
        fields.push_back(*field);
    }
    return fields;
}

Json rawJson(const std::vector<WireField>& fields, size_t& valuesLeft, int depth)
{
    std::map<int, std::vector<Json>> values;
    for (const WireField& field : fields) {
        values[field.number].push_back(rawValue(field, valuesLeft, depth));
    }
    Json json = Json::object({});
    for (auto& [number, items] : values) {
        json.add(std::to_string(number), items.size() == 1 ? std::move(items.front()) : Json::array(std::move(items)));
    }
    return json;
}

Result<std::string> rawBytes(const Json& json)
{
    const char* const advice = R"(Without a schema, write each field by its number: {"1": 150, "2": "text"}.)";
    if (json.kind != Json::Kind::Object) {
        return invalid("A Protobuf field holds a whole number, text or a message.", advice);
    }
    std::string bytes;
    for (const Json& member : json.items) {
        const int number = exactInteger<int>(member.name).value_or(0);
        if (number < 1 || number > highestFieldNumber) {
            return invalid(QString("'%1' is not a field number.").arg(toText(member.name).left(40)), advice);
        }
        for (const Json& item : member.kind == Json::Kind::Array ? member.items : std::span(&member, 1)) {
            if (const auto added = appendRawValue(bytes, number, item); !added) {
                return Failure(added.error());
            }
        }
    }
    return bytes;
}

} // namespace topicscope::protobuf
