#pragma once

#include "models/formats/byte_cursor.h"
#include "models/formats/decoded.h"
#include "models/formats/json.h"

/// MessagePack and CBOR. What JSON lacks, such as bytes, tags and keys that are not text, is shown by marks. The common
/// libraries either refuse such values or allocate whatever a length claims.
namespace topicscope {

Result<Decoded> decodeMessagePack(std::string_view bytes);
Result<std::string> encodeMessagePack(const Json& json);
Result<Decoded> decodeCbor(std::string_view bytes);
Result<std::string> encodeCbor(const Json& json);

// The rest is what the two formats share.

class BinaryJsonReader {
public:
    explicit BinaryJsonReader(std::string_view bytes) : m_input(bytes) {}
    virtual ~BinaryJsonReader() = default;

    /// Reads one value, which must take all the bytes.
    Result<Decoded> run(const QString& formatName);

protected:
    virtual Json readValue(int depth) = 0;
    /// Calls `readValue` within the limits.
    Json value(int depth);
    Json text(std::string_view bytes);
    /// Always has a point or an exponent, which keeps it from being written back as an integer.
    static Json real(double number);
    /// Keys and values alternate.
    static Json mapOf(std::vector<Json> keysAndValues);
    ByteCursor& input() { return m_input; }

private:
    ByteCursor m_input;
    Decoded m_decoded;
    size_t m_values = 0;
};

class BinaryJsonWriter {
public:
    /// Thrown for JSON that the format cannot hold unchanged.
    struct Unwritable {};

    virtual ~BinaryJsonWriter() = default;

    Result<std::string> run(const Json& json, const QString& formatName);

protected:
    enum class Sized { Bytes, Text, Array, Map };

    virtual void writeHead(Sized kind, std::uint64_t size) = 0;
    virtual void writeInteger(__int128_t number) = 0;
    /// Null, false, true or a mark of this format's own. Returns false for any other value.
    virtual bool writeSpecial(const Json& json) = 0;
    /// The byte before a 64-bit float.
    [[nodiscard]] virtual char realHead() const = 0;

    void write(const Json& json);
    std::string& output() { return m_output; }

private:
    void writeSized(Sized kind, std::string_view content);
    void writeReal(std::string_view text);

    std::string m_output;
    const Json* m_current = nullptr;
};

} // namespace topicscope
