#include "models/messages/topic_readers.h"

#include "models/formats/schema_registry.h"
#include "models/messages/scanner.h"

namespace topicscope {
namespace {

Result<ExpectedSchema> expectedUnder(const QString& subject, const Slot& slot, const SchemaSources& sources,
                                     const std::stop_token& stop)
{
    ExpectedSchema expected{.format = {.format = Format::TopicSchema, .subject = subject},
                            .fromBrokers = sources.brokers != nullptr};
    return Codec::open(expected.format, slot, sources).and_then([&](const std::shared_ptr<const Codec>& codec) {
        return codec->skeleton(stop).map([&](const Decoded& skeleton) {
            expected.reader = codec;
            expected.registry = sources.registry;
            expected.description =
                skeleton.remark + (expected.fromBrokers ? "" : ", under the subject " + codec->subject());
            if (const qsizetype type = Schema::typeNames.indexOf(skeleton.remark); type >= 0 && !expected.fromBrokers) {
                expected.format.format = formatOf(static_cast<Schema::Type>(type));
            }
            return expected;
        });
    });
}

/// Under another naming strategy than the default, only the records tell the subject.
Result<ExpectedSchema> expectedByRecords(const std::set<SchemaId>& ids, const Slot& slot, const SchemaSources& sources,
                                         const std::stop_token& stop)
{
    if (ids.empty()) {
        return fail(ErrorKind::NotFound, "No record carries a schema id.");
    }
    return versionsWithId(sources.registry->client(), *ids.begin(), slot.subject(), stop)
        .and_then([&](const std::vector<SubjectVersion>& versions) {
            return expectedUnder(versions.front().subject, slot, sources, stop);
        });
}

/// Blocks for a few seconds at most.
Result<> visitNewest(Cluster& cluster, const QString& topic, int records,
                     const std::function<void(const RecordView&)>& visit, const std::stop_token& stop)
{
    constexpr double mostSeconds = 3;
    const std::stop_source ending;
    const std::stop_callback forward(stop, [&ending] { ending.request_stop(); });
    const auto take = [&](const QString&, const RecordView& record, const Codecs&) {
        visit(record);
        return Result<>();
    };
    const auto watch = [&](const ScanStatus& status) {
        if (status.seconds > mostSeconds) {
            ending.request_stop();
        }
    };
    return scan(cluster, {.topics = {topic}, .start = {ScanStart::Kind::Newest, records}}, {take, watch},
                ending.get_token())
        .and_then([&](const ScanStatus& status) -> Result<> {
            if (!status.complete() && status.scanned == 0) {
                return fail(ErrorKind::Other, status.summary(), status.details().join('\n'));
            }
            return {};
        });
}

/// A Protobuf schema may have several messages. A new record is most likely of the same one as the newest.
void takeNewestMessage(ExpectedSchema& expected, Cluster& cluster, const Slot& slot, const std::stop_token& stop)
{
    const auto take = [&](const RecordView& record) {
        if (const Bytes bytes = slot.part == Part::Key ? record.key : record.value) {
            expected.reader->prepare(bytes, record, stop);
            const QString message = expected.reader->decode(*bytes, record).value_or(Decoded()).message;
            expected.format.message = message.isEmpty() ? expected.format.message : message;
        }
    };
    std::ignore = visitNewest(cluster, slot.topic, 1, take, stop);
}

} // namespace

Result<std::array<std::set<SchemaId>, 2>> recentSchemaIds(Cluster& cluster, const QString& topic, int records,
                                                          const std::shared_ptr<SchemaRegistry>& registry,
                                                          const std::stop_token& stop)
{
    const auto codecs = Codecs::open({}, topic, {registry});
    if (!codecs) {
        return Failure(codecs.error());
    }
    // A number or a UUID may start like a schema's id, so such short bytes count only if that schema reads them whole.
    const auto isGenuine = [&](std::string_view bytes, const Codec& codec, const RecordView& record) {
        constexpr size_t uuidBytes = 16;
        if (bytes.size() > uuidBytes) {
            return true;
        }
        codec.prepare(bytes, record, stop);
        const auto decoded = codec.decode(bytes, record);
        return isWhole(decoded) && decoded->schemaId;
    };
    std::array<std::set<SchemaId>, 2> ids;
    const auto note = [&](const RecordView& record) {
        for (const Part part : {Part::Key, Part::Value}) {
            const Bytes bytes = part == Part::Key ? record.key : record.value;
            if (const auto id = bytes ? Framing::find(*bytes, part, record.headers).id : std::nullopt;
                id && isGenuine(*bytes, part == Part::Key ? *codecs->key : *codecs->value, record)) {
                ids.at(static_cast<size_t>(part)).insert(*id);
            }
        }
    };
    return visitNewest(cluster, topic, records, note, stop).map([&] { return ids; });
}

QString ExpectedSchema::objection(Bytes bytes, const RecordView& record, const std::stop_token& stop) const
{
    if (!bytes) {
        return {};
    }
    reader->prepare(bytes, record, stop);
    const auto decoded = reader->decode(*bytes, record);
    if (!decoded) {
        return Error{.summary = decoded.error().summary, .detail = decoded.error().detail}.oneLine();
    }
    if (decoded->schemaId && format.format != Format::TopicSchema) {
        if (const auto schema = registry->known(reader->subject(), *decoded->schemaId);
            schema && formatOf((*schema)->type()) != format.format) {
            return QString("It is %1.").arg((*schema)->typeName());
        }
    }
    // Readers get past an odd field, but not past a broken rule of a JSON Schema.
    const QString warning = reader->inspect(*bytes, record)->warning;
    return decoded->leftOver > 0 || decoded->breaksRule || warning != decoded->warning ? warning : QString();
}

TopicReaders TopicReaders::find(Cluster& cluster, const QString& topic, const std::shared_ptr<SchemaRegistry>& registry,
                                const std::stop_token& stop)
{
    TopicReaders readers;
    const SchemaSources sources{registry, cluster.topicSchemas()};
    if (!sources.registry && !sources.brokers) {
        return readers;
    }
    std::optional<std::array<std::set<SchemaId>, 2>> recent;
    for (const Part part : {Part::Value, Part::Key}) {
        auto expected = expectedUnder({}, {topic, part}, sources, stop);
        if (!expected && expected.error().kind != ErrorKind::NotFound) {
            readers.notes.append(
                "The format that the topic's readers expect is unknown, so records are not checked against it. " +
                expected.error().summary);
            break;
        }
        if (!expected && registry && part == Part::Value) {
            recent = recentSchemaIds(cluster, topic, 1, registry, stop).value_or(std::array<std::set<SchemaId>, 2>());
        }
        if (!expected && recent) {
            expected = expectedByRecords(recent->at(static_cast<size_t>(part)), {topic, part}, sources, stop);
        }
        if (expected && expected->format.format == Format::Protobuf) {
            takeNewestMessage(*expected, cluster, {topic, part}, stop);
        }
        if (expected) {
            (part == Part::Key ? readers.key : readers.value) = *expected;
        }
    }
    if (readers.value && readers.value->fromBrokers) {
        readers.notes.append(
            "The message is encoded by the topic's newest schema, but Pulsar's WebSocket API cannot name "
            "that version in it. A consumer with an older schema, or with AUTO_CONSUME, may misread it.");
    }
    if (readers.key && readers.key->fromBrokers) {
        readers.notes.append(
            "Pulsar's WebSocket API cannot mark a key as Base64, so the key's own bytes are sent. Consumers "
            "decode them, but routing and compaction see a different key from the one that Pulsar's clients would "
            "send.");
    }
    return readers;
}

QString TopicReaders::objection(const Draft& draft, const std::stop_token& stop) const
{
    const std::vector<HeaderView> headers = viewsOf(draft.headers);
    const RecordView record{.key = draft.key, .value = draft.value, .headers = headers};
    const QString sentence = "The topic's readers expect %1, and could not decode the %2. %3";
    if (const QString reason = value ? value->objection(record.value, record, stop) : ""; !reason.isEmpty()) {
        return sentence.arg(value->description, "value", reason);
    }
    QString reason = key ? key->objection(record.key, record, stop) : "";
    if (reason.isEmpty() && key && key->fromBrokers && draft.key &&
        key->reader->encode(key->reader->decode(*draft.key)->text, std::nullopt, stop) != *draft.key) {
        reason = "Consumers would read the Base64 text as the key. Edit the key to have it encoded again.";
    }
    return reason.isEmpty() ? reason : sentence.arg(key->description, "key", reason);
}

} // namespace topicscope
