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
    void versionOneOpensWholeAndSavesTheSame()
    {
        const QByteArray sample = contentOf(SOURCE_DIR "/tests/samples/scenario-v1.json");
        const Scenario scenario =
            must(loadScenario(scratchFile("v1.json", "\xEF\xBB\xBF" + QByteArray(sample).replace("\n", "\r\n"))));
        QCOMPARE(scenario.workload.sampled, (KeyList{QByteArray("\xff\0", 2), QByteArray(""), std::nullopt}));
        const QString copy = scratchPath("copy.json");
        VERIFY_OK(saveScenario(scenario, copy));
        QCOMPARE(QJsonDocument::fromJson(contentOf(copy)), QJsonDocument::fromJson(sample));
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
        scenario.run.values["linger.ms"] = "0, 5, 50";
        const auto plans = must(planTrials(scenario));
        QCOMPARE(plans.size(), 6U);
        QCOMPARE(plans.back().label, "1 shared by 4 threads, linger.ms=50");
        QCOMPARE(plans.back().settings.lingerMs, 50);

        scenario.run.values["batch.size"] = "16,384";
        VERIFY_HAS(planTrials(scenario).error().text(), "without separators");
        scenario.run.values["batch.size"] = "1 2 3 4 5 6 7 8 9";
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
