#include "models/base/task.h"
#include "tests/gui/window_driver.h"
#include "tests/support/consumers.h"
#include "tests/support/records.h"

#include <QAction>
#include <QComboBox>
#include <QLineEdit>

using namespace topicscope;
using namespace topicscope::test;

class SafeWritesTest : public QObject {
    Q_OBJECT

private:
    [[nodiscard]] QString kafkasConfigs(const QString& topic) const
    {
        return m_brokers.tool("topics", {"--describe", "--topic", topic}).out;
    }

    const Brokers m_brokers;
    const GatedCluster m_cluster = m_brokers.connect().cluster;

private slots:
    void exportedRowsImportInLogOrder()
    {
        const QString topic = quickTopic(m_cluster, "exported", 1);
        const std::int64_t now = QDateTime::currentMSecsSinceEpoch();
        put(m_cluster, topic, {{"k", "alive", {}, now - 1000}, {"k", std::nullopt, {}, now}});
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        ui.openTopic(topic);
        ui.showTab("topicTabs", "Messages");
        AWAIT_EQUAL(ui.column("records", "Offset"), (QStringList{"1", "0"}));
        const QString path = scratchPath("rows.jsonl");
        ui.get("exportRecords").findChild<QAction*>("export:Rows in the table:jsonl")->trigger();
        ui.pickFile(path);
        AWAIT(ui.text("readBanner").contains(path));
        const QString copy = quickTopic(m_cluster, "copy", 1);
        m_brokers.cli({"produce", "--topic", copy, "--format", "jsonl", "--file", path});
        QCOMPARE(m_brokers.kcat({"-C", "-e", "-q", "-Z", "-t", copy, "-f", "%s "}).out, "alive NULL ");
    }

    void aDestructiveDialogNamesItsOwnCluster()
    {
        const QString topic = quickTopic(m_cluster, "named", 1);
        WindowDriver ui;
        for (const auto& [name, colour] : {std::pair{"production", "red"}, {"staging", "green"}}) {
            ui.window().open({.name = name, .bootstrapServers = m_brokers.address(), .colour = colour});
            ui.until("its tab opens", [&, name = name] { return ui.text("profileBadge") == name; });
            ui.openTopic(topic);
            const QString tabsStyle = ui.get("profileBadge").styleSheet();
            ui.click("deleteTopic");
            QCOMPARE(ui.text("clusterBand"), QString("On ") + name);
            QCOMPARE(ui.get("clusterBand").styleSheet(), tabsStyle);
            ui.dismiss();
        }
    }

    void unreadableRecordsCanBeListed()
    {
        const QString topic = quickTopic(m_cluster, "unreadable", 1);
        put(m_cluster, topic, {{.value = "plain"}, {.value = "J\xfcrgen"}, {.value = "Jürgen"}});
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        ui.openTopic(topic);
        ui.showTab("topicTabs", "Messages");
        ui.get<QLineEdit>("search").setText("Jürgen");
        ui.click("read");
        AWAIT_EQUAL(ui.column("records", "Offset"), QStringList("2"));
        ui.click("listUnreadable");
        AWAIT_EQUAL(ui.column("records", "Offset"), QStringList("1"));
    }

    void aShorterRetentionShowsItsLossFirst()
    {
        const QString topic = quickTopic(m_cluster, "retained", 1, {{"retention.ms", "-1"}});
        const std::int64_t now = QDateTime::currentMSecsSinceEpoch();
        std::vector<Draft> drafts(6, {.key = "k", .value = "old", .timestamp = now - 2 * 86'400'000LL});
        drafts.resize(10, {.key = "k", .value = "new", .timestamp = now - 60'000});
        put(m_cluster, topic, drafts);
        readAndLeave(m_brokers, topic, topic, 4);
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        ui.openTopic(topic);
        ui.showTab("topicTabs", "Config");
        const auto edit = [&](const QString& key, const QString& typed) {
            ui.rows("configs").selectKey(key);
            ui.click("editConfig");
            ui.type("value", typed);
        };

        edit("retention.ms", "3");
        VERIFY_HAS(ui.text("clusterBand"), m_brokers.address().section(',', 0, 0));
        VERIFY_HAS(ui.text("exactValue"), "3 ms");
        VERIFY_HAS(ui.text("configPurpose"), "The age beyond which");
        AWAIT(ui.text("loss").contains("10 of 10 records would be deleted"));
        QVERIFY(!ui.get("confirm").isEnabled());
        ui.type("value", "1d");
        AWAIT(ui.text("loss").contains("6 of 10 records"));
        VERIFY_HAS(ui.text("loss"), topic + " has not read 2 of them");
        ui.type("value", "3d");
        AWAIT(ui.text("loss").contains("None of the records"));
        ui.confirm();
        VERIFY_HAS(kafkasConfigs(topic), "retention.ms=259200000");

        edit("cleanup.policy", "compact");
        AWAIT(ui.text("loss").contains("9 of 10 records"));
        QVERIFY(!ui.get("confirm").isEnabled());
        ui.type("typedName", topic);
        ui.confirm();
        VERIFY_HAS(kafkasConfigs(topic), "cleanup.policy=compact");
    }

    void aChangeCoversTheWholeSelection()
    {
        const QString topic = quickTopic(m_cluster, "selected", 5);
        for (int partition = 0; partition < 5; ++partition) {
            m_brokers.send(topic, partition, 2);
        }
        for (const char* suffix : {"-a", "-b", "-c"}) {
            readAndLeave(m_brokers, topic + suffix, topic, 10);
        }
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        ui.openTopic(topic);
        ui.showTab("topicTabs", "Consumers");
        AWAIT_EQUAL(ui.column("groups", "Group").size(), 3);
        AWAIT_EQUAL(ui.column("lags", "Lag").size(), 5);
        ui.get<DataTable>("lags").selectRow(static_cast<int>(ui.column("lags", "Partition").indexOf("4")));
        ui.click("resetOffsets");
        QCOMPARE(ui.get<QComboBox>("resetTo").currentIndex(), -1);
        QVERIFY(!ui.get("confirm").isEnabled());
        ui.choose("resetTo", "Shift by");
        QTest::keyClicks(&ui.get<QLineEdit>("resetValue"), "-1");
        AWAIT_EQUAL(ui.column("resetPlan", "New"), QStringList("1"));
        QCOMPARE(ui.column("resetPlan", "Partition"), QStringList("4"));
        ui.dismiss();

        ui.get<DataTable>("groups").selectAll();
        ui.click("deleteGroup");
        ui.type("typedName", "3 groups");
        ui.confirm();
        QVERIFY(m_brokers.groupsByKafkaTool().filter(topic).isEmpty());

        ui.showTab("topicTabs", "Partitions");
        DataTable& partitions = ui.rows("partitions");
        partitions.selectionModel()->select(
            QItemSelection(partitions.model()->index(1, 0), partitions.model()->index(3, 0)),
            QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
        ui.click("deleteRecords");
        ui.type("before", "3");
        ui.type("typedName", topic);
        AWAIT(ui.text("loss").contains("Partition 1 ends at offset 2."));
        QVERIFY(!ui.get("confirm").isEnabled());
        ui.type("before", "end");
        AWAIT(ui.text("loss").contains("6 of 10 records"));
        ui.type("typedName", topic);
        ui.confirm();
        QStringList left = m_brokers.kcat({"-C", "-e", "-q", "-t", topic, "-f", "%p\n"}).lines();
        left.sort();
        QCOMPARE(left.join(""), "0044");
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(std::chrono::seconds(60))); }
};

QTEST_MAIN(SafeWritesTest)
#include "safe_writes_test.moc"
