#include "models/cluster/logged_producer.h"
#include "models/profiles/profile_store.h"
#include "tests/support/brokers.h"

#include <QJsonArray>
#include <QRegularExpression>

using namespace topicscope;
using namespace topicscope::test;

class TopicsTest : public QObject {
    Q_OBJECT

    Brokers m_brokers;

    Outcome topics(const QStringList& arguments) { return m_brokers.cli(QStringList{"topics"} + arguments); }

    Placements ourPlacements(const QString& topic, const QStringList& more = {})
    {
        Placements placements;
        for (const QJsonObject& line :
             topics(QStringList{"--describe", "--json", "--topic", topic} + more).jsonLines()) {
            placements.insert(QString::number(line["partition"].toInt()),
                              placement(line["leader"].toInt(-1), line["replicas"].toVariant().toStringList().join(','),
                                        line["isr"].toVariant().toStringList().join(',')));
        }
        return placements;
    }

    /// Kafka's tool lists configs in hash order, and can read eligible leader replicas, which librdkafka cannot.
    static QStringList comparable(const Outcome& described)
    {
        QStringList lines = described.lines();
        QStringList configs = lines.value(0).section("Configs: ", 1).split(',');
        configs.sort();
        lines[0] = lines[0].section("Configs: ", 0, 0) + configs.join(',');
        return lines.replaceInStrings(QRegularExpression("Elr: [^\t]*"), "Elr");
    }

private slots:
    void describeIsLaidOutAsKafkasTool()
    {
        const QString topic = uniqueName("described");
        const Outcome created = topics({"--create", "--topic", topic, "--partitions", "12", "--replication-factor", "3",
                                        "--config", "retention.bytes=9223372036854775807"});
        QCOMPARE(created.out, "Created topic " + topic + ".\n");
        awaitOnEveryBroker(*m_brokers.connect().cluster, topic);
        const QStringList describe{"--describe", "--topic", topic};
        const Outcome ours = topics(describe);
        QCOMPARE(ours.lines().size(), 13);
        VERIFY_HAS(ours.out, "retention.bytes=9223372036854775807");
        QCOMPARE(comparable(ours), comparable(m_brokers.tool("topics", describe)));
        QCOMPARE(topics({"--list"}).lines(), m_brokers.tool("topics", {"--list"}).lines());
    }

    void placementsMatchOtherToolsAlsoWithABrokerStopped()
    {
        const QString replicated = m_brokers.newTopic("replicated", {"--partitions", "9", "--replication-factor", "3"});
        const QString single = m_brokers.newTopic("single", {"--replica-assignment", "1,2"});
        const auto compare = [&] {
            for (const QString& topic : {replicated, single}) {
                QCOMPARE(ourPlacements(topic).size(), topic == single ? 2 : 9);
                AWAIT_EQUAL(ourPlacements(topic), m_brokers.placementsByKcat(topic));
                AWAIT_EQUAL(ourPlacements(topic), m_brokers.placementsByKafkaTool(topic));
            }
        };
        compare();
        QCOMPARE(ourPlacements(replicated, {"--under-replicated-partitions"}).size(), 0);

        m_brokers.launcher({"stop-broker", "2"});
        const auto restart = qScopeGuard([this] { m_brokers.launcher({"start-broker", "2"}); });
        AWAIT_EQUAL(ourPlacements(replicated, {"--under-replicated-partitions"}).size(), 9);
        compare();
        AWAIT_EQUAL(ourPlacements(single, {"--unavailable-partitions"}).keys(), QStringList{"1"});
        AWAIT(topics({"--describe", "--json", "--topic", single}).jsonLines()[1]["leader"].isNull());
        AWAIT(topics({"--describe", "--topic", single}).out.contains("Partition: 1\tLeader: none"));
    }

    void refusalsAreExplainedWithTheBrokersText()
    {
        const QString topic = m_brokers.newTopic("taken", {"--partitions", "3"});
        const std::vector<std::tuple<QStringList, const char*, const char*>> cases{
            {{"--create", "--topic", "wide", "--replication-factor", "4"}, "cannot hold that many", "only 3 broker(s)"},
            {{"--alter", "--topic", topic, "--partitions", "2"}, "can only add", "would not be an increase"},
            {{"--alter", "--topic", topic, "--partitions", "3"}, "can only add", "already has 3 partition"},
            {{"--create", "--topic", topic}, "name is taken", "already exists"},
            {{"--create", "--topic", "a b"}, "does not accept that topic name", "is invalid"},
            {{"--create", "--topic", "c", "--config", "nope=1"}, "does not accept that config", "nope"},
            {{"--delete", "--topic", "absent"}, "does not exist", "Unknown topic"},
        };
        for (const auto& [arguments, plain, brokers] : cases) {
            const Outcome outcome = topics(arguments);
            QCOMPARE(outcome.exitCode, 1);
            QCOMPARE(outcome.out, "");
            VERIFY_HAS(outcome.err, plain);
            VERIFY_HAS(outcome.err, brokers);
        }
        QCOMPARE(topics({"--create", "--topic", topic, "--if-not-exists"}).exitCode, 0);
        QCOMPARE(topics({"--delete", "--topic", "absent", "--if-exists"}).exitCode, 0);
    }

    void deletionDisabled()
    {
        const Brokers strict({"--brokers", "1", "--set", "delete.topic.enable=false"});
        const Outcome outcome = strict.cli({"topics", "--delete", "--topic", strict.newTopic("kept", {})});
        QCOMPARE(outcome.exitCode, 1);
        VERIFY_HAS(outcome.err, "delete.topic.enable=false");
        VERIFY_HAS(outcome.err, "deletion is disabled");
    }

    void changingOneConfigKeepsTheOthers()
    {
        const QString topic =
            m_brokers.newTopic("configured", {"--config", "cleanup.policy=compact", "--config", "segment.ms=70000"});
        const auto cluster = m_brokers.connect().cluster;
        VERIFY_OK(setTopicConfig(cluster, topic, "retention.ms", "123456", {}));
        VERIFY_OK(setTopicConfig(cluster, topic, "segment.ms", std::nullopt, {}));
        QCOMPARE(setTopicConfig(cluster, topic, "retention.ms", "soon", {}).error().kind, ErrorKind::InvalidConfig);
        const QString described = m_brokers.tool("topics", {"--describe", "--topic", topic}).out;
        VERIFY_HAS(described, "cleanup.policy=compact");
        VERIFY_HAS(described, "retention.ms=123456");
        QVERIFY(!described.contains("segment.ms"));
    }

    void configsThatWentUnansweredAreAskedForAgainSoon()
    {
        struct Switch : Dialer {
            std::atomic<bool> open = true;
            [[nodiscard]] Result<Endpoint> route(const Endpoint& named) const override
            {
                return open ? Result<Endpoint>(named) : fail(ErrorKind::Unreachable, "Closed.");
            }
        };
        const QString topic =
            m_brokers.newTopic("strict", {"--replication-factor", "3", "--config", "min.insync.replicas=3"});
        const auto dialer = std::make_shared<Switch>();
        const auto cluster = must(connectTo({"test", m_brokers.address()}, {}, {dialer})).cluster;
        const auto minIsr = [&] { return must(cluster->metadata(Cluster::Detail::Rolling, {})).find(topic)->minIsr; };
        // The layout comes over the connection that is open, and the configs need a new one.
        dialer->open = false;
        QCOMPARE(minIsr(), std::nullopt);
        dialer->open = true;
        AWAIT_EQUAL(minIsr(), 3);
    }

    void lookingAtAMissingTopicDoesNotCreateIt()
    {
        const QString topic = uniqueName("missing");
        QCOMPARE(topics({"--describe", "--topic", topic}).exitCode, 1);
        QCOMPARE(m_brokers.cli({"rates", "--topic", topic, "--samples", "1"}).exitCode, 1);
        std::ignore = openProducer(m_brokers.connect().cluster, topic, {}, {}, {});
        QVERIFY(!m_brokers.tool("topics", {"--list"}).lines().contains(topic));
    }

    void profileMayComeBeforeTheCommand()
    {
        const QString topic = m_brokers.newTopic("saved", {});
        const QString name = uniqueName("profile");
        VERIFY_OK(ProfileStore().save({name, m_brokers.address()}));
        QCOMPARE(cli({"--profile", name, "topics", "--list", "--topic", topic + ",none.*"}).lines(),
                 QStringList{topic});
        VERIFY_OK(ProfileStore().remove(name));
    }

    void wrongUsageExitsWithTwo()
    {
        for (const auto& [arguments, message] : std::vector<std::pair<QStringList, const char*>>{
                 {{"--list", "--zookeeper", "zk:2181"}, "Use --bootstrap-server"},
                 {{}, "Exactly 1 option from [--list,--describe,--create,--alter,--delete] is required"},
                 {{"--lst"}, "not expected: --lst"},
                 {{"--describe", "--topic", "--partitions", "3"}, "--topic took --partitions as its value."},
                 {{"--list", "--partitions", "3"}, "--partitions excludes --list"},
                 {{"--alter", "--topic", "t"}, "--alter requires --partitions"},
                 {{"--alter", "--topic", "t", "--config", "retention.ms=1"}, "on its Config tab"},
                 {{"--create", "--topic", "t", "--partitions", "0"}, "from 1 to 100000"},
                 {{"--list", "--topic", "("}, "not a regular expression"}}) {
            const Outcome outcome = topics(arguments);
            QCOMPARE(outcome.exitCode, 2);
            VERIFY_HAS(outcome.err, message);
        }
        QCOMPARE(cli({"topics", "--list"}).exitCode, 2);
    }
};

QTEST_GUILESS_MAIN(TopicsTest)
#include "topics_test.moc"
