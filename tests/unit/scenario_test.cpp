#include "models/lab/analysis.h"
#include "models/lab/scenario_file.h"
#include "models/lab/trial_plan.h"
#include "tests/support/programs.h"

#include <QJsonDocument>
#include <QTest>

using namespace topicscope;
using namespace topicscope::test;

namespace {

QString scenarioWith(const QByteArray& fields)
{
    return scratchFile("scenario.json", R"({"format": "topicscope-scenario", "version": 1, )" + fields + '}');
}

} // namespace

class ScenarioTest : public QObject {
    Q_OBJECT

private slots:
    void versionOneOpensWhole()
    {
        const QByteArray sample = contentOf(SOURCE_DIR "/tests/samples/scenario-v1.json");
        const Scenario scenario =
            must(loadScenario(scratchFile("v1.json", "\xEF\xBB\xBF" + QByteArray(sample).replace("\n", "\r\n"))));
        QCOMPARE(scenario.workload.sampled, (KeyList{QByteArray("\xff\0", 2), QByteArray(""), std::nullopt}));
        const QString copy = scratchPath("copy.json");
        VERIFY_OK(saveScenario(scenario, copy));
        QVERIFY(must(loadScenario(copy)) == scenario);

        const QJsonObject before = QJsonDocument::fromJson(sample).object();
        const QJsonObject after = QJsonDocument::fromJson(contentOf(copy)).object();
        for (const QString& name : before.keys()) {
            const QJsonObject section = before[name].toObject();
            for (const QString& field : name == "producers" ? QStringList{"count"} : section.keys()) {
                QCOMPARE(after[producerSettingNames.contains(field) ? "producers" : name][field], section[field]);
            }
            QVERIFY(before[name].isObject() || name == "version" || after[name] == before[name]);
        }
    }

    void versionOneKeepsItsPredictionsAndItsTrials()
    {
        const Scenario scenario = must(loadScenario(SOURCE_DIR "/tests/samples/scenario-v1.json"));
        const Batching predicted = must(batchingOf(scenario.senders));
        QCOMPARE(predicted.batchBytes, 512);
        QCOMPARE(predicted.lingerMs, 0);
        QCOMPARE(predicted.codec, BatchCodec::None);

        const Scenario silent = must(loadScenario(scenarioWith("\"run\": {\"linger.ms\": \"1, 50\"}")));
        QVERIFY(!must(batchingOf(silent.senders)).batchBytes && !must(batchingOf(silent.senders)).lingerMs);
        const auto trials = must(planTrials(silent));
        QCOMPARE(trials.size(), 6U);
        QVERIFY(!trials[1].realJava);
        QCOMPARE(trials[1].settings.lingerMs, 50);
        QCOMPARE(trials[1].settings.batchBytes, 1'000'000);
    }

    void versionTwoOpensWholeAndSavesTheSame()
    {
        const QByteArray sample = contentOf(SOURCE_DIR "/tests/samples/scenario-v2.json");
        const Scenario scenario = must(loadScenario(scratchFile("v2.json", sample)));
        QVERIFY(!scenario.javaClass.allowed);
        QVERIFY(scenario.workload.contents->at(0) == scenario.workload.contents->at(1));
        const QString copy = scratchPath("copy.json");
        VERIFY_OK(saveScenario(scenario, copy));
        QCOMPARE(QJsonDocument::fromJson(contentOf(copy)), QJsonDocument::fromJson(sample));
    }

    void oneSetOfSettingsServesPredictionsAndTrials()
    {
        const Scenario scenario{.partitioners = {"java"},
                                .senders = {.settings = {{"linger.ms", "20, 50"}, {"compression.type", "ZSTD"}}},
                                .run = {.javaProducer = true}};
        QCOMPARE(must(batchingOf(scenario.senders)).lingerMs, 20);
        QCOMPARE(must(batchingOf(scenario.senders)).codec, BatchCodec::Zstd);
        QCOMPARE(must(planTrials(scenario))[0].values, (SettingLists{{"acks", "all"},
                                                                     {"batch.size", "16384"},
                                                                     {"compression.type", "zstd"},
                                                                     {"enable.idempotence", "true"},
                                                                     {"linger.ms", "20"}}));
    }

    void openingNeverRunsTheScript()
    {
        const QString path = SOURCE_DIR "/tests/samples/scenario-v1.json";
        QCOMPARE(must(analyse(must(loadScenario(path)))).compared[1].prediction.error().kind, ErrorKind::NotAuthorized);
        const Outcome refused = cli({"lab", path});
        QCOMPARE(refused.exitCode, 1);
        VERIFY_HAS(refused.err, "--allow-script");
        const QJsonObject last = cli({"lab", path, "--allow-script", "--json"}).jsonLines().last();
        QCOMPARE(last["predicted"].toInt(), 3);
        QVERIFY(last["observed"].isNull());
    }

    void theReleasedExampleScriptStillNeedsNoPermission()
    {
        const Scenario scenario =
            must(loadScenario(scenarioWith("\"script\": {\"source\": \"// Spreads the hottest key, and places the "
                                           "others as Java does.\\nlet next = 0;\\n\\n"
                                           "function partition(key, value, headers, partitions, subtask) {\\n    if "
                                           "(key === null || key === \\\"user-1\\\") {\\n"
                                           "        return next++ % partitions;\\n    }\\n    return "
                                           "hash.positive(hash.murmur2(key)) % partitions;\\n}\\n\"}")));
        QVERIFY(scenario.scriptAllowed);
    }

    void repeatsCannotSwellASmallFile()
    {
        Scenario scenario{
            .workload = {.pattern = KeyPattern::Sampled,
                         .sampled = KeyList(2000),
                         .contents = std::make_shared<Contents>(
                             2000, std::make_shared<RecordContent>(RecordContent{std::string(1 << 20, 'x')}))}};
        const QString path = scratchPath("swollen.json");
        VERIFY_OK(saveScenario(scenario, path));
        VERIFY_HAS(loadScenario(path).error().text(), "more than 1 GiB");
    }

    void examplesPredictAndPlan()
    {
        QCOMPARE(exampleScenarios().size(), 5);
        for (const QString& path : exampleScenarios()) {
            const Scenario scenario = must(loadScenario(path));
            VERIFY_OK(planTrials(scenario));
            for (const Compared& each : must(analyse(scenario)).compared) {
                VERIFY_OK(each.prediction);
            }
        }
    }

    void badFieldIsNamed()
    {
        for (const auto& [fields, cause] :
             {std::pair{R"("partitions": 0)", "\"partitions\" must be a whole number from 1"},
              {R"("workload": {"key": "zipf"})", "\"workload.key\" is not a field"},
              {R"("workload": {"keys": "gauss"})", "must be one of none"},
              {R"("partitioners": ["jaba"])", "no partitioner 'jaba'"}}) {
            const auto scenario = loadScenario(scenarioWith(fields));
            QVERIFY2(!scenario, fields);
            VERIFY_HAS(scenario.error().text(), cause);
        }
    }

    void everyCombinationIsATrial()
    {
        Scenario scenario{.partitioners = {"java"}, .run = {.sharedProducer = true}};
        scenario.senders.settings["linger.ms"] = "0, 5, 50";
        const auto plans = must(planTrials(scenario));
        QCOMPARE(plans.size(), 6U);
        QCOMPARE(plans.back().label, "Shared producer, 4 threads, linger.ms=50");
        QCOMPARE(plans.back().settings.lingerMs, 50);

        scenario.senders.settings["batch.size"] = "16,384";
        VERIFY_HAS(planTrials(scenario).error().text(), "without separators");
        scenario.senders.settings["batch.size"] = "1 2 3 4 5 6 7 8 9";
        VERIFY_HAS(planTrials(scenario).error().text(), "more than 48 trials");
    }

    void routePrintsAPartitionForEachKey()
    {
        for (const auto& [id, partition] :
             {std::pair{"java", "0"}, {"librdkafka", "10"}, {"sarama", "8"}, {"kafkajs-legacy", "9"}}) {
            const Outcome routed = cli({"route", "--partitioner", id, "--partitions", "12"}, "order-42\r\norder-42");
            QCOMPARE(routed.lines(), QStringList(2, partition));
        }
        QCOMPARE(cli({"route", "--partitions", "12", "--keys", scratchFile("keys", "\norder-42\n")}).out, "9\n0\n");
        QCOMPARE(cli({"route", "--list", "--json"}).lines().size(), std::ssize(partitioners()));
        QCOMPARE(cli({"route", "--partitions", "0"}).exitCode, 2);
        QCOMPARE(cli({"route", "--partitions", "1", "--keys", scratchPath("absent")}).exitCode, 1);
    }
};

QTEST_GUILESS_MAIN(ScenarioTest)
#include "scenario_test.moc"
