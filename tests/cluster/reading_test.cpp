#include "models/profiles/profile.h"
#include "tests/support/mock_cluster.h"
#include "tests/support/records.h"
#include "tests/support/transactional_producer.h"

#include <QDateTime>
#include <QProcess>
#include <QTest>

using namespace topicscope;
using namespace topicscope::test;

class ReadingTest : public QObject {
    Q_OBJECT

private:
    Found read(const QString& topic, ScanStart start = {}, Isolation isolation = Isolation::Committed)
    {
        return scanAll(*m_cluster, {.topics = {topic}, .start = start, .isolation = isolation});
    }

    Outcome consume(const QStringList& arguments) const { return m_brokers.cli(QStringList{"consume"} + arguments); }

    /// A cluster of its own: the log cleaner must be quick, and no other test may have made a group.
    const Brokers m_brokers{
        {"--brokers", "1", "--set", "log.cleaner.backoff.ms=100", "--set", "auto.create.topics.enable=true"}};
    const GatedCluster m_cluster = m_brokers.connect().cluster;

private slots:
    void readingChangesNothing()
    {
        const QString topic = quickTopic(m_cluster, "looked-at", 2);
        m_brokers.send(topic, 1, 3);
        QCOMPARE(consume({"--topic", topic, "--exit-at-end"}).lines().size(), 3);
        QCOMPARE(consume({"--include", ".*", "--newest", "2", "--timeout-ms", "4000"}).lines().size(), 2);
        const Outcome missing = consume({"--topic", "absent", "--exit-at-end"});
        QCOMPARE(missing.exitCode, 1);
        VERIFY_HAS(missing.err, "'absent' does not exist");
        QCOMPARE(cli({"produce", "--topic", "absent", "--broker-list", m_brokers.address()}, "x\n").exitCode, 1);
        // Any talk of a group would have made the broker create __consumer_offsets.
        QCOMPARE(m_brokers.tool("topics", {"--list"}).lines(), QStringList{topic});
        QCOMPARE(m_brokers.tool("consumer-groups", {"--list"}).lines(), QStringList());
    }

    void compactedLog()
    {
        const QString topic =
            quickTopic(m_cluster, "compacted", 1,
                       {{"cleanup.policy", "compact"}, {"segment.ms", "100"}, {"min.cleanable.dirty.ratio", "0"}});
        for (const char* batch : {"a:0\nb:1\nb:2\nb:3\nb:4\nb:5\nc:6\nc:7\nc:8\nc:9\n", "roll:10\n"}) {
            m_brokers.kcat({"-P", "-t", topic, "-K:"}, batch);
            QTest::qWait(500);
        }
        AWAIT_EQUAL_WITHIN(60s, m_brokers.kcat({"-C", "-e", "-t", topic, "-f", "%o "}).out, "0 5 9 10 ");
        // The last record only made the segment roll.
        ScanRequest request{.topics = {topic}, .untilMs = read(topic).records.back().timestamp};
        const Found all = scanAll(*m_cluster, request);
        QCOMPARE(all.offsets(), (QList<qint64>{0, 5, 9}));
        VERIFY_HAS(all.status.summary(), "3 records");
        request.start = {ScanStart::Kind::Newest, 2};
        QCOMPARE(scanAll(*m_cluster, request).offsets(), (QList<qint64>{5, 9}));
    }

    void transactionMarkersAreNotRecords()
    {
        const QString topic = quickTopic(m_cluster, "transactions", 1);
        TransactionalProducer producer(m_brokers.address(), topic);
        for (const char* value : {"A", "B", "C"}) {
            producer.begin(value);
            producer.commit();
            AWAIT_EQUAL(read(topic, {ScanStart::Kind::Newest, 1}).values(), QStringList{value});
        }
        AWAIT_EQUAL(m_brokers.endOffsetsByKafkaTool(topic), std::vector<std::int64_t>{6});
        const Found all = read(topic);
        QCOMPARE(all.offsets(), (QList<qint64>{0, 2, 4}));
        QCOMPARE(all.status.summary(), "Complete: 3 records, from start to end.");
    }

    void abortedAndOpenTransactions()
    {
        const QString topic = quickTopic(m_cluster, "aborted", 1);
        TransactionalProducer producer(m_brokers.address(), topic);
        producer.begin("A");
        producer.commit();
        producer.begin("B");
        producer.abort();
        producer.begin("C");
        const Found committed = read(topic);
        QCOMPARE(committed.values(), QStringList{"A"});
        VERIFY_HAS(committed.status.details().join(' '), "open transaction holds back the last 1 offset");
        QCOMPARE(read(topic, {}, Isolation::Uncommitted).values(), (QStringList{"A", "B", "C"}));
        QCOMPARE(consume({"--topic", topic, "--exit-at-end", "--isolation-level", "read_committed"}).out, "A\n");
    }

    void emptyTopicSaysSo()
    {
        const QString topic = quickTopic(m_cluster, "empty", 3);
        for (const ScanStart start : {ScanStart{}, {ScanStart::Kind::Newest, 10}, {ScanStart::Kind::Time, 5}}) {
            QCOMPARE(read(topic, start).status.summary(), "Complete: there are no records.");
        }
    }

    void keySearchFindsTheFirstAndTheLast()
    {
        const QString topic = quickTopic(m_cluster, "long", 4);
        QByteArray lines = "needle:first\n";
        for (int i = 0; i < 120'000; ++i) {
            lines += QByteArray::number(i) + ':' + QByteArray(200, 'x') + '\n';
        }
        m_brokers.kcat({"-P", "-t", topic, "-K:"}, lines + "needle:last\n");
        ScanRequest request{.topics = {topic}, .query = {.key = "needle"}};
        const Found all = scanAll(*m_cluster, request);
        QCOMPARE(all.values(), (QStringList{"first", "last"}));
        QCOMPARE(all.status.summary(), "Complete: 2 matches in 120,002 records, from start to end.");

        request.keyPartitioner = must(findPartitioner("librdkafka"));
        const Found one = scanAll(*m_cluster, request);
        QCOMPARE(one.values(), all.values());
        QCOMPARE(one.status.scanned, m_brokers.endOffsetsByKafkaTool(topic)[all.records.front().partition]);
        VERIFY_HAS(one.status.details().join(' '), QString("Only partition %1").arg(all.records.front().partition));

        request.maxMatches = 1;
        VERIFY_HAS(scanAll(*m_cluster, request).status.summary(), "Reached the record limit: 1 match in ");
        const std::stop_source stop;
        const auto stopAtOnce = [&](const QString&, const RecordView&, const Codecs&) -> Result<> {
            stop.request_stop();
            return {};
        };
        VERIFY_HAS(must(scan(*m_cluster, {.topics = {topic}}, {stopAtOnce}, stop.get_token())).summary(),
                   "Incomplete: stopped at");
    }

    void startsAndStops()
    {
        const QString topic = quickTopic(m_cluster, "timed", 3);
        const std::int64_t base = QDateTime::currentSecsSinceEpoch() * 1000;
        std::vector<Draft> drafts;
        // The newest records all lie in one partition, so an even share of each would miss them.
        for (int i = 100; i < 400; ++i) {
            drafts.push_back({.value = std::to_string(i), .timestamp = base + i, .partition = i < 300 ? i % 3 : 1});
        }
        put(m_cluster, topic, drafts);
        const auto values = [&](const QStringList& arguments) {
            QStringList lines = consume(QStringList{"--topic", topic, "--exit-at-end"} + arguments).lines();
            lines.sort();
            return QString("%1 from %2 to %3").arg(lines.size()).arg(lines.value(0), lines.value(lines.size() - 1));
        };
        const QString inIndia =
            QDateTime::fromMSecsSinceEpoch(base + 210, Qt::OffsetFromUTC, 19'800).toString(Qt::ISODateWithMs);
        QCOMPARE(values({"--newest", "110"}), "110 from 290 to 399");
        QCOMPARE(values({"--newest", "5000"}), "300 from 100 to 399");
        QCOMPARE(values({"--from-time", QString::number(base + 200), "--to-time", inIndia}), "10 from 200 to 209");
        QCOMPARE(values({"--partition", "0", "--offset", "1", "--max-messages", "2"}), "2 from 105 to 108");
        QCOMPARE(values({"--from-time", QString::number(base + 400)}), "0 from  to ");
        VERIFY_HAS(consume({"--topic", topic, "--exit-at-end", "--offset", "999"}).err,
                   "Offset 999 is out of range in");
        VERIFY_HAS(consume({"--topic", topic, "--partition", "3"}).err, "has no partition 3");
        QCOMPARE(consume({"--topic", topic, "--newest", "1", "--from-beginning"}).exitCode, 2);
    }

    void topicPatternsAndTheOldFlags()
    {
        QStringList topics;
        for (const char* stem : {"many-a", "many-b", "many-c"}) {
            topics.append(quickTopic(m_cluster, stem, 1));
            m_brokers.kcat({"-P", "-t", topics.last()}, stem + QByteArray("\n"));
        }
        QCOMPARE(scanAll(*m_cluster, {.topics = {{}, "many-.*", "many-b.*"}}).values(),
                 (QStringList{"many-a", "many-c"}));
        QCOMPARE(
            consume({"--whitelist", topics[0] + ',' + topics[1], "--blacklist", "none," + topics[0], "--exit-at-end"})
                .out,
            "many-b\n");
        VERIFY_HAS(consume({"--include", "many"}).err, "No topic matches");
    }

    void tailTakesInNewPartitions()
    {
        const QString topic = quickTopic(m_cluster, "tailed", 1);
        m_brokers.send(topic, 0, 2);
        QProcess tail;
        tail.start(BINARY_DIR "/bin/topicscope-cli",
                   {"consume", "--bootstrap-server", m_brokers.address(), "--topic", topic, "--newest", "1"});
        QByteArray printed;
        const auto lines = [&] { return (printed += tail.readAllStandardOutput()).count('\n'); };
        AWAIT_EQUAL(lines(), 1);
        m_brokers.grow(topic, 2);
        m_brokers.send(topic, 1, 3);
        m_brokers.send(topic, 0, 1);
        AWAIT_EQUAL(lines(), 5);
        tail.terminate();
        QVERIFY(tail.waitForFinished());
        QCOMPARE(tail.exitCode(), 0);
        VERIFY_HAS(QString(tail.readAllStandardError()), "Stopped tailing: 5 records");
    }

    void everyCompressionCodec()
    {
        const QString topic = quickTopic(m_cluster, "codecs", 1);
        QStringList expected;
        for (const QString codec : {"gzip", "lz4", "snappy", "zstd"}) {
            expected.append(codec.repeated(100));
            m_brokers.tool("console-producer", {"--topic", topic, "--compression-codec", codec},
                           expected.last().toUtf8() + '\n');
        }
        QCOMPARE(consume({"--topic", topic, "--exit-at-end"}).lines(), expected);
    }

    void aLeaderThatRefusesIsAskedAgainForAWhile_data()
    {
        QTest::addColumn<int>("refusals");
        QTest::addColumn<QString>("outcome");
        QTest::newRow("while leadership moves") << 1 << "Complete: 1 record";
        QTest::newRow("for good") << 500 << "Incomplete: 0 records";
    }

    void aLeaderThatRefusesIsAskedAgainForAWhile()
    {
        const QFETCH(int, refusals);
        const QFETCH(QString, outcome);
        const MockCluster mock(1);
        mock.createTopics(1, 1);
        const auto cluster = must(connectTo({"mock", mock.address()}, {})).cluster;
        mustRun("kcat", {"-b", mock.address(), "-P", "-t", "topic-0"}, "x\n");
        constexpr int listOffsetsRequest = 2;
        const std::vector errors(refusals, RD_KAFKA_RESP_ERR_NOT_LEADER_FOR_PARTITION);
        rd_kafka_mock_push_request_errors_array(mock.get(), listOffsetsRequest, errors.size(), errors.data());
        VERIFY_HAS(scanAll(*cluster, {.topics = {"topic-0"}, .isolation = Isolation::Uncommitted}).status.summary(),
                   outcome);
    }

    void oneRefusedPartitionLeavesTheRestAndIsNamed()
    {
        const MockCluster mock(2);
        rd_kafka_mock_topic_create(mock.get(), "half", 2, 1);
        for (const int partition : {0, 1}) {
            rd_kafka_mock_partition_set_leader(mock.get(), "half", partition, partition + 1);
        }
        const auto cluster = must(connectTo({"mock", mock.address()}, {})).cluster;
        for (const char* partition : {"0", "1"}) {
            mustRun("kcat", {"-b", mock.address(), "-P", "-t", "half", "-p", partition}, "x\n");
        }
        constexpr int fetchRequest = 1;
        rd_kafka_mock_broker_push_request_error_rtts(mock.get(), 2, fetchRequest, 1,
                                                     RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED, 0);
        const Found found = scanAll(*cluster, {.topics = {"half"}, .isolation = Isolation::Uncommitted});
        QCOMPARE(found.records.size(), 1);
        VERIFY_HAS(found.status.summary(), "Incomplete");
        VERIFY_HAS(found.status.details().join(' '), "half, partition 1: This account lacks");
    }
};

QTEST_GUILESS_MAIN(ReadingTest)
#include "reading_test.moc"
