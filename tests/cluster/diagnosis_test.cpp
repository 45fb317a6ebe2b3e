#include "models/base/task.h"
#include "models/diagnosis/diagnosis.h"
#include "tests/support/consumers.h"
#include "tests/support/keyed_topics.h"
#include "tests/support/mock_cluster.h"
#include "tests/support/records.h"

#include <QDateTime>
#include <QJsonArray>
#include <QRandomGenerator>

using namespace topicscope;
using namespace topicscope::test;

namespace {

/// The share of the writer that names the partitioner at that count; 0 without one.
double shareOf(const QJsonValue& report, const QString& id, int partitions)
{
    for (const QJsonValue writer : report["writers"].toArray()) {
        if (writer["partitioners"].toArray().contains(id) && writer["partitions"] == partitions) {
            return writer["share"].toDouble();
        }
    }
    return 0;
}

const QString atRandom = "at random";

/// librdkafka's own random partitioner prefers the leaders that it has reached, which tilts the spread.
void writeAtRandom(const Brokers& brokers, const QString& topic, int partitions, const QByteArray& lines)
{
    QRandomGenerator random(1);
    QByteArrayList shares(partitions);
    for (const QByteArray& line : lines.chopped(1).split('\n')) {
        shares[random.bounded(partitions)] += line + '\n';
    }
    for (int partition = 0; partition < partitions; ++partition) {
        writeByKcat(brokers, topic, shares[partition], {"-p", QString::number(partition)});
    }
}

bool near(double value, double wanted, double tolerance)
{
    if (std::abs(value - wanted) > tolerance) {
        qWarning("%g is not within %g of %g", value, tolerance, wanted);
    }
    return std::abs(value - wanted) <= tolerance;
}

} // namespace

class DiagnosisTest : public QObject {
    Q_OBJECT

    Brokers m_brokers;
    GatedCluster m_cluster = m_brokers.connect().cluster;

    QJsonValue report(const QString& topic, const QStringList& options = {})
    {
        const Outcome outcome = m_brokers.cli(QStringList{"diagnose", "--json", "--topic", topic} + options);
        if (outcome.exitCode != 0 || outcome.lines().size() != 1) {
            qFatal("diagnose failed: %s", qPrintable(outcome.err));
        }
        return outcome.jsonLines().front();
    }

private slots:
    void eachClientAlone()
    {
        const QString byJava = quickTopic(m_cluster, "java", 12);
        const QString byKcat = quickTopic(m_cluster, "kcat", 12);
        writeByJava(m_brokers, byJava, keyLines(2000));
        writeByKcat(m_brokers, byKcat, keyLines(2000));
        for (const auto& [topic, id, other] :
             {std::tuple{byJava, "java", "librdkafka"}, {byKcat, "librdkafka", "java"}}) {
            const QJsonValue found = report(topic);
            QCOMPARE(found["writers"].toArray().size(), 1);
            QCOMPARE(shareOf(found, id, 12), 1.0);
            QCOMPARE(shareOf(found, other, 12), 0.0);
            QCOMPARE(found["causes"][0]["kind"], "even");
            QCOMPARE(found["distinct_keys"], 2000);
            QCOMPARE(found["split_key_count"], 0);
        }
    }

    void aMixOfSeventyAndThirty()
    {
        const QString topic = quickTopic(m_cluster, "mix", 12);
        writeByJava(m_brokers, topic, keyLines(1000).repeated(140));
        writeByKcat(m_brokers, topic, keyLines(1000, 500).repeated(60));
        // The two wrote one after the other, so a sample of only the newest records would get this wrong.
        for (const char* records : {"100000", "5000"}) {
            const QJsonValue found = report(topic, {"--max-messages", records});
            QCOMPARE(found["complete"], false);
            QCOMPARE(found["writers"].toArray().size(), 2);
            QVERIFY(near(shareOf(found, "java", 12), 0.7, 0.05));
            QVERIFY(near(shareOf(found, "librdkafka", 12), 0.3, 0.05));
            qInfo("Java's share from %s records: %.3f", records, shareOf(found, "java", 12));
        }
        QStringList split;
        for (const QJsonValue key : report(topic, {"--top", "2000"})["split_keys"].toArray()) {
            split.append(key["key"].toString());
        }
        split.sort();
        QCOMPARE(split, splitKeysByKcat(m_brokers, topic));
    }

    void thePreviewComesTrueAndTheGrowthIsFound_data()
    {
        QTest::addColumn<QString>("client");
        QTest::addColumn<int>("partitions");
        QTest::newRow("Java, to 12") << "java" << 12;
        QTest::newRow("kcat, to 7") << "librdkafka" << 7;
    }

    void thePreviewComesTrueAndTheGrowthIsFound()
    {
        QFETCH(QString, client);
        QFETCH(int, partitions);
        const QString topic = quickTopic(m_cluster, "grown", 6);
        const QByteArray lines = keyLines(1000) + keyLines(10).repeated(100);
        const auto write = [&] {
            client == "java" ? writeByJava(m_brokers, topic, lines) : writeByKcat(m_brokers, topic, lines);
        };
        write();
        const QJsonValue preview = report(topic, {"--partitions", QString::number(partitions)})["resize"];
        const auto before = m_brokers.endOffsetsByKafkaTool(topic);
        QCOMPARE(before.size(), 6U);

        m_brokers.grow(topic, partitions);
        const qint64 grownAt = QDateTime::currentMSecsSinceEpoch();
        write();
        const qint64 writtenAt = QDateTime::currentMSecsSinceEpoch();
        const QStringList moved = splitKeysByKcat(m_brokers, topic);
        QCOMPARE(preview["moved_keys"].toDouble(), moved.size() / 1000.0);
        const auto heavy = std::ranges::count_if(moved, [](const QString& key) { return key.size() == 6; });
        QCOMPARE(preview["moved_records"].toDouble(), (moved.size() + 100 * heavy) / 2000.0);
        const auto after = m_brokers.endOffsetsByKafkaTool(topic);
        for (int partition = 0; partition < partitions; ++partition) {
            QCOMPARE(qRound(preview["loads"][partition].toDouble() * 2000),
                     after.at(partition) - (partition < 6 ? before[partition] : 0));
        }

        const QJsonValue found = report(topic);
        QCOMPARE(found["writers"].toArray().size(), 2);
        QVERIFY(near(shareOf(found, client, 6), 0.5, 0.05) && near(shareOf(found, client, partitions), 0.5, 0.05));
        const qint64 time = found["growths"][0]["time"].toInteger();
        QVERIFY(time >= grownAt && time <= writtenAt);
        VERIFY_HAS(m_brokers.cli({"diagnose", "--topic", topic}).out, QString("grew from 6 to %1").arg(partitions));
    }

    void withoutEvidenceNoRuleIsNamed_data()
    {
        QTest::addColumn<int>("partitions");
        QTest::addColumn<QByteArray>("lines");
        QTest::addColumn<QStringList>("options");
        QTest::addColumn<QString>("verdict");
        QTest::addColumn<QString>("cause");
        const QStringList random{atRandom};
        const QByteArray repeating = keyLines(500).repeated(20);
        QTest::newRow("random") << 12 << repeating << random << "keys-ignored" << "even";
        QTest::newRow("random, no key twice") << 12 << keyLines(10'000) << random << "no-rule" << "even";
        QTest::newRow("a topic of one") << 1 << repeating << QStringList() << "one-partition" << "even";
        QTest::newRow("all in the first") << 12 << repeating << QStringList{"-p", "0"} << "keys-ignored"
                                          << "unwritten-partitions";
        QTest::newRow("three keys") << 12 << keyLines(3).repeated(500) << QStringList() << "too-little-evidence"
                                    << "too-few-keys";
        QTest::newRow("no keys, in one place")
            << 12 << QByteArray("v\n").repeated(2000) << QStringList{"-p", "5"} << "no-keys"
            << "sticky-batches";
    }

    void withoutEvidenceNoRuleIsNamed()
    {
        QFETCH(int, partitions);
        QFETCH(QByteArray, lines);
        QFETCH(QStringList, options);
        const QString topic = quickTopic(m_cluster, "vague", partitions);
        if (options.contains(atRandom)) {
            writeAtRandom(m_brokers, topic, partitions, lines);
        } else {
            writeByKcat(m_brokers, topic, lines, options);
        }
        const QJsonValue found = report(topic);
        QCOMPARE(found["writers"], QJsonArray());
        QTEST(found["verdict"].toString(), "verdict");
        QTEST(found["causes"][0]["kind"].toString(), "cause");
    }

    void aSampleWeighsEachPartitionByItsTraffic()
    {
        const QString topic = quickTopic(m_cluster, "hot", 12);
        writeByKcat(m_brokers, topic, (keyLines(1, 0, "whale").repeated(3) + keyLines(1)).repeated(20'000));
        writeByKcat(m_brokers, topic, keyLines(15'000, 1));
        m_brokers.send(topic, 1, 5000);
        const QStringList groups = m_brokers.groupsByKafkaTool();
        const QJsonValue found = report(topic, {"--max-messages", "4000"});
        QVERIFY(found["sampled"].toInt() <= 4000);
        QCOMPARE(found["hot_keys"][0]["key"], "whale0");
        QVERIFY(near(found["hot_keys"][0]["share"].toDouble(), 0.6, 0.03));
        QVERIFY(near(found["null_share"].toDouble(), 0.05, 0.01));
        QCOMPARE(found["causes"][0]["kind"], "hot-key");
        const auto ends = m_brokers.endOffsetsByKafkaTool(topic);
        for (int partition = 0; partition < 12; ++partition) {
            QCOMPARE(qRound(found["loads"][partition].toDouble() * 100'000), ends[partition]);
        }
        QCOMPARE(m_brokers.groupsByKafkaTool(), groups);
    }

    void largeRecordsShrinkTheSampleAndNotItsReach()
    {
        const QString topic = quickTopic(m_cluster, "large", 4);
        writeByKcat(m_brokers, topic, keyLines(2000).replace(":v", ':' + QByteArray(10'000, 'v')));
        double progress = 0;
        const TopicSample sample = must(sampleTopic(*m_cluster, must(awaitTopic(*m_cluster, topic, {})),
                                                    {.bytes = 2'000'000}, {}, [&](double share) { progress = share; }));
        QVERIFY(sample.records.size() > 100 && sample.records.size() <= 200);
        QCOMPARE(sample.caveats, QStringList());
        QCOMPARE(qRound(sample.traffic()), 2000);
        QCOMPARE(progress, 1.0);
    }

    void recentTrafficIsNotDilutedByOld()
    {
        const QString topic = quickTopic(m_cluster, "recent", 1);
        const Draft old{.key = "old", .value = "v", .timestamp = QDateTime::currentMSecsSinceEpoch() - 3'600'000};
        put(m_cluster, topic, std::vector(30'000, old));
        writeByKcat(m_brokers, topic, keyLines(1, 0, "new").repeated(10'000));
        QCOMPARE(report(topic)["hot_keys"][0]["share"], 1);
        QCOMPARE(report(topic, {"--from-beginning"})["hot_keys"][0]["share"], 0.75);
    }

    void aResizeWarnsOfCompactionAndReaders()
    {
        const QString topic = quickTopic(m_cluster, "risky", 2, {{"cleanup.policy", "compact"}});
        writeByKcat(m_brokers, topic, keyLines(100));
        const auto consumer = RunningConsumer::kcat(m_brokers, topic + "-readers", topic);
        const auto text = [&] { return m_brokers.cli({"diagnose", "--topic", topic, "--partitions", "4"}).out; };
        AWAIT_WITHIN(30s, text().contains("1 group will rebalance: " + topic + "-readers"));
        VERIFY_HAS(text(), "The topic is compacted");
        VERIFY_HAS(text(), "Flink");
    }

    void aDeadLeadersPartitionIsUnknownAndNotIdle()
    {
        const MockCluster mock(2);
        rd_kafka_mock_topic_create(mock.get(), "t", 2, 1);
        for (int partition = 0; partition < 2; ++partition) {
            rd_kafka_mock_partition_set_leader(mock.get(), "t", partition, partition + 1);
        }
        mustRun("kcat", {"-b", mock.address(), "-P", "-t", "t", "-K", ":"}, keyLines(500));
        rd_kafka_mock_partition_set_leader(mock.get(), "t", 1, -1);
        const QJsonValue found =
            cli({"diagnose", "--json", "--topic", "t", "--bootstrap-server", mock.address()}).jsonLines().value(0);
        QCOMPARE(found["loads"], (QJsonArray{1, QJsonValue()}));
        VERIFY_HAS(found["caveats"][0].toString(), "Partition 1 could not be read");
    }

    void badRequestsNameTheirCause()
    {
        const QString topic = quickTopic(m_cluster, "empty", 3);
        for (const auto& [options, exitCode, message] : std::initializer_list<std::tuple<QStringList, int, QString>>{
                 {{"--topic", topic}, 1, "has no records"},
                 {{"--topic", topic + "x"}, 1, "does not exist"},
                 {{"--topic", topic, "--partitions", "2"}, 1, "a partition count cannot be reduced"},
                 {{"--topic", topic, "--partitions", "many"}, 2, "whole number"},
                 {{"--topic", topic, "--partitions", "4", "--partitioner", "x"}, 2, "no partitioner"},
                 {{}, 2, "--topic"}}) {
            const Outcome outcome = m_brokers.cli(QStringList("diagnose") + options);
            VERIFY_HAS(outcome.err, message);
            QCOMPARE(outcome.exitCode, exitCode);
        }
    }

    void cleanupTestCase()
    {
        m_cluster = {};
        QVERIFY(awaitBackground(std::chrono::seconds(60)));
    }
};

QTEST_GUILESS_MAIN(DiagnosisTest)
#include "diagnosis_test.moc"
