#pragma once

#include "models/cluster/topic_schemas.h"
#include "models/formats/format_choice.h"
#include "models/formats/framing.h"
#include "models/formats/internal_topics.h"

#include <atomic>
#include <mutex>
#include <stop_token>

namespace topicscope {

class BrokerSchemas;
class SchemaRegistry;

/// Where schemas come from. Each is null if the connection lacks it.
struct SchemaSources {
    std::shared_ptr<SchemaRegistry> registry;
    std::shared_ptr<TopicSchemas> brokers;
};

/// The format that takes only schemas of this type.
Format formatOf(Schema::Type type);

/// The keys or the values of a topic.
struct Slot {
    QString topic;
    Part part = Part::Value;

    /// The subject under Confluent's default naming.
    [[nodiscard]] QString subject() const { return topic + (part == Part::Key ? "-key" : "-value"); }
};

/// One format of a key or a value. Decoding is only a view: the bytes stay as they are. Thread-safe.
///
/// A `record` is the one that the bytes come from. Its headers, its key or its schema version may say how to read them.
class Codec {
public:
    /// Reads the schema file, if there is one.
    static Result<std::shared_ptr<const Codec>> open(const FormatChoice& choice, const Slot& slot = {},
                                                     const SchemaSources& sources = {});
    /// For the formats that need no schema.
    explicit Codec(Format format) : m_choice{format} {}

    [[nodiscard]] const FormatChoice& choice() const { return m_choice; }
    /// The subject that schemas are looked up under.
    [[nodiscard]] const QString& subject() const { return m_subject; }
    [[nodiscard]] bool fetchesSchemas() const { return m_registry || m_brokers; }
    /// Fetches the schema that the record names. Blocks, so that `decode` never has to.
    void prepare(Bytes bytes, const RecordView& record, const std::stop_token& stop) const;
    /// Whether the bytes are shown as they are, as text or in hex, so that a search can skip decoding.
    [[nodiscard]] bool isLiteral(std::string_view bytes, const RecordView& record = {}) const;
    /// For bytes that are shown as they are although they start like a schema's id: says which id, and why it is not
    /// used. Otherwise empty. The text continues a sentence that starts with its subject.
    [[nodiscard]] QString unusedSchemaId(std::string_view bytes, const RecordView& record) const;
    [[nodiscard]] Result<Decoded> decode(std::string_view bytes, const RecordView& record = {}) const;
    /// Decodes, and adds a warning if the text fails `Schema::validate`.
    [[nodiscard]] Result<Decoded> inspect(std::string_view bytes, const RecordView& record = {}) const;
    /// Returns the format in which to edit these bytes: the chosen or detected format, or Hex if they do not decode.
    [[nodiscard]] Format editedAs(std::string_view bytes, const RecordView& record = {}) const;

    /// Encodes the text. An edited record keeps the schema, the framing and the compression of its `original` bytes.
    /// Blocks.
    [[nodiscard]] Result<std::string> encode(std::string_view text, Bytes original, const std::stop_token& stop,
                                             const RecordView& record = {}) const;
    /// JSON with every field of the schema for new records. The error is NotFound if the topic has no schema. Blocks.
    [[nodiscard]] Result<Decoded> skeleton(const std::stop_token& stop) const;
    /// The enumerations of that schema. Empty if there is no schema. Blocks.
    [[nodiscard]] Enumerations enumerations(const std::stop_token& stop) const;

private:
    /// How some bytes are read.
    enum class Reading { Literal, Plain, Compressed, Container, Framed, ByBrokers, Internal, Windowed };

    struct Route {
        Reading reading = Reading::Literal;
        /// For Reading::Plain.
        Format format = Format::Auto;
    };

    [[nodiscard]] Route routeOf(std::string_view bytes, const RecordView& record, bool expanded) const;
    [[nodiscard]] Route detect(std::string_view bytes, const RecordView& record) const;
    [[nodiscard]] Result<Decoded> read(std::string_view bytes, const RecordView& record, bool expanded,
                                       bool validated) const;
    [[nodiscard]] Result<Decoded> readFramed(std::string_view bytes, const RecordView& record, bool validated) const;
    [[nodiscard]] Result<Decoded> readWindowed(std::string_view bytes, const RecordView& record) const;
    [[nodiscard]] Result<FramedSchema> unframe(const Framing& framing, std::string_view bytes) const;
    /// Whether the bytes of a key that is read by a schema go on with a window.
    [[nodiscard]] bool hasWindow(std::string_view bytes, const RecordView& record) const;
    [[nodiscard]] bool hasSchemaFor(std::string_view bytes, const RecordView& record) const;

    [[nodiscard]] Result<std::string> write(std::string_view text, Bytes original, const std::stop_token& stop,
                                            const RecordView& record) const;
    [[nodiscard]] Result<std::string> writeFramed(std::string_view text, Bytes original, const std::stop_token& stop,
                                                  const RecordView& record) const;
    [[nodiscard]] Result<std::string> writeWindowed(std::string_view text, Bytes original, const std::stop_token& stop,
                                                    const RecordView& record) const;
    [[nodiscard]] Result<FramedSchema> newFrame(const std::stop_token& stop) const;
    /// Also true if the registry could not tell. Blocks.
    [[nodiscard]] bool hasSubject(const std::stop_token& stop) const;

    FormatChoice m_choice;
    Part m_part = Part::Value;
    QString m_subject;
    std::optional<InternalTopic> m_internal;
    std::shared_ptr<SchemaRegistry> m_registry;
    std::shared_ptr<BrokerSchemas> m_brokers;
    SharedSchema m_local;
    Schema::MessagePath m_localMessage;
    mutable std::mutex m_mutex;
    /// The subject's latest schema. Fetched once, so that a whole import uses the same schema.
    mutable std::optional<FramedSchema> m_latest;
    /// Kept, so that an import does not ask the registry again for each record.
    mutable std::atomic<bool> m_lacksSubject = false;
};

struct Codecs {
    std::shared_ptr<const Codec> key;
    std::shared_ptr<const Codec> value;

    static Result<Codecs> open(const TopicFormats& formats, const QString& topic = {},
                               const SchemaSources& sources = {});
    /// Fetches the schemas that the record names. Blocks.
    void prepare(const RecordView& record, const std::stop_token& stop) const;
};

} // namespace topicscope
