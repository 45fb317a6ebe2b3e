#include "models/base/load.h"
#include "models/workspace/workspace.h"
#include "tests/support/brokers.h"
#include "tests/support/mock_cluster.h"
#include "tests/support/running_cli.h"

using namespace topicscope;
using namespace topicscope::test;
using namespace std::chrono_literals;

namespace {

/// Adds up what a workspace samples of one topic.
struct Tally {
    Workspace workspace;
    std::vector<std::int64_t> records;
    std::vector<float> lastRates;
    double lowest = 0;
    double highest = 0;

    Tally(Connection connection, const QString& topic) : workspace(std::move(connection), {250ms})
    {
        QObject::connect(&workspace.rates(), &Poller::updated, &workspace, [this, topic] {
            const Sample& sample = workspace.rates().lastSample();
            const auto rates = sample.frame->topic(topic);
            lastRates.assign(rates.begin(), rates.end());
            records.resize(std::max(records.size(), rates.size()));
            for (size_t i = 0; i < rates.size(); ++i) {
                records[i] += std::max<std::int64_t>(sample.frame->layout->find(topic)->of(sample.records)[i], 0);
                lowest = std::fmin(lowest, rates[i]);
                highest = std::fmax(highest, rates[i]);
            }
        });
    }

    [[nodiscard]] int known() const { return Load::of(lastRates).known; }
};

using Counts = std::vector<std::int64_t>;

} // namespace

class LiveRatesTest : public QObject {
    Q_OBJECT

    Brokers m_brokers;

private slots:
    void sampledRecordsAddUpToWhatKcatSent()
    {
        const QString topic = m_brokers.newTopic("counted", {"--partitions", "4", "--replication-factor", "3"});
        m_brokers.send(topic, 1, 500);
        RunningCli rates(
            {"rates", "--bootstrap-server", m_brokers.address(), "--topic", topic, "--interval-ms", "200"});
        const auto sums = [&] {
            QMap<int, int> known;
            for (const QJsonObject& line : rates.lines()) {
                if (!line["records"].isNull()) {
                    known[line["partition"].toInt()] += line["records"].toInt();
                }
            }
            return known.values();
        };
        AWAIT_EQUAL(sums(), QList<int>(4, 0));
        for (const auto& [partition, records] : {std::pair{0, 1234}, {2, 7}, {3, 20'000}, {0, 1}}) {
            m_brokers.send(topic, partition, records);
        }
        const QList sent{1235, 0, 7, 20'000};
        AWAIT_EQUAL(sums(), sent);
        QCOMPARE(rates.terminate(), 0);
        QCOMPARE(sums(), sent);
        QVERIFY(std::ranges::any_of(rates.lines(), [](const QJsonObject& line) { return line["end"] == 1235; }));
        for (const QJsonObject& line : rates.lines()) {
            QCOMPARE(line["topic"].toString(), topic);
            QVERIFY(QDateTime::fromString(line["time"].toString(), Qt::ISODateWithMs).isValid());
            QCOMPARE(line["rate"].toDouble() > 0, line["records"].toInt() > 0);
        }
        QCOMPARE(m_brokers.cli({"rates", "--topic", topic, "--samples", "3", "--interval-ms", "100", "--json"})
                     .lines()
                     .size(),
                 12);
    }

    void growingAndRecreatingGiveNoFalseRate()
    {
        const QString topic = m_brokers.newTopic("changing", {"--partitions", "2"});
        m_brokers.send(topic, 0, 100'000);
        Tally tally(m_brokers.connect(), topic);
        AWAIT_EQUAL(tally.known(), 2);

        m_brokers.grow(topic, 3);
        m_brokers.send(topic, 2, 40);
        AWAIT_EQUAL(tally.records, (Counts{0, 0, 40}));

        m_brokers.tool("topics", {"--delete", "--topic", topic});
        AWAIT(tally.lastRates.empty());
        AWAIT(!m_brokers.tool("topics", {"--list"}).lines().contains(topic));
        m_brokers.tool("topics", {"--create", "--topic", topic, "--partitions", "1"});
        awaitOnEveryBroker(*tally.workspace.cluster(), topic);
        AWAIT_EQUAL(tally.known(), 1);
        m_brokers.send(topic, 0, 9);
        AWAIT_EQUAL(tally.records, (Counts{9, 0, 40}));
        QCOMPARE(tally.lowest, 0.0);
        QVERIFY(tally.highest < 1000);
    }

    void leaderChangeLosesNothingAndGivesNoSpike()
    {
        const QString topic = m_brokers.newTopic("moving", {"--replica-assignment", "3:1:2,1:2:3"});
        m_brokers.send(topic, 0, 100'000);
        Tally tally(m_brokers.connect(), topic);
        AWAIT_EQUAL(tally.known(), 2);
        {
            m_brokers.launcher({"kill-broker", "3"});
            const auto restart = qScopeGuard([this] { m_brokers.launcher({"start-broker", "3"}); });
            AWAIT_EQUAL(tally.known(), 1);
            QVERIFY(std::isnan(tally.lastRates[0]));
            AWAIT_EQUAL_WITHIN(60s, tally.known(), 2);
            m_brokers.send(topic, 0, 30);
        }
        const auto cluster = tally.workspace.cluster();
        AWAIT_EQUAL_WITHIN(60s, tally.workspace.metadata().find(topic)->partitions[0].isr.size(), 3U);
        QCOMPARE(must(electPreferredLeaders(cluster, *tally.workspace.metadata().find(topic), {})).moved,
                 std::vector{0});
        AWAIT(m_brokers.placementsByKcat(topic)["0"].startsWith("leader=3"));
        m_brokers.send(topic, 0, 12);
        AWAIT_EQUAL(tally.records, (Counts{42, 0}));
        QCOMPARE(tally.lowest, 0.0);
        QVERIFY(tally.highest < 1000);
    }

    void slowBrokerHoldsUpOnlyItsOwnPartitions()
    {
        const MockCluster mock(2);
        rd_kafka_mock_topic_create(mock.get(), "t", 2, 1);
        rd_kafka_mock_partition_set_leader(mock.get(), "t", 0, 1);
        rd_kafka_mock_partition_set_leader(mock.get(), "t", 1, 2);
        Tally tally(must(connectTo({"mock", mock.address()}, {})), "t");
        AWAIT_EQUAL(tally.known(), 2);
        rd_kafka_mock_broker_set_rtt(mock.get(), 2, 1500);
        AWAIT(tally.lastRates[0] == 0 && std::isnan(tally.lastRates[1]));
        AWAIT_EQUAL(tally.known(), 2);
    }

    void outageIsReportedAndEndsByItself()
    {
        const MockCluster mock(1);
        rd_kafka_mock_topic_create(mock.get(), "t", 1, 1);
        Tally tally(must(connectTo({"mock", mock.address()}, {})), "t");
        AWAIT_EQUAL(tally.known(), 1);
        rd_kafka_mock_broker_set_down(mock.get(), 1);
        AWAIT_WITHIN(30s, tally.workspace.outage().has_value());
        QCOMPARE(tally.known(), 0);
        rd_kafka_mock_broker_set_up(mock.get(), 1);
        AWAIT_WITHIN(30s, !tally.workspace.outage() && tally.known() == 1);
    }

    void fiftyThousandPartitionsEachGetTheirOwnOffset()
    {
        const MockCluster mock(3);
        mock.createTopics(5000, 10);
        mustRun("kcat", {"-b", mock.address(), "-P", "-t", "topic-4321", "-p", "7"}, "a\nb\nc\n");
        Workspace workspace(must(connectTo({"mock", mock.address()}, {})));
        // A slow machine does not fit all into one sweep. Then each partition must still get its turn.
        Counts ends(50'000, unknownOffset);
        connect(&workspace.rates(), &Poller::updated, &workspace, [&] {
            const Sample& sample = workspace.rates().lastSample();
            for (size_t i = 0; i < sample.ends.size(); ++i) {
                if (!std::isnan(sample.frame->rates[i])) {
                    ends.at(i) = sample.ends[i];
                }
            }
        });
        AWAIT_EQUAL_WITHIN(60s, std::ranges::count(ends, unknownOffset), 0);
        QCOMPARE(workspace.rates().lastSample().frame->layout->find("topic-4321")->of(ends)[7], 3);
        QCOMPARE(Load::of(ends).sum, 3.0);
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(60s)); }
};

QTEST_GUILESS_MAIN(LiveRatesTest)
#include "live_rates_test.moc"
