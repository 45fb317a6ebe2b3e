#include "models/pulsar/wire.h"

#include "models/base/bytes.h"

#include <QDateTime>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QSet>
#include <QtEndian>

#include <google/protobuf/unknown_field_set.h>

namespace topicscope::pulsar {

namespace {

using google::protobuf::UnknownField;

/// A Protobuf message, read by its fields' numbers.
class Fields {
public:
    explicit Fields(std::string_view bytes)
        : m_valid(m_set.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
    {
    }

    [[nodiscard]] bool valid() const { return m_valid; }

    [[nodiscard]] std::int64_t number(int field, std::int64_t absent = 0) const
    {
        for (int i = 0; i < m_set.field_count(); ++i) {
            if (const UnknownField& each = m_set.field(i);
                each.number() == field && each.type() == UnknownField::TYPE_VARINT) {
                return static_cast<std::int64_t>(each.varint());
            }
        }
        return absent;
    }

    [[nodiscard]] std::vector<std::string_view> texts(int field) const
    {
        std::vector<std::string_view> found;
        for (int i = 0; i < m_set.field_count(); ++i) {
            if (const UnknownField& each = m_set.field(i);
                each.number() == field && each.type() == UnknownField::TYPE_LENGTH_DELIMITED) {
                found.emplace_back(each.length_delimited());
            }
        }
        return found;
    }

    [[nodiscard]] OwnedBytes text(int field) const
    {
        const auto found = texts(field);
        return found.empty() ? OwnedBytes() : OwnedBytes(found.back());
    }

private:
    google::protobuf::UnknownFieldSet m_set;
    bool m_valid;
};

/// The numbers of the fields in PulsarApi.proto.
namespace id_field {
constexpr int ledger = 1, entry = 2, partition = 3, batchIndex = 4, batchSize = 6;
}
namespace single_field {
constexpr int property = 1, key = 2, payloadSize = 3, compactedOut = 4, eventTime = 5, nullValue = 9, nullKey = 10;
}

Failure malformed(const QString& what)
{
    return fail(ErrorKind::Other, QString("The broker sent a malformed %1.").arg(what));
}

MessageId idOf(const Fields& fields)
{
    return {fields.number(id_field::ledger, -1), fields.number(id_field::entry, -1),
            static_cast<int>(fields.number(id_field::partition, -1)),
            static_cast<int>(fields.number(id_field::batchIndex, -1))};
}

Fields fieldsOf(const QJsonValue& base64)
{
    return Fields(QByteArray::fromBase64(base64.toString().toLatin1()).toStdString());
}

std::int64_t timeOf(const QString& text)
{
    const QDateTime time = text.isEmpty() ? QDateTime() : QDateTime::fromString(text, Qt::ISODateWithMs);
    return time.isValid() && time.toMSecsSinceEpoch() > 0 ? time.toMSecsSinceEpoch() : noTimestamp;
}

std::vector<Header> headersOf(const QJsonObject& properties)
{
    std::vector<Header> headers;
    for (auto each = properties.begin(); each != properties.end(); ++each) {
        headers.push_back({each.key().toStdString(), each.value().toString().toStdString()});
    }
    return headers;
}

/// Before Pulsar 3.1, each property has a header of its own.
QJsonObject propertiesOf(const HttpReply& reply)
{
    if (reply.headers.contains("x-pulsar-property")) {
        return QJsonDocument::fromJson(QString::fromLatin1(reply.headers["x-pulsar-property"]).toUtf8()).object();
    }
    const QByteArray prefix = "x-pulsar-property-";
    QJsonObject properties;
    for (const auto& [name, value] : reply.exactHeaders) {
        if (name.toLower().startsWith(prefix)) {
            properties[QString::fromLatin1(name.mid(prefix.size()))] = QString::fromLatin1(value);
        }
    }
    // The broker adds these two for a producer that may split its messages.
    properties.remove("TOTAL-CHUNKS");
    properties.remove("CHUNK-ID");
    return properties;
}

std::int64_t schemaVersionOf(const HttpReply& reply)
{
    const QByteArray bytes = QByteArray::fromBase64(reply.headers.value("x-pulsar-base64-schema-version"));
    return bytes.size() == sizeof(qint64) ? qFromBigEndian<qint64>(bytes.constData()) : -1;
}

/// Each message is its metadata's length in four bytes, that metadata, and its payload.
Result<std::vector<Record>> splitBatch(std::string_view rest, int count, std::int64_t published)
{
    std::vector<Record> records;
    for (int index = 0; index < count; ++index) {
        if (rest.size() < 4 || qFromBigEndian<quint32>(rest.data()) > rest.size() - 4) {
            return malformed("batch");
        }
        const size_t length = qFromBigEndian<quint32>(rest.data());
        const Fields single(rest.substr(4, length));
        rest.remove_prefix(4 + length);
        const auto size = static_cast<size_t>(single.number(single_field::payloadSize));
        if (!single.valid() || size > rest.size()) {
            return malformed("batch");
        }
        const std::int64_t eventTime = single.number(single_field::eventTime);
        Record record{
            .timestamp = published, .id = {.batchIndex = index}, .eventTime = eventTime > 0 ? eventTime : noTimestamp};
        record.key = single.number(single_field::nullKey) != 0 ? OwnedBytes() : single.text(single_field::key);
        record.value = single.number(single_field::nullValue) != 0 ? OwnedBytes() : OwnedBytes(rest.substr(0, size));
        rest.remove_prefix(size);
        // Collect the properties in a QJsonObject, so that REST and WebSocket yield the same order.
        QJsonObject properties;
        for (const std::string_view property : single.texts(single_field::property)) {
            const Fields pair(property);
            properties[toText(pair.text(1).value_or(""))] = toText(pair.text(2).value_or(""));
        }
        record.headers = headersOf(properties);
        if (single.number(single_field::compactedOut) == 0) {
            records.push_back(std::move(record));
        }
    }
    return records;
}

} // namespace

std::int64_t publishTimeOf(const HttpReply& entry)
{
    return timeOf(QString::fromLatin1(entry.headers.value("x-pulsar-publish-time")));
}

Result<Entry> parseEntry(const HttpReply& reply)
{
    const auto has = [&](const char* name) { return reply.headers.contains(QByteArray("x-pulsar-") + name); };
    const auto header = [&](const char* name) {
        return QString::fromLatin1(reply.headers.value(QByteArray("x-pulsar-") + name));
    };
    if (!has("publish-time")) {
        return fail(ErrorKind::Other, "The entry came without its X-Pulsar headers.", {},
                    "A proxy may be removing those headers.");
    }
    if (has("marker-type") || header("txn-aborted") == "true") {
        return Entry{Entry::Kind::Hidden};
    }
    if (header("txn-uncommitted") == "true") {
        return Entry{Entry::Kind::Uncommitted};
    }
    if (header("property-total-chunks").toInt() > 1) {
        return Entry{.kind = Entry::Kind::Chunk,
                     .exact = false,
                     .chunk = header("property-chunk-id").toInt(),
                     .schemaVersion = schemaVersionOf(reply)};
    }
    const std::int64_t published = publishTimeOf(reply);
    if (has("num-batch-message") && header("is-encrypted") != "true") {
        return splitBatch(reply.body, header("num-batch-message").toInt(), published)
            .map([&](std::vector<Record> records) {
                return Entry{.records = std::move(records), .schemaVersion = schemaVersionOf(reply)};
            });
    }
    Record record{.timestamp = published, .eventTime = timeOf(header("event-time"))};
    record.key = has("partition-key") ? OwnedBytes(header("partition-key").toStdString()) : OwnedBytes();
    record.value = header("null-value") == "true" ? OwnedBytes() : reply.body;
    record.headers = headersOf(propertiesOf(reply));
    const bool exact =
        !header("partition-key").contains(' ') && std::ranges::none_of(record.headers, [](const Header& each) {
            return (each.name + *each.value).find(' ') != std::string::npos;
        });
    return Entry{.records = {std::move(record)}, .exact = exact, .schemaVersion = schemaVersionOf(reply)};
}

Result<Delivery> parseDelivery(const QByteArray& frame)
{
    const QJsonObject json = QJsonDocument::fromJson(frame).object();
    if (!json["messageId"].isString()) {
        return malformed("message");
    }
    const Fields id = fieldsOf(json["messageId"]);
    Record record{.timestamp = timeOf(json["publishTime"].toString()),
                  .id = idOf(id),
                  .eventTime = timeOf(json["eventTime"].toString())};
    record.key = json["key"].isString() ? OwnedBytes(json["key"].toString().toStdString()) : OwnedBytes();
    record.value = QByteArray::fromBase64(json["payload"].toString().toLatin1()).toStdString();
    record.headers = headersOf(json["properties"].toObject());
    const bool endsEntry =
        record.id.batchIndex < 0 || record.id.batchIndex + std::int64_t{1} == id.number(id_field::batchSize);
    return Delivery{std::move(record), endsEntry, R"({"messageId":")" + json["messageId"].toString() + "\"}"};
}

QString startAfter(const MessageId& id)
{
    google::protobuf::UnknownFieldSet fields;
    fields.AddVarint(id_field::ledger, id.ledger);
    fields.AddVarint(id_field::entry, id.entry);
    fields.AddVarint(id_field::batchIndex, INT32_MAX);
    std::string bytes;
    fields.SerializeToString(&bytes);
    return QString::fromStdString(toBase64(bytes));
}

std::vector<std::pair<int, int>> hashRangesOf(const QJsonValue& consumer)
{
    const QJsonValue arrays = consumer["keyHashRangeArrays"];
    std::vector<std::pair<int, int>> ranges;
    for (const QJsonValue each : (arrays.isArray() ? arrays : consumer["keyHashRanges"]).toArray()) {
        const QJsonArray range =
            each.isArray() ? each.toArray() : QJsonDocument::fromJson(each.toString().toUtf8()).array();
        if (range.size() == 2) {
            ranges.emplace_back(range[0].toInt(), range[1].toInt());
        }
    }
    return ranges;
}

Result<> checkSendable(const OutgoingRecord& record)
{
    if (!record.value) {
        return invalid("Pulsar's WebSocket API cannot send a null value.",
                       "Send an empty value instead. Compaction treats that as a deletion too.");
    }
    if (record.key && !isUtf8(*record.key)) {
        return invalid("The key is not UTF-8 text, and Pulsar's WebSocket API can send only text keys.",
                       "Send the key as Base64 text. Pulsar hashes binary keys in that form.");
    }
    QSet<QString> names;
    for (const HeaderView& header : record.headers) {
        const QString name = toText(header.name);
        if (!header.value || !isUtf8(header.name) || !isUtf8(*header.value)) {
            return invalid(
                QString("The property '%1' is null or binary, but Pulsar's properties must be text.").arg(name));
        }
        if (names.contains(name)) {
            return invalid(QString("The property '%1' is given twice, and Pulsar would keep only one.").arg(name));
        }
        names.insert(name);
    }
    return {};
}

QString sendFrame(const OutgoingRecord& record, std::int64_t sequence)
{
    QJsonObject json{{"context", QString::number(sequence)},
                     {"payload", QString::fromLatin1(borrowed(record.value.value_or("")).toBase64())}};
    if (record.key) {
        json["key"] = toText(*record.key);
    }
    QJsonObject properties;
    for (const HeaderView& header : record.headers) {
        properties[toText(header.name)] = toText(header.value.value_or(""));
    }
    if (!properties.isEmpty()) {
        json["properties"] = properties;
    }
    if (record.eventTime > 0) {
        json["eventTime"] = QDateTime::fromMSecsSinceEpoch(record.eventTime, Qt::UTC).toString(Qt::ISODateWithMs);
    }
    return QString::fromUtf8(QJsonDocument(json).toJson(QJsonDocument::Compact));
}

Receipt parseReceipt(const QByteArray& frame)
{
    const QJsonObject json = QJsonDocument::fromJson(frame).object();
    const std::int64_t sequence = json["context"].toString("-1").toLongLong();
    if (json["result"] != "ok") {
        const QString reason = json["errorMsg"].toString(json["result"].toString()).left(500);
        return {sequence, reason.contains("Timeout")
                              ? fail(ErrorKind::TimedOut, "The message was not acknowledged in time.", reason)
                              : fail(ErrorKind::Other, "The broker refused the message.", reason)};
    }
    return {sequence, idOf(fieldsOf(json["messageId"]))};
}

} // namespace topicscope::pulsar
