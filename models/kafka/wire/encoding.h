#pragma once

#include "models/base/error.h"

#include <QtEndian>

#include <array>
#include <bit>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Kafka's encoding of messages. A message is a struct whose `fields` function lists its members in the order of the
/// wire, under their names in Kafka's specification.
namespace topicscope::kafka::wire {

namespace limits {
constexpr size_t replyBytes = 256 << 20;
constexpr size_t replyBytesBeforeLogin = 1 << 20;
/// The arrays of a decoded reply may take this many times the reply's own size, and no more than `decodedBytes`.
constexpr size_t decodedExpansion = 64;
constexpr size_t decodedBytes = 512 << 20;
} // namespace limits

constexpr int noVersion = std::numeric_limits<std::int16_t>::max();

/// A kind of request, and the versions of it that we speak.
struct Api {
    const char* name = "";
    std::int16_t key = 0;
    int lowest = 0;
    int highest = 0;
    /// The first version with compact lengths and tagged fields.
    int flexibleFrom = noVersion;
};

/// The versions that have a field.
struct Presence {
    int since = 0;
    int until = noVersion;
    /// Set for a tagged field. Tagged fields are read, and never written.
    int tag = -1;

    [[nodiscard]] bool in(int version) const { return since <= version && version <= until; }
};

using Uuid = std::array<char, 16>;

/// Kafka's type `bytes`.
struct Blob {
    std::string bytes;
};

/// Kafka's type `records`. It points into the reply.
struct Records {
    std::string_view bytes;
};

template <class Value>
constexpr bool isArray = false;
template <class Item>
constexpr bool isArray<std::vector<Item>> = true;
template <class Value>
constexpr bool isNullable = false;
template <class Value>
constexpr bool isNullable<std::optional<Value>> = true;

/// A struct that may be null follows a byte that says whether it is there.
template <class Value>
concept NullableStruct =
    isNullable<Value> && std::is_aggregate_v<typename Value::value_type> &&
    !std::is_same_v<typename Value::value_type, Blob> && !std::is_same_v<typename Value::value_type, Records>;

/// Takes values from the front of some bytes. After the first read that does not fit, `failed` is true and every read
/// returns nothing.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : m_rest(bytes) {}

    [[nodiscard]] bool failed() const { return m_failed; }
    [[nodiscard]] std::string_view rest() const { return m_rest; }

    void fail()
    {
        m_failed = true;
        m_rest = {};
    }

    std::string_view take(std::uint64_t size)
    {
        if (size > m_rest.size()) {
            fail();
            return {};
        }
        const std::string_view taken(m_rest.begin(), m_rest.begin() + size);
        m_rest.remove_prefix(size);
        return taken;
    }

    template <class Integer>
    Integer bigEndian()
    {
        const std::string_view bytes = take(sizeof(Integer));
        return bytes.empty() ? 0 : qFromBigEndian<Integer>(bytes.data());
    }

    [[gnu::always_inline]] std::uint64_t unsignedVarint()
    {
        // Most have a single byte.
        if (!m_rest.empty() && static_cast<std::uint8_t>(m_rest.front()) < 0x80) [[likely]] {
            return static_cast<std::uint8_t>(take(1).front());
        }
        std::uint64_t value = 0;
        for (int shift = 0; shift < 64 && !m_rest.empty(); shift += 7) {
            const auto byte = static_cast<std::uint8_t>(m_rest.front());
            m_rest.remove_prefix(1);
            value |= std::uint64_t{byte & 0x7fU} << shift;
            if (byte < 0x80) {
                return value;
            }
        }
        fail();
        return 0;
    }

    std::int64_t zigzagVarint()
    {
        const std::uint64_t value = unsignedVarint();
        return static_cast<std::int64_t>((value >> 1) ^ (0 - (value & 1)));
    }

private:
    std::string_view m_rest;
    bool m_failed = false;
};

class Encoder {
public:
    Encoder(int version, bool flexible) : m_version(version), m_flexible(flexible) {}

    /// Fails if a string was too long for the protocol.
    Result<std::string> finish();

    template <class Value>
    void operator()(const char* /*name*/, Value& value, Presence presence = {})
    {
        if (presence.tag < 0 && presence.in(m_version)) {
            write(value);
        }
    }

    template <class Value>
    void write(Value& value)
    {
        if constexpr (std::is_integral_v<Value>) {
            writeInteger(value);
        } else if constexpr (std::is_same_v<Value, double>) {
            writeInteger(std::bit_cast<std::int64_t>(value));
        } else if constexpr (std::is_same_v<Value, std::string>) {
            writeLength(std::ssize(value), true);
            m_bytes += value;
        } else if constexpr (std::is_same_v<Value, Blob> || std::is_same_v<Value, Records>) {
            writeLength(std::ssize(value.bytes), false);
            m_bytes += value.bytes;
        } else if constexpr (std::is_same_v<Value, Uuid>) {
            m_bytes.append(value.data(), value.size());
        } else if constexpr (NullableStruct<Value>) {
            writeInteger<std::int8_t>(value ? 1 : -1);
            if (value) {
                write(*value);
            }
        } else if constexpr (isNullable<Value>) {
            value ? write(*value) : writeLength(-1, std::is_same_v<typename Value::value_type, std::string>);
        } else if constexpr (isArray<Value>) {
            writeLength(std::ssize(value), false);
            for (auto& item : value) {
                write(item);
            }
        } else {
            value.fields(*this);
            writeNoTags();
        }
    }

    template <class Integer>
    void writeInteger(Integer value)
    {
        if constexpr (sizeof(Integer) == 1) {
            m_bytes.push_back(static_cast<char>(value));
        } else {
            std::array<char, sizeof(Integer)> bytes{};
            qToBigEndian(value, bytes.data());
            m_bytes.append(bytes.data(), bytes.size());
        }
    }

private:
    /// A negative length stands for null.
    void writeLength(std::int64_t length, bool ofString);
    void writeNoTags();

    int m_version;
    bool m_flexible;
    bool m_tooLong = false;
    std::string m_bytes;
};

/// A null string, array or blob is read as an empty one, unless the member is a std::optional.
class Decoder {
public:
    Decoder(std::string_view bytes, int version, bool flexible);

    [[nodiscard]] bool failed() const { return m_reader.failed(); }
    [[nodiscard]] std::string_view rest() const { return m_reader.rest(); }
    void skipTags();

    template <class Value>
    void operator()(const char* /*name*/, Value& value, Presence presence = {})
    {
        if (presence.tag < 0 && presence.in(m_version)) {
            read(value);
        }
    }

    template <class Value>
    void read(Value& value)
    {
        if constexpr (std::is_same_v<Value, bool>) {
            value = m_reader.bigEndian<std::int8_t>() != 0;
        } else if constexpr (std::is_integral_v<Value>) {
            value = m_reader.bigEndian<Value>();
        } else if constexpr (std::is_same_v<Value, double>) {
            value = std::bit_cast<double>(m_reader.bigEndian<std::int64_t>());
        } else if constexpr (NullableStruct<Value>) {
            if (m_reader.bigEndian<std::int8_t>() >= 0) {
                read(*(value = typename Value::value_type()));
            }
        } else if constexpr (std::is_same_v<Value, std::string>) {
            value = m_reader.take(readLength(true).value_or(0));
        } else if constexpr (std::is_same_v<Value, Blob> || std::is_same_v<Value, Records>) {
            value.bytes = m_reader.take(readLength(false).value_or(0));
        } else if constexpr (std::is_same_v<Value, Uuid>) {
            std::ranges::copy(m_reader.take(value.size()), value.begin());
        } else if constexpr (isNullable<Value>) {
            const ByteReader before = m_reader;
            if (readLength(std::is_same_v<typename Value::value_type, std::string>)) {
                m_reader = before;
                read(value.emplace());
            }
        } else if constexpr (isArray<Value>) {
            value.resize(readCount(sizeof(typename Value::value_type)));
            for (auto item = value.begin(); item != value.end() && !failed(); ++item) {
                read(*item);
            }
        } else {
            value.fields(*this);
            readTags(value);
        }
    }

private:
    template <class Struct>
    void readTags(Struct& value)
    {
        for (std::uint64_t count = m_flexible ? m_reader.unsignedVarint() : 0; count > 0 && !failed(); --count) {
            const std::uint64_t tag = m_reader.unsignedVarint();
            const std::string_view content = m_reader.take(m_reader.unsignedVarint());
            const auto readIfTagged = [&](const char* /*name*/, auto& member, Presence presence = {}) {
                if (std::cmp_equal(presence.tag, tag) && presence.in(m_version) && !failed()) {
                    const ByteReader after = std::exchange(m_reader, ByteReader(content));
                    read(member);
                    m_reader = failed() ? m_reader : after;
                }
            };
            value.fields(readIfTagged);
        }
    }

    /// Absent for null. Fails on a length that exceeds the bytes that are left.
    std::optional<size_t> readLength(bool ofString);
    /// Also fails if that many items would exceed the memory allowed for this reply.
    size_t readCount(size_t itemBytes);

    ByteReader m_reader;
    int m_version;
    bool m_flexible;
    size_t m_allowedBytes;
};

template <class Message>
Result<std::string> encode(Message& message, int version, bool flexible)
{
    Encoder encoder(version, flexible);
    encoder.write(message);
    return encoder.finish();
}

Failure malformed(const char* what);

/// Bytes after the last field are ignored, as Kafka's own client does.
template <class Message>
Result<Message> decode(std::string_view bytes, int version, bool flexible, const char* what)
{
    Message message;
    Decoder decoder(bytes, version, flexible);
    decoder.read(message);
    if (decoder.failed()) {
        return malformed(what);
    }
    return message;
}

/// Formats a topic id as Kafka's tools do. Empty for the zero id, which brokers before 2.8 give.
QString idText(const Uuid& id);
/// The reverse of `idText`.
Uuid idFromText(const QString& text);

} // namespace topicscope::kafka::wire
