#include "models/base/bytes.h"
#include "models/formats/avro.h"
#include "models/formats/marks.h"
#include "models/formats/numbers.h"

#include <QtEndian>

#include <google/protobuf/io/coded_stream.h>

#include <utility>

namespace topicscope::avro {
namespace {

using Kind = Type::Kind;

/// Values that take no bytes, such as nulls, let a few bytes stand for any amount of JSON.
constexpr size_t mostJsonBytes = 256 << 20;
constexpr size_t mostGrowth = 4096;

/// Thrown inside the decoder, which recurses.
struct DecodeError {
    QString reason;
};

class Decoder {
public:
    explicit Decoder(std::string_view bytes)
        : m_size(bytes.size()), m_rest(bytes), m_jsonLimit(std::min(mostJsonBytes, (bytes.size() + 256) * mostGrowth))
    {
    }

    Result<Decoded> run(const Type& type)
    {
        try {
            value(type, 0);
            m_decoded.leftOver = left();
            return std::move(m_decoded);
        } catch (const DecodeError& error) {
            return fail(ErrorKind::InvalidInput, "The bytes do not fit the Avro schema.",
                        QString("At byte %1: %2").arg(m_size - m_rest.size()).arg(error.reason));
        }
    }

private:
    [[nodiscard]] std::int64_t left() const { return std::ssize(m_rest); }

    std::int64_t number()
    {
        const auto whole = takeLong(m_rest);
        if (!whole) {
            throw DecodeError{"The data ends too early."};
        }
        return *whole;
    }

    std::string_view take(std::int64_t size)
    {
        if (size < 0 || size > left()) {
            throw DecodeError{QString("%1 bytes are needed, but only %2 are left.").arg(size).arg(left())};
        }
        const std::string_view taken = m_rest.substr(0, size);
        m_rest.remove_prefix(size);
        return taken;
    }

    /// Names the field whose value is odd.
    void warn(const QString& problem)
    {
        m_decoded.warn((m_field ? "The field " + toText(*m_field) : "The value") + ' ' + problem + '.');
    }

    void markBytes(std::string_view bytes, const QString& problem)
    {
        m_json += bytesMark(bytes).compact();
        m_decoded.partial = true;
        warn(problem);
    }

    static bool isUuid(std::string_view text)
    {
        constexpr int digits = 32;
        const auto dashes = std::ranges::count(text, '-');
        return std::ssize(text) == digits + dashes &&
               std::ranges::count_if(text, [](unsigned char each) { return std::isxdigit(each) != 0; }) == digits;
    }

    void text(const Type& type)
    {
        if (const std::string_view content = take(number()); isUtf8(content)) {
            appendQuoted(m_json, content);
            if (type.uuidText && !isUuid(content)) {
                m_decoded.breaksRule = true;
                warn("is not a UUID");
            }
        } else {
            markBytes(content, "is not UTF-8");
        }
    }

    template <class Real>
    void real()
    {
        m_json += realJson(qFromLittleEndian<Real>(take(sizeof(Real)).begin())).compact();
    }

    void integer(const Type& type)
    {
        const std::int64_t whole = number();
        if (type.kind == Kind::Int && !std::in_range<std::int32_t>(whole)) {
            warn("is too large for an int");
        }
        const auto logical = type.logicalType.empty() ? std::nullopt : logicalJson(type, whole);
        m_json += logical ? *logical : std::to_string(whole);
    }

    static bool exceedsPrecision(const Type& type, const std::string& shown)
    {
        return type.logicalType == "decimal" && type.precision > 0 && std::ssize(shown) > type.precision &&
               !logicalBytes(type, {Json::Kind::Number, shown});
    }

    void binary(const Type& type)
    {
        const std::string_view bytes = take(type.kind == Kind::Fixed ? type.size : number());
        const auto logical = logicalJson(type, bytes);
        if (type.logicalType.empty()) {
            m_json += '"' + toBase64(bytes) + '"';
        } else if (logical && exceedsPrecision(type, *logical)) {
            m_json += R"({"$decimal":)" + *logical + '}';
            warn("has more digits than its precision");
        } else if (logical) {
            m_json += *logical;
        } else {
            markBytes(bytes, "is not a valid decimal");
        }
    }

    void symbol(const Type& type)
    {
        if (const std::int64_t index = number(); index >= 0 && index < std::ssize(type.members)) {
            appendQuoted(m_json, type.members[index].name);
        } else {
            m_json += mark("$symbol", Json::number(index)).compact();
            warn("has a symbol that its enum lacks");
        }
    }

    /// Shows a union's value plainly, or as {"branch": value} if the encoder would not find that branch again.
    void branch(const Type& type, int depth)
    {
        const std::int64_t index = number();
        if (index < 0 || index >= std::ssize(type.members)) {
            throw DecodeError{QString("A union has no branch number %1.").arg(index)};
        }
        const size_t start = m_json.size();
        value(*type.members[index].type, depth);
        if (needsName(type, index, std::string_view(m_json).substr(start))) {
            m_json.insert(start, '{' + Json::string(type.members[index].type->name).compact() + ':').push_back('}');
        }
    }

    static bool needsName(const Type& choice, size_t index, std::string_view shown)
    {
        const Type::Member& taken = choice.members[index];
        const bool alone = choice.members.size() == 1 || (choice.members.size() == 2 && choice.branchNamed("null"));
        if (shown.front() == '{') {
            const bool looksNamed =
                shown.size() > 2 && choice.branchNamed(shown.substr(2, shown.find('"', 2) - 2)) != nullptr;
            return looksNamed || (!alone && (taken.rivalled || taken.type->shownAs() != Json::Kind::Object));
        }
        return !alone && shown.front() != '[' && pickedBranch(choice, Json::parse(shown).value_or(Json())) != index;
    }

    void scaledNumber()
    {
        const std::int64_t scale = number();
        const std::string_view unscaled = take(number());
        const auto shown = std::in_range<std::int32_t>(scale) ? scaledText(unscaled, scale) : std::nullopt;
        m_json +=
            shown
                ? *shown
                : Json::object({{"scale", Json::number(scale)}, {"value", Json::string(toBase64(unscaled))}}).compact();
    }

    void collection(const Type& type, int depth)
    {
        const bool map = type.kind == Kind::Map;
        m_json += map ? '{' : '[';
        const char* comma = "";
        while (const std::int64_t count = number()) {
            // A negative count is followed by the block's size, for readers that skip.
            if (count < 0) {
                number();
            }
            for (std::int64_t done = 0; done != count; done += count < 0 ? -1 : 1) {
                m_json += std::exchange(comma, ",");
                if (map) {
                    appendQuoted(m_json, shownKey(take(number())));
                    m_json += ':';
                }
                value(*type.members.front().type, depth);
            }
        }
        m_json += map ? '}' : ']';
    }

    void record(const Type& type, int depth)
    {
        m_json += '{';
        const char* comma = "";
        for (const Type::Member& field : type.members) {
            m_json += std::exchange(comma, ",");
            appendQuoted(m_json, field.name);
            m_json += ':';
            m_field = &field.name;
            value(*field.type, depth);
        }
        m_json += '}';
    }

    void value(const Type& type, int depth)
    {
        if (depth > limits::nesting || m_json.size() > m_jsonLimit) {
            throw DecodeError{"The value is nested too deeply, or is far larger than its bytes."};
        }
        switch (type.kind) {
        case Kind::Null:
            m_json += "null";
            break;
        case Kind::Boolean:
            m_json += take(1).front() != 0 ? "true" : "false";
            break;
        case Kind::Int:
        case Kind::Long:
            integer(type);
            break;
        case Kind::Float:
            real<float>();
            break;
        case Kind::Double:
            real<double>();
            break;
        case Kind::Bytes:
        case Kind::Fixed:
            binary(type);
            break;
        case Kind::String:
            text(type);
            break;
        case Kind::Enum:
            symbol(type);
            break;
        case Kind::Union:
            branch(type, depth);
            break;
        case Kind::Record:
            type.logicalType.empty() ? record(type, depth + 1) : scaledNumber();
            break;
        case Kind::Array:
        case Kind::Map:
            collection(type, depth + 1);
            break;
        }
    }

    size_t m_size;
    std::string_view m_rest;
    size_t m_jsonLimit;
    Decoded m_decoded;
    std::string& m_json = m_decoded.text;
    const std::string* m_field = nullptr;
};

} // namespace

std::optional<std::int64_t> takeLong(std::string_view& bytes)
{
    google::protobuf::io::CodedInputStream input(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                                 static_cast<int>(bytes.size()));
    std::uint64_t raw = 0;
    if (!input.ReadVarint64(&raw)) {
        return std::nullopt;
    }
    bytes.remove_prefix(input.CurrentPosition());
    // Zigzag encoding: the lowest bit is the sign.
    return static_cast<std::int64_t>((raw >> 1) ^ (0 - (raw & 1)));
}

Result<Decoded> decode(const Type& type, std::string_view bytes)
{
    return Decoder(bytes).run(type);
}

} // namespace topicscope::avro
