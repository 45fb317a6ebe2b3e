#pragma once

#include <QStringList>

namespace topicscope {

enum class Format {
    Auto,
    Text,
    Json,
    Hex,
    Base64,
    Int16,
    Int32,
    Int64,
    Uuid,
    MessagePack,
    Cbor,
    RawProtobuf,
    ConnectJson,
    Windowed,
    Avro,
    Protobuf,
    JsonSchema,
    /// The schema that the registry or the brokers have for the topic, of whatever type.
    TopicSchema,
};

/// Both lists are indexed by Format. Names are for files and the command line, and titles for display.
inline const QStringList formatNames{"auto",         "text",     "json", "hex",      "base64",      "int16",
                                     "int32",        "int64",    "uuid", "msgpack",  "cbor",        "protobuf-raw",
                                     "connect-json", "windowed", "avro", "protobuf", "json-schema", "topic-schema"};
inline const QStringList formatTitles{"Automatic", "Text",         "JSON",          "Hex",          "Base64",
                                      "Int16",     "Int32",        "Int64",         "UUID",         "MessagePack",
                                      "CBOR",      "Raw Protobuf", "Connect JSON",  "Windowed key", "Avro",
                                      "Protobuf",  "JSON Schema",  "Topic's schema"};

struct FormatChoice {
    Format format = Format::Auto;
    /// If empty, schemas come from the registry or the brokers.
    QString schemaFile;
    /// The Protobuf message type, for bytes that do not name one. If empty, the schema's first message.
    QString message;
    /// The registry's subject. TOPIC-key or TOPIC-value if empty.
    QString subject;

    [[nodiscard]] bool needsSchema() const { return format >= Format::Avro; }
    bool operator==(const FormatChoice&) const = default;
};

struct TopicFormats {
    FormatChoice key;
    FormatChoice value;

    bool operator==(const TopicFormats&) const = default;
};

} // namespace topicscope
