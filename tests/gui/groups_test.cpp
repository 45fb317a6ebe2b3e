#include "models/base/task.h"
#include "tests/gui/window_driver.h"
#include "tests/support/consumers.h"
#include "tests/support/records.h"

using namespace topicscope;
using namespace topicscope::test;

class GroupsTest : public QObject {
    Q_OBJECT

    Brokers m_brokers;

private slots:
    void anIdleGroupIsResetCutOffAndDeleted()
    {
        const QString topic = quickTopic(m_brokers.connect().cluster, "idle", 1);
        const QString group = "<i>" + topic;
        m_brokers.send(topic, 0, 5);
        readAndLeave(m_brokers, group, topic, 3);
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        ui.openTopic(topic);
        ui.showTab("topicTabs", "Consumers");
        AWAIT_EQUAL(ui.column("groups", "Group"), QStringList(group));
        QCOMPARE(ui.column("groups", "Lag"), QStringList("2"));

        ui.click("resetOffsets");
        ui.choose("resetTo", "Shift by");
        ui.type("resetValue", "one");
        AWAIT(ui.text("resetStatus").contains("not a shift"));
        QVERIFY(!ui.get("confirm").isEnabled());
        ui.choose("resetTo", "Earliest");
        AWAIT_EQUAL(ui.column("resetPlan", "New"), QStringList("0"));
        QCOMPARE(ui.column("resetPlan", "Before"), QStringList("3"));
        VERIFY_HAS(ui.text("resetStatus"), "3 offsets would be read again");
        QCOMPARE(lagsByKafkaTool(m_brokers, group).value(0), "3 5 2");
        ui.click("confirm");
        AWAIT_EQUAL(ui.column("resetPlan", "Read back"), QStringList("0"));
        ui.click("cancel");
        QCOMPARE(lagsByKafkaTool(m_brokers, group).value(0), "0 5 5");
        AWAIT_EQUAL(ui.column("lags", "Lag"), QStringList("5"));

        ui.showTab("topicTabs", "Partitions");
        AWAIT_EQUAL(ui.column("partitions", "Start"), QStringList("0"));
        ui.get<DataTable>("partitions").selectKey("0");
        ui.click("deleteRecords");
        ui.type("before", "2");
        QCOMPARE(ui.text("deletionEffect"), "Deletes offsets 0 to 1.");
        QVERIFY(!ui.get("confirm").isEnabled());
        ui.type("typedName", topic);
        ui.confirm();
        QCOMPARE(m_brokers.kcat({"-C", "-e", "-q", "-t", topic, "-f", "%o\n"}).lines(), (QStringList{"2", "3", "4"}));

        ui.click("page:Groups");
        ui.type("groupFilter", topic);
        AWAIT_EQUAL(ui.column("lags", "Lag"), QStringList("out of range"));
        ui.click("deleteGroup");
        ui.type("typedName", group);
        ui.confirm();
        AWAIT(ui.column("groups", "Group").isEmpty());
        QVERIFY(!m_brokers.tool("consumer-groups", {"--list"}).out.contains(topic));
    }

    void anActiveGroupShowsItsHoleAndRefusesAReset()
    {
        const QString topic = quickTopic(m_brokers.connect().cluster, "active", 2);
        m_brokers.send(topic, 0, 4);
        readAndLeave(m_brokers, topic, topic, 4);
        m_brokers.send(topic, 1, 29);
        auto consumer = RunningConsumer::kcat(m_brokers, topic, topic, "latest");
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        ui.click("page:Groups");
        ui.type("groupFilter", topic);
        AWAIT_EQUAL_WITHIN(30s, ui.column("groups", "State"), QStringList("Stable"));
        AWAIT_EQUAL(ui.column("groups", "Lag"), QStringList("≥ 0, incomplete"));
        QCOMPARE(ui.column("lags", "Lag"), (QStringList{"0", "no commit"}));
        VERIFY_HAS(ui.text("lagNote"), "incomplete");
        ui.click("groupView:Members");
        AWAIT_EQUAL(ui.column("members", "Assignment"), QStringList(topic + ": 0, 1"));

        ui.click("resetOffsets");
        ui.choose("resetTo", "Earliest");
        AWAIT(ui.text("resetStatus").contains("is active: it has 1 member"));
        QVERIFY(!ui.get("confirm").isEnabled());
        consumer.reset();
        AWAIT_EQUAL(ui.column("resetPlan", "Before"), (QStringList{"4", "no commit"}));
        ui.click("cancel");
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(std::chrono::seconds(60))); }
};

QTEST_MAIN(GroupsTest)
#include "groups_test.moc"
