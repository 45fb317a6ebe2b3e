#include "models/base/task.h"
#include "models/cluster/activity_log.h"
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

    /// gui-read_only goes through every action.
    void aReadOnlyProfileBindsTheCommandLine()
    {
        const QString name = quickTopic(m_brokers.connect().cluster, "guarded", 1);
        m_brokers.send(name, 0, 5);
        const Profile profile{.name = "live", .bootstrapServers = m_brokers.address(), .readOnly = true};
        must(ProfileStore().save(profile));
        const QStringList topics = m_brokers.cli({"topics", "--list"}).lines();

        const Outcome outcome = cli({"topics", "--alter", "--topic", name, "--partitions", "2", "--profile", "live"});
        VERIFY_HAS(outcome.err, "read-only");
        QCOMPARE(outcome.exitCode, 1);
        VERIFY_HAS(m_brokers.cli({"--read-only", "topics", "--delete", "--topic", name}).err, "read-only");
        QCOMPARE(cli({"consume", "--profile", "live", "--topic", name, "--exit-at-end"}).lines().size(), 5);
        QCOMPARE(m_brokers.cli({"topics", "--list"}).lines(), topics);
        QCOMPARE(logged("Grow topic " + name), QStringList("Grow topic " + name + " to 2 partitions: blocked"));
    }

    void changesAreLoggedAndLookingIsNot()
    {
        const QString name = uniqueName("logged");
        m_brokers.cli({"topics", "--create", "--topic", name, "--partitions", "2"});
        awaitOnEveryBroker(*m_brokers.connect().cluster, name);
        m_brokers.cli({"topics", "--create", "--topic", name, "--config", "my.password=hunter2"});
        cli({"produce", "--bootstrap-server", m_brokers.address(), "--topic", name}, "a\nb\n");
        m_brokers.cli({"consume", "--topic", name, "--exit-at-end"});
        m_brokers.cli({"diagnose", "--topic", name});
        m_brokers.cli({"topics", "--delete", "--topic", name});
        QCOMPARE(logged(name).replaceInStrings(name, "t"),
                 (QStringList{"Create topic t, 2 partitions: done", "Create topic t, my.password=(hidden): failed",
                              "Produce to t: done", "Delete topic t: done"}));
        QCOMPARE(must(ActivityLog().newest()).at(1).detail, "2 records delivered");
        const Activity deletion = must(ActivityLog().newest()).front();
        QCOMPARE(deletion.values.front(), (ValueChange{"partitions", "2"}));
    }

    void aKilledImportLeavesItsIntent()
    {
        const QString name = quickTopic(m_brokers.connect().cluster, "killed", 1);
        QProcess import;
        import.start(cliProgram, {"produce", "--bootstrap-server", m_brokers.address(), "--topic", name, "--rate", "50",
                                  "--file", scratchFile("lines", QByteArray("x\n").repeated(100'000))});
        QCOMPARE(m_brokers.kcat({"-C", "-c", "1", "-q", "-t", name}).lines(), QStringList("x"));
        import.kill();
        import.waitForFinished();
        QCOMPARE(logged("Produce to " + name), QStringList("Produce to " + name + ": outcome unknown"));
    }

    void anInterruptedImportIsLoggedWithWhatTheTopicHolds()
    {
        const QString name = quickTopic(m_brokers.connect().cluster, "interrupted", 1);
        const auto stored = [&] { return m_brokers.kcat({"-C", "-e", "-q", "-t", name}).lines().size(); };
        QProcess import;
        import.start(cliProgram, {"produce", "--bootstrap-server", m_brokers.address(), "--topic", name, "--rate", "2",
                                  "--file", scratchFile("lines", QByteArray("x\n").repeated(100'000))});
        QCOMPARE(m_brokers.kcat({"-C", "-c", "1", "-q", "-t", name}).lines(), QStringList("x"));
        import.terminate();
        QVERIFY(import.waitForFinished());
        const Activity entry = must(ActivityLog().newest()).front();
        QCOMPARE(entry.outcome, ChangeOutcome::Partial);
        QCOMPARE(entry.counts->requested, 100'000);
        QVERIFY(stored() >= entry.counts->done && stored() <= entry.counts->done + entry.counts->unknown);
    }

    void aResetAndADeletionLogTheOldOffsets()
    {
        const QString name = quickTopic(m_brokers.connect().cluster, "old", 1);
        m_brokers.send(name, 0, 5);
        readAndLeave(m_brokers, name, name, 3);
        QCOMPARE(
            m_brokers
                .cli({"groups", "--reset-offsets", "--group", name, "--all-topics", "--to-offset", "1", "--execute"})
                .exitCode,
            0);
        QCOMPARE(must(ActivityLog().newest()).front().values, (std::vector<ValueChange>{{name + ":0", "3", "1"}}));
        QCOMPARE(m_brokers.cli({"groups", "--delete", "--group", name}).exitCode, 0);
        QCOMPARE(must(ActivityLog().newest()).front().values, (std::vector<ValueChange>{{name + ":0", "1"}}));
    }

    void aClusterWithoutAnAuthorizerSaysSo()
    {
        const auto acls = m_brokers.connect().cluster->aclAdmin()->listAcls({});
        QVERIFY(!acls);
        VERIFY_HAS(acls.error().summary, "no authorizer");
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(std::chrono::seconds(60))); }
};

QTEST_GUILESS_MAIN(GuardTest)
#include "guard_test.moc"
