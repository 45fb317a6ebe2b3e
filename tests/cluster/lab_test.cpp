#include "models/base/load.h"
#include "models/base/task.h"
#include "models/diagnosis/sampler.h"
#include "models/lab/lab_run.h"
#include "models/lab/scenario_file.h"
#include "models/tables/lab_tables.h"
#include "tests/support/brokers.h"
#include "tests/support/oracle_vectors.h"

#include <QTest>

using namespace topicscope;
using namespace topicscope::test;

class LabTest : public QObject {
    Q_OBJECT

    Brokers m_brokers;
    GatedCluster m_cluster = m_brokers.connect().cluster;

    LabRun runOn(const Scenario& scenario, const QString& topic = {})
    {
        return must(runLab(m_cluster, scenario, topic, [](const LabRun&) {}, {}));
    }

    bool listed(const QString& topic) { return m_brokers.kcat({"-L"}).out.contains(topic); }

private slots:
    void observedEqualsPredictedForEachKeyedRule()
    {
        Scenario scenario{.workload = {.pattern = KeyPattern::Sampled}, .partitioners = {}, .run = {.paced = false}};
        scenario.workload.sampled = oracleKeys().mid(2);
        QSet<const KeyRule*> covered;
        for (const Partitioner& each : partitioners()) {
            if (each.keyRule && (!each.native.isEmpty() || !covered.contains(each.keyRule))) {
                scenario.partitioners.append(each.id);
                covered.insert(each.keyRule);
            }
        }
        scenario.partitioners += {"flink-fixed", "custom"};
        const QString topic = m_brokers.newTopic("rules", {"--partitions", "7"});
        const LabRun run = runOn(scenario, topic);
        QCOMPARE(std::ssize(run.trials), scenario.partitioners.size());
        std::vector<std::int64_t> totals(7);
        for (const Trial& trial : run.trials) {
            QVERIFY2(trial.matches() && !trial.simulated, qPrintable(trial.plan.label));
            QCOMPARE(trial.readBack->records, scenario.workload.sampled.size());
            std::ranges::transform(totals, trial.sending.predicted, totals.begin(), std::plus());
        }
        QCOMPARE(totals, m_brokers.endOffsetsByKafkaTool(topic));
    }

    void kafkasOwnProducerPutsKeysWhereWeSaid()
    {
        const QString topic = m_brokers.newTopic("console", {"--partitions", "12"});
        QStringList keys{"order-42", "thingäöüÄÖÜ", "日本語🔥", " padded ", ""};
        for (int i = 0; i < 300; ++i) {
            keys.append(QString("user-%1").arg(i));
        }
        m_brokers.tool(
            "console-producer",
            {"--topic", topic, "--reader-property", "parse.key=true", "--reader-property", "key.separator=|"},
            (keys.join("|v\n") + "|v\n").toUtf8());
        QStringList said = cli({"route", "--partitions", "12"}, keys.join('\n').toUtf8()).lines();
        QCOMPARE(said.size(), keys.size());
        for (int i = 0; i < keys.size(); ++i) {
            said[i] += '|' + keys[i];
        }
        QStringList found = m_brokers.kcat({"-C", "-e", "-q", "-t", topic, "-f", "%p|%k\n"}).lines();
        said.sort();
        found.sort();
        QCOMPARE(found, said);
    }

    void separateProducersReorderAKeyAndASharedOneDoesNot()
    {
        const Outcome outcome = m_brokers.cli({"lab", "one-producer-or-eight", "--run", "--summary", "--json"});
        QVERIFY2(outcome.exitCode == 0, qPrintable(outcome.err));
        const auto trials = outcome.jsonLines();
        QCOMPARE(trials.size(), 3);
        for (const QJsonObject& trial : trials) {
            const int producers = trial["producers"].toInt();
            QCOMPARE(trial["read_back"].toInt(), 60'000);
            QVERIFY(trial["matches"].toBool());
            QCOMPARE(trial["out_of_order"].toInt() > 0, producers == 8);
            QCOMPARE(trial["connections"].toInt(), 3 * producers);
            QVERIFY(trial["p50_ms"].toDouble() > 0 && trial["p99_ms"].toDouble() >= trial["p50_ms"].toDouble());
        }
        QVERIFY(trials[2]["requests"].toInt() > trials[1]["requests"].toInt());
        AWAIT(!listed("topicscope-lab-"));
    }

    void batchSettingsReachTheProducer()
    {
        Scenario scenario{
            .partitions = 2, .workload = {.records = 500}, .partitioners = {"java"}, .run = {.paced = false}};
        scenario.senders.settings.insert(
            {{"batch.num.messages", "1"}, {"acks", "0, 1"}, {"compression.type", "gzip, snappy, lz4, zstd"}});
        const LabRun run = runOn(scenario);
        QCOMPARE(run.trials.size(), 8U);
        for (const Trial& trial : run.trials) {
            QVERIFY2(trial.matches(), qPrintable(trial.plan.label));
            QCOMPARE(trial.recordsPerBatch(), 1.0);
            QCOMPARE(trial.sending.report.requests, 500);
        }
    }

    void stopEndsTheRunAndRemovesItsTopic()
    {
        const Scenario scenario{.workload = {.rate = 500}, .run = {.bound = RunBound::Seconds, .seconds = 3600}};
        const std::stop_source stop;
        const auto stopOnceFlowing = [&](const LabRun& run) {
            if (Load::of(run.trials[0].observed).sum > 0 && !stop.stop_requested()) {
                QVERIFY(listed(run.topic));
                stop.request_stop();
            }
        };
        const LabRun run = must(runLab(m_cluster, scenario, {}, stopOnceFlowing, stop.get_token()));
        QCOMPARE(run.trials[0].phase, Trial::Phase::Stopped);
        QCOMPARE(run.trials[1].sending.sent, 0);
        AWAIT(!listed(run.topic));
    }

    void failedDeliveriesAreCountedAndExplained()
    {
        const QString topic =
            m_brokers.newTopic("compact", {"--partitions", "2", "--config", "cleanup.policy=compact"});
        const Trial trial =
            runOn({.workload = {.pattern = KeyPattern::None, .records = 40}, .partitioners = {"java"}}, topic)
                .trials[0];
        QCOMPARE(trial.sending.report.failed(), 40);
        QVERIFY(!trial.matches());
        VERIFY_HAS(trialProblem(trial)->text(), "compacted topic");
        QVERIFY(listed(topic));

        const QString absent = uniqueName("absent");
        QCOMPARE(m_brokers.cli({"lab", "hot-key", "--run", "--topic", absent}).exitCode, 1);
        QVERIFY(!listed(absent));
    }

    void sampleWeighsPartitionsByTheirSpanAndJoinsNoGroup()
    {
        const QString topic = m_brokers.newTopic("sampled", {"--partitions", "3"});
        m_brokers.kcat({"-P", "-t", topic, "-p", "0", "-K", ":"}, QByteArray("hot:v\n").repeated(900));
        m_brokers.send(topic, 2, 100);
        const QStringList groups = m_brokers.groupsByKafkaTool();
        Workload workload;
        must(sampleTopic(*m_cluster, must(awaitTopic(*m_cluster, topic, {})), {.records = 100}, {})).fill(workload);
        const KeyList& keys = workload.sampled;
        QCOMPARE(keys.count(QByteArray("hot")), 90);
        QCOMPARE(keys.count(std::nullopt), 10);
        QCOMPARE(m_brokers.groupsByKafkaTool(), groups);
    }

    void cleanupTestCase()
    {
        m_cluster = {};
        QVERIFY(awaitBackground(std::chrono::seconds(60)));
    }
};

QTEST_GUILESS_MAIN(LabTest)
#include "lab_test.moc"
