#include "models/base/bytes.h"
#include "models/formats/avro.h"

#include <QtEndian>

#include <google/protobuf/io/coded_stream.h>

#include <array>
#include <bit>
#include <charconv>
#include <cmath>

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
        : m_bytes(bytes), m_input(reinterpret_cast<const std::uint8_t*>(bytes.data()), static_cast<int>(bytes.size())),
          m_jsonLimit(std::min(mostJsonBytes, (bytes.size() + 256) * mostGrowth))
    {
    }

    Result<std::string> run(const Type& type)
    {
        try {
            value(type, 0);
            if (left() > 0) {
                throw DecodeError{QString("%1 bytes are left over.").arg(left())};
            }
            return std::move(m_json);
        } catch (const DecodeError& error) {
            return fail(ErrorKind::InvalidInput, "The bytes do not fit the Avro schema.",
                        QString("At byte %1: %2").arg(m_input.CurrentPosition()).arg(error.reason));
        }
    }

private:
    [[nodiscard]] std::int64_t left() const { return std::ssize(m_bytes) - m_input.CurrentPosition(); }

    std::int64_t number()
    {
        std::uint64_t raw = 0;
        if (!m_input.ReadVarint64(&raw)) {
            throw DecodeError{"The data ends too early."};
        }
        // Zigzag encoding: the lowest bit is the sign.
        return static_cast<std::int64_t>((raw >> 1) ^ (0 - (raw & 1)));
    }

    std::string_view take(std::int64_t size)
    {
        if (size < 0 || size > left()) {
            throw DecodeError{QString("%1 bytes are called for, and %2 are left.").arg(size).arg(left())};
        }
        const std::string_view taken = m_bytes.substr(m_input.CurrentPosition(), size);
        m_input.Skip(static_cast<int>(size));
        return taken;
    }

    const Type::Member& choice(const Type& type)
    {
        const std::int64_t index = number();
        if (index < 0 || index >= std::ssize(type.members)) {
            throw DecodeError{QString("%1 has no choice number %2.").arg(toText(type.name)).arg(index)};
        }
        return type.members[index];
    }

    void text()
    {
        const std::string_view content = take(number());
        if (!isUtf8(content)) {
            throw DecodeError{"A string is not UTF-8."};
        }
        appendQuoted(m_json, content);
    }

    template <class Real>
    void real()
    {
        const auto number = qFromLittleEndian<Real>(take(sizeof(Real)).begin());
        if (std::isfinite(number)) {
            std::array<char, 32> digits{};
            m_json.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
        } else if (std::isnan(number)) {
            appendQuoted(m_json, "NaN");
        } else {
            appendQuoted(m_json, number > 0 ? "Infinity" : "-Infinity");
        }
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
                    text();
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
        case Kind::Long: {
            const std::int64_t whole = number();
            m_json += logicalJson(type, whole).value_or(std::to_string(whole));
            break;
        }
        case Kind::Float:
            real<float>();
            break;
        case Kind::Double:
            real<double>();
            break;
        case Kind::Bytes:
        case Kind::Fixed: {
            const std::string_view bytes = take(type.kind == Kind::Fixed ? type.size : number());
            m_json += logicalJson(type, bytes).value_or('"' + toBase64(bytes) + '"');
            break;
        }
        case Kind::String:
            text();
            break;
        case Kind::Enum:
            appendQuoted(m_json, choice(type).name);
            break;
        case Kind::Union:
            value(*choice(type).type, depth);
            break;
        case Kind::Record:
            record(type, depth + 1);
            break;
        case Kind::Array:
        case Kind::Map:
            collection(type, depth + 1);
            break;
        }
    }

    std::string_view m_bytes;
    google::protobuf::io::CodedInputStream m_input;
    size_t m_jsonLimit;
    std::string m_json;
};

} // namespace

Result<std::string> decode(const Type& type, std::string_view bytes)
{
    return Decoder(bytes).run(type);
}

} // namespace topicscope::avro
