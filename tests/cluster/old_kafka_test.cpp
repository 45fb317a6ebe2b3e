#include "models/groups/group_lag.h"
#include "tests/support/consumers.h"
#include "tests/support/records.h"
#include "tests/support/transactional_producer.h"

using namespace topicscope;
using namespace topicscope::test;

/// Kafka 2.8 fetches by name, takes one group to a request, and still writes the message formats 0 and 1.
class OldKafkaTest : public QObject {
    Q_OBJECT

    Brokers m_brokers{{"--version", "2.8", "--brokers", "1"}};
    const QString m_address = m_brokers.address();
    std::optional<GatedCluster> m_cluster;

    Outcome kcat(const QStringList& arguments, const QByteArray& input = {}) const
    {
        return mustRun("kcat", QStringList{"-b", m_address} + arguments, input);
    }

    Outcome ours(const QStringList& arguments) const
    {
        return cli(arguments + QStringList{"--bootstrap-server", m_address});
    }

private slots:
    void initTestCase()
    {
        const Connection connection = m_brokers.connect();
        QVERIFY(connection.warnings.empty());
        m_cluster = connection.cluster;
    }

    void transactionsAndCodecs()
    {
        const QString topic = quickTopic(*m_cluster, "records", 1);
        TransactionalProducer producer(m_address, topic);
        producer.begin("aborted");
        producer.abort();
        for (const char* codec : {"gzip", "snappy", "lz4", "zstd"}) {
            kcat({"-P", "-t", topic, "-z", codec, "-H", "h=1"}, (QByteArray(codec).repeated(50) + '\n').repeated(20));
        }
        for (const QString isolation : {"read_committed", "read_uncommitted"}) {
            const Outcome read = ours({"consume", "--topic", topic, "--exit-at-end", "--isolation-level", isolation});
            QCOMPARE(read.out, kcat({"-C", "-e", "-q", "-t", topic, "-X", "isolation.level=" + isolation}).out);
            QCOMPARE(read.lines().size(), isolation == "read_committed" ? 80 : 81);
            VERIFY_HAS(read.err, "Complete:");
        }
    }

    void messageFormatsZeroAndOne()
    {
        const QString topic = quickTopic(*m_cluster, "formats", 1, {{"message.format.version", "0.9.0"}});
        const QString probe = quickTopic(*m_cluster, "probe", 1);
        for (int limit = 4000; const QString format : {"0.9.0", "0.10.2", "2.8"}) {
            must(setTopicConfig(*m_cluster, topic, "message.format.version", format, {}));
            // The broker applies changes in order, a moment later. Unlike the format, a size limit shows that it has.
            limit -= 1000;
            must(setTopicConfig(*m_cluster, probe, "max.message.bytes", QString::number(limit), {}));
            AWAIT(run("kcat", {"-b", m_address, "-P", "-t", probe}, QByteArray(limit, 'x')).err.contains("too large"));
            for (const char* codec : {"none", "gzip", "snappy", "lz4"}) {
                kcat({"-P", "-t", topic, "-z", codec, "-K:", "-Z"},
                     ("key:" + format.repeated(60) + "\nno key\ntombstone:\n").toUtf8());
            }
        }
        // Offset 4 lies inside the first compressed message.
        for (const int from : {0, 4}) {
            const Found found = scanAll(**m_cluster, {.topics = {topic}, .start = {ScanStart::Kind::Offset, from}});
            QStringList lines;
            for (const Record& record : found.records) {
                lines.append(QString("%1 %2 %3 %4")
                                 .arg(record.offset)
                                 .arg(std::max<std::int64_t>(record.timestamp, 0))
                                 .arg(record.key.value_or("NULL").c_str(), record.value.value_or("NULL").c_str()));
            }
            QCOMPARE(lines,
                     kcat({"-C", "-e", "-q", "-Z", "-t", topic, "-o", QString::number(from), "-f", "%o %T %k %s\n"})
                         .lines());
            QVERIFY(found.status.complete());
            // Only format 0 has no timestamps.
            QCOMPARE(std::ranges::count(found.records, noTimestamp, &Record::timestamp), 12 - from);
        }
    }

    void aTopicCreatedAgainIsNoticedThoughFetchesGoByName()
    {
        const QString topic = quickTopic(*m_cluster, "recreated", 1);
        kcat({"-P", "-t", topic}, "old\n");
        const auto recreate = [&](const QString&, const RecordView&, const Codecs&) -> Result<> {
            must(deleteTopic(*m_cluster, topic, {}));
            while (!createTopic(*m_cluster, {topic, 1, 1}, {})) {
            }
            return {};
        };
        const ScanStatus status = must(scan(**m_cluster, {.topics = {topic}}, {recreate}, {}));
        VERIFY_HAS(status.details().join(' '), "deleted and created again");
    }

    void groupsAreListedDescribedResetAndDeleted()
    {
        const QString topic = quickTopic(*m_cluster, "grouped", 1);
        kcat({"-P", "-t", topic}, "a\nb\nc\nd\n");
        const auto reset = [&](const QString& group, const QString& offset) {
            return ours(
                {"groups", "--reset-offsets", "--group", group, "--topic", topic, "--to-offset", offset, "--execute"});
        };
        // The first request about a group is also what makes the broker create __consumer_offsets.
        QCOMPARE(reset("one", "1").exitCode, 0);
        QCOMPARE(reset("two", "3").exitCode, 0);
        QCOMPARE(kcat({"-c", "1", "-q", "-G", "one", topic}).out, "b\n");
        const RunningConsumer member("kcat", {"-b", m_address, "-q", "-G", "two", topic});
        const Metadata metadata = must((*m_cluster)->metadata(Cluster::Detail::None, {}));
        const auto lags = [&] { return readLags(**m_cluster, metadata, {"one", "two", "absent"}, {}); };
        AWAIT_EQUAL_WITHIN(30s, must(lags()[1]).group.state, "Stable");
        QCOMPARE(must(lags()[0]).partitions.at(0).committed, 2);
        QCOMPARE(must(lags()[1]).group.members.at(0).assignment, (std::vector<TopicPartition>{{topic, 0}}));
        QCOMPARE(lags()[2].error().kind, ErrorKind::NotFound);
        QCOMPARE(ours({"groups", "--delete", "--group", "one"}).exitCode, 0);
        QCOMPARE(ours({"groups", "--list"}).lines(), QStringList("two"));
    }

    void sizesComeWithoutDisksAndThrottlesCanBeSet()
    {
        const QString topic = quickTopic(*m_cluster, "sized", 1);
        kcat({"-P", "-t", topic}, "a\nb\n");
        QCOMPARE(ours({"topics", "--describe", "--sizes", "--json", "--topic", topic})
                     .jsonLines()
                     .at(0)["size_bytes"]
                     .toInteger(),
                 QFileInfo(m_brokers.dataFolder(1) + '/' + topic + "-0/00000000000000000000.log").size());
        QVERIFY(ours({"brokers", "--json"}).jsonLines().at(0)["disk_total_bytes"].isNull());
        QCOMPARE(ours({"balance", "--status"}).exitCode, 0);

        ReplicaMover& mover = *(*m_cluster)->replicaMover();
        const Permit permit = must(m_cluster->gate().admit({"Set throttles"}));
        const ThrottleKey list{topic};
        const ThrottleKey rate{{}, 1};
        QVERIFY(mover.setThrottles(permit, {{list, "0:1"}, {rate, "1000"}}, {}).empty());
        AWAIT_EQUAL(must(mover.readThrottles({list}, {}).at(list)), "0:1");
        AWAIT_EQUAL(must(mover.readThrottles({rate}, {}).at(rate)), "1000");
        QVERIFY(mover.setThrottles(permit, {{list, std::nullopt}, {rate, std::nullopt}}, {}).empty());
        AWAIT(!mover.readThrottles({rate}, {}).at(rate).value_or("hidden").has_value());
        AWAIT(!mover.readThrottles({list}, {}).at(list).value_or("hidden").has_value());
    }

    void cleanupTestCase() { m_cluster.reset(); }
};

QTEST_GUILESS_MAIN(OldKafkaTest)
#include "old_kafka_test.moc"
