#include "models/base/task.h"
#include "tests/support/acl_changes.h"
#include "tests/support/consumers.h"
#include "tests/support/real_moves.h"
#include "tests/support/records.h"

using namespace topicscope;
using namespace topicscope::test;

/// ACLs, and what an account with few of them sees.
class PermissionsTest : public QObject {
    Q_OBJECT

    Brokers m_brokers{{"--brokers", "1", "--secure"}};

    void allow(const QString& operation, const QString& topic)
    {
        m_brokers.tool("acls",
                       {"--add", "--allow-principal", "User:limited", "--operation", operation, "--topic", topic});
    }

private slots:
    /// The limited account has no right to this topic, so its listing must leave it out.
    void initTestCase() { quickTopic(m_brokers.connect().cluster, "secured", 1); }

    void aLimitedAccountSeesWhatItMayAndLearnsWhatItLacks()
    {
        const auto admin = m_brokers.connect().cluster;
        const QString readable = quickTopic(admin, "a", 1);
        const QString closed = quickTopic(admin, "b", 1);
        m_brokers.send(readable, 0, 3);
        m_brokers.send(closed, 0, 3);
        allow("Read", readable);
        allow("Describe", closed);
        const QStringList limited{"--command-config", m_brokers.clientConfig("limited")};
        AWAIT_EQUAL(cli(limited + QStringList{"topics", "--list"}).lines(), (QStringList{readable, closed}));
        QCOMPARE(cli(limited + QStringList{"consume", "--exit-at-end", "--topic", readable}).lines().size(), 3);
        for (const auto& [arguments, permission] : std::initializer_list<std::pair<QStringList, QString>>{
                 {{"topics", "--describe"}, "DescribeConfigs on topic " + closed},
                 {{"consume", "--exit-at-end", "--topic", closed}, "Read on topic " + closed},
                 {{"diagnose", "--topic", closed}, "Read on topic " + closed},
                 {{"produce", "--topic", closed}, "Write on topic " + closed},
                 {{"topics", "--delete", "--topic", closed}, "Delete on topic " + closed},
                 {{"topics", "--alter", "--partitions", "2", "--topic", closed}, "Alter on topic " + closed},
                 {{"topics", "--create", "--topic", "new"}, "Create on topic new"},
                 {{"groups", "--delete", "--group", "g"}, "Describe on group g"}}) {
            VERIFY_HAS(cli(limited + arguments, "x").err, "lacks the permission " + permission);
        }
        const Outcome sized = cli(limited + QStringList{"topics", "--describe", "--sizes", "--json"});
        VERIFY_HAS(sized.err,
                   "estimated from sampled batches. This account lacks the permission Describe on the cluster");
        QVERIFY(sized.jsonLines().at(0)["size_bytes"].isNull());
        QCOMPARE(sized.jsonLines().at(0)["estimated_size_bytes"].toInteger(),
                 sizesByKafkaTool(m_brokers)[1][readable + "-0"]);
        QVERIFY(sized.jsonLines().at(1)["estimated_size_bytes"].isNull());
        const auto cluster = must(connectTo(profileOf(limited[1]), {})).cluster;
        QVERIFY(!cluster->aclAdmin()->listAcls({}));
        VERIFY_HAS(cluster->aclAdmin()->listAcls({}).error().summary, "Describe on the cluster");
        VERIFY_HAS(cluster->brokerConfigReader()->readBrokerConfigs(1, {}).error().summary,
                   "DescribeConfigs on the cluster");
    }

    void aclsAreThoseOfKafkasOwnTool()
    {
        const auto cluster = m_brokers.connect().cluster;
        const Acl prefix{"User:app", "127.0.0.1", false, "DescribeConfigs", "Topic", "pay", true};
        const Acl literal{"User:app", "*", true, "Read", "Group", "pay"};
        const auto listed = [&] { return m_brokers.tool("acls", {"--list", "--principal", "User:app"}).out; };
        must(addAcl(cluster, prefix));
        must(addAcl(cluster, literal));
        const QString both = listed();
        VERIFY_HAS(both, "resourceType=TOPIC, name=pay, patternType=PREFIXED");
        VERIFY_HAS(both, "host=127.0.0.1, operation=DESCRIBE_CONFIGS, permissionType=DENY");
        QCOMPARE(std::ranges::count(must(cluster->aclAdmin()->listAcls({})), prefix), 1);
        must(deleteAcl(cluster, prefix));
        const QString one = listed();
        QVERIFY(!one.contains("PREFIXED") && one.contains("resourceType=GROUP, name=pay, patternType=LITERAL"));
        QCOMPARE(must(planAclChanges(cluster, {}, {prefix}, {})).items().at(0).remark(), "The ACL does not exist.");
        QCOMPARE(addAcl(cluster, {"app", "*", true, "Read", "Topic", "t"}).error().kind, ErrorKind::InvalidInput);
    }

    void aGroupOnAHiddenTopicHasUnknownLag()
    {
        const QString hidden = quickTopic(m_brokers.connect().cluster, "hidden", 1);
        m_brokers.send(hidden, 0, 3);
        const auto classic = RunningConsumer::kcat(m_brokers, "seen-classic", hidden);
        const auto modern = RunningConsumer::java(m_brokers, "seen-modern", hidden);
        m_brokers.tool("acls", {"--add", "--allow-principal", "User:limited", "--operation", "Describe", "--group",
                                "seen-", "--resource-pattern-type", "prefixed"});
        const auto described = [&](const QString& group) {
            return cli({"--command-config", m_brokers.clientConfig("limited"), "groups", "--describe", "--group",
                        group})
                .err;
        };
        AWAIT_WITHIN(30s, described("seen-classic").contains("Total lag: unknown"));
        VERIFY_HAS(described("seen-classic"), "this account may lack permission to describe it");
        AWAIT_WITHIN(30s, described("seen-modern").contains("Describe on each topic that the group reads"));
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(std::chrono::seconds(60))); }
};

QTEST_GUILESS_MAIN(PermissionsTest)
#include "permissions_test.moc"
