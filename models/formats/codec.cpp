#include "models/formats/codec.h"

#include "models/base/bytes.h"
#include "models/base/files.h"
#include "models/formats/plain_formats.h"
#include "models/formats/schema_registry.h"

#include <QFileInfo>
#include <QtEndian>

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

namespace topicscope {
namespace {

namespace io = google::protobuf::io;

/// Confluent's serializers write a zero byte and the schema's id before the data.
constexpr size_t headerBytes = 5;

std::optional<int> schemaIdOf(std::string_view bytes)
{
    const int id = bytes.size() >= headerBytes && bytes.front() == 0 ? qFromBigEndian<qint32>(&bytes[1]) : 0;
    return id > 0 ? std::optional(id) : std::nullopt;
}

/// For Protobuf a message path follows, in zigzag varints: its length and its indexes, or a lone 0 for the first
/// message.
Result<Schema::MessagePath> takeMessagePath(std::string_view& bytes)
{
    io::CodedInputStream input(reinterpret_cast<const std::uint8_t*>(bytes.data()), static_cast<int>(bytes.size()));
    std::uint32_t length = 0;
    bool valid = input.ReadVarint32(&length) && length / 2 <= limits::nesting;
    Schema::MessagePath path(valid ? length / 2 : 0);
    for (int& index : path) {
        std::uint32_t zigzag = 0;
        valid &= input.ReadVarint32(&zigzag);
        index = static_cast<int>(zigzag / 2);
    }
    if (!valid) {
        return invalid("The bytes name no Protobuf message after the schema's id.");
    }
    bytes.remove_prefix(input.CurrentPosition());
    return path.empty() ? Schema::MessagePath{0} : path;
}

std::string headerOf(int id, const Schema::MessagePath& path)
{
    std::string header(headerBytes, '\0');
    qToBigEndian<qint32>(id, &header[1]);
    if (path == Schema::MessagePath{0}) {
        return header + '\0';
    }
    if (!path.empty()) {
        io::StringOutputStream stream(&header);
        io::CodedOutputStream output(&stream);
        output.WriteVarint32(static_cast<std::uint32_t>(2 * path.size()));
        for (const int index : path) {
            output.WriteVarint32(2 * index);
        }
    }
    return header;
}

} // namespace

struct Codec::Framed {
    std::shared_ptr<const Schema> schema;
    Schema::MessagePath message;
    std::string header;
    std::string_view payload;
    QString origin;
};

Result<std::shared_ptr<const Codec>> Codec::open(const FormatChoice& choice, const QString& defaultSubject,
                                                 const std::shared_ptr<SchemaRegistry>& registry)
{
    auto codec = std::make_shared<Codec>(choice.format);
    codec->m_choice = choice;
    codec->m_choice.subject = choice.subject.isEmpty() ? defaultSubject : choice.subject;
    if (!choice.needsSchema() || choice.schemaFile.isEmpty()) {
        if (choice.needsSchema() && !registry) {
            return invalid(formatTitles[static_cast<int>(choice.format)] + " needs a schema.",
                           "Choose a schema file, or give the connection a schema registry.");
        }
        codec->m_registry = choice.needsSchema() || choice.format == Format::Auto ? registry : nullptr;
        return codec;
    }
    const auto type = static_cast<Schema::Type>(static_cast<int>(choice.format) - static_cast<int>(Format::Avro));
    return readFile(choice.schemaFile, limits::schemaBytes)
        .and_then(decodeText)
        .and_then([&](QString text) {
            text.replace("\r\n", "\n").replace('\r', '\n');
            return Schema::compile({.type = type, .text = text.toStdString(), .file = choice.schemaFile});
        })
        .and_then([&](const std::shared_ptr<const Schema>& schema) {
            codec->m_local = schema;
            return schema->findMessage(choice.message);
        })
        .map([&](const Schema::MessagePath& message) -> std::shared_ptr<const Codec> {
            codec->m_localMessage = message;
            return codec;
        });
}

void Codec::prepare(Bytes bytes, const std::stop_token& stop) const
{
    if (const auto id = m_registry && bytes ? schemaIdOf(*bytes) : std::nullopt) {
        std::ignore = m_registry->fetch(*id, stop);
    }
}

bool Codec::isLiteral(std::string_view bytes) const
{
    if (const auto id = m_registry && m_choice.format == Format::Auto ? schemaIdOf(bytes) : std::nullopt) {
        const auto schema = m_registry->known(*id);
        return !schema && schema.error().kind == ErrorKind::NotFound;
    }
    return m_choice.format <= Format::Json;
}

Result<Codec::Framed> Codec::unframe(std::string_view bytes) const
{
    const auto id = schemaIdOf(bytes);
    Framed framed{m_local, m_localMessage, {}, bytes};
    if (m_local) {
        framed.origin = QFileInfo(m_choice.schemaFile).fileName();
        // Of the three schema types, only Avro can start unframed data with a zero byte.
        if (!id || (m_local->type() == Schema::Type::Avro && m_local->decode(bytes, {}))) {
            return framed;
        }
    } else if (!id) {
        return invalid("The bytes do not start with a schema's id.",
                       "If they were written without a registry, choose their schema file.");
    } else if (const auto schema = m_registry->known(*id)) {
        framed.schema = *schema;
        framed.origin = QString("schema %1").arg(*id);
    } else {
        return Failure(schema.error());
    }
    framed.payload.remove_prefix(headerBytes);
    if (framed.schema->type() == Schema::Type::Protobuf) {
        const auto path = takeMessagePath(framed.payload);
        if (!path) {
            return Failure(path.error());
        }
        framed.message = m_local && !m_choice.message.isEmpty() ? m_localMessage : *path;
    }
    framed.header = bytes.substr(0, bytes.size() - framed.payload.size());
    return framed;
}

Result<Codec::Framed> Codec::newFrame(const std::stop_token& stop) const
{
    if (m_local) {
        return Framed{m_local, m_localMessage};
    }
    return (m_latestId > 0 ? m_latestId.load() : m_registry->latestId(m_choice.subject, stop)).and_then([&](int id) {
        m_latestId = id;
        return m_registry->fetch(id, stop).and_then([&](const std::shared_ptr<const Schema>& schema) {
            return schema->findMessage(m_choice.message).map([&](const Schema::MessagePath& path) {
                return Framed{schema, path, headerOf(id, path)};
            });
        });
    });
}

Result<Decoded> Codec::decode(std::string_view bytes) const
{
    if (!m_choice.needsSchema() && (m_choice.format != Format::Auto || isLiteral(bytes))) {
        return decodePlain(m_choice.format, bytes);
    }
    return unframe(bytes).and_then([](const Framed& framed) {
        return framed.schema->decode(framed.payload, framed.message).map([&](Decoded decoded) {
            decoded.remark =
                (Schema::typeNames[static_cast<int>(framed.schema->type())] + ' ' + decoded.remark).trimmed() + ", " +
                framed.origin;
            return decoded;
        });
    });
}

Result<Decoded> Codec::inspect(std::string_view bytes) const
{
    auto decoded = decode(bytes);
    if (const auto framed = decoded && (m_local || m_registry) ? unframe(bytes) : cancelled()) {
        if (const auto valid = framed->schema->validate(decoded->text); !valid) {
            decoded->warning = valid.error().text().replace('\n', ' ');
        }
    }
    return decoded;
}

Result<std::string> Codec::encode(std::string_view text, Bytes original, const std::stop_token& stop) const
{
    if (!m_choice.needsSchema()) {
        return encodePlain(m_choice.format, text, original);
    }
    prepare(original, stop);
    const auto kept = original ? unframe(*original) : cancelled();
    return (kept ? kept : newFrame(stop)).and_then([&](const Framed& framed) {
        return framed.schema->encode(text, framed.message).map([&](const std::string& payload) {
            return framed.header + payload;
        });
    });
}

Format Codec::editedAs(std::string_view bytes) const
{
    if (!decode(bytes)) {
        return Format::Hex;
    }
    if (m_choice.format != Format::Auto) {
        return m_choice.format;
    }
    if (isLiteral(bytes)) {
        return isPrintable(bytes) ? Format::Text : Format::Hex;
    }
    return static_cast<Format>(static_cast<int>(Format::Avro) + static_cast<int>(unframe(bytes)->schema->type()));
}

Result<Codecs> Codecs::open(const TopicFormats& formats, const QString& topic,
                            const std::shared_ptr<SchemaRegistry>& registry)
{
    const auto key = Codec::open(formats.key, topic + "-key", registry);
    const auto value = Codec::open(formats.value, topic + "-value", registry);
    if (const auto error = firstError(key, value)) {
        return Failure(*error);
    }
    return Codecs{*key, *value};
}

} // namespace topicscope
