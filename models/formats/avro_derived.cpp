#include "models/formats/avro.h"
#include "models/formats/schema.h"

#include <algorithm>
#include <set>

/// What follows from an Avro schema alone: its fingerprint, and a value to start from.
namespace topicscope::avro {
namespace {

using Kind = Type::Kind;

/// The specification's Parsing Canonical Form.
Json canonicalForm(const Type& type, std::set<const Type*>& defined, int depth)
{
    const bool named = type.kind == Kind::Record || type.kind == Kind::Enum || type.kind == Kind::Fixed;
    if (type.kind <= Kind::String || (named && !defined.insert(&type).second) || depth > limits::nesting) {
        return Json::string(type.name);
    }
    Json members = Json::array();
    for (const Type::Member& member : type.members) {
        Json form = member.type ? canonicalForm(*member.type, defined, depth + 1) : Json::string(member.name);
        members.items.push_back(type.kind == Kind::Record
                                    ? Json::object({{"name", Json::string(member.name)}, {"type", std::move(form)}})
                                    : std::move(form));
    }
    const Json name = Json::string(type.name);
    switch (type.kind) {
    case Kind::Record:
        return Json::object({{"name", name}, {"type", Json::string("record")}, {"fields", members}});
    case Kind::Enum:
        return Json::object({{"name", name}, {"type", Json::string("enum")}, {"symbols", members}});
    case Kind::Fixed:
        return Json::object({{"name", name}, {"type", Json::string("fixed")}, {"size", Json::number(type.size)}});
    case Kind::Union:
        return members;
    default:
        return Json::object({{"type", name}, {type.kind == Kind::Array ? "items" : "values", members.items.front()}});
    }
}

/// Writes the bytes of a value that has every field, so that the decoder can show it as it shows any other.
class SampleWriter {
public:
    std::string run(const Type& type)
    {
        write(type);
        return m_bytes;
    }

private:
    /// Whether an optional value of this type is worth showing.
    [[nodiscard]] bool wanted(const Type& type) const
    {
        return type.kind != Kind::Null && m_values < limits::skeletonValues && std::ranges::count(m_open, &type) == 0;
    }

    void write(const Type& type)
    {
        // A record that holds itself has no value at all.
        if (++m_values > 10 * limits::skeletonValues || m_open.size() > limits::nesting) {
            return;
        }
        m_open.push_back(&type);
        if (type.logicalType == variableDecimal) {
            m_bytes += encode(type, Json::number(0)).value_or("");
        } else if (type.uuidText) {
            m_bytes += encode(type, Json::string("00000000-0000-0000-0000-000000000000")).value_or("");
        } else if (type.kind == Kind::Record) {
            std::ranges::for_each(type.members, [this](const Type::Member& field) { writeField(field); });
        } else if (type.kind == Kind::Union && !type.members.empty()) {
            auto branch = std::ranges::find_if(type.members, [this](const auto& each) { return wanted(*each.type); });
            const Type::Member* null = type.branchNamed("null");
            const Type::Member* otherwise = null ? null : type.members.data();
            const Type::Member& chosen = branch == type.members.end() ? *otherwise : *branch;
            appendLong(m_bytes, &chosen - type.members.data());
            write(*chosen.type);
        } else if (type.kind == Kind::Array && wanted(*type.members.front().type)) {
            appendLong(m_bytes, 1);
            write(*type.members.front().type);
            appendLong(m_bytes, 0);
        } else {
            writeZero(type);
        }
        m_open.pop_back();
    }

    void writeField(const Type::Member& field)
    {
        if (field.fallback && field.fallback->kind != Json::Kind::Null && field.fallback->kind < Json::Kind::Array) {
            if (const auto bytes = encode({.kind = Kind::Record, .members = {field}}, Json::object({}))) {
                m_bytes += *bytes;
                return;
            }
        }
        write(*field.type);
    }

    void writeZero(const Type& type)
    {
        const std::map<Kind, size_t> sizes{{Kind::Null, 0},
                                           {Kind::Float, sizeof(float)},
                                           {Kind::Double, sizeof(double)},
                                           {Kind::Fixed, std::min(type.size, 1024)}};
        if (type.kind == Kind::Bytes && type.logicalType == "decimal") {
            appendLong(m_bytes, 1);
        }
        m_bytes.append(sizes.contains(type.kind) ? sizes.at(type.kind) : 1, '\0');
    }

    std::string m_bytes;
    std::vector<const Type*> m_open;
    int m_values = 0;
};

} // namespace

std::string skeleton(const Type& type)
{
    return decode(type, SampleWriter().run(type)).value_or(Decoded()).text;
}

std::uint64_t fingerprint(const Type& type)
{
    // The specification's CRC-64-AVRO, whose polynomial is also its starting value.
    constexpr std::uint64_t polynomial = 0xc15d213aa4d7a795;
    std::set<const Type*> defined;
    std::uint64_t remainder = polynomial;
    for (const unsigned char byte : canonicalForm(type, defined, 0).compact()) {
        remainder ^= byte;
        for (int bit = 0; bit < 8; ++bit) {
            remainder = (remainder >> 1) ^ ((remainder & 1) != 0 ? polynomial : 0);
        }
    }
    return remainder;
}

} // namespace topicscope::avro
