#pragma once

#include "models/formats/decoded.h"
#include "models/formats/protobuf_wire.h"

#include <google/protobuf/descriptor.h>

/// Protobuf's JSON mapping. The library's own conversion is not used: it drops extensions and unknown fields, fails
/// on the whole message if one field is odd, and rounds numbers.
namespace topicscope::protobuf {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

/// The member that holds the fields which the schema lacks, by number.
constexpr const char* unknownMember = "$unknown";
/// Marks a well-known type that is shown field by field, because its value has no short form.
constexpr const char* fieldsMark = "$fields";

/// Marks a map's entry that is not a key and a value. It stands in the key's place.
constexpr std::string_view entryMark = "$entry";
/// The library refuses proto3 names that differ only in case or underscores, which Java takes. Such a field is compiled
/// with this suffix and its number, and `nameOf` leaves them off again.
constexpr std::string_view clashSuffix = "_topicscope_clash_";

inline std::string_view nameOf(const FieldDescriptor& field)
{
    return std::string_view(field.name()).substr(0, field.name().find(clashSuffix));
}

Result<Decoded> decode(const Descriptor& message, std::string_view bytes);
Result<std::string> encode(const Descriptor& message, const Json& json);
std::string skeleton(const Descriptor& message);
/// The symbols of the enumerations that the message uses, at any depth.
std::vector<std::vector<std::string>> enumerations(const Descriptor& message);

/// The wire type of one value of the field.
WireType wireTypeOf(const FieldDescriptor& field);
/// The message that the URL in an Any names. Null if the schema lacks it.
const Descriptor* packedType(const Descriptor& any, std::string_view url);

/// Whether the type has a short form, such as a string for a Timestamp. Any has none.
bool hasShortForm(const Descriptor& message);
/// Converts between an object of the fields and the short form. Nullopt for a value that has no other form.
std::optional<Json> shortForm(const Descriptor& message, const Json& fields);
std::optional<Json> fieldsOfShortForm(const Descriptor& message, const Json& json);

/// The text of a file that Confluent's registry lists no reference for. Empty for any other name.
std::string builtInFile(const std::string& name);

} // namespace topicscope::protobuf
