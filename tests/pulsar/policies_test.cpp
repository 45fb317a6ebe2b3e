#include "models/admin/group_plans.h"
#include "models/admin/topic_plans.h"
#include "models/admin/undo.h"
#include "models/base/task.h"
#include "tests/support/acl_changes.h"
#include "tests/support/connect_worker.h"
#include "tests/support/pulsar.h"

using namespace topicscope;
using namespace topicscope::test;

/// Each change is made with Topicscope, and confirmed through Pulsar's REST API with curl.
class PulsarPoliciesTest : public QObject {
    Q_OBJECT

    Pulsar m_pulsar;
    GatedCluster m_cluster = m_pulsar.connect().cluster;

    QJsonValue rest(const QString& path)
    {
        return askByCurl(m_pulsar.url() + "/admin/v2/" + QString(path).replace("://", "/"));
    }

private slots:
    void policiesAreSetAndRestored_data()
    {
        QTest::addColumn<bool>("ofTopic");
        QTest::newRow("topic") << true;
        QTest::newRow("namespace") << false;
    }

    void policiesAreSetAndRestored()
    {
        QFETCH(bool, ofTopic);
        const QString name = ofTopic ? m_pulsar.newTopic("governed", 2) : "shop/orders";
        if (!ofTopic) {
            m_pulsar.ask("namespace", {{"name", name}});
        }
        const QString path = (ofTopic ? name : "namespaces/" + name) + '/';
        const QString deduplication = path + (ofTopic ? "deduplicationEnabled" : "deduplication");
        const auto alter = [&](const QString& policies) {
            return m_pulsar.cli({"configs", "--alter", "--entity-type", ofTopic ? "topics" : "namespaces",
                                 "--entity-name", name, "--add-config", policies});
        };
        QCOMPARE(alter("messageTTL=2h").exitCode, 0);
        const Outcome outcome =
            alter("retention=[3d,10GiB],messageTTL=90min,backlogQuota=[1GiB,producer_exception],deduplication=on");
        QVERIFY2(outcome.exitCode == 0, qPrintable(outcome.out + outcome.err));
        QCOMPARE(rest(path + "retention"),
                 (QJsonObject{{"retentionTimeInMinutes", 4320}, {"retentionSizeInMB", 10240}}));
        QCOMPARE(rest(path + "messageTTL"), 5400);
        QCOMPARE(rest(path + "backlogQuotaMap")["destination_storage"]["limitSize"], 1 << 30);
        QCOMPARE(rest(path + "backlogQuotaMap")["destination_storage"]["policy"], "producer_exception");
        QCOMPARE(rest(deduplication), true);

        VERIFY_OK(applied(m_cluster, planUndo(m_cluster, must(ActivityLog().newest()).front(), {})));
        QCOMPARE(rest(path + "messageTTL"), 7200);
        QVERIFY(!rest(path + "retention").isObject() && !rest(deduplication).isBool());
        QCOMPARE(rest(path + "backlogQuotaMap"), QJsonObject());
        VERIFY_HAS(alter("messageTTL=3600").err, "with a unit");
    }

    void aCloneHasTheSamePolicies()
    {
        const QString topic = m_pulsar.newTopic("model", 3);
        QCOMPARE(m_pulsar.cli({"configs", "--alter", "--topic", topic, "--add-config", "messageTTL=1h"}).exitCode, 0);
        VERIFY_OK(applied(m_cluster, planClone(m_cluster, topic, "twin", {})));
        QCOMPARE(rest("persistent/public/default/twin/partitions")["partitions"], 3);
        QCOMPARE(rest("persistent/public/default/twin/messageTTL"), 3600);
    }

    void aBacklogIsClearedAndATopicIsUnloaded()
    {
        const QString topic = m_pulsar.newTopic("piling", 2);
        for (const QString subscription : {"cleared", "kept"}) {
            m_pulsar.ask("subscribe", {{"topic", topic}, {"name", subscription}});
            m_pulsar.ask("close", {{"name", subscription}});
        }
        m_pulsar.send(topic, numberedMessages(10));
        const auto stats = [&] { return rest(topic + "/partitioned-stats"); };
        const int backlog = stats()["subscriptions"]["kept"]["msgBacklog"].toInt();
        QVERIFY(backlog > 0);
        VERIFY_OK(applied(m_cluster, planBacklogClearing(m_cluster, {"cleared@" + shortName(topic)}, {})));
        QCOMPARE(stats()["subscriptions"]["cleared"]["msgBacklog"], 0);
        QCOMPARE(stats()["subscriptions"]["kept"]["msgBacklog"], backlog);

        // A broker counts from 0 again once it has loaded the topic anew.
        QCOMPARE(stats()["msgInCounter"], 10);
        VERIFY_OK(applied(m_cluster, planUnloading(m_cluster, {topic})));
        AWAIT_EQUAL(stats()["msgInCounter"], 0);
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(std::chrono::seconds(60))); }
};

QTEST_GUILESS_MAIN(PulsarPoliciesTest)
#include "policies_test.moc"
