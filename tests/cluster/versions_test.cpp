#include "models/base/task.h"
#include "models/tables/partition_table.h"
#include "tests/support/real_moves.h"
#include "tests/support/records.h"
#include "tests/support/running_cli.h"

using namespace topicscope;
using namespace topicscope::test;

/// The core of the product on the versions that run with ZooKeeper.
class VersionsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Brokers> m_brokers;
    QString m_topic;

    Outcome ours(const QStringList& arguments, const QByteArray& input = {})
    {
        return mustRun(cliProgram, arguments + QStringList{"--bootstrap-server", m_brokers->address()}, input);
    }

    QList<QJsonObject> described(const QStringList& more = {})
    {
        return ours(QStringList{"topics", "--describe", "--json", "--topic", m_topic} + more).jsonLines();
    }

    Placements placements()
    {
        Placements found;
        for (const QJsonObject& line : described()) {
            const auto ids = [&](const char* field) { return line[field].toVariant().toStringList().join(','); };
            found.insert(QString::number(line["partition"].toInt()),
                         placement(line["leader"].toInt(), ids("replicas"), ids("isr")));
        }
        return found;
    }

    void describeAndGrow()
    {
        AWAIT_EQUAL(placements(), m_brokers->placementsByKcat(m_topic));
        ours({"topics", "--alter", "--topic", m_topic, "--partitions", "3"});
        awaitOnEveryBroker(*m_brokers->connect().cluster, m_topic, 3);
        QCOMPARE(m_brokers->placementsByKafkaTool(m_topic).size(), 3);
    }

    void sendAndRead()
    {
        ours({"produce", "--topic", m_topic, "--partition", "0"}, "a\nb\nc\nd\n");
        QCOMPARE(m_brokers->kcat({"-C", "-e", "-q", "-t", m_topic}).out, "a\nb\nc\nd\n");
        QCOMPARE(ours({"consume", "--topic", m_topic, "--exit-at-end"}).out, "a\nb\nc\nd\n");
    }

    void groups()
    {
        m_brokers->kcat({"-c", "1", "-q", "-X", "auto.offset.reset=earliest", "-G", "readers", m_topic});
        QCOMPARE(ours({"groups", "--list"}).lines(), m_brokers->groupsByKafkaTool());
        ours({"groups", "--reset-offsets", "--group", "readers", "--topic", m_topic + ":0", "--to-offset", "3",
              "--execute"});
        QCOMPARE(ours({"groups", "--describe", "--group", "readers", "--json"}).jsonLines().at(0)["lag"], 1);
        QCOMPARE(m_brokers->kcat({"-c", "1", "-q", "-G", "readers", m_topic}).out, "d\n");
    }

    void rates()
    {
        RunningCli rates({"rates", "--bootstrap-server", m_brokers->address(), "--topic", m_topic});
        const auto seenRising = [&] {
            m_brokers->send(m_topic, 1, 5);
            return std::ranges::any_of(rates.lines(), [](const QJsonObject& line) {
                return line["partition"] == 1 && line["rate"].toDouble() > 0;
            });
        };
        AWAIT(seenRising());
    }

    void sizesAndAMove()
    {
        QCOMPARE(described({"--sizes"}).at(0)["size_bytes"].toInteger(),
                 sizesByKafkaTool(*m_brokers)[1][m_topic + "-0"]);
        const QString plan = scratchPath("plan.json");
        ours({"balance", "--plan", plan, "--topic", m_topic, "--partition", "0", "--replicas", "2",
              "--max-disk-percent", "100"});
        ours({"balance", "--execute", plan, "--throttle", "10MB", "--max-disk-percent", "100"});
        AWAIT_EQUAL(m_brokers->placementsByKcat(m_topic)["0"], placement(2, "2", "2"));
        QCOMPARE(m_brokers->kcat({"-C", "-e", "-q", "-t", m_topic, "-p", "0"}).out, "a\nb\nc\nd\n");
        AWAIT(throttlesByKafkaTool(*m_brokers, m_topic).isEmpty());
    }

private slots:
    void theCoreWorks_data()
    {
        QTest::addColumn<QStringList>("options");
        QTest::newRow("2.8") << QStringList{"--version", "2.8"};
        QTest::newRow("3.9") << QStringList{"--version", "3.9", "--tiered"};
    }

    void theCoreWorks()
    {
        const QFETCH(QStringList, options);
        m_brokers.reset();
        m_brokers = std::make_unique<Brokers>(options + QStringList{"--brokers", "2"});
        m_topic = m_brokers->newTopic("core", {"--replica-assignment", "1,2"});
        QCOMPARE(m_brokers->connect().cluster->tellsLocalStarts(), options.contains("3.9"));
        describeAndGrow();
        sendAndRead();
        groups();
        rates();
        sizesAndAMove();
        // The cluster is healthy, whatever its brokers cannot tell.
        QCOMPARE(ours({"watch", "--seconds", "3", "--json"}).out.count("broker-down"), 0);
    }

    void tieredStorageIsReadAndItsStartsAreTold()
    {
        m_topic =
            m_brokers->newTopic("tiered", {"--replica-assignment", "1,1", "--config", "remote.storage.enable=true",
                                           "--config", "local.retention.ms=1000", "--config", "segment.bytes=1048576"});
        for (const QString partition : {"0", "1"}) {
            m_brokers->kcat({"-P", "-t", m_topic, "-p", partition, "-X", "batch.num.messages=10"},
                            (QByteArray(25'000, 'x') + '\n').repeated(150));
        }
        const auto onlyActiveSegmentsAreLocal = [&] {
            const auto lines = described({"--sizes"});
            return std::ranges::all_of(
                lines, [](const QJsonObject& line) { return line["local_start_offset"].toInt() >= 100; });
        };
        AWAIT_WITHIN(120s, onlyActiveSegmentsAreLocal());
        const auto byKafkaTool = [&] {
            return m_brokers->tool("get-offsets", {"--topic", m_topic, "--partitions", "0", "--time", "earliest-local"})
                .out.section(':', 2)
                .toInt();
        };
        AWAIT_EQUAL(described({"--sizes"}).at(0)["local_start_offset"].toInt(), byKafkaTool());
        QCOMPARE(described({"--sizes"}).at(0)["start_offset"], 0);
        const Outcome read = ours({"consume", "--topic", m_topic, "--exit-at-end"});
        QCOMPARE(read.lines().size(), 300);
        VERIFY_HAS(read.err, "Complete:");

        Workspace workspace(m_brokers->connect(), {});
        workspace.focusOnTopic(m_topic);
        workspace.startOffsets().addViewer();
        AWAIT(partitionRows(workspace, *workspace.metadata().find(m_topic)).at(0).localStart >= 100);
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(std::chrono::seconds(60))); }
};

QTEST_GUILESS_MAIN(VersionsTest)
#include "versions_test.moc"
