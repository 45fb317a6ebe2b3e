#include "models/kafka/wire/client.h"
#include "tests/support/batches.h"
#include "tests/support/kafka_clients.h"
#include "tests/support/records.h"

#include <QDateTime>
#include <QJsonDocument>
#include <QProcess>
#include <QRegularExpression>

#include <numeric>
#include <random>
#include <set>

using namespace topicscope;
using namespace topicscope::test;

namespace {

/// As RealKafka.java prints a record.
QString lineOf(const QString& isolation, const Record& record)
{
    const auto hex = [](const OwnedBytes& bytes) {
        return bytes ? 'x' + QString(QByteArray::fromStdString(*bytes).toHex()) : "null";
    };
    QStringList parts{isolation,
                      record.topic,
                      QString::number(record.partition),
                      QString::number(record.offset),
                      QString::number(record.timestamp),
                      hex(record.key),
                      hex(record.value)};
    for (const Header& header : record.headers) {
        parts.append(hex(header.name) + '=' + hex(header.value));
    }
    return parts.join(' ');
}

} // namespace

/// Checks that a read either has every record, or says which are missing.
class WholeReadsTest : public QObject {
    Q_OBJECT

    const Brokers m_brokers{{"--brokers", "1", "--set", "log.cleaner.backoff.ms=100"}};
    const GatedCluster m_cluster = m_brokers.connect().cluster;
    const std::shared_ptr<Cluster> m_native = withoutWire(m_brokers.address());

    Cluster& client()
    {
        const QFETCH(bool, wire);
        return wire ? *m_cluster : *m_native;
    }

    Outcome consume(const QStringList& arguments) const { return m_brokers.cli(QStringList{"consume"} + arguments); }

    /// Changes partition 0's segment under the running broker.
    void editSegment(const QString& topic, const std::function<void(QByteArray&)>& edit, int firstOffset = 0) const
    {
        QFile segment(m_brokers.dataFolder(1) + '/' + topic +
                      QString("-0/%1.log").arg(firstOffset, 20, 10, QChar('0')));
        QVERIFY(segment.open(QIODevice::ReadWrite));
        QByteArray bytes = segment.readAll();
        edit(bytes);
        QVERIFY(segment.seek(0) && segment.write(bytes) == bytes.size());
    }

    /// Twenty megabytes, which is more than any reader fetches ahead.
    QString longTopic(const QString& stem) const
    {
        QString topic = quickTopic(m_cluster, stem, 1);
        m_brokers.kcat({"-P", "-t", topic}, (QByteArray(400, 'x') + '\n').repeated(50'000));
        return topic;
    }

    /// Holds the read up at its first record, while `meanwhile` runs.
    static Found scanAround(Cluster& cluster, const ScanRequest& request, const std::function<void()>& meanwhile)
    {
        Found found;
        const auto keep = [&](const QString& topic, const RecordView& record, const Codecs&) -> Result<> {
            if (found.records.empty()) {
                meanwhile();
            }
            found.records.push_back(Record::copyOf(topic, record));
            return {};
        };
        found.status = must(scan(cluster, request, {keep}, {}));
        return found;
    }

    /// Each draft's value is its timestamp, less the time that is returned.
    std::int64_t putStamped(const QString& topic, int partition, const QList<int>& times) const
    {
        static const std::int64_t base = QDateTime::currentMSecsSinceEpoch() - 1'000'000;
        std::vector<Draft> drafts;
        for (const int time : times) {
            drafts.push_back({.value = std::to_string(time), .timestamp = base + time, .partition = partition});
        }
        put(m_cluster, topic, drafts);
        return base;
    }

private slots:
    void theRecordsAreThoseOfKafkasJavaConsumer()
    {
        const QStringList topics{
            quickTopic(m_cluster, "plain", 2),
            quickTopic(m_cluster, "appended", 2, {{"message.timestamp.type", "LogAppendTime"}}),
            quickTopic(m_cluster, "compacted", 2, {{"segment.ms", "100"}, {"min.cleanable.dirty.ratio", "0"}})};
        const QString seed = "14";
        // The topic is compacted only afterwards, so that the log holds still while both clients read it.
        realKafka(QStringList{"write", m_brokers.address(), seed} + topics);
        const auto compactedCount = [&] {
            return scanAll(*m_cluster, {.topics = {topics[2]}, .isolation = Isolation::Uncommitted}).status.scanned;
        };
        const std::int64_t uncompacted = compactedCount();
        must(setTopicConfig(m_cluster, topics[2], "cleanup.policy", "compact", {}));
        AWAIT_WITHIN(60s, compactedCount() < uncompacted * 3 / 4);
        // This stops the cleaner but keeps the policy, by which a short read tells a gap at a segment's end from
        // damage.
        must(setTopicConfig(m_cluster, topics[2], "min.compaction.lag.ms", "86400000", {}));
        QTest::qWait(1000);

        QStringList expected = realKafka(QStringList{"read", m_brokers.address()} + topics).lines();
        expected.sort();
        QStringList ours;
        QSet<BatchCodec> codecs;
        std::minstd_rand random(seed.toUInt());
        for (const auto& [name, isolation] :
             {std::pair{"read_committed", Isolation::Committed}, {"read_uncommitted", Isolation::Uncommitted}}) {
            for (const QString& topic : topics) {
                const Found all = scanAll(*m_cluster, {.topics = {topic}, .isolation = isolation});
                const bool heldBack = all.status.details().join(' ').contains("open transaction");
                VERIFY_HAS(all.status.summary(), heldBack ? "Complete for the chosen range:" : "Complete:");
                for (const Record& record : all.records) {
                    ours.append(lineOf(name, record));
                }
                // A read may begin and end anywhere: in a batch, in a gap, or in an aborted transaction.
                const auto reader = must(m_cluster->reader(isolation));
                const std::int64_t last = std::ranges::max(all.records, {}, [](const Record& record) {
                                              return record.partition == 0 ? record.offset : 0;
                                          }).offset;
                for (int trial = 0; trial < 30; ++trial) {
                    const auto [from, to] = std::minmax(
                        {static_cast<std::int64_t>(random() % last), static_cast<std::int64_t>(random() % last)});
                    QList<qint64> offsets;
                    must(reader->readAll({{topic, 0, from, to}},
                                         [&](const RecordView& record) {
                                             offsets.append(record.offset);
                                             codecs.insert(record.batch->codec);
                                             return true;
                                         },
                                         {}));
                    Found part = {all.records};
                    std::erase_if(part.records, [&](const Record& record) {
                        return record.partition != 0 || record.offset < from || record.offset >= to;
                    });
                    QCOMPARE(offsets, part.offsets());
                }
            }
        }
        ours.sort();
        QCOMPARE(ours, expected);
        QCOMPARE(codecs.size(), 5);
        const qsizetype committed = expected.filter("read_committed").size();
        QVERIFY(committed > 2000 && committed < expected.size() - committed - 1000);

        // A topic that is no longer compacted keeps its gaps, which a whole read knows by the log's own signs.
        const std::int64_t compacted = compactedCount();
        must(setTopicConfig(m_cluster, topics[2], "cleanup.policy", "delete", {}));
        const Found afterwards = scanAll(*m_cluster, {.topics = {topics[2]}, .isolation = Isolation::Uncommitted});
        VERIFY_HAS(afterwards.status.summary(), "Complete");
        QCOMPARE(afterwards.status.scanned, compacted);
    }

    void librdkafkasCodecsAreReadToo()
    {
        const QString topic = quickTopic(m_cluster, "codecs", 1);
        for (const char* codec : {"gzip", "snappy", "lz4", "zstd"}) {
            m_brokers.kcat({"-P", "-t", topic, "-z", codec}, (QByteArray(codec).repeated(100) + '\n').repeated(3000));
        }
        QCOMPARE(consume({"--topic", topic, "--exit-at-end"}).out, m_brokers.kcat({"-C", "-e", "-q", "-t", topic}).out);
    }

    void aFlippedByteIsReportedAndTheReadGoesOn_data() { addClientRows(); }

    void aFlippedByteIsReportedAndTheReadGoesOn()
    {
        const QString topic = quickTopic(m_cluster, "flipped", 1);
        for (const char* value : {"first", R"({"amount":100})", "third", "last 100"}) {
            m_brokers.kcat({"-P", "-t", topic}, value);
        }
        editSegment(topic, [](QByteArray& bytes) { bytes.replace(":100", ":900").replace("last 100", "last 900"); });
        const Found found = scanAll(client(), {.topics = {topic}});
        QCOMPARE(found.values(), (QStringList{"first", "third"}));
        VERIFY_HAS(found.status.summary(), "Incomplete");
        QCOMPARE(found.status.details().filter("corrupt").size(), 2);

        const Outcome outcome = consume({"--topic", topic, "--exit-at-end"});
        QCOMPARE(outcome.exitCode, 1);
        VERIFY_HAS(outcome.err, "partition 0: Offset 1 was skipped, because the batch is corrupt");
        VERIFY_HAS(consume({"--topic", topic, "--newest", "1", "--exit-at-end"}).err, "Offset 3 was skipped");
        VERIFY_HAS(m_brokers.cli({"diagnose", "--topic", topic}).out, "corrupt");
    }

    void damageThatMisleadsTheBrokerIsNamedExactly_data()
    {
        QTest::addColumn<int>("batch");
        QTest::addColumn<int>("byte");
        QTest::addColumn<int>("bit");
        QTest::newRow("a higher offset") << 3 << 7 << 64;
        QTest::newRow("a higher offset at a segment's end") << 7 << 7 << 32;
        QTest::newRow("a lower offset at a segment's end") << 7 << 7 << 64;
        QTest::newRow("a lower offset at a segment's start") << 8 << 7 << 64;
        QTest::newRow("a huge length") << 3 << 8 << 1;
        QTest::newRow("a slightly wrong length") << 3 << 11 << 16;
        QTest::newRow("a wrong last offset") << 3 << 26 << 8;
        QTest::newRow("a wrong format") << 3 << 16 << 3;
    }

    void damageThatMisleadsTheBrokerIsNamedExactly()
    {
        const QFETCH(int, batch);
        const QFETCH(int, byte);
        const QFETCH(int, bit);
        // Three segments, each of eight batches of ten records.
        const QString topic = QString("segments-%1-%2-%3").arg(batch).arg(byte).arg(bit);
        QCOMPARE(
            m_brokers
                .cli({"topics", "--create", "--topic", topic, "--partitions", "1", "--config", "segment.bytes=1048576"})
                .exitCode,
            0);
        m_brokers.kcat({"-P", "-t", topic, "-X", "batch.num.messages=10", "-X", "linger.ms=10000"},
                       (QByteArray(12'500, 'x') + '\n').repeated(240));
        editSegment(
            topic,
            [&](QByteArray& bytes) {
                char& damaged = bytes[bytes.size() / 8 * (batch % 8) + byte];
                damaged = static_cast<char>(damaged ^ bit);
            },
            batch / 8 * 80);

        const Found found = scanAll(*m_cluster, {.topics = {topic}});
        VERIFY_HAS(found.status.summary(), "Incomplete");
        std::set<std::int64_t> missing;
        for (const Error& problem : found.status.problems) {
            const auto named = QRegularExpression(R"(Offsets? (\d+)(?: to (\d+))?)").match(problem.summary);
            for (int offset = named.captured(1).toInt(); offset <= named.captured(named.lastCapturedIndex()).toInt();
                 ++offset) {
                missing.insert(offset);
            }
        }
        QList<qint64> accounted = found.offsets() + QList<qint64>(missing.begin(), missing.end());
        std::sort(accounted.begin(), accounted.end());
        QList<qint64> all(240);
        std::iota(all.begin(), all.end(), 0);
        QVERIFY2(accounted == all, qPrintable(found.status.details().join(' ')));
        QVERIFY(!found.status.details().join(' ').contains("have a key"));
    }

    void aTailReportsACorruptCompressedBatchAtOnce_data() { addClientRows(); }

    void aTailReportsACorruptCompressedBatchAtOnce()
    {
        const QString topic = quickTopic(m_cluster, "tailed", 1);
        m_brokers.kcat({"-P", "-t", topic, "-z", "zstd"}, QByteArray(1000, 'x'));
        // The checksum is made to fit, so only the codec can object.
        editSegment(topic, [](QByteArray& bytes) { sealBatch(bytes.replace("\x28\xb5\x2f\xfd", "junk")); });
        const std::stop_source stop;
        const auto progress = [&](const ScanStatus& status) {
            if (!status.problems.empty() || status.seconds > 10) {
                stop.request_stop();
            }
        };
        const ScanStatus status =
            must(scan(client(), {.topics = {topic}, .follow = true}, {{}, progress}, stop.get_token()));
        VERIFY_HAS(status.details().join(' '), "corrupt");
        VERIFY_HAS(status.summary(), "Incomplete");
    }

    void recordsDeletedAheadOfAReadAreNamed_data() { addClientRows(); }

    void recordsDeletedAheadOfAReadAreNamed()
    {
        const QString topic = longTopic("overtaken");
        const Found found =
            scanAround(client(), {.topics = {topic}}, [&] { must(deleteRecords(m_cluster, {topic, 0}, 49'000, {})); });
        const std::int64_t firstLost = std::ssize(found.records) - 1000;
        QCOMPARE(found.records[firstLost - 1].offset, firstLost - 1);
        QCOMPARE(found.records[firstLost].offset, 49'000);
        QVERIFY(!found.status.complete());
        VERIFY_HAS(
            found.status.details().join(' '),
            QString("Offsets %1 to 48,999 were deleted").arg(QLocale(QLocale::English).toString(qint64{firstLost})));
    }

    void aBlockedExportThatIsOvertakenExitsWithOne()
    {
        const QString topic = longTopic("blocked");
        const QString gate = scratchPath("go-on");
        QProcess pipeline;
        pipeline.start(
            "bash", {"-c", R"(set -o pipefail; "$0" consume --bootstrap-server "$1" --topic "$2" --exit-at-end --json |
                                         { read -r; echo begun; until [ -e "$3" ]; do sleep 0.1; done; wc -l; })",
                     cliProgram, m_brokers.address(), topic, gate});
        QVERIFY(pipeline.waitForReadyRead(60'000));
        must(deleteRecords(m_cluster, {topic, 0}, 50'000, {}));
        mustRun("touch", {gate});
        QVERIFY(pipeline.waitForFinished(60'000));
        const QString messages = pipeline.readAllStandardError();
        QCOMPARE(pipeline.exitCode(), 1);
        VERIFY_HAS(messages, "to 49,999 were deleted");
        VERIFY_HAS(messages, "Incomplete");
    }

    void aTopicCreatedAgainIsNotTheSameLog_data() { addClientRows(); }

    void aTopicCreatedAgainIsNotTheSameLog()
    {
        const QString topic = longTopic("recreated");
        const QString newRecords = scratchFile("new", QByteArray("new\n").repeated(60'000));
        const Found found = scanAround(client(), {.topics = {topic}}, [&] {
            must(deleteTopic(m_cluster, topic, {}));
            must(createTopic(m_cluster, {topic, 1, 1}, {}));
            must(awaitTopic(*m_cluster, topic, {}));
            QProcess::execute("kcat", {"-b", m_brokers.address(), "-P", "-t", topic, "-l", newRecords});
        });
        VERIFY_HAS(found.status.summary(), "Incomplete");
        if (const QFETCH(bool, wire); wire) {
            VERIFY_HAS(found.status.details().join(' '), "deleted and created again");
            QVERIFY(!found.values().contains("new"));
        }
    }

    void aTimeRangeSelectsByEachRecordsTimestamp()
    {
        const QString topic = quickTopic(m_cluster, "clocks", 1);
        const std::int64_t base = putStamped(topic, 0, {10, 20, 900, 30, 40, 5, 50, 60, 950, 70});
        const auto at = [&](int time) { return QString::number(base + time); };
        const Outcome between = consume({"--topic", topic, "--from-time", at(25), "--to-time", at(100)});
        QCOMPARE(between.lines(), (QStringList{"30", "40", "50", "60", "70"}));
        QCOMPARE(between.err, "Complete for the chosen range: 5 records.\n");
        QCOMPARE(consume({"--topic", topic, "--from-time", at(800), "--exit-at-end"}).lines(),
                 (QStringList{"900", "950"}));
        QCOMPARE(consume({"--topic", topic, "--newest", "2", "--to-time", at(100)}).lines(), (QStringList{"60", "70"}));

        putStamped(topic, 0, QList<int>(40'000, 2000) << 80);
        const QStringList range{"--topic", topic, "--from-time", at(65), "--to-time", at(100)};
        const Outcome assuming = consume(range);
        QCOMPARE(assuming.exitCode, 0);
        QCOMPARE(assuming.lines(), QStringList("70"));
        VERIFY_HAS(assuming.err, "It is assumed to hold nothing in the time range");
        VERIFY_HAS(assuming.err, "add --scan-to-end");
        QVERIFY(!assuming.err.contains("omplete"));
        const Outcome whole = consume(range + QStringList("--scan-to-end"));
        QCOMPARE(whole.lines(), (QStringList{"70", "80"}));
        QCOMPARE(whole.err, "Complete for the chosen range: 2 records.\n");
    }

    void theNewestAreThoseWithTheLatestTimestamps()
    {
        const QString topic = quickTopic(m_cluster, "newest", 2);
        QList<int> times(100);
        std::iota(times.begin(), times.end(), 100);
        putStamped(topic, 1, times);
        std::iota(times.begin(), times.end(), 500);
        putStamped(topic, 0, times << 1);
        const QStringList newest{"595", "596", "597", "598", "599"};
        QCOMPARE(consume({"--topic", topic, "--newest", "5", "--exit-at-end"}).lines(), newest);
        // A replay of old records hides the new ones from any look at the log's end.
        putStamped(topic, 0, QList<int>(3000, 2));
        QCOMPARE(consume({"--topic", topic, "--newest", "5", "--exit-at-end"}).lines(), newest);
    }

    void aReadThatReachesItsCountDidAsAsked()
    {
        const QString topic = quickTopic(m_cluster, "counted", 1);
        m_brokers.send(topic, 0, 20);
        for (const QString mode : {"--from-beginning", "--exit-at-end"}) {
            const Outcome outcome = consume({"--topic", topic, mode, "--max-messages", "5"});
            QCOMPARE(outcome.exitCode, 0);
            QCOMPARE(outcome.err, "Reached the record limit: 5 records.\n");
        }
    }

    void aLogThatExpandsThousandsOfTimesIsSearched()
    {
        const QString topic = quickTopic(m_cluster, "expanding", 1);
        m_brokers.kcat({"-P", "-t", topic, "-z", "zstd"}, (QByteArray(900'000, 'x') + '\n').repeated(99) + "needle");
        const Outcome outcome = consume({"--topic", topic, "--exit-at-end", "--contains", "needle"});
        QCOMPARE(outcome.err, "Complete: 1 match in 100 records, from start to end.\n");
    }

    void theControllerIsFound()
    {
        const auto endpoints = must(parseEndpoints(m_brokers.address()));
        kafka::wire::Client wire(endpoints, std::make_shared<kafka::wire::Connector>(Access(), false));
        const int controller =
            QJsonDocument::fromJson(m_brokers.kcat({"-L", "-J"}).out.toUtf8())["controllerid"].toInt();
        const Endpoint found = must(wire.controller({}))->endpoint();
        QCOMPARE(found, must(wire.endpointOf(controller)));
    }
};

QTEST_GUILESS_MAIN(WholeReadsTest)
#include "whole_reads_test.moc"
