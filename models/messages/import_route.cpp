#include "models/messages/import_route.h"

#include "models/base/bytes.h"

#include <QRandomGenerator>

namespace topicscope {

ImportRoute::ImportRoute(const GatedCluster& cluster, const ImportRequest& request)
    : m_cluster(&cluster), m_request(&request), m_seed(QRandomGenerator::global()->generate())
{
}

Result<ImportRoute> ImportRoute::open(const GatedCluster& cluster, const ImportRequest& request,
                                      const std::stop_token& stop)
{
    const auto destination = Destination::open(*cluster, request.topic, stop);
    const auto codecs = Codecs::open(request.formats, request.topic, {request.registry, cluster->topicSchemas()});
    if (const auto error = firstError(destination, codecs)) {
        return Failure(*error);
    }
    if (request.partitioner->userCode()) {
        return invalid("A custom partitioner can be used only when sending a single record.");
    }
    return destination->checkPartition(request.partition.value_or(0)).map([&] {
        ImportRoute route(cluster, request);
        route.m_destination = *destination;
        route.m_codecs = *codecs;
        route.m_readers = TopicReaders::find(*cluster, request.topic, request.registry, stop);
        const auto usesFile = [](const FormatChoice& choice) {
            return choice.needsSchema() && !choice.schemaFile.isEmpty();
        };
        if (request.registry && (usesFile(request.formats.key) || usesFile(request.formats.value))) {
            route.m_readers.notes.append(
                "A schema from a file is written without an id, which Confluent's deserializers need. "
                "For those consumers, register the schema instead of using a file.");
        }
        return route;
    });
}

Placer ImportRoute::placer() const
{
    return {*m_request->partitioner, m_destination.topic.partitionCount(), m_seed};
}

Result<int> ImportRoute::prepare(Draft& draft, Placer& placer, const std::stop_token& stop) const
{
    draft.timestamp = m_request->newTimestamps ? std::nullopt : draft.timestamp;
    return encode(draft.key, *m_codecs.key, m_readers.key, stop)
        .and_then([&] { return encode(draft.value, *m_codecs.value, m_readers.value, stop); })
        .and_then([&] { return m_destination.check(**m_cluster, draft); })
        .and_then([&] { return place(draft, placer); });
}

Result<> ImportRoute::encode(OwnedBytes& bytes, const Codec& codec, const std::optional<ExpectedSchema>& expected,
                             const std::stop_token& stop) const
{
    const bool automatic = codec.choice().format == Format::Auto;
    if (!bytes || (automatic && !(expected && expected->fromBrokers))) {
        return {};
    }
    // An export holds the stored bytes, whereas a line is always text.
    if (const auto stored =
            automatic && m_request->file.format != FileFormat::Lines ? expected->reader->decode(*bytes) : cancelled();
        isWhole(stored)) {
        // Any four bytes are an INT32, for one, and so are the four digits of 4711.
        if (const auto encoded = expected->reader->encode(*bytes, std::nullopt, stop);
            encoded && *encoded != *bytes && expected->reader->encode(stored->text, std::nullopt, stop) == *bytes) {
            return invalid(QString("'%1' is ambiguous: it may be text to encode, or the already encoded form of %2.")
                               .arg(toText(*bytes).left(40), toText(stored->text).left(40)),
                           "Choose the format topic-schema to encode it, or text to send it as it is.");
        }
        // A key that is stored in Base64 has to be sent as its own bytes.
        if (&codec == m_codecs.value.get()) {
            return {};
        }
        bytes = stored->text;
    }
    if (*bytes == "null" && m_request->file.format == FileFormat::Lines &&
        (automatic || codec.choice().needsSchema())) {
        return invalid(
            "The word null is ambiguous: it may mean no bytes at all (a tombstone), or a null encoded with the schema.",
            "Use JSON Lines, which can express both. On the command line, --property null.marker=null makes it a "
            "tombstone.");
    }
    if (!isUtf8(*bytes)) {
        return invalid("The bytes are not text, so they seem to be encoded already.",
                       automatic ? "They do not fit the topic's schema."
                                 : "To send the bytes unchanged, do not choose a format.");
    }
    return (automatic ? *expected->reader : codec).encode(*bytes, std::nullopt, stop).map([&](std::string encoded) {
        bytes = std::move(encoded);
    });
}

Result<int> ImportRoute::place(const Draft& draft, Placer& placer) const
{
    if (m_request->partition) {
        return *m_request->partition;
    }
    if (!m_request->keepPartitions) {
        return placer.place(draft);
    }
    if (!draft.partition) {
        return invalid("The record has no partition number, so its partition cannot be kept.");
    }
    return m_destination.checkPartition(*draft.partition).map([&] { return *draft.partition; });
}

} // namespace topicscope
