#include "models/base/bytes.h"
#include "models/formats/avro.h"
#include "models/formats/schema.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>
#include <set>

namespace topicscope::avro {
namespace {

using Kind = Type::Kind;

constexpr auto kindNames =
    std::to_array<std::string_view>({"null", "boolean", "int", "long", "float", "double", "bytes", "string", "record",
                                     "enum", "array", "map", "fixed"});

/// Thrown inside the parser, which recurses.
struct Malformed {
    QString reason;
};

const Json& required(const Json& json, const char* member)
{
    const Json* found = json.find(member);
    if (!found) {
        throw Malformed{QString("\"%1\" is missing in %2").arg(member, toText(json.compact()).left(100))};
    }
    return *found;
}

int numberOf(const Json& json, const char* member)
{
    return static_cast<int>(std::fmin(std::fmax(borrowed(json.textOf(member)).toDouble(), 0), INT_MAX));
}

std::string qualified(const std::string& name, const std::string& space)
{
    return space.empty() || name.find('.') != std::string::npos ? name : space + '.' + name;
}

/// Whether an object with the first record's fields has only fields of the second, and all that it needs.
bool mayPassFor(const Type& shown, const Type& other)
{
    if (shown.kind != Kind::Record || other.kind != Kind::Record) {
        return true;
    }
    std::set<std::string_view> names;
    for (const Type::Member& field : shown.members) {
        names.insert(field.name);
    }
    const auto supplied = [&](const Type::Member& field) { return names.erase(field.name) > 0 || field.fallback; };
    return std::ranges::all_of(other.members, supplied) && names.empty();
}

void markRivals(Type& choice)
{
    // Comparing every pair of branches takes quadratic time.
    constexpr size_t mostComparedBranches = 200;
    for (Type::Member& branch : choice.members) {
        branch.rivalled = choice.members.size() > mostComparedBranches ||
                          std::ranges::any_of(choice.members, [&](const Type::Member& other) {
                              return &other != &branch && other.type->shownAs() == Json::Kind::Object &&
                                     mayPassFor(*branch.type, *other.type);
                          });
    }
}

class AvroSchema : public Schema {
public:
    Result<> load(const Source& source)
    {
        for (const auto& [name, text] : source.references) {
            if (const auto added = m_types.add(text); !added) {
                return Failure(added.error());
            }
        }
        return m_types.add(source.text).map([this](const avro::Type* root) {
            m_root = root;
            m_fingerprint = avro::fingerprint(*root);
        });
    }

    [[nodiscard]] Type type() const override { return Type::Avro; }
    [[nodiscard]] bool isPlainBytes() const override { return m_root->kind == Kind::Bytes; }
    [[nodiscard]] std::optional<std::uint64_t> fingerprint() const override { return m_fingerprint; }
    [[nodiscard]] std::string skeleton(const MessagePath& /*message*/) const override
    {
        return avro::skeleton(*m_root);
    }

    [[nodiscard]] Enumerations enumerations(const MessagePath& /*message*/) const override
    {
        Enumerations found;
        for (const avro::Type& type : m_types.all()) {
            if (type.kind == avro::Type::Kind::Enum) {
                std::ranges::transform(type.members, std::back_inserter(found.emplace_back()),
                                       &avro::Type::Member::name);
            }
        }
        return found;
    }

    [[nodiscard]] Result<Decoded> decode(std::string_view bytes, const MessagePath& /*message*/) const override
    {
        return avro::decode(*m_root, bytes);
    }

    [[nodiscard]] Result<std::string> encode(std::string_view json, const MessagePath& /*message*/) const override
    {
        return Json::parse(json).and_then([this](const Json& value) { return avro::encode(*m_root, value); });
    }

private:
    Types m_types;
    const avro::Type* m_root = nullptr;
    std::uint64_t m_fingerprint = 0;
};

} // namespace

Json::Kind Type::shownAs() const
{
    if (logicalType == "decimal" || logicalType == variableDecimal) {
        return Json::Kind::Number;
    }
    if (!logicalType.empty()) {
        return logicalType == "duration" ? Json::Kind::Object : Json::Kind::String;
    }
    switch (kind) {
    case Kind::Null:
        return Json::Kind::Null;
    case Kind::Boolean:
        return Json::Kind::Boolean;
    case Kind::Array:
        return Json::Kind::Array;
    case Kind::Record:
    case Kind::Map:
        return Json::Kind::Object;
    default:
        return kind <= Kind::Double ? Json::Kind::Number : Json::Kind::String;
    }
}

const Type::Member* Type::branchNamed(std::string_view branch) const
{
    const auto found = std::ranges::find_if(members, [&](const Member& each) { return each.type->name == branch; });
    return found == members.end() ? nullptr : &*found;
}

Result<const Type*> Types::add(std::string_view schema)
{
    const auto json = Json::parse(schema);
    try {
        if (!json) {
            throw Malformed{json.error().summary};
        }
        const auto firstNew = std::ssize(m_types);
        const Type* root = parse(*json, {});
        for (Type& type : m_types | std::views::drop(firstNew)) {
            if (type.kind == Kind::Union) {
                markRivals(type);
            }
        }
        return root;
    } catch (const Malformed& error) {
        return fail(ErrorKind::InvalidInput, "The Avro schema is not valid.", error.reason);
    }
}

const Type* Types::parse(const Json& json, const std::string& space)
{
    if (json.kind == Json::Kind::String) {
        return parseName(json.text, space);
    }
    if (json.kind == Json::Kind::Array) {
        Type& choice = m_types.emplace_back(Type{Kind::Union, "union"});
        for (const Json& branch : json.items) {
            choice.members.push_back({.type = parse(branch, space)});
            if (choice.members.back().type->kind == Kind::Union) {
                throw Malformed{"A union holds another union."};
            }
        }
        return &choice;
    }
    const Json& declared = required(json, "type");
    const auto* known = std::ranges::find(kindNames, declared.text == "error" ? "record" : declared.text);
    if (known == kindNames.end()) {
        return parse(declared, space);
    }
    Type& type =
        m_types.emplace_back(Type{static_cast<Kind>(known - kindNames.begin()), declared.text, "",
                                  numberOf(json, "scale"), numberOf(json, "precision"), numberOf(json, "size")});
    if (type.kind == Kind::Array || type.kind == Kind::Map) {
        type.members.push_back({.type = parse(required(json, type.kind == Kind::Array ? "items" : "values"), space)});
    } else if (type.kind > Kind::String) {
        parseNamed(type, json, space);
    }
    setLogicalType(type, json.textOf("logicalType"), json.textOf("connect.name"), json.find("connect.parameters"));
    return &type;
}

const Type* Types::parseName(const std::string& name, const std::string& space)
{
    if (const auto index = std::ranges::find(kindNames, name) - kindNames.begin();
        static_cast<Kind>(index) <= Kind::String) {
        return &m_types.emplace_back(Type{static_cast<Kind>(index), name});
    }
    for (const std::string& candidate : {qualified(name, space), name}) {
        if (const auto found = m_named.find(candidate); found != m_named.end()) {
            return found->second;
        }
    }
    throw Malformed{QString("The type '%1' is not defined.").arg(toText(name))};
}

void Types::parseNamed(Type& type, const Json& json, const std::string& space)
{
    const Json* own = json.find("namespace");
    type.name = qualified(required(json, "name").text, own && own->kind == Json::Kind::String ? own->text : space);
    m_named[type.name] = &type;
    const size_t dot = type.name.rfind('.');
    const std::string inner = type.name.substr(0, dot == std::string::npos ? 0 : dot);
    if (type.kind == Kind::Enum) {
        for (const Json& symbol : required(json, "symbols").items) {
            type.members.push_back({symbol.text});
        }
    } else if (type.kind == Kind::Record) {
        for (const Json& field : required(json, "fields").items) {
            const Json* fallback = field.find("default");
            type.members.push_back({required(field, "name").text, parse(required(field, "type"), inner),
                                    fallback ? std::optional(*fallback) : std::nullopt});
        }
    }
}

} // namespace topicscope::avro

namespace topicscope {

Result<SharedSchema> compileAvro(const Schema::Source& source)
{
    auto schema = std::make_shared<avro::AvroSchema>();
    return schema->load(source).map([&]() -> SharedSchema { return schema; });
}

} // namespace topicscope
