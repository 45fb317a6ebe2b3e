#include "models/base/bytes.h"
#include "models/formats/avro.h"
#include "models/formats/schema.h"

#include <algorithm>
#include <array>
#include <cmath>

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

class AvroSchema : public Schema {
public:
    Result<> load(const Source& source)
    {
        for (const auto& [name, text] : source.references) {
            if (const auto added = m_types.add(text); !added) {
                return Failure(added.error());
            }
        }
        return m_types.add(source.text).map([this](const avro::Type* root) { m_root = root; });
    }

    [[nodiscard]] Type type() const override { return Type::Avro; }

    [[nodiscard]] Result<Decoded> decode(std::string_view bytes, const MessagePath& /*message*/) const override
    {
        return avro::decode(*m_root, bytes).map([](std::string json) { return Decoded{std::move(json)}; });
    }

    [[nodiscard]] Result<std::string> encode(std::string_view json, const MessagePath& /*message*/) const override
    {
        return Json::parse(json).and_then([this](const Json& value) { return avro::encode(*m_root, value); });
    }

private:
    Types m_types;
    const avro::Type* m_root = nullptr;
};

} // namespace

Result<const Type*> Types::add(std::string_view schema)
{
    const auto json = Json::parse(schema);
    try {
        if (!json) {
            throw Malformed{json.error().summary};
        }
        return parse(*json, {});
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
        }
        return &choice;
    }
    const Json& declared = required(json, "type");
    const auto* known = std::ranges::find(kindNames, declared.text == "error" ? "record" : declared.text);
    if (known == kindNames.end()) {
        return parse(declared, space);
    }
    Type& type = m_types.emplace_back(Type{static_cast<Kind>(known - kindNames.begin()), declared.text,
                                           std::string(json.textOf("logicalType")), numberOf(json, "scale"),
                                           numberOf(json, "precision"), numberOf(json, "size")});
    if (type.kind == Kind::Array || type.kind == Kind::Map) {
        type.members.push_back({.type = parse(required(json, type.kind == Kind::Array ? "items" : "values"), space)});
    } else if (type.kind > Kind::String) {
        parseNamed(type, json, space);
    }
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

Result<std::shared_ptr<const Schema>> compileAvro(const Schema::Source& source)
{
    auto schema = std::make_shared<avro::AvroSchema>();
    return schema->load(source).map([&]() -> std::shared_ptr<const Schema> { return schema; });
}

} // namespace topicscope
