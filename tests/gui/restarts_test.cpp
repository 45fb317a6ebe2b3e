#include "models/base/task.h"
#include "tests/gui/window_driver.h"
#include "tests/support/consumers.h"
#include "tests/support/records.h"
#include "widgets/connections/cluster_view.h"

#include <QElapsedTimer>

#include <future>

using namespace topicscope;
using namespace topicscope::test;
using namespace std::chrono_literals;

/// Stops and kills each broker in turn, under a window that has every page open and a tail running.
class RestartsTest : public QObject {
    Q_OBJECT

    /// Enough groups for each of the five partitions of __consumer_offsets to have some.
    static constexpr int groupCount = 10;

    Brokers m_brokers{QStringList{"--brokers", "3", "--set", "broker.session.timeout.ms=6000", "--set",
                                  "broker.heartbeat.interval.ms=500"}};
    WindowDriver m_ui;
    QString m_topic;
    QString m_live;
    int m_sent = 0;

    [[nodiscard]] Workspace& workspace() { return m_ui.window().findChild<ClusterView*>()->workspace(); }

    /// The leaders of __consumer_offsets are the coordinators. kcat asks a broker that is up.
    [[nodiscard]] QString placements(const QString& topic) const
    {
        return run("kcat", {"-b", m_live, "-L", "-t", topic}).out;
    }

    void awaitLeadersOtherThan(int broker)
    {
        const QRegularExpression other(QString(R"(leader [^-%1],)").arg(broker));
        m_ui.until("other brokers have taken over", [&] {
            return placements("__consumer_offsets").count(other) == 5 && placements(m_topic).count(other) == 3;
        });
    }

    void awaitAllInSync()
    {
        const QRegularExpression inSync(R"(isrs: \d,\d,\d)");
        m_ui.until("the broker is back in sync", [&] {
            return placements("__consumer_offsets").count(inSync) == 5 && placements(m_topic).count(inSync) == 3;
        });
    }

    /// Sends records to each partition, so that any figure from before is wrong.
    void verifyEverythingIsCurrent(const QString& event, std::optional<int> brokerDown)
    {
        QElapsedTimer sinceTakeover;
        sinceTakeover.start();
        for (const char* partition : {"0", "1", "2"}) {
            mustRun("kcat", {"-b", m_live, "-P", "-t", m_topic, "-p", partition, "-X", "enable.idempotence=true"},
                    "one\ntwo\n");
        }
        m_sent += 6;
        const int leftMs = 15'000 - static_cast<int>(sinceTakeover.elapsed());
        AWAIT_EQUAL_WITHIN(std::chrono::milliseconds(leftMs), m_ui.column("groups", "Lag"),
                           QStringList(groupCount, QString::number(m_sent)));
        qInfo("%s: every group was current after %lld ms", qPrintable(event), sinceTakeover.elapsed());
        QCOMPARE(m_ui.get<DataTable>("groups").selectedKey(), "group-3");
        for (int group = 0; group < groupCount; ++group) {
            AWAIT(workspace().groups().find(QString("group-%1").arg(group))->lag.group.coordinator != brokerDown);
        }

        m_ui.click("page:Messages");
        AWAIT_EQUAL(m_ui.text("readSummary"), QString("Tailing: %1 records so far.").arg(m_sent));
        m_ui.click("page:Overview");
        AWAIT_EQUAL(workspace().metadata().brokers.size(), brokerDown ? 2 : 3);
        m_ui.openTopic(m_topic);
        m_ui.showTab("topicTabs", "Partitions");
        AWAIT_EQUAL(m_ui.column("partitions", "End"), QStringList(3, QString::number(m_sent / 3)));
        AWAIT(!m_ui.column("partitions", "Leader").contains(QString::number(brokerDown.value_or(-1))));
        m_ui.click("page:Groups");
    }

private slots:
    void initTestCase()
    {
        m_topic = m_brokers.newTopic("orders", {"--partitions", "3", "--replication-factor", "3"});
        m_live = m_brokers.address();
        for (int group = 0; group < groupCount; ++group) {
            // The first of these is the first request about a group that the cluster gets.
            const Outcome reset = m_brokers.cli({"groups", "--reset-offsets", "--group", QString("group-%1").arg(group),
                                                 "--topic", m_topic, "--to-earliest", "--execute"});
            QVERIFY2(reset.exitCode == 0, qPrintable(reset.err));
        }
        m_ui.connectTo(m_brokers.address());
        m_ui.openTopic(m_topic);
        for (const char* tab : {"Messages", "Config", "Consumers", "Keys", "Partitions"}) {
            m_ui.showTab("topicTabs", tab);
        }
        for (const char* page : {"page:Overview", "page:Topics", "page:Lab", "page:Activity", "page:Messages"}) {
            m_ui.click(page);
        }
        m_ui.type("include", m_topic);
        m_ui.click("readOptions");
        m_ui.choose("until", "Tail live");
        m_ui.click("read");
        m_ui.click("page:Groups");
        AWAIT_EQUAL(m_ui.column("groups", "Group").size(), groupCount);
        m_ui.get<DataTable>("groups").selectKey("group-3");
        verifyEverythingIsCurrent("at the start", std::nullopt);
    }

    void aBrokerGoesAndComesBack_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<int>("broker");
        for (const char* command : {"stop-broker", "kill-broker"}) {
            for (const int broker : {1, 2, 3}) {
                QTest::addRow("%s %d", command, broker) << command << broker;
            }
        }
    }

    void aBrokerGoesAndComesBack()
    {
        const QFETCH(QString, command);
        const QFETCH(int, broker);
        m_live = m_brokers.address().section(',', broker % 3, broker % 3);
        m_brokers.launcher({command, QString::number(broker)});
        awaitLeadersOtherThan(broker);
        verifyEverythingIsCurrent(QTest::currentDataTag(), broker);

        m_brokers.launcher({"start-broker", QString::number(broker)});
        awaitAllInSync();
        // This moves coordinators between brokers that are all up.
        auto election = std::async(std::launch::async, [this] {
            const Connection connection = m_brokers.connect();
            for (const Topic& topic : connection.metadata.topics) {
                must(electPreferredLeaders(connection.cluster, topic, {}));
            }
        });
        m_ui.until("the preferred leaders are elected",
                   [&] { return election.wait_for(0s) == std::future_status::ready; });
        verifyEverythingIsCurrent("after the election", std::nullopt);
    }
};

QTEST_MAIN(RestartsTest)
#include "restarts_test.moc"
