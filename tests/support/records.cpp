#include "tests/support/records.h"

#include <QProcess>
#include <QTest>

namespace topicscope::test {

QList<Serialized> serializedRecords()
{
    QList<Serialized> records;
    for (const QByteArray& line : contentOf(SOURCE_DIR "/tests/oracles/vectors/serializers.tsv").split('\n')) {
        if (const auto fields = line.split('\t'); fields[0] == "serialized") {
            Format format = Format::JsonSchema;
            if (fields[1].endsWith(".avsc")) {
                format = Format::Avro;
            } else if (fields[1].endsWith(".proto")) {
                format = Format::Protobuf;
            }
            records.append(
                {fields[1], fields[2], format, QByteArray::fromHex(fields[3]).toStdString(), fields[4].toStdString()});
        }
    }
    if (records.isEmpty()) {
        qFatal("The oracle gave no serialized record");
    }
    return records;
}

void put(const GatedCluster& cluster, const QString& topic, const std::vector<Draft>& drafts)
{
    const auto producer = must(must(Destination::open(*cluster, topic, {})).producer(cluster, std::ssize(drafts), {}));
    for (const Draft& draft : drafts) {
        send(*producer, draft, draft.partition.value_or(0), {});
    }
    producer->finish({});
    if (producer->report().delivered != std::ssize(drafts)) {
        qFatal("Not every record was delivered");
    }
}

QString quickTopic(const GatedCluster& cluster, const QString& stem, int partitions,
                   const QMap<QString, QString>& configs)
{
    QString name = uniqueName(stem);
    must(createTopic(cluster, {name, partitions, 1, configs}, {}));
    awaitOnEveryBroker(*cluster, name);
    return name;
}

QList<qint64> Found::offsets() const
{
    QList<qint64> list;
    for (const Record& record : records) {
        list.append(record.offset);
    }
    return list;
}

QStringList Found::values() const
{
    QStringList list;
    for (const Record& record : records) {
        list.append(QString::fromStdString(record.value.value_or("(null)")));
    }
    list.sort();
    return list;
}

Found scanAll(Cluster& cluster, const ScanRequest& request)
{
    Found found;
    const auto keep = [&](const QString& topic, const RecordView& record, const Codecs&) -> Result<> {
        found.records.push_back(Record::copyOf(topic, record));
        return {};
    };
    found.status = must(scan(cluster, request, {keep}, {}));
    return found;
}

QList<QByteArray> recordsByKcat(const Brokers& brokers, const QString& topic)
{
    // The output is binary, so it cannot go through Outcome's text.
    const QString end = "<end of record>";
    QProcess kcat;
    kcat.start("kcat", {"-b", brokers.address(), "-C", "-e", "-q", "-t", topic, "-f", "%T|%K|%k|%S|%s|%h" + end});
    if (!kcat.waitForFinished(60'000) || kcat.exitCode() != 0) {
        qFatal("kcat failed: %s", kcat.readAllStandardError().constData());
    }
    QList<QByteArray> records;
    for (const QString& record :
         QString::fromLatin1(QByteArrayView(kcat.readAllStandardOutput())).split(end, Qt::SkipEmptyParts)) {
        records.append(record.toLatin1());
    }
    std::ranges::sort(records);
    return records;
}

QByteArray asKcatPrints(const Draft& draft)
{
    const auto sized = [](const OwnedBytes& bytes) {
        return std::to_string(bytes ? std::ssize(*bytes) : -1) + '|' + bytes.value_or("") + '|';
    };
    std::string text = std::to_string(*draft.timestamp) + '|' + sized(draft.key) + sized(draft.value);
    for (const Header& header : draft.headers) {
        text += (&header == draft.headers.data() ? "" : ",") + header.name + '=' + header.value.value_or("NULL");
    }
    return QByteArray::fromStdString(text);
}

} // namespace topicscope::test
