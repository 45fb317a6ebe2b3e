#include "models/formats/framing.h"

#include "models/formats/avro.h"
#include "models/formats/byte_cursor.h"
#include "models/formats/compression.h"

#include <QUuid>
#include <QtEndian>

#include <ranges>

namespace topicscope {
namespace {

using FramingKind = Framing::Kind;

constexpr size_t numberPrefixBytes = 5;
constexpr size_t longPrefixBytes = 9;
constexpr size_t guidPrefixBytes = 17;
constexpr size_t singleObjectPrefixBytes = 10;
constexpr size_t gluePrefixBytes = 18;
constexpr char glueZlib = 5;

Framing framedBy(FramingKind kind, std::string_view bytes, size_t prefixBytes, std::optional<SchemaId> id = {})
{
    return {kind, std::move(id), bytes.substr(0, prefixBytes), bytes.substr(prefixBytes)};
}

/// A zero byte and an id of four bytes, or a byte 1 and a GUID. Apicurio 2 writes an id of eight bytes.
std::optional<Framing> idAtStart(std::string_view bytes)
{
    if (bytes.size() >= guidPrefixBytes && bytes.front() == 1) {
        const QString guid = QUuid::fromRfc4122(bytes.substr(1, 16)).toString(QUuid::WithoutBraces);
        return framedBy(FramingKind::Confluent, bytes, guidPrefixBytes, SchemaId{SchemaId::Kind::Guid, 0, guid});
    }
    if (bytes.size() < numberPrefixBytes || bytes.front() != 0) {
        return std::nullopt;
    }
    const int id = qFromBigEndian<qint32>(&bytes[1]);
    if (id > 0) {
        return framedBy(FramingKind::Confluent, bytes, numberPrefixBytes, SchemaId{.number = id});
    }
    const qint64 longId = id == 0 && bytes.size() >= longPrefixBytes ? qFromBigEndian<qint64>(&bytes[1]) : 0;
    if (longId > 0) {
        return framedBy(FramingKind::Apicurio, bytes, longPrefixBytes,
                        SchemaId{SchemaId::Kind::ApicurioGlobal, longId});
    }
    return std::nullopt;
}

/// As in Confluent's deserializers, the last such header counts, and it overrides an id in the bytes.
std::optional<Framing> idInHeader(std::string_view bytes, Part part, std::span<const HeaderView> headers)
{
    const std::string_view confluent = part == Part::Key ? "__key_schema_id" : "__value_schema_id";
    const std::string_view apicurio = part == Part::Key ? "apicurio.key." : "apicurio.value.";
    for (const HeaderView& header : headers | std::views::reverse) {
        if (header.name == confluent) {
            const auto named = idAtStart(header.value.value_or(""));
            return named ? std::optional(Framing{named->kind, named->id, {}, bytes, named->payload}) : std::nullopt;
        }
    }
    for (const HeaderView& header : headers | std::views::reverse) {
        const bool global = header.name.ends_with(".globalId");
        if (header.name.starts_with(apicurio) && (global || header.name.ends_with(".contentId")) && header.value &&
            header.value->size() == sizeof(qint64)) {
            // Apicurio's Confluent-compatible API goes by content ids.
            const SchemaId id{global ? SchemaId::Kind::ApicurioGlobal : SchemaId::Kind::Number,
                              qFromBigEndian<qint64>(header.value->begin())};
            return Framing{FramingKind::Apicurio, id, {}, bytes, ""};
        }
    }
    return std::nullopt;
}

/// In Avro's numbers: the path's length and its indexes, or a lone 0 for the first message.
Result<Schema::MessagePath> takeMessagePath(std::string_view& bytes)
{
    const auto takeIndex = [&bytes] {
        return std::clamp<std::int64_t>(avro::takeLong(bytes).value_or(-1), -1, INT32_MAX);
    };
    const std::int64_t length = takeIndex();
    Schema::MessagePath path(std::clamp<std::int64_t>(length, 0, limits::nesting));
    std::ranges::generate(path, takeIndex);
    if (length != std::ssize(path) || std::ranges::count(path, -1) > 0) {
        return invalid("The bytes have no valid Protobuf message index after the schema id.");
    }
    return path.empty() ? Schema::MessagePath{0} : path;
}

bool isCompressedGlue(FramingKind kind, std::string_view prefix)
{
    return kind == FramingKind::Glue && prefix[1] == glueZlib;
}

} // namespace

Framing Framing::find(std::string_view bytes, Part part, std::span<const HeaderView> headers)
{
    if (auto found = idInHeader(bytes, part, headers)) {
        return std::move(*found);
    }
    if (auto found = idAtStart(bytes)) {
        return std::move(*found);
    }
    if (bytes.size() >= singleObjectPrefixBytes && bytes.starts_with("\xc3\x01")) {
        return framedBy(Kind::SingleObject, bytes, singleObjectPrefixBytes);
    }
    if (bytes.size() >= gluePrefixBytes && bytes[0] == 3 && (bytes[1] == 0 || bytes[1] == glueZlib)) {
        return framedBy(Kind::Glue, bytes, gluePrefixBytes);
    }
    return {.payload = bytes};
}

std::string_view protobufPrefixOf(std::string_view bytes)
{
    auto framing = idAtStart(bytes);
    const bool prefixed = framing && framing->kind == FramingKind::Confluent && takeMessagePath(framing->payload);
    return bytes.substr(0, prefixed ? bytes.size() - framing->payload.size() : 0);
}

QString Framing::name() const
{
    return std::array{"", "", "Apicurio's framing", "single-object encoding", "AWS Glue's framing"}.at(
        static_cast<size_t>(kind));
}

Result<FramedSchema> FramedSchema::of(const Framing& framing, const SharedSchema& schema,
                                      const Schema::MessagePath& fallback, bool overridesMessage)
{
    FramedSchema framed{schema, fallback, framing.kind, std::string(framing.prefix)};
    std::string_view payload = framing.payload;
    if (schema->type() == Schema::Type::Protobuf && framing.kind == FramingKind::Confluent) {
        std::string_view inHeader = framing.restOfHeader.value_or("");
        const auto written = takeMessagePath(framing.restOfHeader ? inHeader : payload);
        if (!written) {
            return Failure(written.error());
        }
        framed.prefix += framing.payload.substr(0, framing.payload.size() - payload.size());
        if (!overridesMessage) {
            auto [path, rival] = schema->meantMessage(*written, payload);
            framed.message = std::move(path);
            framed.rivalMessage = std::move(rival);
        }
    } else if (schema->type() == Schema::Type::Protobuf && framing.kind != FramingKind::None) {
        return invalid(QString("Protobuf in %1 is not supported.").arg(framing.name()));
    }
    if (isCompressedGlue(framing.kind, framing.prefix)) {
        return expand(Compression::Zlib, payload).map([&](std::string expanded) {
            framed.payload = std::move(expanded);
            return framed;
        });
    }
    if (schema->isPlainBytes() && framing.kind == FramingKind::Confluent) {
        avro::appendLong(framed.payload, std::ssize(payload));
    }
    framed.payload += payload;
    return framed;
}

FramedSchema FramedSchema::withId(int id, const SharedSchema& schema, const Schema::MessagePath& message)
{
    FramedSchema framed{schema, message, FramingKind::Confluent};
    appendBigEndian(framed.prefix, id, numberPrefixBytes);
    if (message == Schema::MessagePath{0}) {
        framed.prefix += '\0';
    } else if (!message.empty()) {
        avro::appendLong(framed.prefix, std::ssize(message));
        std::ranges::for_each(message, [&](int index) { avro::appendLong(framed.prefix, index); });
    }
    return framed;
}

Result<Decoded> FramedSchema::decode() const
{
    return schema->decode(payload, message).map([this](Decoded decoded) {
        decoded.remark = decoded.remark.isEmpty() ? schema->typeName() : schema->typeName() + ' ' + decoded.remark;
        if (!rivalMessage.isEmpty()) {
            decoded.partial = true;
            decoded.warn(
                QString("If a Python client wrote this record, its message type is %1 instead.").arg(rivalMessage));
        }
        if (kind == FramingKind::SingleObject && schema->fingerprint() != qFromLittleEndian<quint64>(&prefix[2])) {
            decoded.warn("The record's schema fingerprint does not match, so it was written with a different schema.");
        }
        return decoded;
    });
}

Result<std::string> FramedSchema::encode(std::string_view json) const
{
    return schema->encode(json, message).map([this](const std::string& encoded) {
        std::string_view bytes = encoded;
        if (schema->isPlainBytes() && kind == FramingKind::Confluent) {
            avro::takeLong(bytes);
        }
        return prefix + (isCompressedGlue(kind, prefix) ? compress(Compression::Zlib, bytes) : std::string(bytes));
    });
}

} // namespace topicscope
