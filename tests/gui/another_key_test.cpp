#include "models/base/load.h"
#include "models/base/task.h"
#include "models/tables/table_text.h"
#include "tests/gui/window_driver.h"
#include "widgets/connections/cluster_view.h"
#include "widgets/shared/spread_chart.h"

#include <QAbstractButton>
#include <QClipboard>
#include <QLineEdit>
#include <QScrollBar>
#include <QSpinBox>

using namespace topicscope;
using namespace topicscope::test;
using namespace std::chrono_literals;

class AnotherKeyTest : public QObject {
    Q_OBJECT

    // The demo's topics have fixed names, so they get a cluster of their own.
    Brokers m_brokers{{"--brokers", "1"}};

private slots:
    void fromTheDemosHotKeyToABetterOneAndItsProof()
    {
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        ui.window().findChild<ClusterView*>()->startDemoTraffic();
        ui.until("the demo has written orders", [&] {
            return m_brokers.kcat({"-L"}).out.contains("\"uploads\"") &&
                   Load::of(m_brokers.endOffsetsByKafkaTool("orders")).sum > 10'000;
        });
        ui.openTopic("orders");
        ui.showTab("topicTabs", "Keys");
        ui.until("the hot key is found", [&] { return ui.text("cause").contains("customer-1"); });
        ui.click("tryAnotherKey");
        ui.until("the keys are ranked", [&] { return ui.text("rekeyStatement").contains("Skew goes"); });
        QCOMPARE(ui.column("candidates", "Key").mid(0, 2), (QStringList{"key", "$.cart"}));
        const auto predicted = ui.get<SpreadChart>("rekeyChart").bars();
        QVERIFY(Load::of(predicted.predicted).skew() > 2.5);
        QVERIFY(Load::of(predicted.observed).skew() < 1.3);
        ui.window().resize(1280, 720);
        const DataTable& candidates = ui.get<DataTable>("candidates");
        AWAIT_EQUAL(candidates.horizontalScrollBar()->maximum(), 0);
        AWAIT(candidates.viewport()->height() >= 6 * candidates.rowHeight(0));
        VERIFY_HAS(tabbedRows(*candidates.model(), {}, true), "Skew\tBusiest consumer\tOrder lost for");
        ui.click("copySnippet");
        VERIFY_HAS(QApplication::clipboard()->text(), "value.at(\"/cart\")");

        ui.click("proveKey");
        QCOMPARE(ui.text("keyInUse"), "$.cart");
        ui.click("startRun");
        AWAIT_EQUAL_WITHIN(90s, ui.column("trials", "Spread"), QStringList("✔ matches"));
        VERIFY_HAS(ui.text("runRouting"), "Real client: Kafka's Java producer chooses the partitions itself");
        QCOMPARE(ui.get<SpreadChart>("runChart").bars().observed, predicted.observed);

        ui.showTab("labTabs", "Another key");
        ui.type("labPartitions", "24");
        ui.type("keyPath", "key+status");
        AWAIT_EQUAL(ui.get<DataTable>("candidates").selectedKey(), "key+$.status");
        QCOMPARE(ui.get<SpreadChart>("rekeyChart").bars().observed.size(), 24U);
        ui.type("keyPath", "$.absent");
        AWAIT(ui.text("rekeyProblem").contains("No sampled record"));
    }

    void sampleDataShowsOnTheProducersTabAndOpensInTheLab()
    {
        const QString topic = m_brokers.newTopic("sample", {"--partitions", "3"});
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        ui.openTopic(topic);
        ui.click("sampleData");
        ui.type("sampleValue", "{{gauss}}");
        AWAIT(ui.text("sampleResult").contains("no placeholder named 'gauss'"));
        ui.type("sampleValue", "paid for order {{counter}} of {{key}}");
        ui.type("sampleRate", "100000");
        ui.rows("samplePreview");
        const QString first = ui.column("samplePreview", "Value").first();
        ui.click("sendSample");
        ui.until("the records are sent", [&] { return ui.text("sampleResult").contains("Delivered 1,000 records"); });
        QVERIFY(m_brokers.kcat({"-C", "-e", "-q", "-t", topic}).lines().contains(first));
        ui.dismiss();

        ui.showTab("topicTabs", "Producers");
        ui.rows("producers");
        QCOMPARE(ui.column("producers", "Records"), QStringList("1,000"));
        QCOMPARE(ui.column("producers", "Partitioner"), QStringList("Java murmur2"));
        VERIFY_HAS(ui.text("producerFinding3"), "zstd would save");
        ui.click("producerToLab");
        QCOMPARE(ui.get<QLineEdit>("enable.idempotence").text(), "true");
        QCOMPARE(ui.get<QSpinBox>("labPartitions").value(), 3);
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(60s)); }
};

QTEST_MAIN(AnotherKeyTest)
#include "another_key_test.moc"
