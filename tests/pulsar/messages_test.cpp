#include "models/net/http.h"
#include "tests/support/pulsar.h"
#include "tests/support/records.h"

#include <QJsonDocument>
#include <QTest>

#include <thread>

using namespace topicscope;
using namespace topicscope::test;

namespace {

QJsonArray awkwardMessages()
{
    QJsonArray messages = numberedMessages(60);
    messages.insert(30, QJsonObject{{"key", "日本語 🔥"},
                                    {"value", "ü"},
                                    {"properties", QJsonObject{{"größe", "大"}, {"b", ""}}},
                                    {"event_time", 1'700'000'000'123LL}});
    messages.insert(40, QJsonObject{{"key", "tombstone"}, {"value", QJsonValue()}});
    messages.insert(50, QJsonObject{{"value", ""}});
    return messages;
}

/// In the form in which the Java client is given it.
QJsonObject asSent(const Record& record)
{
    QJsonObject message{{"value", record.value ? QString::fromStdString(*record.value) : QJsonValue()}};
    QJsonObject properties;
    for (const Header& header : record.headers) {
        properties[QString::fromStdString(header.name)] = QString::fromStdString(header.value.value_or(""));
    }
    if (record.key) {
        message["key"] = QString::fromStdString(*record.key);
    }
    if (!properties.isEmpty()) {
        message["properties"] = properties;
    }
    if (record.eventTime >= 0) {
        message["event_time"] = qint64{record.eventTime};
    }
    return message;
}

} // namespace

class PulsarMessagesTest : public QObject {
    Q_OBJECT

    Pulsar m_pulsar;
    GatedCluster m_cluster = m_pulsar.connect().cluster;

private slots:
    void messagesAreQueriedAndCopiedWithAResume()
    {
        const QString from = m_pulsar.newTopic("queried", 2);
        const QString to = m_pulsar.newTopic("copied", 0);
        const QStringList ids = m_pulsar.send(from + "-partition-1", awkwardMessages());
        QCOMPARE(m_pulsar
                     .cli({"query", "--csv",
                           "select count(*) n, count(value) v, max(headers ->> 'größe') h from " + shortName(from)})
                     .lines()
                     .value(1),
                 "63,62,\"大\"");
        // The Java client wrote to the partition as to a plain topic, so its ids name no partition.
        QCOMPARE(
            m_pulsar.cli({"query", "select message_id from \"" + from + "\" where key = 'tombstone'"}).lines().value(1),
            ids[40].section(':', 0, 1) + ":1");

        // Pulsar's WebSocket API cannot send the tombstone, so the copy stops there.
        const QStringList copy{"copy", "--topic", from, "--to-topic", to, "--json"};
        const QJsonObject stopped = m_pulsar.cli(copy).jsonLines().value(0);
        QVERIFY(stopped["delivered"] == 40 && stopped["refused"] == 1);
        QCOMPARE(m_pulsar.cli(copy + QStringList{"--resume", "--skip-refused"}).jsonLines().value(0)["delivered"], 22);
        QJsonArray copied;
        for (const Record& record : scanAll(*m_cluster, {.topics = {to}}).records) {
            copied.append(asSent(record));
        }
        QJsonArray expected = awkwardMessages();
        expected.removeAt(40);
        QCOMPARE(copied, expected);
    }

    // streamnative/pulsarctl#1623
    void aPartitionedTopicIsReadAsAWhole()
    {
        const QString topic = m_pulsar.newTopic("pair", 2);
        m_pulsar.send(topic + "-partition-0", {QJsonObject{{"value", "left"}}});
        m_pulsar.send(topic + "-partition-1", {QJsonObject{{"value", "right"}}});
        QStringList lines = m_pulsar.cli({"consume", "--topic", shortName(topic), "--exit-at-end"}).lines();
        lines.sort();
        QCOMPARE(lines, (QStringList{"left", "right"}));
    }

    void whatJavaSentIsReadUnaltered_data()
    {
        QTest::addColumn<QJsonObject>("options");
        QTest::newRow("unbatched") << QJsonObject();
        QTest::newRow("small batches") << QJsonObject{{"batch", 2}, {"compression", "LZ4"}};
        QTest::newRow("one batch") << QJsonObject{{"batch", 100}, {"compression", "ZSTD"}};
    }

    void whatJavaSentIsReadUnaltered()
    {
        QFETCH(QJsonObject, options);
        const QString topic = m_pulsar.newTopic("exact", 0);
        const QJsonArray messages = awkwardMessages();
        const QStringList ids = m_pulsar.send(topic, messages, options);
        const Found found = scanAll(*m_cluster, {.topics = {topic}});
        QVERIFY2(found.status.complete(), qPrintable(found.status.details().join('\n')));
        QCOMPARE(std::ssize(found.records), messages.size());
        for (qsizetype i = 0; i < messages.size(); ++i) {
            QCOMPARE(asSent(found.records[i]), messages[i].toObject());
            QCOMPARE(found.records[i].id.text(), ids[i]);
        }
        const auto idsFrom = [&](const ScanStart& start) {
            QStringList read;
            for (const Record& record : scanAll(*m_cluster, {.topics = {topic}, .start = start}).records) {
                read.append(record.id.text());
            }
            return read;
        };
        QCOMPARE(idsFrom({ScanStart::Kind::Offset, 0, MessageId::parse(ids[45])}), ids.mid(45));
        QCOMPARE(idsFrom({ScanStart::Kind::Newest, 5}), ids.last(5));
    }

    void aChunkedMessageIsJoined()
    {
        const QString topic = m_pulsar.newTopic("chunks", 1);
        const QStringList values{"a", QString("b123456789").repeated(500), "c"};
        QJsonArray messages;
        for (const QString& value : values) {
            messages.append(QJsonObject{{"value", value}});
        }
        m_pulsar.send(topic, messages, {{"chunk", 1000}});
        QCOMPARE(scanAll(*m_cluster, {.topics = {topic}}).values(), values);
    }

    void searchingAndDiagnosisLeaveNothingBehind()
    {
        const QString topic = m_pulsar.newTopic("search", 4);
        m_pulsar.send(topic, numberedMessages(1500), {{"hash", "Murmur3_32Hash"}});
        m_pulsar.ask("unload", {{"topic", topic}});
        m_pulsar.send(topic, numberedMessages(1500), {{"hash", "Murmur3_32Hash"}, {"batch", 100}});
        const QJsonValue before = m_pulsar.ask("topics", {{"name", defaultNamespace}});
        const Found found = scanAll(*m_cluster, {.topics = {topic}, .query = {.key = "key-1234"}});
        QCOMPARE(found.values(), QStringList(2, "value-1234"));
        QVERIFY(found.status.complete() && found.status.scanned == 3000);
        VERIFY_HAS(m_pulsar.cli({"diagnose", "--topic", topic}).out, "Murmur3");
        for (const char* command : {"consume", "produce", "diagnose"}) {
            VERIFY_HAS(m_pulsar.cli({command, "--topic", "missing"}, "x").err, "does not exist");
        }
        QCOMPARE(m_pulsar.ask("topics", {{"name", defaultNamespace}}), before);
        AWAIT_EQUAL(m_pulsar.ask("stats", {{"topic", topic}})["subscriptions"].toObject(), QJsonObject());
    }

    void entriesDeletedAheadOfAReadAreCounted()
    {
        const QString topic = m_pulsar.newTopic("overtaken", 0);
        m_pulsar.send(topic, numberedMessages(100));
        // An unload closes the ledger, and only a closed ledger can be deleted.
        m_pulsar.ask("unload", {{"topic", topic}});
        m_pulsar.send(topic, numberedMessages(1));
        const HttpRequest truncation{m_pulsar.url() + "/admin/v2/" + QString(topic).remove(":/") + "/truncate",
                                     "DELETE"};
        long answer = 0;
        const auto truncateOnce = [&](const QString&, const RecordView&, const Codecs&) {
            answer = answer == 0 ? must(HttpClient().send(truncation, {}, {})).status : answer;
            return Result<>();
        };
        const ScanStatus status = must(scan(*m_cluster, {.topics = {topic}}, {truncateOnce}, {}));
        QCOMPARE(answer, 204);
        VERIFY_HAS(status.summary(), "Incomplete");
        VERIFY_HAS(status.details().join(' '),
                   QString("Retention deleted %1 of the requested entries").arg(101 - status.scanned));
    }

    void aTailGoesOnThroughAnUnload()
    {
        const QString topic = m_pulsar.newTopic("tail", 3);
        m_pulsar.send(topic, numberedMessages(5));
        std::atomic<int> seen = 0;
        std::atomic<bool> following = false;
        const std::jthread tail([&](const std::stop_token& stop) {
            const auto count = [&](const QString&, const RecordView&, const Codecs&) {
                ++seen;
                return Result<>();
            };
            std::ignore = scan(*m_cluster, {.topics = {topic}, .start = {ScanStart::Kind::End}, .follow = true},
                               {count, [&](const ScanStatus&) { following = true; }}, stop);
        });
        AWAIT(following);
        m_pulsar.send(topic, numberedMessages(200));
        AWAIT_EQUAL(seen, 200);
        m_pulsar.ask("unload", {{"topic", topic}});
        m_pulsar.send(topic, numberedMessages(30), {{"batch", 4}});
        AWAIT_EQUAL(seen, 230);
    }

    void javaReceivesWhatWeSendWhereItWouldHavePutIt()
    {
        const QString source = m_pulsar.newTopic("source", 5);
        const QString copy = m_pulsar.newTopic("copy", 5);
        QJsonArray messages = awkwardMessages();
        messages.removeAt(50);
        messages.removeAt(40);
        m_pulsar.send(source, messages);
        const QByteArray exported =
            m_pulsar.cli({"consume", "--topic", source, "--exit-at-end", "--json"}).out.toUtf8();
        QCOMPARE(m_pulsar.cli({"produce", "--topic", shortName(copy), "--format", "jsonl"}, exported).exitCode, 0);
        const auto contents = [&](const QString& topic) {
            m_pulsar.ask("subscribe", {{"topic", topic}, {"name", shortName(topic)}});
            QMap<QString, QJsonObject> byKey;
            for (const QJsonValue message : m_pulsar.receive(shortName(topic), messages.size())) {
                (byKey[message["key"].toString()] = message.toObject()).remove("id");
            }
            return byKey;
        };
        QCOMPARE(contents(copy), contents(source));
    }

    void aCompactedCopyIsToldOf()
    {
        const QString topic = m_pulsar.newTopic("compacted", 0);
        m_pulsar.send(topic, numberedMessages(3));
        m_pulsar.ask("compact", {{"topic", topic}});
        AWAIT(scanAll(*m_cluster, {.topics = {topic}}).status.notes.join(' ').contains("compacted copy"));
        QVERIFY(!m_pulsar.cli({"groups", "--list"}).out.contains("__compaction"));
    }

    void whatWebSocketCannotCarryIsRefusedBeforeAnythingIsSent()
    {
        const QString topic = m_pulsar.newTopic("refused", 1);
        const Outcome outcome =
            m_pulsar.cli({"produce", "--topic", topic, "--format", "jsonl"}, "{\"value\":\"a\"}\n{\"value\":null}\n");
        VERIFY_HAS(outcome.err, "cannot send a null value");
        QCOMPARE(m_pulsar.ask("stats", {{"topic", topic}})["msgInCounter"].toInt(-1), 0);
        VERIFY_HAS(sendOne(m_cluster, topic, {.value = std::string(2 << 20, 'v')}, 0, {}).error().text(),
                   "webSocketMaxTextFrameSize");
    }
};

QTEST_GUILESS_MAIN(PulsarMessagesTest)
#include "messages_test.moc"
