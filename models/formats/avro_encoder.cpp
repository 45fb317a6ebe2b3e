#include "models/base/bytes.h"
#include "models/formats/avro.h"
#include "models/formats/decimal.h"

#include <QtEndian>

#include <google/protobuf/io/coded_stream.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

namespace topicscope::avro {
namespace {

using Kind = Type::Kind;

/// Bounds the work of trying the branches of nested unions, which could otherwise take for ever.
constexpr int mostSteps = 20'000'000;

template <class Number>
std::optional<Number> parsed(std::string_view text)
{
    Number number{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

/// Each step returns whether the value fits its type, and leaves the reason in m_error if not.
class Encoder {
public:
    Result<std::string> run(const Type& type, const Json& json)
    {
        if (!value(type, json, "$")) {
            return fail(ErrorKind::InvalidInput, "The JSON does not fit the Avro schema.", toText(m_error));
        }
        return std::move(m_bytes);
    }

private:
    bool refuse(const std::string& path, const std::string& reason)
    {
        // Among a union's branches, the error with the deepest path is the most useful.
        if (path.size() >= m_errorDepth) {
            m_error = path + ' ' + reason;
            m_errorDepth = path.size();
        }
        return false;
    }

    bool number(std::int64_t whole)
    {
        // Zigzag encoding: the lowest bit is the sign.
        const std::uint64_t zigzag = (static_cast<std::uint64_t>(whole) << 1) ^ static_cast<std::uint64_t>(whole >> 63);
        std::array<std::uint8_t, 10> bytes{};
        m_bytes.append(bytes.data(),
                       google::protobuf::io::CodedOutputStream::WriteVarint64ToArray(zigzag, bytes.data()));
        return true;
    }

    bool sized(std::string_view bytes)
    {
        number(std::ssize(bytes));
        m_bytes += bytes;
        return true;
    }

    template <class Real>
    bool real(const Json& json)
    {
        const auto number = parsed<Real>(json.text);
        if (!number || (json.kind == Json::Kind::Number) != std::isfinite(*number)) {
            return false;
        }
        m_bytes.resize(m_bytes.size() + sizeof(Real));
        qToLittleEndian(*number, &m_bytes[m_bytes.size() - sizeof(Real)]);
        return true;
    }

    bool binary(const Type& type, const Json& json)
    {
        auto bytes = logicalBytes(type, json);
        if (const auto plain = fromBase64(json.text);
            !bytes && plain && json.kind == Json::Kind::String && type.logicalType != "decimal") {
            bytes = *plain;
        }
        if (bytes && type.kind == Kind::Fixed) {
            m_bytes += *bytes;
            return std::ssize(*bytes) == type.size;
        }
        return bytes && sized(*bytes);
    }

    bool scalar(const Type& type, const Json& json)
    {
        switch (type.kind) {
        case Kind::Null:
            return json.kind == Json::Kind::Null;
        case Kind::Boolean:
            m_bytes += json.text == "true" ? '\1' : '\0';
            return json.kind == Json::Kind::Boolean;
        case Kind::Int:
        case Kind::Long: {
            const auto whole =
                json.kind == Json::Kind::Number ? parsed<std::int64_t>(json.text) : logicalNumber(type, json.text);
            return whole && (type.kind == Kind::Long || std::in_range<std::int32_t>(*whole)) && number(*whole);
        }
        case Kind::Float:
            return real<float>(json);
        case Kind::Double:
            return real<double>(json);
        case Kind::String:
            return json.kind == Json::Kind::String && sized(json.text);
        case Kind::Enum: {
            const auto symbol = std::ranges::find(type.members, json.text, &Type::Member::name);
            return json.kind == Json::Kind::String && symbol != type.members.end() &&
                   number(symbol - type.members.begin());
        }
        case Kind::Bytes:
        case Kind::Fixed:
            return binary(type, json);
        default:
            return false;
        }
    }

    bool record(const Type& type, const Json& json, const std::string& path)
    {
        for (const Json& given : json.items) {
            if (std::ranges::count(type.members, given.name, &Type::Member::name) == 0) {
                return refuse(path + '.' + given.name, "is not a field of " + type.name + '.');
            }
        }
        return std::ranges::all_of(type.members, [&](const Type::Member& field) {
            const std::string inner = path + '.' + field.name;
            if (const Json* given = json.find(field.name)) {
                return value(*field.type, *given, inner);
            }
            return field.fallback ? fallback(*field.type, *field.fallback, inner) : refuse(inner, "is missing.");
        });
    }

    /// A schema spells default bytes as Latin-1, and a union's default belongs to its first branch.
    bool fallback(const Type& type, const Json& json, const std::string& path)
    {
        if (type.kind == Kind::Union && !type.members.empty() && json.kind != Json::Kind::Null &&
            type.members.front().type->kind != Kind::Null) {
            return number(0) && fallback(*type.members.front().type, json, path);
        }
        if (type.kind == Kind::Bytes || type.kind == Kind::Fixed) {
            return value({.kind = type.kind, .name = type.name, .size = type.size},
                         {Json::Kind::String, toBase64(toText(json.text).toLatin1().toStdString())}, path);
        }
        return value(type, json, path);
    }

    bool collection(const Type& type, const Json& json, const std::string& path)
    {
        const bool map = type.kind == Kind::Map;
        if (!json.items.empty()) {
            number(std::ssize(json.items));
        }
        for (const Json& item : json.items) {
            if (map) {
                sized(item.name);
            }
            if (!value(*type.members.front().type, item,
                       path + (map ? '.' + item.name : '[' + std::to_string(&item - json.items.data()) + ']'))) {
                return false;
            }
        }
        return number(0);
    }

    /// Encodes the union branch that {"type": value} names, or else the first branch that fits.
    bool branch(const Type& type, const Json& json, const std::string& path)
    {
        const size_t start = m_bytes.size();
        std::string names;
        for (const bool named : {true, false}) {
            for (const Type::Member& each : type.members) {
                const Json* content = &json;
                if (named) {
                    content = json.items.size() == 1 ? json.find(each.type->name) : nullptr;
                }
                if (content && number(&each - type.members.data()) && value(*each.type, *content, path)) {
                    m_errorDepth = 0;
                    return true;
                }
                m_bytes.resize(start);
                if (named) {
                    names += (names.empty() ? "" : ", ") + each.type->name;
                }
            }
        }
        return refuse(path, "must be one of: " + names + '.');
    }

    bool value(const Type& type, const Json& json, const std::string& path)
    {
        if (++m_steps > mostSteps || path.size() > size_t{limits::nesting} * 16) {
            return refuse(path, "is too deep or too ambiguous.");
        }
        if (type.kind == Kind::Union) {
            return branch(type, json, path);
        }
        if (type.kind == Kind::Record && json.kind == Json::Kind::Object) {
            return record(type, json, path);
        }
        if ((type.kind == Kind::Array && json.kind == Json::Kind::Array) ||
            (type.kind == Kind::Map && json.kind == Json::Kind::Object)) {
            return collection(type, json, path);
        }
        return scalar(type, json) || refuse(path, "must be " + expectation(type) + '.');
    }

    static std::string expectation(const Type& type)
    {
        if (type.logicalType == "decimal") {
            return "a decimal of at most " + std::to_string(type.precision) + " digits, " + std::to_string(type.scale) +
                   " of them after the point";
        }
        if (type.logicalType.starts_with("timestamp")) {
            return "a " + type.logicalType + ", such as 2025-03-31T12:05:00.123Z, or its number";
        }
        std::string text = "of the type " + (type.logicalType.empty() ? type.name : type.logicalType);
        if (type.kind == Kind::Enum) {
            for (const Type::Member& symbol : type.members) {
                text += (&symbol == type.members.data() ? ": " : ", ") + symbol.name;
            }
        }
        return type.logicalType.empty() && (type.kind == Kind::Bytes || type.kind == Kind::Fixed) ? text + ", in Base64"
                                                                                                  : text;
    }

    std::string m_bytes;
    std::string m_error;
    size_t m_errorDepth = 0;
    int m_steps = 0;
};

} // namespace

Result<std::string> encode(const Type& type, const Json& value)
{
    return Encoder().run(type, value);
}

} // namespace topicscope::avro
