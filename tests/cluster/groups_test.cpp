#include "models/base/task.h"
#include "tests/support/consumers.h"
#include "tests/support/records.h"
#include "tests/support/transactional_producer.h"

#include <QDateTime>
#include <QJsonArray>

using namespace topicscope;
using namespace topicscope::test;

class GroupsTest : public QObject {
    Q_OBJECT

    Brokers m_brokers;
    GatedCluster m_cluster = m_brokers.connect().cluster;

    Outcome groups(const QString& action, const QString& group, const QStringList& options = {})
    {
        return m_brokers.cli(QStringList{"groups", action, "--group", group} + options);
    }

    QJsonObject first(const QString& group, const QStringList& options = {})
    {
        return groups("--describe", group, options + QStringList("--json")).jsonLines().value(0);
    }

    /// In the form of lagsByKafkaTool.
    QMap<int, QString> lags(const QString& group)
    {
        QMap<int, QString> found;
        for (const QJsonObject& row : groups("--describe", group, {"--json"}).jsonLines()) {
            QStringList cells;
            for (const char* field : {"committed", "end", "lag"}) {
                cells.append(row[field].isNull() ? "-" : QString::number(row[field].toInteger(-99)));
            }
            found.insert(row["partition"].toInt(), cells.join(' '));
        }
        return found;
    }

    void commitByKafkaTool(const QString& group, const QString& scope, int offset)
    {
        m_brokers.tool("consumer-groups", {"--reset-offsets", "--execute", "--group", group, "--topic", scope,
                                           "--to-offset", QString::number(offset)});
    }

private slots:
    void lagEqualsKafkasOwn_data()
    {
        QTest::addColumn<QString>("protocol");
        QTest::newRow("classic") << "classic";
        QTest::newRow("consumer") << "consumer";
    }

    void lagEqualsKafkasOwn()
    {
        QFETCH(QString, protocol);
        const QString topic = quickTopic(m_cluster, "lag", 3);
        for (int partition = 0; partition < 3; ++partition) {
            m_brokers.send(topic, partition, 10 + partition);
        }
        auto consumer = protocol == "classic" ? RunningConsumer::kcat(m_brokers, topic, topic)
                                              : RunningConsumer::java(m_brokers, topic, topic);
        AWAIT_EQUAL_WITHIN(60s, lags(topic).values(), (QStringList{"10 10 0", "11 11 0", "12 12 0"}));
        const QJsonObject state = first(topic, {"--state"});
        QCOMPARE(state["protocol"], protocol);
        QCOMPARE(state["state"], "Stable");
        const QJsonObject member = first(topic, {"--members"});
        QCOMPARE(member["assignment"].toArray().size(), 3);
        QCOMPARE(member["host"], "127.0.0.1");
        VERIFY_HAS(m_brokers.tool("consumer-groups", {"--describe", "--members", "--group", topic}).out,
                   member["member"].toString("no member"));

        for (const Outcome& refused : {groups("--reset-offsets", topic, {"--all-topics", "--to-earliest", "--execute"}),
                                       groups("--delete", topic)}) {
            QCOMPARE(refused.exitCode, 1);
            VERIFY_HAS(refused.err, "is active: it has 1 member (" + member["client_id"].toString());
        }
        consumer.reset();
        m_brokers.send(topic, 1, 40);
        m_brokers.send(topic, 2, 7);
        QCOMPARE(lags(topic).values(), (QStringList{"10 10 0", "11 51 40", "12 19 7"}));
        QCOMPARE(lags(topic), lagsByKafkaTool(m_brokers, topic));

        QVERIFY(m_brokers.cli({"groups", "--list"}).lines().contains(topic));
        QCOMPARE(groups("--delete", topic).exitCode, 0);
        QVERIFY(!m_brokers.tool("consumer-groups", {"--list"}).lines().contains(topic));
    }

    void aLagOfOneIsExplainedAsAPossibleMarker()
    {
        const QString topic = quickTopic(m_cluster, "marker", 1);
        TransactionalProducer producer(m_brokers.address(), topic);
        for (const char* value : {"a", "b", "c"}) {
            producer.begin(value);
            producer.commit();
        }
        commitByKafkaTool(topic, topic, 5);
        QCOMPARE(lags(topic).value(0), "5 6 1");
        VERIFY_HAS(first(topic)["note"].toString(), "transaction marker");
        VERIFY_HAS(groups("--describe", topic).err, "transaction marker");
    }

    void anAssignedPartitionWithoutACommitSaysSo()
    {
        const QString topic = quickTopic(m_cluster, "hole", 2);
        m_brokers.send(topic, 0, 4);
        m_brokers.send(topic, 1, 29);
        commitByKafkaTool(topic, topic + ":0", 4);
        const auto consumer = RunningConsumer::kcat(m_brokers, topic, topic, "latest");
        AWAIT_EQUAL_WITHIN(30s, first(topic, {"--members"}).value("assignment").toArray().size(), 2);
        QCOMPARE(lags(topic).values(), (QStringList{"4 4 0", "- 29 -"}));
        QCOMPARE(lags(topic), lagsByKafkaTool(m_brokers, topic));
        const Outcome text = groups("--describe", topic);
        VERIFY_HAS(text.lines().value(2), "no-commit");
        VERIFY_HAS(text.err, "incomplete");
    }

    void deletedRecordsPutACommitOutOfRange()
    {
        const QString topic = quickTopic(m_cluster, "cut", 1);
        m_brokers.send(topic, 0, 20);
        readAndLeave(m_brokers, topic, topic, 3);
        QCOMPARE(deleteRecords(m_cluster, {topic, 0}, 21, {}).error().kind, ErrorKind::InvalidInput);
        QCOMPARE(deleteRecords(m_cluster, {topic, 0}, -1, {}).error().kind, ErrorKind::InvalidInput);
        QCOMPARE(must(deleteRecords(m_cluster, {topic, 0}, 8, {})), 8);
        QCOMPARE(m_brokers.kcat({"-C", "-e", "-q", "-t", topic, "-f", "%o\n"}).lines().value(0), "8");
        QCOMPARE(lags(topic).value(0), "3 20 -");
        QCOMPARE(first(topic)["status"], "out-of-range");
        VERIFY_HAS(first(topic)["note"].toString(), "5 offsets were deleted");

        const QString compacted = quickTopic(m_cluster, "compact", 1, {{"cleanup.policy", "compact"}});
        VERIFY_HAS(deleteRecords(m_cluster, {compacted, 0}, 0, {}).error().text(), "cleanup.policy");
    }

    void aResetToEarliestLandsOnZero()
    {
        const QString topic = quickTopic(m_cluster, "reset", 1);
        m_brokers.send(topic, 0, 5);
        readAndLeave(m_brokers, topic, topic, 3);
        const QStringList options{"--topic", topic, "--to-earliest", "--json"};
        const QJsonObject preview = groups("--reset-offsets", topic, options).jsonLines().value(0);
        QCOMPARE(preview["current"], 3);
        QCOMPARE(preview["target"], 0);
        QCOMPARE(lagsByKafkaTool(m_brokers, topic).value(0), "3 5 2");
        const Outcome done = groups("--reset-offsets", topic, options + QStringList("--execute"));
        QCOMPARE(done.exitCode, 0);
        QCOMPARE(done.jsonLines().value(0)["read_back"], 0);
        QCOMPARE(lagsByKafkaTool(m_brokers, topic).value(0), "0 5 5");
    }

    void everyTargetAgreesWithKafkasOwnPlan()
    {
        const QString topic = quickTopic(m_cluster, "targets", 2);
        const QDateTime start = QDateTime::currentDateTimeUtc().addSecs(-3600);
        std::vector<Draft> drafts;
        drafts.reserve(30);
        for (int i = 0; i < 30; ++i) {
            drafts.push_back(
                {.value = "v", .timestamp = start.addSecs(i % 20).toMSecsSinceEpoch(), .partition = i < 20 ? 0 : 1});
        }
        put(m_cluster, topic, drafts);
        must(deleteRecords(m_cluster, {topic, 0}, 2, {}));
        commitByKafkaTool(topic, topic, 6);
        for (const QStringList& target :
             QList<QStringList>{{"--to-latest"},
                                {"--to-offset", "14"},
                                {"--shift-by", "-5"},
                                {"--to-datetime", start.addSecs(12).toString("yyyy-MM-ddTHH:mm:ss.zzz")}}) {
            const QStringList options = QStringList{"--all-topics", "--dry-run"} + target;
            QMap<int, int> ours;
            for (const QJsonObject& row :
                 groups("--reset-offsets", topic, options + QStringList("--json")).jsonLines()) {
                ours.insert(row["partition"].toInt(), row["target"].toInt(-1));
            }
            QMap<int, int> kafkas;
            const QString plan =
                m_brokers.tool("consumer-groups", QStringList{"--reset-offsets", "--group", topic} + options).out;
            for (const auto& match : QRegularExpression(topic + " +(\\d+) +(\\d+)").globalMatch(plan)) {
                kafkas.insert(match.captured(1).toInt(), match.captured(2).toInt());
            }
            QCOMPARE(ours.size(), 2);
            QCOMPARE(ours, kafkas);
        }
        groups("--reset-offsets", topic, {"--topic", topic + ":1", "--shift-by", "9223372036854775807", "--execute"});
        QCOMPARE(lags(topic).values(), (QStringList{"6 20 14", "10 10 0"}));
    }

    void badRequestsNameTheirCause()
    {
        const QString topic = quickTopic(m_cluster, "bad", 1);
        const QStringList reset{"--reset-offsets", "--group", topic};
        for (const auto& [options, exitCode, message] : std::initializer_list<std::tuple<QStringList, int, QString>>{
                 {{"--describe", "--group", topic}, 1, "does not exist"},
                 {{"--delete", "--group", topic}, 1, "does not exist"},
                 {{"--describe"}, 2, "needs --group"},
                 {{"--list", "--to-latest"}, 2, "--to-latest requires --reset-offsets"},
                 {reset + QStringList{"--all-topics", "--to-latest"}, 1, "has no commits"},
                 {reset + QStringList{"--topic", topic + ":4", "--to-latest"}, 1, "no partition 4"},
                 {reset + QStringList{"--topic", topic, "--to-offset", "-1"}, 2, "not an offset"},
                 {reset + QStringList{"--topic", topic, "--shift-by", "1", "--execute"}, 1, "no commit to shift"}}) {
            const Outcome outcome = m_brokers.cli(QStringList("groups") + options);
            VERIFY_HAS(outcome.err, message);
            QCOMPARE(outcome.exitCode, exitCode);
        }
        QVERIFY(!m_brokers.cli({"groups", "--list"}).lines().contains(topic));
    }

    void cleanupTestCase()
    {
        m_cluster = {};
        QVERIFY(awaitBackground(std::chrono::seconds(60)));
    }
};

QTEST_GUILESS_MAIN(GroupsTest)
#include "groups_test.moc"
