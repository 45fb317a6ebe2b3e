#include "models/base/task.h"
#include "tests/gui/window_driver.h"
#include "tests/support/driven_clock.h"
#include "tests/support/transactional_cluster.h"
#include "widgets/connections/cluster_view.h"
#include "widgets/connections/connection_form.h"

#include <QClipboard>
#include <QDir>
#include <QStandardPaths>
#include <QTabWidget>
#include <qcustomplot.h>

using namespace topicscope;
using namespace topicscope::test;
using namespace std::chrono_literals;

namespace {

const TopicPartition stalled{"orders", 1};

/// A window on a saved connection to a cluster in memory, under a driven clock.
struct Rig {
    Rig()
    {
        memory->addTopic("orders", 2);
        must(surroundings.profiles.replaceAll({memory->connect(ActivityLog()).profile}));
    }

    ClusterView& open()
    {
        emit ui.window().findChild<ConnectionForm*>()->connected(memory->connect(ActivityLog(scratchPath("log"))));
        clock.advance(2s);
        return *ui.window().findChild<ClusterView*>();
    }

    [[nodiscard]] QString tabText() { return ui.get<QTabWidget>("clusters").tabText(1); }

    DrivenClock clock;
    std::shared_ptr<TransactionalCluster> memory = std::make_shared<TransactionalCluster>();
    std::vector<Notification> notifications;
    Surroundings surroundings{.profiles = ProfileStore(scratchPath("profiles.json")),
                              .notify = [this](const Notification& each) { notifications.push_back(each); }};
    WindowDriver ui{surroundings};
};

} // namespace

class ProblemsWindowTest : public QObject {
    Q_OBJECT

private slots:
    void init()
    {
        const QString config = QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation);
        QDir(config + "/topicscope").removeRecursively();
    }

    void aStuckPartitionLeadsToItsRecordsAndASkip()
    {
        Rig rig;
        WindowDriver& ui = rig.ui;
        rig.memory->appendNow(stalled, 10);
        rig.memory->setCommit("<b>billing", stalled, 4);
        rig.memory->setMembers("<b>billing", {{"worker", "worker", "10.0.0.1", {}, {stalled}}});
        rig.open();
        QCOMPARE(ui.text("problemsTitle"), "Looking for problems…");
        rig.clock.advance(40s);
        const QString statement = "Group <b>billing is stuck on partition 1 of orders, at offset 4.";
        QCOMPARE(ui.text("problem:stuck-partition"), "▲ " + statement);
        VERIFY_HAS(ui.text("lasted:stuck-partition"), "for at least 4");
        QCOMPARE(rig.tabText(), "memory  ▲ 1");
        QCOMPARE(rig.notifications.size(), 1);
        QCOMPARE(rig.notifications[0].body, statement);

        ui.click("mute:stuck-partition");
        rig.clock.advance(1s);
        QVERIFY(rig.tabText() == "memory" && !ui.find("problem:stuck-partition"));
        ui.click("mutedProblems");
        ui.click("mute:stuck-partition");
        rig.clock.advance(1s);

        ui.trigger("copyReport");
        rig.clock.settle();
        VERIFY_HAS(QApplication::clipboard()->text(), "Group &lt;b&gt;billing is stuck on partition 1");

        ui.click("remedy:stuck-partition:Records");
        ui.until("the records are read", [&] {
            QTest::qWait(5);
            rig.clock.advance(50ms);
            return ui.column("records", "Offset").size() == 6;
        });
        QCOMPARE(ui.column("records", "Offset").front(), "4");
        ui.click("page:Groups");
        rig.clock.advance(3s);
        QCOMPARE(ui.text("lagCause").trimmed(), "▲ " + statement);
        QCOMPARE(ui.column("lags", "Lag").back(), "6 (stuck)");

        ui.click("page:Overview");
        ui.click("remedy:stuck-partition:Skip…");
        AWAIT(ui.text("resetStatus").contains("is active"));
        QVERIFY(!ui.get("confirm").isEnabled());
        rig.memory->setMembers("<b>billing", {});
        AWAIT_EQUAL(ui.column("resetPlan", "New"), QStringList("5"));
        ui.click("confirm");
        AWAIT_EQUAL(ui.column("resetPlan", "Read back"), QStringList("5"));
        ui.click("cancel");
        rig.clock.advance(10s);
        QCOMPARE(ui.text("problemsTitle"), "✔ No problems");

        ui.click("page:History");
        QCOMPARE(ui.text("historyStatus"), "Recording.");
        for (const char* kind : {"Problem opened", "Via Topicscope", "Problem closed", "Rebalance"}) {
            QVERIFY2(ui.column("events", "Kind").contains(kind), kind);
        }
    }

    void onlyAHangingTransactionOffersAnAbort()
    {
        Rig rig;
        WindowDriver& ui = rig.ui;
        rig.memory->begin("payments-1", 12, {"orders", 0});
        rig.memory->begin({}, 7, stalled);
        rig.open();
        rig.clock.advance(8s);
        ui.click("remedy:open-transaction:Transactions");
        rig.clock.settle();
        QCOMPARE(ui.column("transactions", "State"), (QStringList{"▲ hanging", "Ongoing"}));
        QCOMPARE(ui.column("transactions", "Timeout").back(), "15 min");
        QVERIFY(ui.find("abortTransaction"));
        ui.get<DataTable>("transactions").selectRow(1);
        QVERIFY(!ui.find("abortTransaction"));
        ui.get<DataTable>("transactions").selectRow(0);
        ui.click("abortTransaction");
        ui.type("typedName", "orders");
        ui.confirm();
        rig.clock.advance(5s);
        QCOMPARE(ui.column("transactions", "State"), QStringList("Ongoing"));
        QCOMPARE(rig.memory->stableOf(stalled), 1);
    }

    void aThresholdIsCheckedAndThenWatched()
    {
        Rig rig;
        WindowDriver& ui = rig.ui;
        rig.memory->appendStamped("orders", 0, {Clock::epochMs() - 600'000});
        rig.memory->setCommit("audit", {"orders", 0}, 0);
        rig.open();
        ui.click("watchSettings");
        ui.click("addThreshold");
        ui.choose("thresholdKind", "Lag in time is above");
        ui.type("thresholdValue", "5");
        ui.click("confirm");
        VERIFY_HAS(ui.text("refusal"), "'5' is not a duration");
        ui.type("thresholdValue", "5 min");
        ui.confirm();
        rig.clock.advance(26s);
        QCOMPARE(ui.text("problem:lag-threshold"), "▲ Group audit is more than 5 min behind.");
        VERIFY_HAS(ui.text("evidence:lag-threshold"), "10 min");
    }

    void lastNightsSpikeLeadsToItsRecordsAndKeys()
    {
        Rig rig;
        WindowDriver& ui = rig.ui;
        const qint64 spikeMs = (Clock::epochMs() - 9 * 3'600'000) / 600'000 * 600'000;
        rig.memory->appendStamped("orders", 1, {spikeMs - 7'200'000});
        rig.memory->appendStamped("orders", 1, std::vector<std::int64_t>(1200, spikeMs + 5000));
        rig.memory->appendNow(stalled, 30);
        rig.open().showTopic("orders");
        rig.clock.advance(2s);
        auto& plot = ui.get<QCustomPlot>("lines");
        QVERIFY2(plot.graph(1)->dataCount() > 50, "The chart starts filled");
        ui.click("window:24h");
        rig.clock.advance(1s);
        VERIFY_HAS(ui.text("readout"), "Derived from timestamps");
        QVERIFY(plot.findChild<QCPItemRect*>("fromTimestamps"));
        QCOMPARE(plot.graph(1)->data()->findBegin(spikeMs / 1000.0 + 600, false)->value, 2);

        plot.replot();
        QTest::mouseClick(
            &plot, Qt::LeftButton, {},
            QPointF(plot.xAxis->coordToPixel(spikeMs / 1000.0 + 600), plot.yAxis->coordToPixel(1.9)).toPoint());
        ui.until("the records are read", [&] {
            QTest::qWait(5);
            rig.clock.advance(50ms);
            return !ui.column("records", "Offset").isEmpty();
        });
        QCOMPARE(ui.column("records", "Offset").front(), "1");
        ui.showTab("topicTabs", "Keys");
        AWAIT(ui.text("keysExtent").contains("Read all of the 1,200 records from "));
    }
};

QTEST_MAIN(ProblemsWindowTest)
#include "problems_test.moc"
