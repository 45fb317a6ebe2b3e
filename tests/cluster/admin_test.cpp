#include "models/admin/group_plans.h"
#include "models/admin/topic_plans.h"
#include "models/admin/undo.h"
#include "models/base/task.h"
#include "tests/support/acl_changes.h"
#include "tests/support/consumers.h"
#include "tests/support/records.h"

#include <QRegularExpression>

using namespace topicscope;
using namespace topicscope::test;

/// Each change is made with Topicscope, and confirmed with Kafka's own tool.
class AdminTest : public QObject {
    Q_OBJECT

    Brokers m_brokers{{"--brokers", "1", "--secure"}};
    GatedCluster m_cluster = m_brokers.connect().cluster;

    QList<QJsonObject> change(const QStringList& arguments)
    {
        return mustRun(cliProgram, arguments + QStringList{"--json", "--bootstrap-server", m_brokers.address()})
            .jsonLines();
    }

    QString described(const QStringList& entity)
    {
        return m_brokers.tool("configs", QStringList("--describe") + entity).out;
    }
    Result<> undoNewest() { return applied(m_cluster, planUndo(m_cluster, must(ActivityLog().newest()).front(), {})); }

    /// The tool's rules for a principal, without the principal.
    static QStringList rulesOf(const QString& listing, const QString& principal)
    {
        QStringList rules;
        QString resource;
        for (const QString& line : listing.split('\n')) {
            resource = line.startsWith("Current ACLs") ? line : resource;
            if (line.contains("principal=" + principal + ',')) {
                rules.append(resource + line.section(',', 1));
            }
        }
        rules.sort();
        return rules;
    }

    /// The authorizer's own answer for each topic, as Kafka's Java client gets it when it logs in as the user "app".
    QStringList authorized(const QString& password, const QStringList& topics)
    {
        const QString login =
            QString(contentOf(m_brokers.clientConfig("scram-256")))
                .replace(QRegularExpression("username=.*"), QString("username=\"app\" password=\"%1\";").arg(password));
        return mustRun(LAUNCHER,
                       QStringList{"tool", "java", SOURCE_DIR "/tests/oracles/kafka/AuthorizedOperations.java",
                                   scratchFile("app.properties", login.toUtf8())} +
                           topics)
            .lines();
    }

private slots:
    void initTestCase()
    {
        qputenv("XDG_STATE_HOME", scratchPath("state").toUtf8());
        m_cluster = m_brokers.connect().cluster;
    }

    void configsOfManyTopicsAreChangedAndRestored()
    {
        const QString first =
            quickTopic(m_cluster, "bulk", 1, {{"retention.ms", "5000000"}, {"segment.ms", "7000000"}});
        const QString second = quickTopic(m_cluster, "bulk", 1);
        const QStringList command{
            "configs",         "--alter",
            "--topic",         first,
            "--topic",         second,
            "--add-config",    "retention.ms=30d,cleanup.policy=[compact,delete],min.cleanable.dirty.ratio=1",
            "--delete-config", "segment.ms"};
        QCOMPARE(change(command + QStringList("--dry-run")).front()["status"], "planned");
        QCOMPARE(change(command).size(), 8);
        const QString after = described({"--entity-type", "topics"});
        QCOMPARE(after.count("  retention.ms=2592000000 "), 2);
        QCOMPARE(after.count("  cleanup.policy=compact,delete "), 2);
        QVERIFY(!after.contains("segment.ms"));

        VERIFY_OK(undoNewest());
        const QString restored = described({"--entity-type", "topics"});
        QCOMPARE(restored.count(" sensitive="), 2);
        VERIFY_HAS(restored, "  retention.ms=5000000 ");
        VERIFY_HAS(restored, "  segment.ms=7000000 ");

        const Outcome refused = m_brokers.cli(
            {"configs", "--alter", "--topic", first, "--add-config", "compression.type=rar", "--dry-run"});
        QCOMPARE(refused.exitCode, 1);
        VERIFY_HAS(refused.out, "Invalid value rar");
    }

    void topicsAreClonedEmptiedAndDeleted()
    {
        const QString source = quickTopic(m_cluster, "source", 2, {{"segment.ms", "7000000"}});
        m_brokers.send(source, 1, 5);
        VERIFY_OK(applied(m_cluster, planClone(m_cluster, source, "cloned", {})));
        const QString clone = m_brokers.tool("topics", {"--describe", "--topic", "cloned"}).out;
        VERIFY_HAS(clone, "PartitionCount: 2");
        VERIFY_HAS(clone, "segment.ms=7000000");
        VERIFY_OK(applied(m_cluster, planEmptying(m_cluster, {source, "cloned"}, {})));
        VERIFY_HAS(m_brokers.tool("get-offsets", {"--topic", source, "--time", "earliest"}).out, source + ":1:5");
        VERIFY_OK(applied(m_cluster, planTopicDeletion(m_cluster, {source, "cloned"}, {})));
        const QString left = m_brokers.tool("topics", {"--list"}).out;
        QVERIFY(!left.contains(source) && !left.contains("cloned"));
    }

    void commitsOnOneTopicAreDeletedAndRestored()
    {
        const QStringList topics{quickTopic(m_cluster, "kept", 1), quickTopic(m_cluster, "dropped", 1)};
        for (const QString& topic : topics) {
            m_brokers.send(topic, 0, 5);
            readAndLeave(m_brokers, "readers", topic, 3);
        }
        const auto commits = [&] {
            return m_brokers.tool("consumer-groups", {"--describe", "--group", "readers"}).out.simplified();
        };
        VERIFY_OK(applied(m_cluster, planCommitDeletion(m_cluster, {"readers"}, topics[1], {})));
        const QString after = commits();
        QVERIFY(after.contains(topics[0]) && !after.contains(topics[1]));
        VERIFY_OK(undoNewest());
        VERIFY_HAS(commits(), topics[1] + " 0 3 5 2");
        VERIFY_OK(applied(m_cluster, planGroupDeletion(m_cluster, {"readers"}, {})));
        QCOMPARE(m_brokers.groupsByKafkaTool(), QStringList());
    }

    void aBrokersValueSaysWhereItComesFrom()
    {
        const auto source = [&] {
            const auto configs = must(m_cluster->brokerConfigEditor()->readConfigs({"1"}, {}).front());
            const ConfigEntry& entry = *findConfig(configs, "num.io.threads");
            return QString("%1 (%2), %3").arg(*entry.value, entry.origin, entry.fallbacks.join(", "));
        };
        change(
            {"configs", "--alter", "--entity-type", "brokers", "--entity-default", "--add-config", "num.io.threads=5"});
        change({"configs", "--alter", "--broker", "1", "--add-config", "num.io.threads=6"});
        VERIFY_HAS(described({"--broker", "1"}),
                   "synonyms={DYNAMIC_BROKER_CONFIG:num.io.threads=6, DYNAMIC_DEFAULT_BROKER_CONFIG:num.io.threads=5, "
                   "STATIC_BROKER_CONFIG:num.io.threads=4, DEFAULT_CONFIG:num.io.threads=8}");
        QCOMPARE(source(), "6 (this broker), 5 (all brokers), 4 (server.properties), 8 (default)");
        VERIFY_OK(undoNewest());
        QCOMPARE(source(), "5 (all brokers), 4 (server.properties), 8 (default)");
        VERIFY_HAS(m_brokers.cli({"configs", "--alter", "--broker", "1", "--add-config", "broker.rack=x"}).out,
                   "server.properties");
    }

    void aKeyStoreIsReloadedAndAMisspeltKeyIsNamed()
    {
        const QStringList reload{"configs",      "--alter",
                                 "--broker",     "1",
                                 "--add-config", "listener.name.tls.ssl.keystore.location=../security/broker.p12"};
        QCOMPARE(change(reload).at(0)["status"], "done");
        QCOMPARE(change(reload).at(0)["status"], "done");
        VERIFY_HAS(change({"configs", "--alter", "--broker-defaults", "--add-config", "num.io.thread=5", "--dry-run"})
                       .at(0)["note"]
                       .toString(),
                   "spelling");
    }

    void theQuorumAndTheFeaturesAreThoseOfKafkasTools()
    {
        const QuorumNode leader = must(m_cluster->quorumReader()->readQuorum({})).at(0);
        const QString status = m_brokers.tool("metadata-quorum", {"describe", "--status"}).out.simplified();
        VERIFY_HAS(status, QString("LeaderId: %1 LeaderEpoch: %2 ").arg(leader.id).arg(leader.epoch));
        QCOMPARE(leader.lag, 0);
        const QStringList theirs = m_brokers.tool("features", {"describe"}).lines();
        const auto ours = must(m_cluster->quorumReader()->readFeatures({}));
        QCOMPARE(std::ssize(ours), theirs.size());
        for (const FeatureLevel& feature : ours) {
            // The tool gives this one by the name of its release.
            const QString levels =
                feature.name == "metadata.version"
                    ? ""
                    : QString(" SupportedMinVersion: %1 SupportedMaxVersion: %2 FinalizedVersionLevel: %3 ")
                          .arg(feature.lowest)
                          .arg(feature.highest)
                          .arg(feature.level);
            VERIFY_HAS(theirs.join(' ').simplified(), feature.name + levels);
        }
    }

    void quotasAreSetAndRestored()
    {
        change({"configs", "--alter", "--user", "CN=a,OU=b", "--add-config",
                "producer_byte_rate=1.5MiB,request_percentage=12.5"});
        change({"configs", "--alter", "--entity-type", "users", "--entity-default", "--entity-type", "clients",
                "--entity-name", "web", "--add-config", "consumer_byte_rate=4096"});
        VERIFY_HAS(described({"--entity-type", "users", "--entity-type", "clients"}),
                   "the default user-principal, client-id 'web' are consumer_byte_rate=4096.0");
        change({"configs", "--alter", "--user", "CN=a,OU=b", "--delete-config", "producer_byte_rate"});
        QCOMPARE(change({"configs", "--describe", "--user", "CN=a,OU=b"}).size(), 1);
        VERIFY_OK(undoNewest());
        const QString user = described({"--user", "CN=a,OU=b"});
        VERIFY_HAS(user, "producer_byte_rate=1572864.0");
        VERIFY_HAS(user, "request_percentage=12.5");
    }

    void aRoleMakesTheRulesThatKafkasToolMakes()
    {
        const QStringList role{"--add",      "--producer",
                               "--consumer", "--topic",
                               "pay",        "--group",
                               "pay",        "--transactional-id",
                               "pay",        "--resource-pattern-type",
                               "prefixed",   "--allow-principal"};
        m_brokers.tool("acls", role + QStringList("User:theirs"));
        change(QStringList("acls") + role + QStringList("ours"));
        const QString listing = m_brokers.tool("acls", {"--list"}).out;
        QCOMPARE(rulesOf(listing, "User:ours").size(), 7);
        QCOMPARE(rulesOf(listing, "User:ours"), rulesOf(listing, "User:theirs"));
        QCOMPARE(
            change({"acls", "--list", "--principal", "ours", "--topic", "payments", "--resource-pattern-type", "match"})
                .size(),
            4);
        const Outcome missed =
            m_brokers.cli({"acls", "--remove", "--allow-principal", "ours", "--allow-host", "127.0.0.1", "--operation",
                           "Read", "--topic", "pay", "--resource-pattern-type", "prefixed"});
        VERIFY_HAS(missed.out, "exists only for another host");
        QCOMPARE(missed.exitCode, 1);
        VERIFY_OK(undoNewest());
        const QString after = m_brokers.tool("acls", {"--list"}).out;
        QCOMPARE(rulesOf(after, "User:ours").size(), 0);
        QCOMPARE(rulesOf(after, "User:theirs").size(), 7);
    }

    void aNewUserMayDoWhatTheAnswerSays()
    {
        const QString password = "s3cr,et ü";
        const QString file =
            scratchFile("user.properties", ("SCRAM-SHA-256=[iterations=8192,password=" + password + "]\r\n").toUtf8());
        change({"configs", "--alter", "--user", "app", "--add-config-file", file});
        VERIFY_HAS(described({"--user", "app"}), "SCRAM-SHA-256=iterations=8192");
        QVERIFY(!contentOf(ActivityLog().path()).contains("s3cr"));

        for (const Acl& acl : std::vector<Acl>{{"User:app", "*", true, "All", "Topic", "shop-", true},
                                               {"User:app", "*", false, "Write", "Topic", "shop-audit", true},
                                               {"User:*", "*", true, "Read", "Topic", "shop-audit-1"},
                                               {"User:*", "*", true, "Write", "Topic", "inbox"},
                                               {"User:app", "*", false, "All", "Topic", "shop-secret"},
                                               {"User:app", "*", true, "Describe", "Topic", "shop-open"}}) {
            must(addAcl(m_cluster, acl));
        }
        QStringList topics;
        QStringList answers;
        for (const QJsonObject& row : change({"acls", "--permissions-of", "app"})) {
            const QString topic = topics.emplace_back(row["resource"].toString());
            must(createTopic(m_cluster, {topic, 1, 1}, {}));
            must(awaitTopic(*m_cluster, topic, {}));
            QStringList allowed = row["allowed"].toVariant().toStringList().replaceInStrings("Configs", "_Configs");
            allowed.sort();
            answers.append(topic + (allowed.isEmpty() ? " TopicAuthorizationException"
                                                      : " [" + allowed.join(", ").toUpper() + ']'));
        }
        QCOMPARE(topics.size(), 6);
        QCOMPARE(answers, authorized(password, topics));

        change({"configs", "--alter", "--user", "app", "--delete-config", "SCRAM-SHA-256"});
        QCOMPARE(authorized(password, {"inbox"}), QStringList("inbox SaslAuthenticationException"));
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(std::chrono::seconds(60))); }
};

QTEST_GUILESS_MAIN(AdminTest)
#include "admin_test.moc"
