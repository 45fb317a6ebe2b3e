#pragma once

#include "models/base/error.h"
#include "models/formats/decoded.h"

#include <QStringList>

#include <map>
#include <memory>
#include <string_view>
#include <vector>

namespace topicscope {

namespace limits {
constexpr int schemaBytes = 16 << 20;
constexpr int schemaReferences = 200;
/// The values in a skeleton. Beyond them, whatever may be left out is.
constexpr int skeletonValues = 2000;
} // namespace limits

/// The symbols of each enumeration in a schema.
using Enumerations = std::vector<std::vector<std::string>>;

/// Converts between one schema's bytes and JSON. Thread-safe.
class Schema {
public:
    /// In the order of `typeNames`.
    enum class Type { Avro, Protobuf, Json };
    static inline const QStringList typeNames{"Avro", "Protobuf", "JSON Schema"};

    /// Identifies a message in a Protobuf file: the index of a top-level message, then an index for each level of
    /// nesting. As in Confluent's Java serializer, only the messages in the file's text count.
    using MessagePath = std::vector<int>;

    struct MeantMessage {
        MessagePath path;
        /// The name of another message that the record may mean. Usually empty.
        QString rival;
    };

    struct Source {
        Type type = Type::Avro;
        std::string text;
        /// The name and text of each referenced schema, with dependencies before the schemas that use them.
        std::vector<std::pair<std::string, std::string>> references;
        /// The path of a local schema. Imports are looked for in its folder and the folders above.
        QString file;
    };

    static Result<std::shared_ptr<const Schema>> compile(const Source& source);
    /// For a schema that a registry has accepted. JSON needs no schema to be read, so a JSON Schema that cannot be
    /// compiled takes any JSON, and says that it was not checked.
    static Result<std::shared_ptr<const Schema>> compileRegistered(const Source& source);

    virtual ~Schema() = default;

    [[nodiscard]] virtual Type type() const = 0;
    [[nodiscard]] virtual Result<Decoded> decode(std::string_view bytes, const MessagePath& message) const = 0;
    [[nodiscard]] virtual Result<std::string> encode(std::string_view json, const MessagePath& message) const = 0;
    /// JSON with every field, for the user to fill in.
    [[nodiscard]] virtual std::string skeleton(const MessagePath& message) const = 0;
    [[nodiscard]] virtual Enumerations enumerations(const MessagePath& message) const = 0;
    /// Runs the checks that are too slow for every record of a search.
    [[nodiscard]] virtual Result<> validate(std::string_view /*json*/) const { return {}; }
    /// An empty name picks the first message.
    [[nodiscard]] virtual Result<MessagePath> findMessage(const QString& /*name*/) const { return {}; }
    /// The full names of a Protobuf file's top-level messages.
    [[nodiscard]] virtual QStringList messageNames() const { return {}; }
    /// The message that a record's own path means. Serializers count differently, so the bytes help to decide.
    [[nodiscard]] virtual MeantMessage meantMessage(const MessagePath& written, std::string_view /*bytes*/) const
    {
        return {written};
    }
    /// True for Avro's schema "bytes", whose values Confluent's serializers write without a length.
    [[nodiscard]] virtual bool isPlainBytes() const { return false; }
    /// Avro's 64-bit fingerprint.
    [[nodiscard]] virtual std::optional<std::uint64_t> fingerprint() const { return std::nullopt; }

    [[nodiscard]] const QString& typeName() const { return typeNames[static_cast<int>(type())]; }
};

using SharedSchema = std::shared_ptr<const Schema>;

Result<SharedSchema> compileAvro(const Schema::Source& source);
Result<SharedSchema> compileProtobuf(const Schema::Source& source);
Result<SharedSchema> compileJsonSchema(const Schema::Source& source);

/// Turns a compiled file in Base64 into the text of a .proto file. Any other text is returned as it is.
std::string protobufSourceText(const std::string& text);

/// Reads a schema's file as UTF-8 text with LF line endings.
Result<std::string> readSchemaFile(const QString& path);
/// Tells the type from the text alone.
Schema::Type guessSchemaType(std::string_view text);

} // namespace topicscope
