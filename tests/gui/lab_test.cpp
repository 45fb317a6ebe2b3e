#include "models/base/load.h"
#include "models/base/task.h"
#include "models/lab/analysis.h"
#include "tests/gui/window_driver.h"
#include "tests/support/brokers.h"
#include "tests/support/user_classes.h"
#include "widgets/shared/data_table.h"
#include "widgets/shared/spread_chart.h"

#include <QAction>
#include <QClipboard>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QScopeGuard>
#include <QTest>

using namespace topicscope;
using namespace topicscope::test;

namespace {

std::vector<std::int64_t> bars(WindowDriver& ui, const QString& chart)
{
    return ui.get<SpreadChart>(chart).bars().predicted;
}

std::vector<std::int64_t> onlyIn(int partition, int partitions)
{
    std::vector<std::int64_t> counts(partitions);
    counts[partition] = 1;
    return counts;
}

} // namespace

class LabWindowTest : public QObject {
    Q_OBJECT

    Brokers m_brokers;

private slots:
    void compareFollowsTypingWithoutACluster()
    {
        WindowDriver ui;
        ui.click("openLab");
        ui.choose("keyPattern", "Pasted");
        AWAIT(ui.text("workloadProblem").contains("no keys yet"));
        ui.type("pastedKeys", "order-42");
        ui.trigger("partitioner:kafkajs-legacy");
        for (int card = 0; const int partition : {0, 10, 8, 9}) {
            AWAIT_EQUAL(bars(ui, QString("card%1:chart").arg(card)), onlyIn(partition, 12));
            ++card;
        }
        QCOMPARE(ui.column("pairs", "Keys that differ"), QStringList(6, "100%"));
        ui.click("copySetting1");
        QCOMPARE(QApplication::clipboard()->text(), "partitioner=murmur2_random");

        ui.type("pastedKeys", "TT0124");
        ui.type("labPartitions", "15");
        AWAIT_EQUAL(bars(ui, "card0:chart"), onlyIn(10, 15));
        ui.type("valueBytes", "94");
        ui.choose("weighBy", "Bytes");
        AWAIT_EQUAL(bars(ui, "card0:chart").at(10), 100);
        QVERIFY(ui.get<SpreadChart>("card0:chart").bars().inBytes);
        ui.showTab("labTabs", "One key");
        ui.type("oneKey", "TT0124");
        QCOMPARE(ui.column("placements", "Partition").mid(0, 4), (QStringList{"10", "9", "10", "2"}));
        ui.click("nullKey");
        QCOMPARE(ui.column("placements", "Partition").first(), "any");

        ui.showTab("labTabs", "Compare");
        ui.choose("keyPattern", "No key");
        AWAIT(ui.text("card0:rule").startsWith("Simulated"));
        ui.showTab("labTabs", "Run");
        QVERIFY(!ui.get("startRun").isEnabled());
        VERIFY_HAS(ui.text("runPlan"), "needs a cluster");
    }

    void flinkExampleShowsIdlePartitionsAndReaders()
    {
        WindowDriver ui;
        ui.click("openLab");
        ui.trigger("example:Flink fixed with too few subtasks");
        AWAIT(ui.text("flinkOrder").contains("no order"));
        ui.click("flinkKeyed");
        AWAIT(ui.text("flinkOrder").contains("order holds"));
        ui.choose("flinkPartitioner", "default");
        QCOMPARE(ui.text("flinkOrder"), "");
        ui.choose("flinkPartitioner", "fixed");
        ui.showTab("labTabs", "Readers");
        AWAIT(ui.text("readerSummary").endsWith("2 idle"));
        ui.choose("assignment", "Kafka · round-robin");
        AWAIT_EQUAL(ui.column("readers", "Partitions").first(), "0 4 8");
        VERIFY_HAS(ui.text("readerSummary"), "0 idle");
    }

    void savedScriptWaitsToBeAllowed()
    {
        const QString path = scratchPath("saved.json");
        WindowDriver ui;
        ui.click("openLab");
        ui.showTab("labTabs", "Script");
        ui.type("scriptSource", "function partition() {\n  return missing;\n}");
        AWAIT(ui.text("scriptProblem").contains("Line 2"));
        ui.type("scriptSource", "function partition() { return 3; }");
        AWAIT(ui.text("scriptSpread").contains("11 idle"));
        ui.click("saveScenario");
        ui.pickFile(path);
        AWAIT(ui.text("labBanner").contains("Saved"));

        ui.trigger("example:A hot key");
        ui.click("openScenario");
        ui.pickFile(path);
        AWAIT(ui.text("scriptProblem").contains("has not been run"));
        ui.click("allowScript");
        AWAIT(ui.text("scriptSpread").contains("11 idle"));
    }

    void aClassRunsOnlyOnceAgreedAndShowsItsTrace()
    {
        WindowDriver ui;
        ui.click("openLab");
        ui.choose("keyPattern", "Pasted");
        ui.type("pastedKeys", "bb");
        ui.showTab("labTabs", "Java class");
        ui.type("classPath", userClasses());
        ui.type("className", "TeamKafkaPartitioner");
        ui.click("classCompare");
        ui.showTab("labTabs", "Compare");
        AWAIT(ui.text("card3:error").contains("has not been run"));
        ui.showTab("labTabs", "Java class");
        ui.click("allowClass");
        AWAIT_EQUAL_WITHIN(60s, bars(ui, "classChart"), onlyIn(2, 12));
        ui.type("classConfigs", "mode=throw");
        VERIFY_HAS(ui.get<QPlainTextEdit>("classTrace").toPlainText(), "at TeamKafkaPartitioner.tenantOf");
        ui.type("className", "TeamPulsarRouter");
        QCOMPARE(ui.get<QAbstractButton>("allowClass").text(), "Run this class");
    }

    void eachSettingHasOneFieldAndAnOlderScenarioSaysWhatItKept()
    {
        WindowDriver ui;
        ui.click("openLab");
        ui.click("openScenario");
        ui.pickFile(SOURCE_DIR "/tests/samples/scenario-v1.json");
        AWAIT(ui.text("oldSettings").contains("batch.size=512, compression.type=none, linger.ms=0"));
        for (const QString& name : producerSettingNames) {
            QCOMPARE(ui.window().findChildren<QLineEdit*>(name).size(), 1);
        }
        ui.type("linger.ms", "9");
        QVERIFY(!ui.text("oldSettings").contains("linger.ms"));
        ui.click("mergeSettings");
        QCOMPARE(ui.text("oldSettings"), "");
    }

    void withoutJavaTheRunOffersTheEmulation()
    {
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        const QScopeGuard restore([path = qgetenv("PATH")] { qputenv("PATH", path); });
        qputenv("PATH", scratchPath("no-programs").toUtf8());
        ui.click("page:Lab");
        ui.showTab("labTabs", "Run");
        AWAIT(ui.text("runPlan").contains("Java was not found"));
        QVERIFY(!ui.get("startRun").isEnabled());
        ui.click("emulate");
        VERIFY_HAS(ui.text("runPlan"), "3 trials, 2 emulated");
        QVERIFY(ui.get("startRun").isEnabled());
    }

    void runShowsObservedBesidePredictedAndExports()
    {
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        ui.click("page:Lab");
        ui.window().resize(1280, 720);
        ui.type("records", "5000");
        ui.showTab("labTabs", "Run");
        ui.click("startRun");
        AWAIT_EQUAL_WITHIN(90s, ui.column("trials", "Spread"), (QStringList{"✔ matches", "✔ matches", "emulated"}));
        QCOMPARE(ui.column("trials", "Out of order"), QStringList(3, "0"));
        const auto shown = ui.get<SpreadChart>("runChart").bars();
        QCOMPARE(Load::of(shown.observed).sum, 5000.0);
        QCOMPARE(shown.observed, shown.predicted);
        QVERIFY(ui.get("runChart").height() > 220);
        VERIFY_HAS(ui.text("runRouting"), "Emulated");
        ui.get<DataTable>("trials").selectKey("2");
        VERIFY_HAS(ui.text("runRouting"), "Native");
        ui.get<DataTable>("trials").selectKey("1");
        VERIFY_HAS(ui.text("runRouting"), "Real client");

        for (const auto& [file, start] : {std::pair{"predictions.csv", "partitioner,partition,predicted,simulated\n"},
                                          {"trials.csv", "trial,partitioner,native,"},
                                          {"observed.csv", "trial,partitioner,partition,predicted,observed\n1,"},
                                          {"lab.png", "\x89PNG"}}) {
            const QString path = scratchPath(file);
            ui.trigger(QString("export:") + file);
            ui.pickFile(path);
            AWAIT(ui.text("labBanner").contains(path));
            QVERIFY(contentOf(path).startsWith(start));
        }
    }

    void sampledKeysPredictTheTopicTheyCameFrom()
    {
        const QString topic = m_brokers.newTopic("live", {"--partitions", "5"});
        m_brokers.kcat({"-P", "-t", topic, "-K", ":"}, QByteArray("a:1\nb:2\nc:3\nd:4\na:5\n").repeated(20));
        const auto written = m_brokers.endOffsetsByKafkaTool(topic);
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        ui.click("page:Lab");
        ui.choose("keyPattern", "Live topic");
        ui.choose("sampleTopic", topic);
        ui.click("sampleKeys");
        // kcat is librdkafka, the second of those compared.
        AWAIT_EQUAL(bars(ui, "card1:chart"), written);

        ui.showTab("labTabs", "Script");
        ui.type("scriptSource", "const partition = (key, value) => value - 1;");
        AWAIT_EQUAL(bars(ui, "scriptChart"), std::vector<std::int64_t>(5, 20));
        ui.showTab("labTabs", "Readers");
        ui.choose("assignment", must(findReaderRule("flink-source"))->name);
        QCOMPARE(ui.get<QLineEdit>("readerTopic").text(), topic);
    }

    void closingTheWindowMidRunRemovesTheScratchTopic()
    {
        {
            WindowDriver ui;
            ui.connectTo(m_brokers.address());
            ui.click("page:Lab");
            ui.type("rate", "100");
            ui.showTab("labTabs", "Run");
            ui.click("startRun");
            AWAIT_WITHIN(30s, Load::of(ui.get<SpreadChart>("runChart").bars().observed).sum > 0);
            VERIFY_HAS(m_brokers.kcat({"-L"}).out, "topicscope-lab-");
        }
        QVERIFY(awaitBackground(std::chrono::seconds(60)));
        AWAIT(!m_brokers.kcat({"-L"}).out.contains("topicscope-lab-"));
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(std::chrono::seconds(60))); }
};

QTEST_MAIN(LabWindowTest)
#include "lab_test.moc"
