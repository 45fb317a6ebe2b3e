#include "models/base/bytes.h"
#include "models/formats/avro.h"
#include "models/formats/marks.h"
#include "models/formats/numbers.h"

#include <QScopeGuard>
#include <QtEndian>

#include <google/protobuf/io/coded_stream.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>
#include <utility>

namespace topicscope::avro {
namespace {

using Kind = Type::Kind;

/// Bounds the work of trying the branches of nested unions, which could otherwise take for ever.
constexpr int mostSteps = 10'000'000;

/// Among a union's branches that hold a number exactly, the one of the lowest rank is picked.
int numberRank(const Type& type)
{
    if (type.kind == Kind::Float || type.kind == Kind::Double) {
        return type.kind == Kind::Double ? 2 : 3;
    }
    return type.logicalType.empty() ? 0 : 1;
}

/// Each step returns whether the value fits its type, and leaves the reason in m_error if not.
class Encoder {
public:
    Result<std::string> run(const Type& type, const Json& json)
    {
        const bool fits = value(type, json, "$");
        if (m_exhausted) {
            return invalid("The JSON is too deep or too ambiguous for the Avro schema.");
        }
        if (!fits) {
            return fail(ErrorKind::InvalidInput, "The JSON does not fit the Avro schema.", toText(m_error));
        }
        return std::move(m_bytes);
    }

    std::optional<size_t> pick(const Type& choice, const Json& json)
    {
        std::string_view written = branch(choice, json, "$") ? m_bytes : std::string_view();
        return takeLong(written);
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
        appendLong(m_bytes, whole);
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
        const auto number = exactReal<Real>(json.text);
        if (!number || (json.kind == Json::Kind::Number) != std::isfinite(*number)) {
            return false;
        }
        m_bytes.resize(m_bytes.size() + sizeof(Real));
        qToLittleEndian(*number, &m_bytes[m_bytes.size() - sizeof(Real)]);
        return true;
    }

    bool binary(const Type& type, const Json& json)
    {
        OwnedBytes bytes = markedBytes(json);
        if (!bytes && !type.logicalType.empty()) {
            bytes = logicalBytes(type, json);
        } else if (const auto plain = fromExactBase64(json.text); plain && json.kind == Json::Kind::String) {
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
            const auto whole = json.kind == Json::Kind::Number ? exactInteger<std::int64_t>(json.text)
                                                               : logicalNumber(type, json.text);
            return whole && (type.kind == Kind::Long || std::in_range<std::int32_t>(*whole)) && number(*whole);
        }
        case Kind::Float:
            return real<float>(json);
        case Kind::Double:
            return real<double>(json);
        case Kind::String: {
            const OwnedBytes text = textOrMarkedBytes(json);
            return text && sized(*text);
        }
        case Kind::Enum: {
            if (const Json* unknown = markContent(json, "$symbol")) {
                const auto index = exactInteger<std::int64_t>(unknown->text);
                return index && number(*index);
            }
            const auto symbol = std::ranges::find(type.members, json.text, &Type::Member::name);
            return json.kind == Json::Kind::String && symbol != type.members.end() &&
                   number(symbol - type.members.begin());
        }
        case Kind::Bytes:
        case Kind::Fixed:
            return binary(type, json);
        case Kind::Record: {
            const std::int64_t scale = writtenScale(json.text);
            const auto unscaled = type.logicalType.empty() ? std::nullopt : unscaledBytes(json.text, scale);
            return unscaled && number(scale) && sized(*unscaled);
        }
        default:
            return false;
        }
    }

    bool record(const Type& type, const Json& json, const std::string& path)
    {
        std::unordered_map<std::string_view, const Json*> given;
        for (const Type::Member& field : type.members) {
            given[field.name] = nullptr;
        }
        m_steps += std::ssize(type.members);
        for (const Json& item : json.items) {
            const auto field = given.find(item.name);
            if (field == given.end() || std::exchange(field->second, &item)) {
                return refuse(path + '.' + item.name,
                              field == given.end() ? "is not a field of " + type.name + '.' : "is given twice.");
            }
        }
        return std::ranges::all_of(type.members, [&](const Type::Member& field) {
            const std::string inner = path + '.' + field.name;
            if (const Json* item = given[field.name]) {
                return value(*field.type, *item, inner);
            }
            if (!field.fallback) {
                return refuse(inner, "is missing.");
            }
            const bool wasInDefault = std::exchange(m_inDefault, true);
            const bool written = value(*field.type, *field.fallback, inner);
            m_inDefault = wasInDefault;
            return written;
        });
    }

    /// A schema spells default bytes as Latin-1, and may give a default float more digits than it keeps.
    bool defaultScalar(const Type& type, const Json& json)
    {
        if (type.kind == Kind::Bytes || type.kind == Kind::Fixed) {
            return json.kind == Json::Kind::String &&
                   binary(type, bytesMark(toText(json.text).toLatin1().toStdString()));
        }
        if (json.kind == Json::Kind::Number && (type.kind == Kind::Float || type.kind == Kind::Double)) {
            const QByteArray digits = borrowed(json.text);
            return scalar(type, type.kind == Kind::Float ? realJson(digits.toFloat()) : realJson(digits.toDouble()));
        }
        return scalar(type, json);
    }

    bool collection(const Type& type, const Json& json, const std::string& path)
    {
        const bool map = type.kind == Kind::Map;
        if (!json.items.empty()) {
            number(std::ssize(json.items));
        }
        for (const Json& item : json.items) {
            if (map) {
                sized(storedKey(item.name));
            }
            if (!value(*type.members.front().type, item,
                       path + (map ? '.' + item.name : '[' + std::to_string(&item - json.items.data()) + ']'))) {
                return false;
            }
        }
        return number(0);
    }

    /// Returns the bytes of the branch and its value, and leaves m_bytes as it was.
    OwnedBytes attempt(const Type& choice, const Type::Member& each, const Json& json, const std::string& path)
    {
        std::string before = std::exchange(m_bytes, {});
        const bool fits = number(&each - choice.members.data()) && value(*each.type, json, path);
        std::string written = std::exchange(m_bytes, std::move(before));
        return fits ? OwnedBytes(std::move(written)) : std::nullopt;
    }

    /// The branch that {"name": value} names.
    static const Type::Member* namedBranch(const Type& choice, const Json& json)
    {
        return json.kind == Json::Kind::Object && json.items.size() == 1 ? choice.branchNamed(json.items.front().name)
                                                                         : nullptr;
    }

    /// Encodes the branch that the JSON names, or else the only branch that it fits.
    bool branch(const Type& type, const Json& json, const std::string& path)
    {
        std::vector<std::pair<const Type*, std::string>> fitting;
        const auto consider = [&](const Type::Member& each, const Json& content) {
            if (auto bytes = attempt(type, each, content, path)) {
                fitting.emplace_back(each.type, std::move(*bytes));
            }
        };
        const Type::Member* named = m_inDefault ? nullptr : namedBranch(type, json);
        if (named) {
            consider(*named, json.items.front());
        }
        const std::string errorOfNamed = named ? m_error : "";
        // A branch that is usually shown in another way, such as a date given as its number, is the second choice.
        for (const bool usual : {true, false}) {
            const bool found = !fitting.empty();
            for (const Type::Member& each : type.members) {
                if (!found && (m_inDefault || each.type->shownAs() == json.kind) == usual) {
                    consider(each, json);
                }
            }
        }
        const auto holdsNumber = [](const auto& each) { return each.first->shownAs() == Json::Kind::Number; };
        if (!m_inDefault && json.kind == Json::Kind::Number && std::ranges::all_of(fitting, holdsNumber)) {
            std::ranges::stable_sort(fitting, {}, [](const auto& each) { return numberRank(*each.first); });
        } else if (!m_inDefault && fitting.size() > 1) {
            m_errorDepth = 0;
            const std::string& first = fitting[0].first->name;
            return refuse(path, "fits both " + first + " and " + fitting[1].first->name + ". Name one, as in {\"" +
                                    first + "\": …}.");
        }
        if (fitting.empty() && named) {
            m_error = errorOfNamed;
            return false;
        }
        if (const Type::Member* null = type.branchNamed("null"); fitting.empty() && null && type.members.size() == 2) {
            const Type& other = *type.members[null == type.members.data() ? 1 : 0].type;
            return refuse(path, "must be null, or " + expectation(other) + '.');
        }
        if (fitting.empty()) {
            std::string names;
            for (const Type::Member& each : type.members) {
                names += (names.empty() ? "" : ", ") + each.type->name;
            }
            return refuse(path, "must be one of: " + names + '.');
        }
        m_errorDepth = 0;
        m_bytes += fitting.front().second;
        return true;
    }

    bool value(const Type& type, const Json& json, const std::string& path)
    {
        if (++m_steps > mostSteps || m_depth > 2 * limits::nesting) {
            m_exhausted = true;
            return false;
        }
        ++m_depth;
        const auto leave = qScopeGuard([this] { --m_depth; });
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
        return (m_inDefault ? defaultScalar(type, json) : scalar(type, json)) ||
               refuse(path, "must be " + expectation(type) + '.');
    }

    static std::string expectation(const Type& type)
    {
        if (type.logicalType == "decimal") {
            return "a decimal with " +
                   (type.precision > 0 ? "at most " + std::to_string(type.precision) + " digits, and " : "") +
                   "at most " + std::to_string(type.scale) + " digits after the point";
        }
        if (type.kind == Kind::Float || type.kind == Kind::Double) {
            return "a number that a " + type.name + " holds without rounding";
        }
        if (type.logicalType.find("timestamp") != std::string::npos) {
            return "a " + type.logicalType + ", such as 2025-03-31T12:05:00.123" +
                   (type.logicalType.starts_with("local") ? "" : "Z") + ", or its number";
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
    std::int64_t m_steps = 0;
    int m_depth = 0;
    bool m_exhausted = false;
    /// True within a schema's default, which names no branch and takes the first that fits.
    bool m_inDefault = false;
};

} // namespace

void appendLong(std::string& bytes, std::int64_t number)
{
    // Zigzag encoding: the lowest bit is the sign.
    const std::uint64_t zigzag = (static_cast<std::uint64_t>(number) << 1) ^ static_cast<std::uint64_t>(number >> 63);
    std::array<std::uint8_t, 10> varint{};
    bytes.append(varint.data(), google::protobuf::io::CodedOutputStream::WriteVarint64ToArray(zigzag, varint.data()));
}

std::optional<size_t> pickedBranch(const Type& choice, const Json& value)
{
    return Encoder().pick(choice, value);
}

Result<std::string> encode(const Type& type, const Json& value)
{
    return Encoder().run(type, value);
}

} // namespace topicscope::avro
