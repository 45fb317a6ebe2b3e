#include "models/base/task.h"
#include "models/cluster/logged_producer.h"
#include "tests/support/far_side.h"
#include "tests/support/records.h"
#include "tests/support/slow_link.h"
#include "tests/support/transactional_producer.h"

using namespace topicscope;
using namespace topicscope::test;

/// Far away, requests go side by side and take short cuts. The results must be the same as nearby.
class DistantTest : public QObject {
    Q_OBJECT

    Brokers m_brokers{hiddenBrokerOptions + QStringList{"--brokers", "2"}};
    QStringList m_advertised = advertisedAddresses(m_brokers, "OPEN");
    SlowLink m_link{m_advertised, 60ms};
    QString m_topic = m_brokers.newTopic("far", {"--partitions", "4", "--config", "retention.ms=86400000"});

    Outcome far(const QStringList& arguments, const QByteArray& input = {})
    {
        return cli(arguments + QStringList{"--bootstrap-server", m_advertised[0]}, input);
    }

    static QStringList sorted(QStringList lines)
    {
        lines.sort();
        return lines;
    }

private slots:
    void sentRecordsAreStoredOnceAndReadWhole()
    {
        QStringList values;
        QByteArray lines;
        for (int i = 0; i < 150'000; ++i) {
            lines += "key-" + QByteArray::number(i % 7 == 0 ? 0 : i % 500) + ':' +
                     values.emplaceBack(QString::number(i)).toUtf8() + '\n';
        }
        const Outcome sent = far({"produce", "--topic", m_topic, "--key-separator", ":"}, lines);
        QVERIFY2(sent.exitCode == 0, qPrintable(sent.err));
        QVERIFY(sorted(m_brokers.kcat({"-C", "-e", "-q", "-t", m_topic}).lines()) == sorted(values));
        const Outcome read = far({"consume", "--topic", m_topic, "--exit-at-end"});
        QVERIFY(sorted(read.lines()) == sorted(values));
        VERIFY_HAS(read.err, "Complete:");
    }

    void theAnswersAreThoseFromNearby()
    {
        QVERIFY(must(connectTo({"far", m_advertised[0]}, {})).cluster->distant());
        for (const QStringList& command : {QStringList{"topics", "--describe", "--topic", m_topic},
                                           {"topics", "--list"},
                                           {"consume", "--topic", m_topic, "--newest", "500", "--exit-at-end"}}) {
            const QStringList near = m_brokers.cli(command).lines();
            QVERIFY(!near.isEmpty());
            QCOMPARE(sorted(far(command).lines()), sorted(near));
        }
        const QStringList diagnose{"diagnose", "--topic", m_topic, "--top", "1"};
        // As text, which is rounded: the same records arrive in another order, so sums differ in their last digits.
        const QString near = m_brokers.cli(diagnose).out;
        VERIFY_HAS(near, "One hot key");
        QCOMPARE(far(diagnose).out, near);
    }

    void everyPartOfARecordArrives()
    {
        const GatedCluster cluster = must(connectTo({"far", m_advertised[0]}, {})).cluster;
        const QString topic = quickTopic(m_brokers.connect().cluster, "parts", 1);
        const std::int64_t now = Clock::epochMs();
        const std::vector<Draft> drafts{{"k", std::string("a\0b", 3), {{"h", "1"}, {"h", std::nullopt}, {"", ""}}, now},
                                        {std::nullopt, "", {}, now - 5'000'000},
                                        {"", std::nullopt, {}, now + 7},
                                        {"large", std::string(990'000, 'x'), {}, now}};
        const auto producer = must(must(Destination::open(*cluster, topic, {})).producer(cluster, 4, {}));
        QList<QByteArray> expected;
        for (Draft draft : drafts) {
            QVERIFY(send(*producer, draft, 0, {}));
            draft.partition = 0;
            expected.append(asKcatPrints(draft));
        }
        producer->finish({});
        QCOMPARE(producer->report().lastOffset, 3);
        std::ranges::sort(expected);
        QVERIFY(recordsByKcat(m_brokers, topic) == expected);
    }

    void lostRepliesAndANewLeaderLeaveEachRecordOnceAndInOrder()
    {
        const QString topic = m_brokers.newTopic("shaken", {"--replica-assignment", "1:2"});
        const GatedCluster cluster = must(connectTo({"far", m_advertised[0]}, {})).cluster;
        ProducerSettings settings = sendingSettings();
        settings.batchBytes = 200;
        const auto producer = must(openProducer(cluster, topic, settings, {}, {}));
        QStringList values;
        const auto sendSome = [&] {
            for (int i = 0; i < 100; ++i) {
                send(*producer, {.value = values.emplaceBack(QString::number(values.size())).toStdString()}, 0, {});
            }
        };
        for (int round = 0; round < 8; ++round) {
            const std::int64_t requests = producer->report().requests;
            sendSome();
            AWAIT(producer->report().requests > requests);
            // By now the batches have reached the broker, and its replies are on their way.
            QTest::qWait(45);
            m_link.closeConnections();
        }
        const QString plan = scratchFile(
            "plan.json", QString("{'version': 1, 'partitions': [{'topic': '%1', 'partition': 0, 'replicas': [2]}]}")
                             .arg(topic)
                             .replace('\'', '"')
                             .toUtf8());
        m_brokers.tool("reassign-partitions", {"--execute", "--reassignment-json-file", plan});
        AWAIT(m_brokers.placementsByKcat(topic)["0"].startsWith("leader=2"));
        sendSome();
        producer->finish({});
        QCOMPARE(producer->report().failureText(), "");
        QVERIFY(producer->report().requests > producer->report().batches);
        QCOMPARE(m_brokers.kcat({"-C", "-e", "-q", "-t", topic}).lines(), values);
    }

    void aRefusedBatchDoesNotHoldUpTheRest()
    {
        const QString topic = quickTopic(m_brokers.connect().cluster, "refusing", 1, {{"max.message.bytes", "1000"}});
        const GatedCluster cluster = must(connectTo({"far", m_advertised[0]}, {})).cluster;
        const auto producer = must(openProducer(cluster, topic, sendingSettings(1000), {}, {}));
        for (int number = 0; const std::string& value : {std::string("a"), std::string(2000, 'x'), std::string("b")}) {
            send(*producer, {.value = value}, 0, {}, number++);
        }
        producer->finish({});
        QCOMPARE(producer->report().failureText(), "1 failed");
        QCOMPARE(producer->report().failures.first().numbers, QList<std::int64_t>{1});
        QCOMPARE(m_brokers.kcat({"-C", "-e", "-q", "-t", topic}).out, "a\nb\n");
    }

    void anOpenTransactionStillHoldsRecordsBack()
    {
        const QString topic = quickTopic(m_brokers.connect().cluster, "open", 1);
        m_brokers.send(topic, 0, 2);
        TransactionalProducer producer(m_brokers.address(), topic);
        producer.begin("open");
        const Outcome read = far({"consume", "--topic", topic, "--exit-at-end", "--isolation-level", "read_committed"});
        QCOMPARE(read.lines().size(), 2);
        VERIFY_HAS(read.err, "An open transaction holds back");
    }

    void aStalePlanAndClosedConnectionsAreMended()
    {
        const QString topic = m_brokers.newTopic("stale", {"--replica-assignment", "1"});
        m_brokers.send(topic, 0, 3);
        const GatedCluster cluster = must(connectTo({"far", m_advertised[0]}, {})).cluster;
        m_link.closeConnections();
        AWAIT(cluster->metadata(Cluster::Detail::None, {}));
        int records = 0;
        const OffsetRange plannedForAnotherLeader{topic, 0, 0, 3, 0, {.leaderEpoch = 0, .end = 3}, 2};
        VERIFY_OK(must(cluster->committedReader())
                      ->readAll({plannedForAnotherLeader}, [&](const RecordView&) { return ++records > 0; }, {}));
        QCOMPARE(records, 3);
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(std::chrono::seconds(60))); }
};

QTEST_GUILESS_MAIN(DistantTest)
#include "distant_test.moc"
