#include "models/balance/plan_file.h"
#include "models/base/task.h"
#include "tests/gui/window_driver.h"
#include "tests/support/real_moves.h"
#include "widgets/map/map_canvas.h"

#include <QProcess>

using namespace topicscope;
using namespace topicscope::test;
using namespace std::chrono_literals;

class BalanceWindowTest : public QObject {
    Q_OBJECT

    const Brokers m_brokers{QStringList{"--brokers", "4"}};
    QString m_topic;

    /// Clicks the map's first tile of that kind, on its heading if it has one.
    static void clickOnMap(WindowDriver& ui, MapTile::Kind kind, size_t groups)
    {
        auto& map = ui.get<MapCanvas>("clusterMap");
        const std::vector<MapTile>& tiles = map.picture().tiles;
        ui.until("the map is drawn", [&] {
            return std::cmp_equal(std::ranges::count(tiles, MapTile::Kind::Broker, &MapTile::kind), groups);
        });
        QTest::mouseClick(&map, Qt::LeftButton, {},
                          std::ranges::find(tiles, kind, &MapTile::kind)->area.topLeft().toPoint() + QPoint(8, 8));
    }

    /// The limit for disks is lifted, because the test cannot know how full this machine's disk is.
    static void preview(WindowDriver& ui)
    {
        ui.type("diskPercent", "100");
        ui.click("previewPlan");
        ui.until("the plan has moves", [&] { return ui.find("startMoves") && ui.get("startMoves").isEnabled(); });
    }

private slots:
    void cleanup() { m_brokers.cli({"topics", "--delete", "--topic", m_topic}); }

    void fromTheFullBrokerToAnEvenCluster()
    {
        m_topic = filledTopic(m_brokers, "uploads", "1,1,1,1,1,1,1,2", 1200);
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        AWAIT(ui.text("problem:uneven-cluster").contains("3.50× the average. 100% of that is the topic " + m_topic));
        ui.click("page:Topics");
        AWAIT_EQUAL(ui.column("topics", "Retention"), QStringList("7 d"));
        AWAIT(ui.column("topics", "Last write").value(0).contains(QRegularExpression("now|s ago")));
        QCOMPARE(ui.column("topics", "Cleanup"), QStringList("delete"));
        QCOMPARE(ui.column("topics", "Size").value(0).left(3), "91.");
        SteadyWriter writer(m_brokers, m_topic);

        ui.click("page:Overview");
        clickOnMap(ui, MapTile::Kind::Broker, 4);
        clickOnMap(ui, MapTile::Kind::Broker, 1);
        AWAIT_EQUAL(ui.column("brokerPartitions", "Role"), QStringList(7, "leader"));
        ui.click("evenOut");
        preview(ui);
        QCOMPARE(ui.column("planBrokers", "Replicas"), (QStringList{"7 → 2", "1 → 2", "0 → 2", "0 → 2"}));

        ui.click("planView:Moves");
        ui.rows("plannedMoves").selectRow(0);
        ui.click("strikeOut");
        AWAIT_EQUAL(ui.column("planBrokers", "Replicas").first(), "7 → 3");
        ui.click("savePlan");
        const QString saved = scratchPath("plan.json");
        ui.pickFile(saved);
        AWAIT(ui.text("planBanner").contains("Saved"));
        QCOMPARE(must(loadPlan(rollbackPath(saved))).moves.size(), 4);
        ui.click("strikeOut");
        AWAIT(ui.text("planCost").startsWith("5 moves"));

        ui.type("planThrottle", "50 kB");
        ui.click("startMoves");
        ui.confirm();
        AWAIT_WITHIN(30s, !ui.column("runningMoves", "State").filter(QRegularExpression("copying, [1-9]")).isEmpty());
        ui.openTopic(m_topic);
        AWAIT(ui.text("figures").contains(QRegularExpression("RF 1 .* moving")));
        AWAIT(!ui.column("partitions", "State").filter(QRegularExpression("^→ moving, \\d")).isEmpty());
        QVERIFY(!ui.column("partitions", "State").join(' ').contains("under-replicated"));
        ui.click("page:Balance");
        ui.type("jobThrottle", "100 MiB");
        ui.click("applyThrottle");
        AWAIT_WITHIN(90s, ui.text("jobOutcome").contains("✔ 5 of 5 moves done"));

        ui.click("page:Overview");
        AWAIT_EQUAL(ui.column("brokers", "Replicas"), QStringList(4, "2"));
        AWAIT_EQUAL(ui.text("problem:uneven-cluster"), "");
        QVERIFY(skewByKafkaTool(m_brokers) < 1.1);
        QCOMPARE(writer.losses(), "");
        ui.click("page:Balance");
        ui.click("rollBack");
        AWAIT(ui.text("planNotes").contains("rollback of the last job"));
        AWAIT_EQUAL(ui.column("planBrokers", "Replicas").value(0), "2 → 7");
        QCOMPARE(throttlesByKafkaTool(m_brokers, m_topic), QStringList());
    }

    void theWindowFindsAKilledJobAndResumesIt()
    {
        m_topic = filledTopic(m_brokers, "resumed", "1", 3000);
        const QString plan = scratchPath("killed.json");
        const QStringList balance{"balance", "--bootstrap-server", m_brokers.address(), "--max-disk-percent", "100"};
        mustRun(cliProgram, balance + QStringList{"--plan", plan, "--drain", "1"});
        QProcess job;
        job.start(cliProgram, balance + QStringList{"--execute", plan, "--throttle", "50kB"});
        AWAIT_EQUAL_WITHIN(30s, m_brokers.cli({"balance", "--status", "--json"}).jsonLines().size(), 1);
        job.kill();
        job.waitForFinished();

        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        ui.click("reviewJob");
        AWAIT_EQUAL(ui.column("runningMoves", "Replicas"), QStringList("1 → 2"));
        AWAIT(ui.text("foundJob").contains("0 of 1 move done, 1 copying"));
        ui.click("resumeJob");
        ui.confirm();
        AWAIT(ui.text("jobState").contains("1 copying"));
        ui.click("cancelJob");
        ui.confirm();
        AWAIT_WITHIN(30s, ui.text("jobOutcome").contains("1 cancelled"));
        QCOMPARE(ui.text("interruptedJob"), "");
        AWAIT_EQUAL(m_brokers.placementsByKcat(m_topic).values(), QStringList(placement(1, "1", "1")));
        QCOMPARE(throttlesByKafkaTool(m_brokers, m_topic), QStringList());
    }

    void aFencedBrokerStaysInSightAndItsLeadersComeBack()
    {
        m_topic = m_brokers.newTopic("fenced", {"--replica-assignment", "2:1,2:1,1:2"});
        m_brokers.newTopic("single", {"--replica-assignment", "2"});
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        const QString address = ui.rows("brokers").model()->index(1, 1).data().toString();
        m_brokers.launcher({"kill-broker", "2"});
        AWAIT_WITHIN(60s, ui.text("outage").contains("✖ Broker 2 is down. Offline partitions: 1."));
        QCOMPARE(ui.column("brokers", "Address").value(1), "✖ down: " + address);
        QCOMPARE(ui.column("brokers", "Rack").value(1), "rack-b");

        m_brokers.launcher({"start-broker", "2"});
        AWAIT_EQUAL_WITHIN(60s, ui.text("problem:misplaced-leaders"),
                           "● 2 partitions are not led by the preferred replica. Broker 1 leads 3 of 4.");
        ui.click("remedy:misplaced-leaders:Elect preferred leaders…");
        VERIFY_HAS(ui.text("electionPreview"), "Broker 2 leads 1 now, and 3 afterwards.");
        ui.confirm();
        AWAIT_EQUAL(ui.text("problem:misplaced-leaders"), "");
        AWAIT(m_brokers.placementsByKcat(m_topic)["0"].startsWith("leader=2"));
        AWAIT_EQUAL(ui.text("outage"), "");
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(60s)); }
};

QTEST_MAIN(BalanceWindowTest)
#include "balance_test.moc"
