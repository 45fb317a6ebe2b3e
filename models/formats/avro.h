#pragma once

#include "models/formats/decoded.h"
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
        /// For a union's branch: an object that shows this branch might fit another branch too.
        bool rivalled = false;
    };

    Kind kind = Kind::Null;
    /// The full name of a record, enum or fixed; otherwise the name of the kind.
    std::string name;
    /// Empty unless the logical type suits the kind. Connect's and Debezium's types have Avro's names here.
    std::string logicalType;
    int scale = 0;
    int precision = 0;
    /// The size of a fixed, in bytes.
    int size = 0;
    /// A record's fields, an enum's symbols, a union's branches, or the one type that an array or a map holds.
    std::vector<Member> members;
    /// A string with the logical type uuid, which some readers parse.
    bool uuidText = false;

    /// The kind of JSON that shows an ordinary value.
    [[nodiscard]] Json::Kind shownAs() const;
    /// The union's branch with this full name.
    [[nodiscard]] const Member* branchNamed(std::string_view branch) const;
};

/// The logical type of Debezium's record of a scale and an unscaled value.
constexpr std::string_view variableDecimal = "variable-decimal";

/// Owns types, which point at each other.
class Types {
public:
    /// Parses a schema, which may refer to the named types of schemas added earlier.
    Result<const Type*> add(std::string_view schema);
    [[nodiscard]] const std::deque<Type>& all() const { return m_types; }

private:
    const Type* parse(const Json& json, const std::string& space);
    const Type* parseName(const std::string& name, const std::string& space);
    void parseNamed(Type& type, const Json& json, const std::string& space);

    std::deque<Type> m_types;
    std::map<std::string, const Type*> m_named;
};

/// Bytes after the value are no error, and are counted in the result.
Result<Decoded> decode(const Type& type, std::string_view bytes);
Result<std::string> encode(const Type& type, const Json& value);
/// The index of the branch that `encode` picks for a value, or nullopt if it refuses.
std::optional<size_t> pickedBranch(const Type& choice, const Json& value);
std::string skeleton(const Type& type);
std::uint64_t fingerprint(const Type& type);

void appendLong(std::string& bytes, std::int64_t number);
/// Removes the number from the front of the bytes.
std::optional<std::int64_t> takeLong(std::string_view& bytes);

/// Sets the logical type from a schema's `logicalType`, or else from Connect's name for the type and its parameters.
void setLogicalType(Type& type, std::string_view declared, std::string_view connectName, const Json* parameters);
/// Conversions for dates, times, decimals, UUIDs and durations. Each returns nullopt if the type or the value is none
/// of these.
std::optional<std::string> logicalJson(const Type& type, std::int64_t number);
std::optional<std::string> logicalJson(const Type& type, std::string_view bytes);
std::optional<std::int64_t> logicalNumber(const Type& type, std::string_view text);
std::optional<std::string> logicalBytes(const Type& type, const Json& value);

} // namespace topicscope::avro
