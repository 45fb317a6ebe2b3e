#include "models/formats/marks.h"
#include "models/formats/numbers.h"
#include "models/formats/protobuf.h"

#include <google/protobuf/wire_format_lite.h>

#include <bit>
#include <map>
#include <set>

namespace topicscope::protobuf {
namespace {

using google::protobuf::internal::WireFormatLite;

/// Thrown inside the encoder, which recurses.
struct Misfit {
    std::string reason;
};

template <class Integer>
std::optional<std::uint64_t> integerBits(const Json& json, bool zigzag = false)
{
    const auto number = exactInteger<Integer>(json.text);
    if (!number) {
        return std::nullopt;
    }
    return zigzag ? WireFormatLite::ZigZagEncode64(*number) : static_cast<std::uint64_t>(*number);
}

template <class Real, class Bits>
std::optional<std::uint64_t> realBits(const Json& json)
{
    const auto number = exactReal<Real>(json.text);
    return number ? std::optional<std::uint64_t>(std::bit_cast<Bits>(*number)) : std::nullopt;
}

std::optional<std::uint64_t> bitsOf(const FieldDescriptor& field, const Json& json)
{
    switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_BOOL:
        return json.text == "true" || json.text == "false" ? std::optional<std::uint64_t>(json.text == "true")
                                                           : std::nullopt;
    case FieldDescriptor::CPPTYPE_FLOAT:
        return realBits<float, std::uint32_t>(json);
    case FieldDescriptor::CPPTYPE_DOUBLE:
        return realBits<double, std::uint64_t>(json);
    case FieldDescriptor::CPPTYPE_UINT32:
        return integerBits<std::uint32_t>(json);
    case FieldDescriptor::CPPTYPE_UINT64:
        return integerBits<std::uint64_t>(json);
    case FieldDescriptor::CPPTYPE_INT32:
        return integerBits<std::int32_t>(json, field.type() == FieldDescriptor::TYPE_SINT32);
    case FieldDescriptor::CPPTYPE_INT64:
        return integerBits<std::int64_t>(json, field.type() == FieldDescriptor::TYPE_SINT64);
    default: {
        const auto* named =
            field.enum_type()->FindValueByName(json.kind == Json::Kind::Null ? "NULL_VALUE" : json.text);
        return named ? static_cast<std::uint64_t>(named->number()) : integerBits<std::int32_t>(json);
    }
    }
}

/// Protobuf's JSON also takes Base64's alphabet for URLs.
OwnedBytes base64Content(const Json& json)
{
    std::string text = json.text;
    std::ranges::replace(text, '-', '+');
    std::ranges::replace(text, '_', '/');
    return json.kind == Json::Kind::String ? fromExactBase64(text) : std::nullopt;
}

const FieldDescriptor* fieldNamed(const Descriptor& type, const std::string& name)
{
    if (name.starts_with('[') && name.ends_with(']')) {
        const auto* extension = type.file()->pool()->FindExtensionByName(name.substr(1, name.size() - 2));
        return extension && extension->containing_type() == &type ? extension : nullptr;
    }
    const FieldDescriptor* field = type.FindFieldByName(name);
    for (int index = 0; !field && index < type.field_count(); ++index) {
        field = nameOf(*type.field(index)) == name ? type.field(index) : nullptr;
    }
    for (int index = 0; !field && index < type.field_count(); ++index) {
        field = type.field(index)->json_name() == name ? type.field(index) : nullptr;
    }
    return field;
}

/// Elsewhere, null means that the field is not set.
bool takesNull(const FieldDescriptor& field)
{
    return !field.is_repeated() &&
           ((field.message_type() && field.message_type()->well_known_type() == Descriptor::WELLKNOWNTYPE_VALUE) ||
            (field.enum_type() && field.enum_type()->full_name() == "google.protobuf.NullValue"));
}

std::string messageBytes(const Descriptor& type, const Json& json, const std::string& path);

/// The wire form of one value. The result's bytes point into `content`.
WireField wireValue(const FieldDescriptor& field, const Json& json, const std::string& path, std::string& content)
{
    WireField wire{field.number(), wireTypeOf(field)};
    if (field.cpp_type() != FieldDescriptor::CPPTYPE_STRING && !field.message_type()) {
        const auto bits = bitsOf(field, json);
        if (!bits) {
            throw Misfit{path + (field.enum_type()
                                     ? " is not a value of " + field.enum_type()->name() + '.'
                                     : std::string(" must fit the type ") + field.type_name() + " exactly.")};
        }
        wire.bits = *bits;
        return wire;
    }
    OwnedBytes bytes;
    if (field.message_type()) {
        bytes = hasShortForm(*field.message_type()) ? std::nullopt : markedBytes(json);
        bytes = bytes ? bytes : messageBytes(*field.message_type(), json, path);
    } else {
        bytes = field.type() == FieldDescriptor::TYPE_STRING ? textOrMarkedBytes(json) : base64Content(json);
    }
    if (!bytes) {
        throw Misfit{path + (field.type() == FieldDescriptor::TYPE_STRING ? " must be a string." : " must be Base64.")};
    }
    wire.bytes = content = std::move(*bytes);
    return wire;
}

void appendValue(std::string& bytes, const FieldDescriptor& field, const Json& json, const std::string& path)
{
    std::string content;
    const WireField wire = wireValue(field, json, path, content);
    const bool implied = !field.is_repeated() && !field.has_presence() && wire.bits == 0 && wire.bytes.empty() &&
                         !field.containing_type()->map_key();
    if (!implied) {
        appendField(bytes, wire);
    }
}

void appendRepeated(std::string& bytes, const FieldDescriptor& field, const Json& json, const std::string& path)
{
    if (json.kind != (field.is_map() ? Json::Kind::Object : Json::Kind::Array)) {
        throw Misfit{path + (field.is_map() ? " must be an object." : " must be an array.")};
    }
    std::string packed;
    for (const Json& item : json.items) {
        const std::string inner =
            path + (field.is_map() ? '.' + item.name : '[' + std::to_string(&item - json.items.data()) + ']');
        std::string content;
        if (const OwnedBytes entry = field.is_map() && item.name == entryMark ? markedBytes(item) : std::nullopt) {
            appendField(bytes, {field.number(), WireType::Sized, 0, *entry});
        } else if (field.is_map()) {
            appendValue(content, *field.message_type()->map_key(), Json::string(storedKey(item.name)), inner);
            appendValue(content, *field.message_type()->map_value(), item, inner);
            appendField(bytes, {field.number(), WireType::Sized, 0, content});
        } else if (field.is_packed()) {
            appendBits(packed, wireTypeOf(field), wireValue(field, item, inner, content).bits);
        } else {
            appendValue(bytes, field, item, inner);
        }
    }
    if (!packed.empty()) {
        appendField(bytes, {field.number(), WireType::Sized, 0, packed});
    }
}

/// `ignored` names a member that is no field.
std::string fieldsBytes(const Descriptor& type, const Json& json, const std::string& path,
                        std::string_view ignored = {})
{
    if (json.kind != Json::Kind::Object) {
        throw Misfit{path + " must be of the type " + type.name() + '.'};
    }
    std::map<int, std::string> fields;
    std::set<const google::protobuf::OneofDescriptor*> oneofs;
    std::string unknown;
    for (const Json& member : json.items) {
        const std::string inner = path + '.' + member.name;
        if (member.name == unknownMember) {
            const auto raw = rawBytes(member);
            unknown += raw ? *raw : throw Misfit{inner + ": " + raw.error().summary.toStdString()};
            continue;
        }
        const FieldDescriptor* field = fieldNamed(type, member.name);
        if (!field && (ignored.empty() || member.name != ignored)) {
            throw Misfit{inner + " is not a field of " + type.name() + '.'};
        }
        if (!field || (member.kind == Json::Kind::Null && !takesNull(*field))) {
            continue;
        }
        if (fields.contains(field->number())) {
            throw Misfit{inner + " is given twice."};
        }
        if (const auto* oneof = field->containing_oneof(); oneof && !oneofs.insert(oneof).second) {
            throw Misfit{inner + " is a second field of the oneof " + oneof->name() + '.'};
        }
        (field->is_repeated() ? appendRepeated : appendValue)(fields[field->number()], *field, member, inner);
    }
    for (int index = 0; index < type.field_count(); ++index) {
        if (type.field(index)->is_required() && !fields.contains(type.field(index)->number())) {
            throw Misfit{path + '.' + type.field(index)->name() + " is missing."};
        }
    }
    std::string bytes;
    for (const auto& [number, written] : fields) {
        bytes += written;
    }
    return bytes + unknown;
}

std::string anyBytes(const Descriptor& any, const Json& json, const std::string& path)
{
    const std::string_view url = json.textOf("@type");
    const Descriptor* type = packedType(any, url);
    if (!type) {
        return json.items.empty() ? fieldsBytes(any, json, path)
                                  : throw Misfit{path + " needs a @type that names a message of the schema."};
    }
    const bool wrapped = hasShortForm(*type) || type == &any;
    if (wrapped && (!json.find("value") || json.items.size() != 2)) {
        throw Misfit{path + " must have a @type and a value."};
    }
    const std::string content =
        wrapped ? messageBytes(*type, *json.find("value"), path) : fieldsBytes(*type, json, path, "@type");
    return fieldsBytes(any, Json::object({{"type_url", Json::string(url)}, {"value", Json::string(toBase64(content))}}),
                       path);
}

std::string messageBytes(const Descriptor& type, const Json& json, const std::string& path)
{
    if (const Json* fields = markContent(json, fieldsMark)) {
        const OwnedBytes marked = markedBytes(*fields);
        return marked ? *marked : fieldsBytes(type, *fields, path);
    }
    if (type.well_known_type() == Descriptor::WELLKNOWNTYPE_ANY) {
        return anyBytes(type, json, path);
    }
    if (!hasShortForm(type)) {
        return fieldsBytes(type, json, path);
    }
    const auto fields = fieldsOfShortForm(type, json);
    return fields ? fieldsBytes(type, *fields, path) : throw Misfit{path + " is not a valid " + type.name() + '.'};
}

} // namespace

Result<std::string> encode(const Descriptor& message, const Json& json)
{
    try {
        return messageBytes(message, json, "$");
    } catch (const Misfit& misfit) {
        return fail(ErrorKind::InvalidInput,
                    QString("The JSON does not fit the message %1.").arg(toText(message.full_name())),
                    toText(misfit.reason));
    }
}

} // namespace topicscope::protobuf
