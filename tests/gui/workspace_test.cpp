#include "tests/gui/window_driver.h"
#include "tests/support/memory_cluster.h"
#include "widgets/connections/cluster_view.h"
#include "widgets/connections/connection_form.h"
#include "widgets/shared/data_table.h"
#include "widgets/shared/window_settings.h"

#include <QCheckBox>
#include <QComboBox>
#include <QTabWidget>

using namespace topicscope;
using namespace topicscope::test;
using namespace std::chrono_literals;

namespace {

using Call = MemoryCluster::Call;

} // namespace

class WorkspaceWindowTest : public QObject {
    Q_OBJECT

    std::shared_ptr<MemoryCluster> m_memory;

    ClusterView& open(WindowDriver& ui)
    {
        emit ui.window().findChild<ConnectionForm*>()->connected(m_memory->connect(ActivityLog(scratchPath("log"))));
        return *ui.window().findChild<ClusterView*>();
    }

    /// Each record takes 20 ms, so that the import lasts far longer than any test.
    void startSlowImport(WindowDriver& ui)
    {
        m_memory->inject(Call::Send, [](const std::stop_token& stop) {
            return sleepUntil(Clock::now() + 20ms, stop) ? Result<>() : cancelled();
        });
        ui.openTopic("orders");
        ui.click("import");
        ui.type("importFile", scratchFile("many.txt", QByteArray("x\n").repeated(50'000)));
        ui.click("sendFile");
        ui.until("records arrive", [this] { return m_memory->count(Call::Send) > 2; });
        ui.click("importInBackground");
    }

private slots:
    void init()
    {
        WindowSettings().clear();
        m_memory = std::make_shared<MemoryCluster>();
        m_memory->addTopic("clicks", 2);
        m_memory->addTopic("orders", 1);
        m_memory->append("orders", 0, 40);
        m_memory->setCommit("audit", {"orders", 0}, 10);
        m_memory->setCommit("billing", {"orders", 0}, 30);
    }

    void backAndForwardReturnToTheTabAndTheSelection()
    {
        WindowDriver ui;
        ClusterView& view = open(ui);
        QVERIFY(!ui.get("back").isEnabled());
        QVERIFY2(!ui.find("page:ACLs") && !ui.find("page:Namespaces"), "This cluster has neither");
        ui.click("page:Groups");
        ui.rows("groups").selectKey("billing");
        emit ui.rows("lags").keyActivated("orders:0");
        ui.showTab("topicTabs", "Config");
        view.showTopic("clicks");
        ui.showTab("topicTabs", "Partitions");

        ui.click("back");
        QCOMPARE(view.savedPlace(), (QStringList{"Topic", "orders", "Config"}));
        QTest::mouseClick(&view, Qt::BackButton);
        AWAIT_EQUAL(ui.get<DataTable>("groups").selectedKey(), "billing");
        QTest::keyClick(&ui.window(), Qt::Key_Left, Qt::AltModifier);
        AWAIT(ui.find("clusterMap"));
        QVERIFY(!ui.get("back").isEnabled());

        ui.click("forward");
        QTest::keyClick(&ui.window(), Qt::Key_Left, Qt::AltModifier);
        // With no pause between them, each press must still count.
        QTest::keyClick(&ui.window(), Qt::Key_Right, Qt::AltModifier);
        QTest::keyClick(&ui.window(), Qt::Key_Right, Qt::AltModifier);
        QCOMPARE(ui.get<DataTable>("sidebarTopics").selectedKey(), "orders");
        ui.click("page:Topics");
        QVERIFY(!ui.get("forward").isEnabled());
    }

    void lateFiguresShowTheirAgeUntilTheyAreReadAgain()
    {
        WindowDriver ui;
        open(ui);
        ui.click("page:Groups");
        AWAIT_EQUAL(ui.column("groups", "Lag"), (QStringList{"30", "10"}));
        QVERIFY(!ui.find("groupAge") && !ui.find("metadataAge"));
        const std::stop_source thaw;
        for (const Call call : {Call::DescribeGroups, Call::Metadata}) {
            m_memory->inject(call, [thawed = thaw.get_token()](const std::stop_token& stop) {
                while (!thawed.stop_requested() && sleepUntil(Clock::now() + 20ms, stop)) {
                }
                return Result<>();
            });
        }
        AWAIT_WITHIN(30s, ui.text("groupAge").contains("s ago") && ui.text("metadataAge").contains("s ago"));
        AWAIT_EQUAL(ui.column("groups", "Status").filter("s ago").size(), 2);
        thaw.request_stop();
        AWAIT(!ui.find("groupAge") && !ui.find("metadataAge"));
    }

    void theConsumersTabShowsTheAgeOfItsList()
    {
        WindowDriver ui;
        open(ui);
        ui.openTopic("orders");
        ui.showTab("topicTabs", "Consumers");
        AWAIT_EQUAL(ui.column("groups", "Lag"), (QStringList{"30", "10"}));
        m_memory->inject(Call::ListGroups, MemoryCluster::timingOut(1h));
        AWAIT_WITHIN(30s, ui.text("listAge").contains("s ago"));
    }

    void anOutageIsToldOnce()
    {
        WindowDriver ui;
        open(ui);
        ui.click("page:Groups");
        AWAIT_EQUAL(ui.column("groups", "Lag"), (QStringList{"30", "10"}));
        for (const Call call : {Call::ListGroups, Call::DescribeGroups}) {
            m_memory->inject(call, MemoryCluster::timingOut(10ms));
        }
        AWAIT_WITHIN(30s, ui.find("groupsProblem") && ui.find("lagNote"));
        for (const Call call : {Call::Metadata, Call::Sweep}) {
            m_memory->inject(call, MemoryCluster::timingOut(10ms));
        }
        AWAIT_WITHIN(30s, ui.text("outage").contains("The cluster has not answered"));
        QVERIFY(!ui.find("groupsProblem") && !ui.find("lagNote"));
    }

    void anImportGoesOnWithoutItsDialogAndIsStoppedFromActivity()
    {
        WindowDriver ui;
        open(ui);
        startSlowImport(ui);
        ui.click("activeJobs");
        AWAIT_EQUAL(ui.column("activity", "Outcome"), QStringList("in progress"));
        const int sent = m_memory->count(Call::Send);
        AWAIT(m_memory->count(Call::Send) > sent);
        ui.click("stopJob");
        AWAIT_EQUAL(ui.column("jobs", "State"), QStringList("stopped"));
        AWAIT_EQUAL(ui.column("activity", "Outcome"), QStringList("partial"));
        VERIFY_HAS(ui.column("activity", "Detail").front(),
                   format::count(m_memory->endOf({"orders", 0}) - 40) + " of 50,000 records delivered");
        QVERIFY(!ui.find("activeJobs"));
    }

    void aBackgroundImportThatFailsOffersItsRecordsAgain()
    {
        WindowDriver ui;
        open(ui);
        startSlowImport(ui);
        ui.openTopic("clicks");
        m_memory->inject(Call::Send,
                         [](const std::stop_token&) { return fail(ErrorKind::OutcomeUnknown, "No answer came."); });
        const auto saved = [&](const QString& button) {
            const QString path = scratchPath(button + ".jsonl");
            ui.click(button);
            ui.pickFile(path);
            ui.until("the records are saved", [&] { return ui.text("importStatus").contains(path); });
            return contentOf(path).count('\n');
        };
        const qsizetype unconfirmed = saved("saveUnknown");
        QVERIFY(unconfirmed > 0);
        QCOMPARE(m_memory->endOf({"orders", 0}) - 40 + unconfirmed + saved("saveFailed"), 50'000);
    }

    void closingATabWithAJobAsksFirst()
    {
        WindowDriver ui;
        open(ui);
        startSlowImport(ui);
        ui.trigger("closeTab");
        VERIFY_HAS(ui.text("warning"), "Closing stops 1 job.");
        ui.dismiss();
        QVERIFY(!ui.window().close());
        ui.dismiss();
        QCOMPARE(ui.get<QTabWidget>("clusters").count(), 2);
        ui.trigger("closeTab");
        ui.confirm();
        AWAIT_EQUAL(ui.get<QTabWidget>("clusters").count(), 1);
        AWAIT_EQUAL(backgroundWorkCount(), 0);
    }

    void aStoppedWaitTellsTheOutcomeAndActivityHasTheOldValues()
    {
        m_memory->inject(Call::DeleteTopic, MemoryCluster::timingOut(1h));
        WindowDriver ui;
        open(ui);
        ui.openTopic("clicks");
        ui.click("deleteTopic");
        ui.type("typedName", "clicks");
        ui.click("confirm");
        AWAIT_EQUAL(m_memory->count(Call::DeleteTopic), 1);
        ui.click("cancel");
        AWAIT(ui.text("refusal").contains("Outcome unknown"));
        ui.dismiss();
        ui.click("page:Activity");
        ui.rows("activity").selectRow(0);
        VERIFY_HAS(ui.text("selectedChange"), "Delete topic ");
        QCOMPARE(ui.column("oldValues", "Item"), (QStringList{"partitions", "replication factor"}));
        QCOMPARE(ui.column("oldValues", "Old value"), (QStringList{"2", "1"}));
    }

    void activityShowsChangesThroughAnyAddressOfTheCluster()
    {
        WindowDriver ui;
        Workspace& workspace = open(ui).workspace();
        const QString broker = workspace.metadata().brokers.at(0).address();
        for (const QString& servers : {broker, QString("a.invalid:1, Memory.invalid:1"), QString("b.invalid:1")}) {
            VERIFY_OK(workspace.cluster().gate().log().add({.servers = servers, .action = servers}));
        }
        ui.click("page:Activity");
        AWAIT_EQUAL(ui.column("activity", "Change"), (QStringList{"a.invalid:1, Memory.invalid:1", broker}));
        QCOMPARE(ui.get<QCheckBox>("allClusters").text(), "All clusters (1 more)");
        ui.get<QCheckBox>("allClusters").setChecked(true);
        QCOMPARE(ui.column("activity", "Change").size(), 3);
    }

    void settingsOfEachVersionOpen_data()
    {
        QTest::addColumn<QString>("sample");
        QTest::newRow("unversioned") << "window-unversioned.conf";
        QTest::newRow("version 1") << "window-v1.conf";
    }

    void settingsOfEachVersionOpen()
    {
        const QFETCH(QString, sample);
        const QSettings stored(SOURCE_DIR "/tests/samples/" + sample, QSettings::IniFormat);
        for (const QString& key : stored.allKeys()) {
            WindowSettings().setValue(key, stored.value(key));
        }
        WindowDriver ui;
        open(ui).restorePlace(WindowSettings().value(WindowSettings::keyOf("places", "memory")).toStringList());
        const auto& tabs = ui.get<QTabWidget>("topicTabs");
        QCOMPARE(tabs.tabText(tabs.currentIndex()), "Config");
        QCOMPARE(ui.get<QComboBox>("pollInterval").currentText(), "Poll every 5 s");
        ui.window().close();
        QCOMPARE(WindowSettings().value("version").toInt(), 1);
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(60s)); }
};

QTEST_MAIN(WorkspaceWindowTest)
#include "workspace_test.moc"
