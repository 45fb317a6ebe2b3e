#pragma once

#include "models/formats/json.h"

#include <deque>
#include <map>

namespace topicscope::avro {

/// A parsed Avro type. Avro C is not used: it drops logical types and defaults from a schema, and trusts the lengths in
/// data that is often not Avro at all. Values are read with Protobuf's streams, since both formats use the same
/// varints.

struct Type {
    /// The primitives first, in the order of their names in the parser.
    enum class Kind { Null, Boolean, Int, Long, Float, Double, Bytes, String, Record, Enum, Array, Map, Fixed, Union };

    struct Member {
        std::string name;
        const Type* type = nullptr;
        std::optional<Json> fallback;
    };

    Kind kind = Kind::Null;
    /// The full name of a record, enum or fixed; otherwise the name of the kind.
    std::string name;
    std::string logicalType;
    int scale = 0;
    int precision = 0;
    /// The size of a fixed, in bytes.
    int size = 0;
    /// A record's fields, an enum's symbols, a union's branches, or the one type that an array or a map holds.
    std::vector<Member> members;
};

/// Owns types, which point at each other.
class Types {
public:
    /// Parses a schema, which may refer to the named types of schemas added earlier.
    Result<const Type*> add(std::string_view schema);

private:
    const Type* parse(const Json& json, const std::string& space);
    const Type* parseName(const std::string& name, const std::string& space);
    void parseNamed(Type& type, const Json& json, const std::string& space);

    std::deque<Type> m_types;
    std::map<std::string, const Type*> m_named;
};

Result<std::string> decode(const Type& type, std::string_view bytes);
Result<std::string> encode(const Type& type, const Json& value);

/// Conversions for dates, times, decimals, UUIDs and durations. Each returns nullopt if the type or the value is none
/// of these.
std::optional<std::string> logicalJson(const Type& type, std::int64_t number);
std::optional<std::string> logicalJson(const Type& type, std::string_view bytes);
std::optional<std::int64_t> logicalNumber(const Type& type, std::string_view text);
std::optional<std::string> logicalBytes(const Type& type, const Json& value);

} // namespace topicscope::avro
