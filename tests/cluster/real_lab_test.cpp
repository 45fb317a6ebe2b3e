#include "models/base/load.h"
#include "models/base/task.h"
#include "models/diagnosis/sampler.h"
#include "models/lab/key_ranking.h"
#include "models/lab/lab_run.h"
#include "models/tables/lab_tables.h"
#include "tests/support/keyed_topics.h"
#include "tests/support/records.h"
#include "tests/support/user_classes.h"

#include <QJsonArray>
#include <QJsonDocument>

using namespace topicscope;
using namespace topicscope::test;
using namespace std::chrono_literals;

namespace {

constexpr int shopRecords = 6000;

QByteArray orderOf(int event)
{
    return "order-" + QByteArray::number(event / 4);
}

QByteArray tenantOf(int event)
{
    return event / 4 % 2 == 0 ? "acme" : "tenant-" + QByteArray::number(event / 4 % 200);
}

QString scenarioFile(QByteArray fields)
{
    return scratchFile(
        "scenario.json",
        fields.prepend("{'format': 'topicscope-scenario', 'version': 2, ").append('}').replace('\'', '"'));
}

/// How many of this program's children are producer JVMs.
int javaChildren()
{
    return static_cast<int>(
        run("pgrep", {"-P", QString::number(QCoreApplication::applicationPid()), "-f", "ProducerHost"}).lines().size());
}

} // namespace

/// The lab on real records, with the real Java producer.
class RealLabTest : public QObject {
    Q_OBJECT

    Brokers m_brokers;
    GatedCluster m_cluster = m_brokers.connect().cluster;
    QString m_shop = quickTopic(m_cluster, "shop", 6);

    LabRun runOn(const Scenario& scenario, const QString& topic = {})
    {
        return must(runLab(m_cluster, scenario, topic, [](const LabRun&) {}, {}));
    }

    QStringList read(const QString& topic, const QString& format)
    {
        QStringList lines = m_brokers.kcat({"-C", "-e", "-q", "-t", topic, "-f", format + '\n'}).lines();
        lines.sort();
        return lines;
    }

    QJsonObject diagnose(const QStringList& more)
    {
        return m_brokers.cli(QStringList{"diagnose", "--topic", m_shop, "--json"} + more).jsonLines().value(0);
    }

    static std::vector<std::int64_t> countsOf(const QJsonValue& rekey)
    {
        std::vector<std::int64_t> counts;
        for (const QJsonValue share : rekey["loads"].toArray()) {
            counts.push_back(std::llround(share.toDouble() * shopRecords));
        }
        return counts;
    }

private slots:
    void initTestCase()
    {
        QByteArray lines;
        for (int event = 0; event < shopRecords; ++event) {
            lines += tenantOf(event) + ":{\"event\":" + QByteArray::number(event) + ",\"order\":\"" + orderOf(event) +
                     "\"}\n";
        }
        writeByKcat(m_brokers, m_shop, lines, {"-X", "partitioner=murmur2_random", "-H", "source=web"});
    }

    void loadsForAnotherKeyAreThoseOfKafkasOwnProducer()
    {
        QByteArray byOrder;
        QByteArray joined;
        for (int event = 0; event < shopRecords; ++event) {
            byOrder += orderOf(event) + "|v\n";
            joined += tenantOf(event) + ':' + orderOf(event) + "|v\n";
        }
        for (const auto& [path, partitions, lines] : {std::tuple{"$.order", 6, byOrder}, {"key+$.order", 9, joined}}) {
            const QString topic = quickTopic(m_cluster, "rekeyed", partitions);
            m_brokers.tool(
                "console-producer",
                {"--topic", topic, "--reader-property", "parse.key=true", "--reader-property", "key.separator=|"},
                lines);
            QCOMPARE(countsOf(diagnose({"--key-by", path, "--partitions", QString::number(partitions)})["rekey"]),
                     m_brokers.endOffsetsByKafkaTool(topic));
        }
        const QJsonValue best = diagnose({"--suggest-keys"})["candidates"].toArray().first();
        QCOMPARE(best["key_by"].toString(), "$.order");
        QCOMPARE(diagnose({"--salt", "8"})["rekey"].toObject()["unordered_share"].toDouble(), 0.5);
        QCOMPARE(m_brokers.cli({"diagnose", "--topic", m_shop, "--key-by", "$.absent"}).exitCode, 1);
        QCOMPARE(m_brokers.cli({"diagnose", "--topic", m_shop, "--key-by", "$.a[*]"}).exitCode, 2);
    }

    void aRunSendsTheRealRecordsUnderTheNewKey()
    {
        Scenario scenario{.partitions = 6, .partitioners = {"java"}, .run = {.paced = false}};
        must(sampleTopic(*m_cluster, must(awaitTopic(*m_cluster, m_shop, {})), SampleRequest().withContents(nullptr),
                         {}))
            .fill(scenario.workload);
        const KeyCandidate salted =
            must(must(KeyRanking::prepare(scenario.workload, {}))->attempt(scenario, {}, 8, {}));
        scenario.workload.rekey = salted.choice;
        for (const bool real : {true, false}) {
            scenario.run.javaProducer = real;
            const QString topic = quickTopic(m_cluster, "salted", 6);
            const Trial trial = runOn(scenario, topic).trials[0];
            QVERIFY2(trial.matches(), qPrintable(trialProblem(trial).value_or(Error()).text()));
            QCOMPARE(m_brokers.endOffsetsByKafkaTool(topic), countsOf(diagnose({"--salt", "8"})["rekey"]));
            QCOMPARE(read(topic, "%s"), read(m_shop, "%s"));
            QVERIFY(read(topic, "%h").first().startsWith("source=web,topicscope-lab="));
            QCOMPARE(trialVerdict(trial).text.contains("equals predicted"), real);
        }
    }

    void aSampledRecordMayExceedTheDefaultLimits()
    {
        const Scenario scenario{
            .workload = {.pattern = KeyPattern::Sampled,
                         .sampled = {QByteArray("a")},
                         .contents = std::make_shared<Contents>(
                             1, std::make_shared<RecordContent>(RecordContent{std::string(2 << 20, 'x')}))},
            .partitioners = {"java", "librdkafka"},
            .run = {.javaProducer = true}};
        for (const Trial& trial : runOn(scenario).trials) {
            QVERIFY2(trial.matches(), qPrintable(trialProblem(trial).value_or(Error()).text()));
        }
    }

    void theRealJavaProducerGivesTheSameFigures()
    {
        const Outcome outcome = m_brokers.cli(
            {"lab",
             scenarioFile("'partitions': 6, 'partitioners': ['java'], 'workload': {'keys': 'uniform', 'distinct_keys': "
                          "50, 'records': 20000}, 'producers': {'linger.ms': '50', 'compression.type': 'zstd'}, 'run': "
                          "{'one_thread': false, 'shared_producer': true, 'separate_producers': true}"),
             "--run", "--java-producer", "--summary", "--json"});
        QVERIFY2(outcome.exitCode == 0, qPrintable(outcome.err));
        const auto trials = outcome.jsonLines();
        QCOMPARE(trials.size(), 2);
        for (const QJsonObject& trial : trials) {
            QVERIFY(trial["client"].toString().startsWith("kafka-clients 4."));
            QVERIFY(trial["native"].toBool() && trial["matches"].toBool());
            QCOMPARE(trial["delivered"].toInt(), 20'000);
            QCOMPARE(trial["read_back"].toInt(), 20'000);
            QCOMPARE(trial["out_of_order"].toInt() > 0, trial["producers"].toInt() == 4);
            QVERIFY(trial["connections"].toInt() >= 3 * trial["producers"].toInt());
            QVERIFY(trial["p50_ms"].toDouble() > 0 && trial["p99_ms"].toDouble() >= trial["p50_ms"].toDouble());
            QVERIFY(trial["records_per_batch"].toDouble() > 1);
            // A request carries one batch or several.
            QVERIFY(trial["requests"].toInt() > 0 &&
                    trial["requests"].toInt() <= 20'000 / trial["records_per_batch"].toDouble() + 10);
        }
    }

    void settingsReachTheJavaProducer()
    {
        const QString topic = quickTopic(m_cluster, "settings", 2);
        const Trial trial =
            runOn({.workload = {.pattern = KeyPattern::None, .records = 100},
                   .partitioners = {"java-round-robin"},
                   .senders = {.settings = {{"batch.size", "1"}, {"acks", "1"}, {"compression.type", "gzip"}}},
                   .run = {.javaProducer = true}},
                  topic)
                .trials[0];
        QVERIFY2(trial.matches(), qPrintable(trialProblem(trial).value_or(Error()).text()));
        QCOMPARE(trial.recordsPerBatch(), 1.0);
        const QJsonObject written = m_brokers.cli({"producers", "--topic", topic, "--json"}).jsonLines().value(0);
        QCOMPARE(written["compression"].toString(), "gzip");
        QCOMPARE(written["producer_id"].toInt(), -1);
    }

    void kafkasProducerCallsTheUsersClass()
    {
        const QString topic = quickTopic(m_cluster, "class", 5);
        const QString path =
            scenarioFile("'workload': {'keys': 'pasted', 'pasted': 'a\\nbb\\näöü'}, 'script': {'value': '{key}!'}");
        const Outcome outcome =
            m_brokers.cli({"lab", path, "--run", "--topic", topic, "--class-path", userClasses(), "--partitioner-class",
                           "TeamKafkaPartitioner", "--partitioner-config", "mode=value-length"});
        QVERIFY2(outcome.exitCode == 0, qPrintable(outcome.err));
        VERIFY_HAS(outcome.out, "chooses the partitions itself, with partitioner.class=TeamKafkaPartitioner");
        VERIFY_HAS(outcome.out, "observed equals predicted");
        QCOMPARE(read(topic, "%p %s"), (QStringList{"2 a!", "3 bb!", "4 äöü!"}));

        const Outcome byName =
            m_brokers.cli({"lab", path, "--run", "--class-path", userClasses(), "--partitioner-class",
                           "TeamKafkaPartitioner", "--partitioner-config", "mode=topic-length"});
        VERIFY_HAS(byName.out, "differs from the scenario's prediction");

        const Outcome router = m_brokers.cli(
            {"lab", path, "--run", "--class-path", userClasses(), "--partitioner-class", "TeamPulsarRouter"});
        VERIFY_HAS(router.out, "3 delivered to partitions that the lab chose");
    }

    void aClassThatFailsOnlyInARunIsNamed()
    {
        const QString path = scenarioFile("'partitions': 5, 'workload': {'keys': 'pasted', 'pasted': 'a'}");
        const auto runWith = [&](const QString& mode) {
            const Outcome outcome =
                m_brokers.cli({"lab", path, "--run", "--class-path", userClasses(), "--partitioner-class",
                               "TeamKafkaPartitioner", "--partitioner-config", "mode=" + mode});
            return outcome.exitCode == 1 ? outcome.out + outcome.err : QString();
        };
        const QString endless = runWith("loop-in-a-run");
        VERIFY_HAS(endless, "a call to the class that ran for over 10 s");
        VERIFY_HAS(endless, "at TeamKafkaPartitioner.misbehave");
        const QString outOfRange = runWith("too-high-in-a-run");
        VERIFY_HAS(outOfRange, "answer 5, which is not a partition");
        QVERIFY2(!outOfRange.contains("may have stored"), qPrintable(outOfRange));
        QCOMPARE(m_brokers.cli({"lab", path, "--class-path", userClasses()}).exitCode, 2);
    }

    void someKeylessRecordsLeaveTheOthersProven()
    {
        Scenario scenario{.partitions = 64,
                          .workload = {.pattern = KeyPattern::Sampled},
                          .partitioners = {"java"},
                          .senders = {.settings = {{"batch.size", "1"}}},
                          .run = {.javaProducer = true}};
        for (int event = 0; event < 400; ++event) {
            scenario.workload.sampled.append(event % 4 == 0 ? std::nullopt : std::optional(orderOf(event)));
        }
        Trial trial = runOn(scenario).trials[0];
        VERIFY_HAS(trialVerdict(trial).text,
                   "the 300 records placed by key went where predicted, and the other 100 were placed at random");
        trial.readBack->misplaced = 1;
        VERIFY_HAS(trialVerdict(trial).text, "differs");
    }

    void anotherKeyOnACompactedTopicIsWarnedOf()
    {
        const QString topic = quickTopic(m_cluster, "compacted", 3, {{"cleanup.policy", "compact"}});
        writeByKcat(m_brokers, topic, "a:{\"id\":1}\nb:{\"id\":2}\na:\n", {"-Z"});
        const QString said = m_brokers.cli({"diagnose", "--topic", topic, "--suggest-keys"}).out;
        VERIFY_HAS(said, "would replace each other");
        VERIFY_HAS(said, "The topic has tombstones");
        VERIFY_HAS(said, "so this assumes");
        QCOMPARE(diagnose({"--suggest-keys"})["caveats"].toArray(), QJsonArray());
    }

    void aRefusalAndAStopAreAccountedFor()
    {
        const QString compacted = quickTopic(m_cluster, "compact", 2, {{"cleanup.policy", "compact"}});
        Scenario scenario{.workload = {.pattern = KeyPattern::None, .records = 40},
                          .partitioners = {"java"},
                          .run = {.javaProducer = true}};
        const Trial refused = runOn(scenario, compacted).trials[0];
        QCOMPARE(refused.sending.report.failed(), 40);
        VERIFY_HAS(trialProblem(refused)->text(), "InvalidRecordException");

        scenario.workload = {.rate = 500};
        const std::stop_source stop;
        const auto stopOnceFlowing = [&](const LabRun& run) {
            if (run.trials[0].sending.report.delivered > 0 && !stop.stop_requested()) {
                QCOMPARE(javaChildren(), 1);
                stop.request_stop();
            }
        };
        const LabRun run = must(runLab(m_cluster, scenario, {}, stopOnceFlowing, stop.get_token()));
        QCOMPARE(run.trials[0].phase, Trial::Phase::Stopped);
        QCOMPARE(javaChildren(), 0);
        AWAIT(!m_brokers.kcat({"-L"}).out.contains(run.topic));
    }

    void withoutJavaTheEmulationIsOffered()
    {
        const QStringList arguments{
            "lab",
            scenarioFile("'partitioners': ['java'], 'workload': {'records': 100}, 'run': {'java_producer': true}"),
            "--run", "--bootstrap-server", m_brokers.address()};
        const Outcome refused = cliWithoutJava(arguments);
        QCOMPARE(refused.exitCode, 1);
        VERIFY_HAS(refused.err, "Java was not found");
        VERIFY_HAS(refused.err, "--emulate");
        const Outcome emulated = cliWithoutJava(arguments + QStringList("--emulate"));
        QCOMPARE(emulated.exitCode, 0);
        VERIFY_HAS(emulated.out, "Emulated: librdkafka");
        QVERIFY(!emulated.out.contains("equals predicted") && !emulated.out.contains("matches"));
    }

    void sampleDataIsSeededAndPaced()
    {
        const auto generate = [&](const QStringList& more) {
            const QString topic = quickTopic(m_cluster, "generated", 3);
            const Outcome outcome = m_brokers.cli(QStringList{"produce", "--topic", topic, "--generate",
                                                              "{\"id\":\"{{uuid}}\",\"user\":\"{{key}}\"}",
                                                              "--key-template", "u{{zipf 9}}"} +
                                                  more);
            return outcome.exitCode == 0 ? read(topic, "%p %k %s") : QStringList(outcome.err);
        };
        const QStringList records = generate({"--count", "300"});
        QCOMPARE(records.size(), 300);
        QCOMPARE(QJsonDocument::fromJson(records[0].section(' ', 2).toUtf8())["user"].toString(),
                 records[0].section(' ', 1, 1));
        QCOMPARE(generate({"--count", "300"}), records);
        QVERIFY(generate({"--count", "300", "--seed", "2"}) != records);
        const auto paced = generate({"--seconds", "2", "--rate", "10"}).size();
        QVERIFY(paced > 1 && paced <= 20);
        QCOMPARE(m_brokers.cli({"produce", "--topic", m_shop, "--generate", "x"}).exitCode, 2);
    }

    void avroIsGeneratedAndRankedByItsFields()
    {
        const QString topic = quickTopic(m_cluster, "avro", 4);
        const QByteArray schema =
            QByteArray(
                "{'type':'record','name':'R','fields':[{'name':'id','type':'string'},{'name':'shop','type':'string'}]}")
                .replace('\'', '"');
        const QStringList common{
            "--topic", topic, "--value-format", "avro", "--value-schema", scratchFile("r.avsc", schema)};
        QCOMPARE(
            m_brokers
                .cli(QStringList{"produce", "--generate", "{{schema}}", "--key-template", "one", "--count", "2000"} +
                     common)
                .exitCode,
            0);
        const QJsonObject found =
            m_brokers.cli(QStringList{"diagnose", "--key-by", "id", "--json"} + common).jsonLines().value(0);
        QCOMPARE(found["skew"].toDouble(), 4.0);
        QCOMPARE(found["rekey"]["distinct_values"].toInt(), 2000);
    }

    void cleanupTestCase()
    {
        m_cluster = {};
        QVERIFY(awaitBackground(60s));
    }
};

QTEST_GUILESS_MAIN(RealLabTest)
#include "real_lab_test.moc"
