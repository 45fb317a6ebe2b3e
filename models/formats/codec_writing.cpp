#include "models/cluster/windowed_key.h"
#include "models/formats/avro_container.h"
#include "models/formats/broker_schemas.h"
#include "models/formats/codec.h"
#include "models/formats/compression.h"
#include "models/formats/marks.h"
#include "models/formats/numbers.h"
#include "models/formats/plain_formats.h"
#include "models/formats/schema_registry.h"

namespace topicscope {
namespace {

/// JSON does not say which Protobuf message it is. With `unlessAmbiguous`, it must fit no other message of the file.
Result<std::string> encodeAsFirstMessage(const FramedSchema& framed, std::string_view text, bool unlessAmbiguous)
{
    auto bytes = framed.encode(text);
    const QStringList names = framed.schema->messageNames();
    const QString advice = "Choose the Protobuf message type with --value-message or --key-message, or in the window "
                           "by selecting Protobuf again.";
    if (!bytes && names.size() > 1) {
        bytes.error().advice =
            QString("Only the first of these message types was tried: %1. ").arg(names.join(", ").left(300)) + advice;
    }
    for (int index = 1; bytes && unlessAmbiguous && index < names.size(); ++index) {
        if (framed.schema->encode(text, {index})) {
            return invalid(QString("The JSON fits both %1 and %2.").arg(names[0], names[index]), advice);
        }
    }
    return bytes;
}

} // namespace

Result<FramedSchema> Codec::newFrame(const std::stop_token& stop) const
{
    if (m_local) {
        return FramedSchema{m_local, m_localMessage};
    }
    const std::scoped_lock lock(m_mutex);
    if (m_latest) {
        return *m_latest;
    }
    return readVersion(m_registry->client(), m_subject, 0, stop).and_then([&](const SubjectVersion& latest) {
        return m_registry->fetch(m_subject, {.number = latest.id}, stop).and_then([&](const SharedSchema& schema) {
            return schema->findMessage(m_choice.message).map([&](const Schema::MessagePath& path) {
                return *(m_latest = FramedSchema::withId(latest.id, schema, path));
            });
        });
    });
}

bool Codec::hasSubject(const std::stop_token& stop) const
{
    if (!m_registry || m_lacksSubject) {
        return false;
    }
    const auto frame = newFrame(stop);
    m_lacksSubject = !frame && frame.error().kind == ErrorKind::NotFound;
    return !m_lacksSubject;
}

Result<Decoded> Codec::skeleton(const std::stop_token& stop) const
{
    if (m_brokers) {
        m_brokers->prepare(-1, stop);
        return m_brokers->viewFor(std::nullopt, -1).map([](const auto& view) {
            return Decoded{view->skeleton, view->name};
        });
    }
    if (!m_local && !m_registry) {
        return fail(ErrorKind::NotFound, "The format has no schema.");
    }
    return newFrame(stop).map([this](const FramedSchema& framed) {
        return Decoded{.text = framed.schema->skeleton(framed.message),
                       .remark = framed.schema->typeName(),
                       .message =
                           m_choice.message.isEmpty() ? framed.schema->messageNames().value(0) : m_choice.message};
    });
}

Enumerations Codec::enumerations(const std::stop_token& stop) const
{
    if (m_brokers) {
        m_brokers->prepare(-1, stop);
        return m_brokers->viewFor(std::nullopt, -1)
            .map([](const auto& view) { return view->enumerations; })
            .value_or(Enumerations());
    }
    const auto framed = m_local || m_registry ? newFrame(stop) : cancelled();
    return framed ? framed->schema->enumerations(framed->message) : Enumerations();
}

Result<std::string> Codec::writeFramed(std::string_view text, Bytes original, const std::stop_token& stop,
                                       const RecordView& record) const
{
    const auto kept = original ? unframe(Framing::find(*original, m_part, record.headers), *original) : cancelled();
    if (kept) {
        return kept->encode(text);
    }
    return newFrame(stop).and_then([&](const FramedSchema& framed) {
        return m_choice.message.isEmpty() ? encodeAsFirstMessage(framed, text, m_choice.format == Format::TopicSchema)
                                          : framed.encode(text);
    });
}

Result<std::string> Codec::writeWindowed(std::string_view text, Bytes original, const std::stop_token& stop,
                                         const RecordView& record) const
{
    const Json json = Json::parse(text).value_or(Json());
    const Json* key = json.find("key");
    const auto start = exactInteger<std::int64_t>(json.textOf("window_start"));
    WindowedKey windowed{{},
                         start.value_or(0),
                         exactInteger<std::int64_t>(json.textOf("window_end")),
                         exactInteger<std::int32_t>(json.textOf("sequence"))};
    const size_t members = 2 + (windowed.endMs ? 1 : 0) + (windowed.sequence ? 1 : 0);
    if (!key || !start || json.items.size() != members) {
        return invalid(R"(A windowed key is JSON of the form {"key": "alice", "window_start": 1780000020000}.)");
    }
    const auto before = original ? WindowedKey::split(*original) : std::nullopt;
    // A string under a schema is shown like a plain one, so for a new key only the registry tells them apart.
    const bool framed = before ? hasSchemaFor(*original, record) : hasSubject(stop);
    const OwnedBytes plain = framed ? std::nullopt : textOrMarkedBytes(*key);
    if (!plain && !m_local && !m_registry) {
        return invalid("Without a schema, the key in a windowed key is a string.");
    }
    const auto bytes =
        plain ? *plain : writeFramed(key->compact(), before ? Bytes(before->key) : std::nullopt, stop, record);
    return bytes.map([&](const std::string& encoded) {
        windowed.key = encoded;
        return windowed.bytes();
    });
}

Result<std::string> Codec::write(std::string_view text, Bytes original, const std::stop_token& stop,
                                 const RecordView& record) const
{
    const Reading reading = original ? routeOf(*original, record, true).reading : Reading::Literal;
    if (reading == Reading::Container) {
        return avro::encodeContainer(text, *original);
    }
    if (m_choice.format == Format::Windowed || (m_choice.needsSchema() && reading == Reading::Windowed)) {
        return writeWindowed(text, original, stop, record);
    }
    if (!m_choice.needsSchema()) {
        return encodePlain(m_choice.format, text, original);
    }
    if (m_brokers) {
        // A message is sent without a version, so its readers take the newest.
        m_brokers->prepare(-1, stop);
        return m_brokers->viewFor(std::nullopt, -1).and_then([&](const auto& view) { return view->encode(text); });
    }
    return writeFramed(text, original, stop, record);
}

Result<std::string> Codec::encode(std::string_view text, Bytes original, const std::stop_token& stop,
                                  const RecordView& record) const
{
    prepare(original, record, stop);
    if (!original || routeOf(*original, record, false).reading != Reading::Compressed) {
        return write(text, original, stop, record);
    }
    const Compression compression = *compressionOf(*original);
    const std::string content = expand(compression, *original).value_or("");
    return write(text, content, stop, record).map([&](const std::string& bytes) {
        return compress(compression, bytes);
    });
}

} // namespace topicscope
