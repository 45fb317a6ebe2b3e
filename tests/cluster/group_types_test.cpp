#include "models/admin/group_plans.h"
#include "models/admin/undo.h"
#include "models/base/task.h"
#include "tests/support/acl_changes.h"
#include "tests/support/consumers.h"
#include "tests/support/records.h"

#include <QRegularExpression>

using namespace topicscope;
using namespace topicscope::test;

/// Share groups and Streams groups, whose members are Kafka's own Java clients.
class GroupTypesTest : public QObject {
    Q_OBJECT

    Brokers m_brokers{{"--brokers", "1"}};
    GatedCluster m_cluster = m_brokers.connect().cluster;

    /// For each partition with a commit, "partition committed lag".
    QStringList lags(const QString& group)
    {
        QStringList rows;
        for (const QJsonObject& row : m_brokers.cli({"groups", "--describe", "--group", group, "--json"}).jsonLines()) {
            if (!row["committed"].isNull()) {
                rows.append(QString("%1 %2 %3")
                                .arg(row["partition"].toInt())
                                .arg(row["committed"].toInt())
                                .arg(row["lag"].toInt(-1)));
            }
        }
        return rows;
    }

    /// The same from one of Kafka's tools, whose columns are found by their titles.
    QStringList lagsByTool(const QString& tool, const QString& group, const QString& offsetTitle,
                           const QString& lagTitle)
    {
        const QStringList lines =
            m_brokers.tool(tool, {"--describe", "--offsets", "--verbose", "--group", group}).lines();
        const QStringList titles = lines.filter("PARTITION").value(0).simplified().split(' ');
        QStringList rows;
        for (const QString& line : lines) {
            if (const QStringList cells = line.simplified().split(' '); cells[0] == group) {
                rows.append(QStringList{cells.value(titles.indexOf("PARTITION")),
                                        cells.value(titles.indexOf(offsetTitle)), cells.value(titles.indexOf(lagTitle))}
                                .join(' '));
            }
        }
        rows.sort();
        return rows;
    }

    Group described(const QString& group)
    {
        return m_cluster->groups()->describe({group}, {}).front().value_or(Group());
    }

    Outcome resetTo(const QString& group, int offset)
    {
        return m_brokers.cli({"groups", "--reset-offsets", "--group", group, "--all-topics", "--to-offset",
                              QString::number(offset), "--execute"});
    }

private slots:
    void aShareGroupHasMembersLagAndAReset()
    {
        const QString topic = quickTopic(m_cluster, "jobs", 2);
        m_brokers.send(topic, 0, 5);
        m_brokers.send(topic, 1, 7);
        m_brokers.tool("configs",
                       {"--alter", "--group", "workers", "--add-config", "share.auto.offset.reset=earliest"});
        {
            const RunningConsumer consumer(LAUNCHER, {"tool", "console-share-consumer", "--bootstrap-server",
                                                      m_brokers.address(), "--topic", topic, "--group", "workers"});
            // The start offset may trail the settled records, so the lag is not the end less the start.
            AWAIT_EQUAL_WITHIN(90s, lags("workers").filter(QRegularExpression(" 0$")).size(), 2);
            AWAIT_EQUAL(lagsByTool("share-groups", "workers", "START-OFFSET", "LAG"), lags("workers"));
            const GroupMember member = described("workers").members.at(0);
            QCOMPARE(member.assignment, (std::vector<TopicPartition>{{topic, 0}, {topic, 1}}));
            VERIFY_HAS(m_brokers.tool("share-groups", {"--describe", "--members", "--group", "workers"}).out,
                       member.id);
            VERIFY_HAS(resetTo("workers", 2).err, "cannot be reset");
        }
        AWAIT_WITHIN(60s, !described("workers").active);
        QCOMPARE(m_brokers.cli({"groups", "--list"}).lines(), QStringList());
        QCOMPARE(m_brokers.cli({"groups", "--list", "--type", "share", "--json"}).jsonLines().value(0)["group"],
                 "workers");

        QCOMPARE(resetTo("workers", 2).exitCode, 0);
        const Activity reset = must(ActivityLog().newest()).front();
        QVERIFY(must(planUndo(m_cluster, reset, {})).counts().requested > 0);
        QCOMPARE(lags("workers"), (QStringList{"0 2 3", "1 2 5"}));
        QCOMPARE(lagsByTool("share-groups", "workers", "START-OFFSET", "LAG"), lags("workers"));

        VERIFY_HAS(m_brokers.cli({"groups", "--delete-offsets", "--group", "workers", "--topic", topic + ":0"}).err,
                   "whole topic");
        VERIFY_OK(applied(m_cluster, planCommitDeletion(m_cluster, {"workers"}, topic, {})));
        VERIFY_OK(applied(m_cluster, planGroupDeletion(m_cluster, {"workers"}, {})));
        QCOMPARE(m_brokers.tool("share-groups", {"--list"}).lines(), QStringList());
        VERIFY_HAS(planUndo(m_cluster, reset, {}).error().summary, "no longer exists");
    }

    void aStreamsGroupHasMembersLagAndAReset()
    {
        const QString topic = quickTopic(m_cluster, "clicks", 2);
        m_brokers.send(topic, 0, 5);
        m_brokers.send(topic, 1, 7);
        {
            const QString jars = mustRun(SOURCE_DIR "/tests/support/jars_of.sh", {"streams"}).out.trimmed() + "/*";
            const RunningConsumer application("java", {"-XX:TieredStopAtLevel=1", "-cp", jars,
                                                       QString(SOURCE_DIR "/tests/oracles/runs/StreamsRun.java"),
                                                       m_brokers.address(), "counter", topic, scratchPath("state")});
            AWAIT_EQUAL_WITHIN(90s, lags("counter"), (QStringList{"0 5 0", "1 7 0"}));
            QCOMPARE(lagsByTool("streams-groups", "counter", "CURRENT-OFFSET", "OFFSET-LAG"), lags("counter"));
            const Group group = described("counter");
            QCOMPARE(group.protocol, "streams");
            QCOMPARE(group.members.at(0).assignment, (std::vector<TopicPartition>{{topic, 0}, {topic, 1}}));
        }
        AWAIT_WITHIN(60s, !described("counter").active);
        QCOMPARE(resetTo("counter", 3).exitCode, 0);
        QCOMPARE(lags("counter"), (QStringList{"0 3 2", "1 3 4"}));
        // The tool describes only the partitions that members read, but a dry run of its reset shows every commit.
        const QString current = m_brokers
                                    .tool("streams-groups", {"--reset-offsets", "--group", "counter", "--input-topic",
                                                             topic, "--to-current", "--dry-run"})
                                    .out.simplified();
        VERIFY_HAS(current, topic + " 0 3");
        VERIFY_HAS(current, topic + " 1 3");
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(std::chrono::seconds(60))); }
};

QTEST_GUILESS_MAIN(GroupTypesTest)
#include "group_types_test.moc"
