#include "models/cluster/task.h"
#include "models/profiles/activity_log.h"
#include "models/profiles/profile_store.h"
#include "tests/support/consumers.h"
#include "tests/support/records.h"

using namespace topicscope;
using namespace topicscope::test;

class GuardTest : public QObject {
    Q_OBJECT

    Brokers m_brokers;

    static QStringList logged(const QString& part)
    {
        QStringList lines;
        for (const Activity& each : must(ActivityLog().newest())) {
            if (each.action.contains(part)) {
                lines.prepend(each.action + ": " + outcomeNames[static_cast<int>(each.outcome)]);
            }
        }
        return lines;
    }

private slots:
    void initTestCase()
    {
        qputenv("XDG_STATE_HOME", scratchPath("state").toUtf8());
        qputenv("XDG_CONFIG_HOME", scratchPath("config").toUtf8());
    }

    void aReadOnlyProfileBlocksEveryWrite()
    {
        const QString name = quickTopic(*m_brokers.connect().cluster, "guarded", 1);
        m_brokers.send(name, 0, 5);
        readAndLeave(m_brokers, name, name, 3);
        const Profile profile{.name = "live", .bootstrapServers = m_brokers.address(), .readOnly = true};
        must(ProfileStore().save(profile));
        const QStringList topics = m_brokers.cli({"topics", "--list"}).lines();

        for (const QStringList& command : QList<QStringList>{
                 {"topics", "--create", "--topic", name + "-new"},
                 {"topics", "--alter", "--topic", name, "--partitions", "2"},
                 {"topics", "--delete", "--topic", name},
                 {"produce", "--topic", name},
                 {"lab", "hot-key", "--run"},
                 {"lab", "hot-key", "--run", "--topic", name},
                 {"groups", "--delete", "--group", name},
                 {"groups", "--reset-offsets", "--group", name, "--all-topics", "--to-latest", "--execute"}}) {
            const Outcome outcome = cli(command + QStringList{"--profile", "live"}, "x");
            VERIFY_HAS(outcome.err, "read-only");
            QCOMPARE(outcome.exitCode, 1);
        }
        VERIFY_HAS(m_brokers.cli({"--read-only", "topics", "--delete", "--topic", name}).err, "read-only");
        const auto cluster = must(connectTo(profile, {})).cluster;
        const Acl acl{"User:a", "*", true, "Read", "Topic", name};
        for (const auto& error : {firstError(cluster->setTopicConfig(name, "retention.ms", "1", {})),
                                  firstError(cluster->deleteRecords({name, 0}, 5, {})),
                                  firstError(cluster->electPreferredLeaders(must(awaitTopic(*cluster, name, {})), {})),
                                  firstError(cluster->addAcl(acl, {})), firstError(cluster->deleteAcl(acl, {})),
                                  firstError(cluster->groups().join(name, name))}) {
            QVERIFY(error && error->kind == ErrorKind::ReadOnly);
        }
        QCOMPARE(cli({"consume", "--profile", "live", "--topic", name, "--exit-at-end"}).lines().size(), 5);
        QCOMPARE(lagsByKafkaTool(m_brokers, name).values(), QStringList("3 5 2"));
        QCOMPARE(m_brokers.cli({"topics", "--list"}).lines(), topics);
        QCOMPARE(logged("Grow topic " + name), QStringList("Grow topic " + name + " to 2 partitions: blocked"));
    }

    void changesAreLoggedAndLookingIsNot()
    {
        const QString name = uniqueName("logged");
        m_brokers.cli({"topics", "--create", "--topic", name, "--partitions", "2"});
        m_brokers.cli({"topics", "--create", "--topic", name, "--config", "my.password=hunter2"});
        cli({"produce", "--bootstrap-server", m_brokers.address(), "--topic", name}, "a\nb\n");
        m_brokers.cli({"consume", "--topic", name, "--exit-at-end"});
        m_brokers.cli({"diagnose", "--topic", name});
        m_brokers.cli({"topics", "--delete", "--topic", name});
        QCOMPARE(logged(name).replaceInStrings(name, "t"),
                 (QStringList{"Create topic t, 2 partitions: done", "Create topic t, my.password=(hidden): failed",
                              "Produce to t: done", "Delete topic t: done"}));
        QCOMPARE(must(ActivityLog().newest()).at(1).detail, "2 records delivered");
    }

    void aClusterWithoutAnAuthorizerSaysSo()
    {
        const auto acls = m_brokers.connect().cluster->acls({});
        QVERIFY(!acls);
        VERIFY_HAS(acls.error().summary, "no authorizer");
    }

    void aReleasedLogOpensDespiteATornLine()
    {
        const QByteArray sample = contentOf(SOURCE_DIR "/tests/samples/activity-v1.jsonl");
        const auto entries = must(ActivityLog(scratchFile("log", sample + sample.left(30) + '\n' + sample)).newest());
        QCOMPARE(entries.size(), 3U);
        VERIFY_HAS(entries[1].action, "damaged");
        QCOMPARE(entries[2].outcome, Activity::Outcome::Unknown);
        QCOMPARE(entries[2].time.toMSecsSinceEpoch(), 1'767'323'045'678);
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(std::chrono::seconds(60))); }
};

QTEST_GUILESS_MAIN(GuardTest)
#include "guard_test.moc"
