#include "models/formats/codec.h"

#include "models/base/format.h"
#include "models/cluster/windowed_key.h"
#include "models/formats/avro_container.h"
#include "models/formats/broker_schemas.h"
#include "models/formats/compression.h"
#include "models/formats/marks.h"
#include "models/formats/plain_formats.h"
#include "models/formats/schema_registry.h"

#include <QFileInfo>

namespace topicscope {
namespace {

constexpr std::array schemaFormats{std::pair{Schema::Type::Avro, Format::Avro},
                                   std::pair{Schema::Type::Protobuf, Format::Protobuf},
                                   std::pair{Schema::Type::Json, Format::JsonSchema}};

Schema::Type schemaTypeOf(Format format)
{
    return std::ranges::find(schemaFormats, format, &std::pair<Schema::Type, Format>::second)->first;
}

/// Confluent's deserializers ignore bytes after the value, so they are no error.
Decoded notingLeftOver(Decoded decoded)
{
    if (decoded.leftOver > 0) {
        decoded.partial = true;
        decoded.warn(QString("Not shown: %1 after the value.")
                         .arg(format::counted(static_cast<qint64>(decoded.leftOver), "byte")));
    }
    return decoded;
}

/// In the other formats, the user has asked for the bytes themselves.
bool looksInsideCompression(Format format)
{
    return format == Format::Auto || format == Format::Json || format >= Format::MessagePack;
}

/// Random bytes seldom parse as a map whose keys are all text.
std::optional<Format> selfDescribingFormat(std::string_view bytes)
{
    const auto first = static_cast<unsigned char>(bytes.size() > 3 ? bytes.front() : 0);
    std::optional<Format> format;
    if ((first > 0x80 && first <= 0x8f) || first == 0xde || first == 0xdf) {
        format = Format::MessagePack;
    } else if ((first > 0xa0 && first <= 0xbf) || bytes.starts_with("\xd9\xd9\xf7")) {
        format = Format::Cbor;
    } else {
        return std::nullopt;
    }
    const auto decoded = decodePlain(*format, bytes);
    return decoded && !decoded->text.starts_with("{\"$") ? format : std::nullopt;
}

} // namespace

Format formatOf(Schema::Type type)
{
    return std::ranges::find(schemaFormats, type, &std::pair<Schema::Type, Format>::first)->second;
}

Result<std::shared_ptr<const Codec>> Codec::open(const FormatChoice& choice, const Slot& slot,
                                                 const SchemaSources& sources)
{
    auto codec = std::make_shared<Codec>(choice.format);
    codec->m_choice = choice;
    codec->m_part = slot.part;
    codec->m_subject = choice.subject.isEmpty() ? slot.subject() : choice.subject;
    codec->m_internal = internalTopicNamed(slot.topic);
    if (choice.format == Format::TopicSchema && !choice.schemaFile.isEmpty()) {
        return invalid("A schema file goes with Avro, Protobuf or JSON Schema.");
    }
    if (choice.needsSchema() && !choice.schemaFile.isEmpty()) {
        return readSchemaFile(choice.schemaFile)
            .and_then([&](const std::string& text) {
                return Schema::compile({.type = schemaTypeOf(choice.format), .text = text, .file = choice.schemaFile});
            })
            .and_then([&](const SharedSchema& schema) {
                codec->m_local = schema;
                return schema->findMessage(choice.message);
            })
            .map([&](const Schema::MessagePath& message) -> std::shared_ptr<const Codec> {
                codec->m_localMessage = message;
                return codec;
            });
    }
    if (choice.needsSchema() && !sources.registry && !sources.brokers) {
        return invalid(formatTitles[static_cast<int>(choice.format)] + " needs a schema.",
                       QString("Choose a schema file, or give the connection a schema registry.") +
                           (choice.format == Format::Protobuf ? " The format protobuf-raw needs neither." : ""));
    }
    if (choice.needsSchema() || choice.format == Format::Auto || choice.format == Format::Windowed) {
        codec->m_registry = sources.registry;
        codec->m_brokers =
            sources.brokers ? std::make_shared<BrokerSchemas>(sources.brokers, slot.topic, slot.part) : nullptr;
    }
    return codec;
}

void Codec::prepare(Bytes bytes, const RecordView& record, const std::stop_token& stop) const
{
    if (m_brokers) {
        m_brokers->prepare(record.schemaVersion, stop);
    }
    if (!m_registry || !bytes || (m_internal && m_choice.format == Format::Auto)) {
        return;
    }
    const auto compression = compressionOf(*bytes);
    const std::string expanded = compression ? expand(*compression, *bytes).value_or("") : "";
    if (const auto id = Framing::find(compression ? expanded : *bytes, m_part, record.headers).id) {
        std::ignore = m_registry->fetch(m_subject, *id, stop);
    }
}

bool Codec::hasSchemaFor(std::string_view bytes, const RecordView& record) const
{
    if (m_choice.needsSchema()) {
        return true;
    }
    const Framing framing = m_registry ? Framing::find(bytes, m_part, record.headers) : Framing();
    // Other bytes may look like an id by chance, but a header does not.
    if (!framing.id || framing.restOfHeader) {
        return framing.id.has_value();
    }
    const auto schema = m_registry->known(m_subject, *framing.id);
    return schema || schema.error().kind != ErrorKind::NotFound;
}

bool Codec::hasWindow(std::string_view bytes, const RecordView& record) const
{
    const auto windowed = m_part == Part::Key ? WindowedKey::split(bytes) : std::nullopt;
    if (!windowed || !hasSchemaFor(bytes, record)) {
        return windowed && isPrintable(windowed->key);
    }
    return !isWhole(readFramed(bytes, record, false)) && isWhole(readFramed(windowed->key, record, false));
}

Codec::Route Codec::detect(std::string_view bytes, const RecordView& record) const
{
    if (m_internal) {
        return {Reading::Internal};
    }
    if (m_part == Part::Key && hasWindow(bytes, record)) {
        return {Reading::Windowed};
    }
    if (m_registry && hasSchemaFor(bytes, record)) {
        return {Reading::Framed};
    }
    if (avro::isContainer(bytes)) {
        return {Reading::Container};
    }
    const auto format =
        bytes.empty() || static_cast<signed char>(bytes.front()) >= 0 ? std::nullopt : selfDescribingFormat(bytes);
    return format ? Route{Reading::Plain, *format} : Route();
}

Codec::Route Codec::routeOf(std::string_view bytes, const RecordView& record, bool expanded) const
{
    const Format format = m_choice.format;
    if (m_brokers && format != Format::Windowed &&
        (m_choice.needsSchema() || m_brokers->applies(record.schemaVersion))) {
        return {Reading::ByBrokers};
    }
    if (!expanded && compressionOf(bytes) && looksInsideCompression(format)) {
        return {Reading::Compressed};
    }
    if (format == Format::Auto) {
        return detect(bytes, record);
    }
    if (format == Format::Avro && avro::isContainer(bytes)) {
        return {Reading::Container};
    }
    if (format == Format::Windowed || (m_choice.needsSchema() && hasWindow(bytes, record))) {
        return {Reading::Windowed};
    }
    if (m_choice.needsSchema()) {
        return {Reading::Framed};
    }
    return {format <= Format::Json ? Reading::Literal : Reading::Plain, format};
}

bool Codec::isLiteral(std::string_view bytes, const RecordView& record) const
{
    // A search asks this of every record, and most are JSON, which no signature begins like.
    const bool unframedJson = bytes.starts_with('{') && m_part == Part::Value && !fetchesSchemas() && !m_internal;
    return (unframedJson && m_choice.format <= Format::Json) ||
           routeOf(bytes, record, false).reading == Reading::Literal;
}

QString Codec::unusedSchemaId(std::string_view bytes, const RecordView& record) const
{
    const auto id = m_choice.format == Format::Auto ? Framing::find(bytes, m_part, record.headers).id : std::nullopt;
    return id ? QString("seems to refer to schema %1, %2.")
                    .arg(id->text(), m_registry ? "which was not found" : "but the connection has no schema registry")
              : QString();
}

Result<FramedSchema> Codec::unframe(const Framing& framing, std::string_view bytes) const
{
    if (m_local) {
        // Of the three schema types, only Avro's own bytes can look like a prefix.
        const bool fitsBare =
            !framing.prefix.empty() && m_local->type() == Schema::Type::Avro && isWhole(m_local->decode(bytes, {}));
        const bool bare = fitsBare && !isWhole(m_local->decode(framing.payload, {}));
        auto framed = FramedSchema::of(bare ? Framing{.payload = bytes} : framing, m_local, m_localMessage,
                                       !m_choice.message.isEmpty());
        if (framed) {
            framed->mayBeUnframed = fitsBare && !bare;
        }
        return framed;
    }
    if (!framing.id || !m_registry) {
        return invalid(framing.name().isEmpty()
                           ? "The bytes do not start with a schema id, and no header carries a schema id."
                           : QString("The bytes are in %1, which this registry cannot resolve.").arg(framing.name()),
                       "If they were written without this registry, choose their schema file.");
    }
    return m_registry->known(m_subject, *framing.id).and_then([&](const SharedSchema& schema) {
        return FramedSchema::of(framing, schema, {}, false);
    });
}

Result<Decoded> Codec::readFramed(std::string_view bytes, const RecordView& record, bool validated) const
{
    const Framing framing = Framing::find(bytes, m_part, record.headers);
    return unframe(framing, bytes).and_then([&](const FramedSchema& framed) {
        return framed.decode().and_then([&](Decoded decoded) -> Result<Decoded> {
            // Without a framing, nothing else shows that the schema is the wrong one.
            if (decoded.leftOver > 0 && framed.kind == Framing::Kind::None) {
                return fail(ErrorKind::InvalidInput, "The bytes do not fit the Avro schema.",
                            QString("%1 bytes are left over.").arg(decoded.leftOver));
            }
            if (framed.mayBeUnframed) {
                decoded.warn("The first bytes were read as a schema id, but may be part of the value.");
            }
            decoded.schemaId = m_local ? std::nullopt : framing.id;
            decoded.remark +=
                ", " + (m_local ? QFileInfo(m_choice.schemaFile).fileName() : "schema " + framing.id->text());
            if (framed.kind > Framing::Kind::Confluent) {
                decoded.remark += ", in " + framing.name();
            }
            if (const auto valid = validated ? framed.schema->validate(decoded.text) : Result<>(); !valid) {
                decoded.warn(valid.error().text().replace('\n', ' '));
            }
            return decoded;
        });
    });
}

Result<Decoded> Codec::readWindowed(std::string_view bytes, const RecordView& record) const
{
    const auto windowed = WindowedKey::split(bytes);
    if (!windowed) {
        return invalid("The bytes do not end in the start time of a window.");
    }
    auto key =
        hasSchemaFor(bytes, record)
            ? readFramed(windowed->key, record, false)
            : Decoded{(isPrintable(windowed->key) ? Json::string(windowed->key) : bytesMark(windowed->key)).compact()};
    return key.map([&](Decoded& decoded) {
        decoded.text = R"({"key":)" + decoded.text + R"(,"window_start":)" + std::to_string(windowed->startMs) +
                       (windowed->endMs ? R"(,"window_end":)" + std::to_string(*windowed->endMs) : "") +
                       (windowed->sequence ? R"(,"sequence":)" + std::to_string(*windowed->sequence) : "") + '}';
        decoded.remark += QString(decoded.remark.isEmpty() ? "" : ", ") + "with a Kafka Streams window starting at " +
                          format::moment(windowed->startMs);
        return decoded;
    });
}

Result<Decoded> Codec::read(std::string_view bytes, const RecordView& record, bool expanded, bool validated) const
{
    const Route route = routeOf(bytes, record, expanded);
    switch (route.reading) {
    case Reading::Compressed: {
        const Compression compression = *compressionOf(bytes);
        return expand(compression, bytes)
            .and_then([&](const std::string& content) { return read(content, record, true, validated); })
            .map([&](Decoded decoded) {
                decoded.remark += (decoded.remark.isEmpty() ? "inside " : ", inside ") + compressionName(compression);
                return decoded;
            });
    }
    case Reading::Container:
        return avro::decodeContainer(bytes);
    case Reading::Framed:
        return readFramed(bytes, record, validated);
    case Reading::ByBrokers:
        return m_brokers->viewFor(bytes, record.schemaVersion).and_then([&](const auto& view) {
            return view->decode(bytes).map([&](Decoded decoded) {
                decoded.remark = view->name + ", by the topic's schema" +
                                 (record.schemaVersion < 0 ? "" : QString(", version %1").arg(record.schemaVersion));
                return decoded;
            });
        });
    case Reading::Internal:
        return m_part == Part::Key ? decodeInternalKey(*m_internal, bytes)
                                   : decodeInternalValue(*m_internal, record.key, bytes);
    case Reading::Windowed:
        return readWindowed(bytes, record);
    default:
        return decodePlain(route.format, bytes);
    }
}

Result<Decoded> Codec::decode(std::string_view bytes, const RecordView& record) const
{
    return read(bytes, record, false, false).map(notingLeftOver);
}

Result<Decoded> Codec::inspect(std::string_view bytes, const RecordView& record) const
{
    return read(bytes, record, false, true).map(notingLeftOver);
}

Format Codec::editedAs(std::string_view bytes, const RecordView& record) const
{
    const auto decoded = decode(bytes, record);
    if (!isWhole(decoded) || decoded->hex) {
        return Format::Hex;
    }
    if (m_choice.format != Format::Auto) {
        return m_choice.format;
    }
    const auto compression = compressionOf(bytes);
    const std::string content = compression ? expand(*compression, bytes).value_or("") : std::string(bytes);
    const Route route = routeOf(content, record, true);
    switch (route.reading) {
    case Reading::Plain:
        return route.format;
    case Reading::Windowed:
        return Format::Windowed;
    case Reading::Internal:
        return Format::Hex;
    case Reading::Framed:
        return formatOf(unframe(Framing::find(content, m_part, record.headers), content)->schema->type());
    case Reading::ByBrokers:
        return Format::TopicSchema;
    default:
        // Only the automatic format finds a container without a schema, or compresses text again.
        return compression || route.reading == Reading::Container ? Format::Auto : Format::Text;
    }
}

Result<Codecs> Codecs::open(const TopicFormats& formats, const QString& topic, const SchemaSources& sources)
{
    const auto key = Codec::open(formats.key, {topic, Part::Key}, sources);
    const auto value = Codec::open(formats.value, {topic, Part::Value}, sources);
    if (const auto error = firstError(key, value)) {
        return Failure(*error);
    }
    return Codecs{*key, *value};
}

void Codecs::prepare(const RecordView& record, const std::stop_token& stop) const
{
    if (key->fetchesSchemas() || value->fetchesSchemas()) {
        key->prepare(record.key, record, stop);
        value->prepare(record.value, record, stop);
    }
}

} // namespace topicscope
