#pragma once

#include "models/cluster/record.h"
#include "models/formats/schema.h"

#include <QStringList>

#include <atomic>
#include <stop_token>

namespace topicscope {

class SchemaRegistry;

enum class Format { Auto, Text, Json, Hex, Base64, Int16, Int32, Int64, Uuid, Avro, Protobuf, JsonSchema };

/// Both lists are indexed by Format. Names are for files and the command line, and titles for display.
inline const QStringList formatNames{"auto",  "text",  "json", "hex",  "base64",   "int16",
                                     "int32", "int64", "uuid", "avro", "protobuf", "json-schema"};
inline const QStringList formatTitles{"Automatic", "Text",  "JSON", "Hex",  "Base64",   "Int16",
                                      "Int32",     "Int64", "UUID", "Avro", "Protobuf", "JSON Schema"};

struct FormatChoice {
    Format format = Format::Auto;
    /// If empty, schemas come from the registry.
    QString schemaFile;
    /// The Protobuf message type, for bytes that do not name one. If empty, the schema's first message.
    QString message;
    /// The registry's subject for writing. TOPIC-key or TOPIC-value if empty.
    QString subject;

    [[nodiscard]] bool needsSchema() const { return format >= Format::Avro; }
    bool operator==(const FormatChoice&) const = default;
};

/// One format of a key or a value. Decoding is only a view: the bytes stay as they are. Thread-safe.
class Codec {
public:
    /// Reads the schema file, if there is one. The registry may be null.
    static Result<std::shared_ptr<const Codec>> open(const FormatChoice& choice, const QString& defaultSubject,
                                                     const std::shared_ptr<SchemaRegistry>& registry);
    /// For the formats that need no schema.
    explicit Codec(Format format) : m_choice{format} {}

    [[nodiscard]] const FormatChoice& choice() const { return m_choice; }
    /// Fetches the schema whose id is in the bytes. Blocks, so that `decode` never has to.
    void prepare(Bytes bytes, const std::stop_token& stop) const;
    /// Whether decoding would leave the bytes unchanged, so that a search can skip it.
    [[nodiscard]] bool isLiteral(std::string_view bytes) const;
    [[nodiscard]] Result<Decoded> decode(std::string_view bytes) const;
    /// Decodes, and adds a warning if the text fails `Schema::validate`.
    [[nodiscard]] Result<Decoded> inspect(std::string_view bytes) const;
    /// Encodes the text. An edited record keeps the schema and the framing of its `original` bytes. Blocks.
    [[nodiscard]] Result<std::string> encode(std::string_view text, Bytes original, const std::stop_token& stop) const;
    /// Returns the format in which to edit these bytes: the chosen or detected format, or Hex if they do not decode.
    [[nodiscard]] Format editedAs(std::string_view bytes) const;

private:
    struct Framed;

    [[nodiscard]] Result<Framed> unframe(std::string_view bytes) const;
    [[nodiscard]] Result<Framed> newFrame(const std::stop_token& stop) const;

    FormatChoice m_choice;
    std::shared_ptr<SchemaRegistry> m_registry;
    std::shared_ptr<const Schema> m_local;
    Schema::MessagePath m_localMessage;
    /// The id of the subject's latest schema. Fetched once, so that a whole import uses the same schema.
    mutable std::atomic<int> m_latestId = 0;
};

struct TopicFormats {
    FormatChoice key;
    FormatChoice value;

    bool operator==(const TopicFormats&) const = default;
};

struct Codecs {
    std::shared_ptr<const Codec> key;
    std::shared_ptr<const Codec> value;

    static Result<Codecs> open(const TopicFormats& formats, const QString& topic,
                               const std::shared_ptr<SchemaRegistry>& registry);
};

} // namespace topicscope
