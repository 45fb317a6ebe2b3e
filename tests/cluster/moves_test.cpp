#include "models/balance/plan_file.h"
#include "models/base/task.h"
#include "tests/support/real_moves.h"

#include <QDir>
#include <QJsonArray>
#include <QProcess>
#include <QStorageInfo>

using namespace topicscope;
using namespace topicscope::test;
using namespace std::chrono_literals;

/// Moves on real brokers, under traffic, judged by kcat and by Kafka's own tools.
class MovesTest : public QObject {
    Q_OBJECT

    const Brokers m_brokers{QStringList{"--brokers", "4"}};
    QString m_topic;
    std::unique_ptr<SteadyWriter> m_writer;
    const QString m_plan = scratchPath("plan.json");
    QProcess m_job;

    /// The limit for disks is lifted, because the test cannot know how full this machine's disk is.
    Outcome balance(QStringList arguments) const
    {
        if (arguments.contains("--plan") || arguments.contains("--execute")) {
            arguments += {"--max-disk-percent", "100"};
        }
        return m_brokers.cli(QStringList("balance") + arguments);
    }

    void mustBalance(const QStringList& arguments) const
    {
        const Outcome outcome = balance(arguments);
        QVERIFY2(outcome.exitCode == 0, qPrintable(outcome.err));
    }

    void createBusyTopic(const QString& assignment, int recordsEach)
    {
        m_topic = filledTopic(m_brokers, "moved", assignment, recordsEach);
        m_writer = std::make_unique<SteadyWriter>(m_brokers, m_topic);
    }

    /// Moves partition 0 from brokers 1 and 2 to brokers 4 and 2, so slowly that it lasts until the test speeds it up.
    void startSlowMove()
    {
        createBusyTopic("1:2,2:3", 3000);
        mustBalance({"--plan", m_plan, "--topic", m_topic, "--partition", "0", "--replicas", "4,2"});
        m_job.start(cliProgram, {"balance", "--bootstrap-server", m_brokers.address(), "--execute", m_plan,
                                 "--throttle", "100kB", "--max-disk-percent", "100"});
        AWAIT_WITHIN(60s, balance({"--status", "--json"}).jsonLines().value(0)["copied_share"].toDouble() > 0);
    }

    int awaitJob()
    {
        return m_job.state() == QProcess::NotRunning || m_job.waitForFinished(120'000) ? m_job.exitCode() : -1;
    }

    /// Also checks that each partition is led by its first replica, and has all in sync.
    void verifyOutcome(const QStringList& replicas)
    {
        const auto settled = [this] {
            QStringList found;
            for (const QString& each : m_brokers.placementsByKcat(m_topic)) {
                const QString ids = each.section(' ', 1, 1).section('=', 1);
                const bool healthy =
                    each.startsWith("leader=" + ids.left(1)) && each.section("isr=", 1).size() == ids.size();
                found.append(healthy ? ids : each);
            }
            return found;
        };
        AWAIT_EQUAL(settled(), replicas);
        QCOMPARE(m_writer->losses(), "");
        QCOMPARE(throttlesByKafkaTool(m_brokers, m_topic), QStringList());
        QCOMPARE(balance({"--status"}).err.trimmed(), "No partition is being moved.");
    }

    QStringList plannedReplicas(QStringList replicas) const
    {
        for (const Move& move : must(loadPlan(m_plan)).moves) {
            replicas[move.place.partition] = joinIds(move.after, ',');
        }
        return replicas;
    }

private slots:
    void cleanup()
    {
        m_job.kill();
        m_job.waitForFinished();
        m_writer.reset();
        balance({"--cancel"});
        m_brokers.cli({"topics", "--delete", "--topic", m_topic});
    }

    void sizesAreThoseOfTheFilesAndOfKafkasTool()
    {
        m_topic = filledTopic(m_brokers, "sized", "1:2,2:3,4:2", 30);
        m_brokers.send(m_topic, 1, 777);
        const auto kafkas = sizesByKafkaTool(m_brokers);
        const auto partitions =
            m_brokers.cli({"topics", "--describe", "--sizes", "--topic", m_topic, "--json"}).jsonLines();
        QCOMPARE(partitions.size(), 3);
        for (const QJsonObject& partition : partitions) {
            const QString name = m_topic + '-' + QString::number(partition["partition"].toInt());
            QVERIFY(partition["size_bytes"].toInteger() > 300'000);
            QCOMPARE(partition["size_bytes"].toInteger(), kafkas[partition["leader"].toInt()][name]);
            for (const int replica : {0, 1}) {
                const int broker = partition["replicas"][replica].toInt();
                qint64 files = 0;
                for (const QFileInfo& segment :
                     QDir(m_brokers.dataFolder(broker) + '/' + name).entryInfoList({"*.log"})) {
                    files += segment.size();
                }
                QCOMPARE(partition["replica_sizes"][replica].toInteger(), files);
            }
        }
        const auto brokers = m_brokers.cli({"brokers", "--json"}).jsonLines();
        QCOMPARE(brokers.size(), 4);
        for (const QJsonObject& broker : brokers) {
            const auto own = kafkas[broker["broker"].toInt()];
            QCOMPARE(broker["size_bytes"].toDouble(), Load::of(own).sum);
            QCOMPARE(broker["replicas"].toInt(), own.size());
            QCOMPARE(broker["disk_total_bytes"].toInteger(), QStorageInfo(m_brokers.dataFolder(1)).bytesTotal());
        }
        QCOMPARE(brokers[1]["rack"].toString(), "rack-b");

        const auto connection = m_brokers.connect();
        const QStringList stamps = m_brokers.kcat({"-C", "-t", m_topic, "-e", "-q", "-f", "%T\\n"}).lines();
        QCOMPARE(must(connection.cluster->logInspector()
                          ->readNewestTimestamps({*connection.metadata.find(m_topic)}, {})
                          .front()),
                 std::ranges::max(stamps).toLongLong());
    }

    void aDrainAndItsRollback()
    {
        const QStringList before{"1,2", "2,1", "1,3", "3,2"};
        createBusyTopic("1:2,2:1,1:3,3:2", 200);
        mustBalance({"--plan", m_plan, "--drain", "1"});
        mustBalance({"--execute", m_plan});
        QVERIFY(!plannedReplicas(before).join(',').contains('1'));
        VERIFY_HAS(
            m_brokers
                .tool("reassign-partitions", {"--verify", "--preserve-throttles", "--reassignment-json-file", m_plan})
                .out,
            QString("Reassignment of partition %1-0 is completed").arg(m_topic));
        verifyOutcome(plannedReplicas(before));
        m_writer = std::make_unique<SteadyWriter>(m_brokers, m_topic);
        mustBalance({"--execute", rollbackPath(m_plan)});
        verifyOutcome(before);
    }

    void fromOneReplicaToThree()
    {
        createBusyTopic("1,2,4", 300);
        mustBalance({"--plan", m_plan, "--topic", m_topic, "--replication-factor", "3"});
        const Outcome outcome = balance({"--execute", m_plan, "--json"});
        QCOMPARE(outcome.exitCode, 0);
        QCOMPARE(outcome.jsonLines().size(), 3);
        const QStringList after = plannedReplicas({"1", "2", "4"});
        QCOMPARE(after.filter("2").filter("3").size(), 3);
        verifyOutcome(after);
    }

    void aRebalanceEvensTheDisks()
    {
        createBusyTopic("1,1,1,1,1,1,1,2", 200);
        AWAIT(skewByKafkaTool(m_brokers) > 3);
        mustBalance({"--plan", m_plan});
        mustBalance({"--execute", m_plan});
        verifyOutcome(plannedReplicas({"1", "1", "1", "1", "1", "1", "1", "2"}));
        QVERIFY(skewByKafkaTool(m_brokers) < 1.1);
    }

    void aCancelFromAnotherProcess()
    {
        startSlowMove();
        QCOMPARE(
            throttlesByKafkaTool(m_brokers, m_topic),
            (QStringList{"follower.replication.throttled.rate=100000", "follower.replication.throttled.replicas=0:4",
                         "leader.replication.throttled.rate=100000", "leader.replication.throttled.rate=100000",
                         "leader.replication.throttled.replicas=0:1,0:2"}));
        const QStringList describing{"--describe", "--topic", m_topic};
        const QString ours = m_brokers.cli(QStringList("topics") + describing).out;
        const QString kafkas = m_brokers.tool("topics", describing).out;
        for (const QString part : {"ReplicationFactor: 2", "Adding Replicas: 4\tRemoving Replicas: 1"}) {
            VERIFY_HAS(kafkas, part);
            VERIFY_HAS(ours, part);
        }
        QCOMPARE(m_brokers.cli({"topics", "--describe", "--under-replicated-partitions"}).out, "");
        VERIFY_HAS(balance({"--execute", m_plan}).err, "already running");
        VERIFY_HAS(balance({"--cancel", "--read-only"}).err, "read-only");
        mustBalance({"--cancel"});
        QCOMPARE(awaitJob(), 1);
        verifyOutcome({"1,2", "2,3"});
    }

    void ctrlCCancels()
    {
        startSlowMove();
        m_job.terminate();
        QCOMPARE(awaitJob(), 1);
        verifyOutcome({"1,2", "2,3"});
    }

    void aKilledTopicscopeIsFoundAndResumed()
    {
        startSlowMove();
        m_job.kill();
        awaitJob();
        VERIFY_HAS(balance({"--status"}).err, "was interrupted. Run balance --resume");
        mustBalance({"--execute", m_plan, "--throttle", "50MiB"});
        verifyOutcome({"4,2", "2,3"});
    }

    void aKilledTopicscopeIsTidiedUpAfter()
    {
        startSlowMove();
        m_job.kill();
        awaitJob();
        mustBalance({"--cancel"});
        verifyOutcome({"1,2", "2,3"});
    }

    void aKilledTargetIsWaitedFor()
    {
        startSlowMove();
        m_brokers.launcher({"kill-broker", "4"});
        QString told;
        AWAIT_WITHIN(60s, told.append(m_job.readAllStandardError()).contains("Waiting for broker 4"));
        const QJsonObject dead = m_brokers.cli({"brokers", "--json"}).jsonLines().value(3);
        QVERIFY(!dead["live"].toBool() && dead["size_bytes"].isNull());
        QCOMPARE(dead["rack"].toString(), "rack-a");
        mustBalance({"--set-throttle", "50MiB"});
        m_brokers.launcher({"start-broker", "4"});
        QCOMPARE(awaitJob(), 0);
        verifyOutcome({"4,2", "2,3"});
    }

    void aCancelWithADeadTargetIsFinishedOnItsReturn()
    {
        startSlowMove();
        m_brokers.launcher({"kill-broker", "4"});
        const Outcome cancelled = balance({"--cancel"});
        m_brokers.launcher({"start-broker", "4"});
        VERIFY_HAS(cancelled.err, "The throttle stays on broker 4.");
        QCOMPARE(cancelled.exitCode, 1);
        AWAIT_EQUAL_WITHIN(30s, balance({"--cancel"}).exitCode, 0);
        verifyOutcome({"1,2", "2,3"});
    }

    void anotherToolsMoveKeepsRunningAndKeepsItsThrottle()
    {
        createBusyTopic("1,1", 3000);
        const QString theirs = scratchFile(
            "theirs.json", QString(R"({"version":1,"partitions":[{"topic":"%1","partition":1,"replicas":[3]}]})")
                               .arg(m_topic)
                               .toUtf8());
        m_brokers.tool("reassign-partitions", {"--execute", "--reassignment-json-file", theirs, "--throttle", "20000"});
        const QStringList earlier = throttlesByKafkaTool(m_brokers, m_topic);
        QCOMPARE(balance({"--status", "--json"}).jsonLines().value(0)["ours"], false);
        VERIFY_HAS(balance({"--execute", theirs}).err, "is being moved already");

        mustBalance({"--plan", m_plan, "--topic", m_topic, "--partition", "0", "--replicas", "2"});
        m_job.start(cliProgram, {"balance", "--bootstrap-server", m_brokers.address(), "--execute", m_plan,
                                 "--throttle", "100kB", "--max-disk-percent", "100"});
        AWAIT_EQUAL_WITHIN(30s, balance({"--status", "--json"}).jsonLines().size(), 2);
        mustBalance({"--cancel"});
        QCOMPARE(balance({"--status", "--json"}).jsonLines().size(), 1);
        QCOMPARE(throttlesByKafkaTool(m_brokers, m_topic), earlier);
        m_brokers.tool("reassign-partitions", {"--cancel", "--reassignment-json-file", theirs});
    }

    void kafkasToolRunsOurPlanWhichThenIsStaleAndLeadersAreElected()
    {
        createBusyTopic("1:2,2:3", 1);
        const QString older = scratchPath("older.json");
        mustBalance({"--plan", older, "--topic", m_topic, "--partition", "0", "--replicas", "3,2"});
        mustBalance({"--plan", m_plan, "--topic", m_topic, "--partition", "0", "--replicas", "2,1"});
        m_brokers.tool("reassign-partitions", {"--execute", "--reassignment-json-file", m_plan});
        AWAIT(m_brokers.placementsByKcat(m_topic)["0"].contains("replicas=2,1"));
        VERIFY_HAS(balance({"--execute", older}).err, "The plan is stale");
        VERIFY_HAS(balance({"--elect", "--read-only"}).err, "read-only");
        QCOMPARE(balance({"--elect"}).out, "1 leader moved.\n");
        verifyOutcome({"2,1", "2,3"});
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(60s)); }
};

QTEST_GUILESS_MAIN(MovesTest)
#include "moves_test.moc"
