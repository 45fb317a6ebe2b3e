#include "models/base/load.h"
#include "models/base/task.h"
#include "tests/gui/window_driver.h"
#include "widgets/shared/spread_chart.h"

#include <QScrollBar>
#include <QSignalSpy>
#include <qcustomplot.h>

using namespace topicscope;
using namespace topicscope::test;

namespace {

int linesAboveZero(const QCustomPlot& plot)
{
    int count = 0;
    for (int i = 0; i < plot.graphCount(); ++i) {
        const auto points = plot.graph(i)->data();
        count += std::any_of(points->begin(), points->end(), [](const auto& point) { return point.value > 0; }) ? 1 : 0;
    }
    return count;
}

Placements placementsShown(WindowDriver& ui)
{
    const QStringList leaders = ui.column("partitions", "Leader");
    const QStringList replicas = ui.column("partitions", "Replicas").replaceInStrings(" ", ",");
    const QStringList isr = ui.column("partitions", "ISR").replaceInStrings(" ", ",");
    Placements placements;
    for (int i = 0; i < leaders.size(); ++i) {
        placements.insert(QString::number(i),
                          placement(leaders[i] == "none" ? -1 : leaders[i].toInt(), replicas[i], isr[i]));
    }
    return placements;
}

} // namespace

class ExplorerTest : public QObject {
    Q_OBJECT

    Brokers m_brokers;

private slots:
    void aTopicsWholeLife()
    {
        const QString topic = uniqueName("life");
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        AWAIT_EQUAL(ui.column("brokers", "Rack"), (QStringList{"rack-a", "rack-b", "rack-c"}));

        ui.click("page:Topics");
        ui.click("createTopic");
        ui.type("name", topic);
        ui.type("partitions", "3");
        ui.type("replicas", "4");
        ui.type("configs", "retention.ms=7200000\n\nsegment.ms = 600000");
        ui.click("confirm");
        AWAIT(ui.text("refusal").contains("only 3 broker(s)"));
        ui.type("replicas", "3");
        ui.confirm();
        AWAIT_EQUAL(ui.column("partitions", "End"), QStringList(3, "0"));
        const Placements created = m_brokers.placementsByKafkaTool(topic);
        AWAIT_EQUAL(placementsShown(ui), created);

        ui.click("addPartitions");
        VERIFY_HAS(ui.text("warning"), "cannot be undone, and it moves keys");
        ui.type("partitions", "6");
        ui.confirm();
        AWAIT_EQUAL(ui.column("partitions", "End"), QStringList(6, "0"));

        ui.click("tryInLab");
        ui.type("rate", "1000");
        ui.type("records", "8000");
        ui.showTab("labTabs", "Run");
        ui.choose("runPartitioner", "Java · default");
        ui.choose("runTopic", topic);
        ui.click("startRun");
        ui.type("typedName", topic);
        ui.confirm();
        AWAIT(Load::of(ui.get<SpreadChart>("runChart").bars().observed).sum > 1000);
        ui.openTopic(topic);
        AWAIT_EQUAL(linesAboveZero(ui.get<QCustomPlot>("lines")), 6);
        ui.click("page:Lab");
        AWAIT_EQUAL_WITHIN(30s, ui.column("trials", "Spread"), QStringList{"✔ matches"});
        QCOMPARE(ui.get<SpreadChart>("runChart").bars().observed, m_brokers.endOffsetsByKafkaTool(topic));

        ui.openTopic(topic);
        ui.click("addPartitions");
        ui.type("partitions", "2");
        ui.click("confirm");
        AWAIT(ui.text("refusal").contains("would not be an increase"));
        ui.click("cancel");

        ui.showTab("topicTabs", "Config");
        AWAIT_EQUAL(ui.column("configs", "Value").mid(0, 2), (QStringList{"2 h  (7200000)", "10 min  (600000)"}));
        ui.get<DataTable>("configs").selectKey("retention.ms");
        ui.click("editConfig");
        ui.type("value", "9223372036854775807");
        ui.confirm();
        AWAIT_EQUAL(ui.column("configs", "Value").mid(0, 2), (QStringList{"no limit", "10 min  (600000)"}));

        ui.click("deleteTopic");
        ui.type("typedName", topic.chopped(1));
        QVERIFY(!ui.get("confirm").isEnabled());
        ui.type("typedName", topic);
        ui.confirm();
        AWAIT(!ui.column("topics", "Topic").contains(topic));
        QVERIFY(!m_brokers.tool("topics", {"--list"}).lines().contains(topic));
    }

    void chartReadsZoomsPausesAndExports()
    {
        const QString topic = m_brokers.newTopic("chart", {"--partitions", "2"});
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        ui.openTopic(topic);
        AWAIT_EQUAL(ui.column("partitions", "msg/s"), QStringList(2, "0"));
        m_brokers.send(topic, 1, 700);
        auto& plot = ui.get<QCustomPlot>("lines");
        AWAIT_EQUAL(linesAboveZero(plot), 1);
        const double peakTime = std::ranges::find_if(*plot.graph(1)->data(), [](const QCPGraphData& point) {
                                    return point.value > 0;
                                })->key;
        AWAIT(plot.xAxis->range().upper > peakTime + 1);
        AWAIT_EQUAL(ui.column("partitions", "Offset span"), (QStringList{"0", "700"}));

        const auto peak = [&] {
            return QPoint(qRound(plot.xAxis->coordToPixel(peakTime)), plot.axisRect()->top() + 5);
        };
        QTest::mouseClick(&plot, Qt::LeftButton, {}, peak());
        ui.click("readOptions");
        QCOMPARE(ui.get<QLineEdit>("readPartitions").text(), "1");
        AWAIT(ui.text("readSummary").contains("700 records"));
        ui.showTab("topicTabs", "Partitions");
        QCOMPARE(ui.get<DataTable>("partitions").selectedKey(), "1");
        QTest::mouseMove(&plot, peak());
        AWAIT(ui.text("readout").contains("partition 1"));

        QTest::keyClick(&plot, Qt::Key_Plus);
        QVERIFY(ui.get<QPushButton>("pause").isChecked());
        const QCPRange zoomed = plot.xAxis->range();
        QCOMPARE(qRound(zoomed.size()), 48);
        m_brokers.send(topic, 0, 5);
        AWAIT_EQUAL(ui.column("partitions", "End")[0], "5");
        QVERIFY(plot.xAxis->range() == zoomed);
        ui.click("pause");
        ui.click("window:5m");
        QCOMPARE(qRound(plot.xAxis->range().size()), 300);
        QCOMPARE(linesAboveZero(plot), 2);

        ui.click("chart:Heat map");
        QVERIFY(qobject_cast<QCPColorMap*>(ui.get<QCustomPlot>("heatMap").plottable())->dataRange().upper > 100);
        for (const auto& [action, start] :
             {std::pair{"exportPng", "\x89PNG"}, {"exportCsv", "time,topic,partition,rate\n"}}) {
            const QString path = scratchPath("export.out");
            ui.trigger(action);
            ui.pickFile(path);
            AWAIT(ui.text("topicBanner").contains(path));
            QVERIFY(contentOf(path).startsWith(start));
        }
    }

    void manyPartitionsShowTheBusiestInOrderAndTheSelectedOne()
    {
        const QString topic = m_brokers.newTopic("many", {"--partitions", "30"});
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        ui.openTopic(topic);
        AWAIT_EQUAL(ui.column("partitions", "msg/s"), QStringList(30, "0"));
        m_brokers.send(topic, 25, 300);
        auto& lines = ui.get<QCustomPlot>("lines");
        AWAIT_EQUAL(linesAboveZero(lines), 1);
        ui.get<DataTable>("partitions").selectKey("17");
        QStringList legend;
        for (int i = 0; i < lines.legend->itemCount(); ++i) {
            legend.append(qobject_cast<QCPPlottableLegendItem*>(lines.legend->item(i))->plottable()->name());
        }
        QCOMPARE(legend.join(' '), "P0 P1 P2 P3 P4 P5 P6 P7 P8 P9 P17 P25");

        ui.click("chart:Heat map");
        const auto* frame = ui.get<QCustomPlot>("heatMap").findChild<QCPItemRect*>("selectedRow");
        QVERIFY(frame->visible());
        QCOMPARE((frame->topLeft->value() + frame->bottomRight->value()) / 2, 17.0);
    }

    void refreshKeepsSelectionAndScrollPosition()
    {
        const auto cluster = m_brokers.connect().cluster;
        const QString stem = uniqueName("list");
        for (int i = 10; i < 50; ++i) {
            must(createTopic(cluster, {stem + QString::number(i), 1, 1}, {}));
        }
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        ui.click("page:Topics");
        ui.type("topicFilter", stem);
        auto& table = ui.get<DataTable>("topics");
        AWAIT_EQUAL(table.model()->rowCount(), 40);
        table.selectKey(stem + "25");
        table.verticalScrollBar()->setValue(5);
        must(createTopic(cluster, {stem + "00", 1, 1}, {}));
        must(deleteTopic(cluster, stem + "49", {}));
        AWAIT(ui.column("topics", "Topic").first() == stem + "00" && table.model()->rowCount() == 40);
        QCOMPARE(table.selectedKey(), stem + "25");
        QCOMPARE(table.verticalScrollBar()->value(), 5);
        for (const QString& name : ui.column("topics", "Topic")) {
            must(deleteTopic(cluster, name, {}));
        }
    }

    void stoppedBrokerShowsAndTheWindowRecovers()
    {
        const QString safe = m_brokers.newTopic("safe", {"--replica-assignment", "1:2:3,2:3:1"});
        const QString strict =
            m_brokers.newTopic("strict", {"--replica-assignment", "2:1", "--config", "min.insync.replicas=2"});
        const QString single = m_brokers.newTopic("single", {"--replica-assignment", "1,2"});
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        {
            m_brokers.launcher({"stop-broker", "1"});
            const auto restart = qScopeGuard([this] { m_brokers.launcher({"start-broker", "1"}); });
            AWAIT_EQUAL(ui.column("brokers", "Address").first(), "✖ down: " + m_brokers.address().section(',', 0, 0));
            ui.openTopic(strict);
            AWAIT_EQUAL(ui.column("partitions", "State"), QStringList{"✖ below min ISR"});
            ui.openTopic(single);
            AWAIT_EQUAL(ui.column("partitions", "State").first(), "✖ offline");
            AWAIT_EQUAL(ui.column("partitions", "msg/s"), (QStringList{"–", "0"}));
            m_brokers.send(single, 1, 11);
            AWAIT_EQUAL(ui.column("partitions", "End"), (QStringList{"–", "11"}));
            ui.openTopic(safe);
            AWAIT_EQUAL(ui.column("partitions", "State"),
                        (QStringList{"▲ under-replicated  ○ non-preferred leader", "▲ under-replicated"}));
            AWAIT_EQUAL(placementsShown(ui), m_brokers.placementsByKcat(safe));
        }
        AWAIT_EQUAL_WITHIN(60s, ui.column("partitions", "State"), (QStringList{"○ non-preferred leader", ""}));
        ui.click("elect");
        AWAIT_EQUAL(ui.column("partitions", "State"), QStringList(2, ""));
        const Placements recovered = m_brokers.placementsByKafkaTool(safe);
        AWAIT_EQUAL(placementsShown(ui), recovered);
        ui.openTopic(single);
        AWAIT_EQUAL(ui.column("partitions", "End"), (QStringList{"0", "11"}));
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(std::chrono::seconds(60))); }
};

QTEST_MAIN(ExplorerTest)
#include "explorer_test.moc"
