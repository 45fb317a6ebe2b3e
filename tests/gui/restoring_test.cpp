#include "models/base/task.h"
#include "tests/gui/window_driver.h"
#include "tests/support/closed_port.h"
#include "tests/support/consumers.h"
#include "tests/support/records.h"
#include "widgets/shared/window_settings.h"

#include <QHeaderView>
#include <QTabWidget>

using namespace topicscope;
using namespace topicscope::test;

class RestoringTest : public QObject {
    Q_OBJECT

    Brokers m_brokers;
    QString m_path;
    Surroundings m_home;

private slots:
    void init()
    {
        WindowSettings().clear();
        m_path = scratchPath("open.json");
        m_home = {.profiles = ProfileStore(scratchPath("profiles.json")), .leftOpen = ProfileStore(m_path)};
    }

    void theTopicAndItsColumnsComeBackUnderTodaysGuard()
    {
        const QString topic = quickTopic(m_brokers.connect().cluster, "restored", 3);
        Profile profile{"live", m_brokers.address()};
        VERIFY_OK(m_home.profiles.save(profile));
        int width = 0;
        {
            WindowDriver ui(m_home);
            ui.window().resume();
            ui.window().open(profile);
            ui.openTopic(topic);
            QHeaderView* header = ui.get<DataTable>("partitions").horizontalHeader();
            for (int click = 0; click < 2; ++click) {
                QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {20, 10});
            }
            width = header->sectionSize(0) + 40;
            QTest::mousePress(header->viewport(), Qt::LeftButton, {}, {width - 41, 10});
            QTest::mouseMove(header->viewport(), {width - 1, 10});
            QTest::mouseRelease(header->viewport(), Qt::LeftButton, {}, {width - 1, 10});
            ui.window().close();
        }
        profile.readOnly = true;
        VERIFY_OK(m_home.profiles.save(profile, profile.name));
        WindowDriver ui(m_home);
        ui.window().resume();
        QCOMPARE(ui.column("partitions", "Partition"), (QStringList{"2", "1", "0"}));
        QCOMPARE(ui.get<DataTable>("partitions").columnWidth(0), width);
        VERIFY_HAS(ui.text("profileBadge"), "read-only");
        QCOMPARE(ui.get<QTabWidget>("clusters").count(), 2);
        ui.trigger("closeTab");
        QVERIFY(must(m_home.leftOpen.load()).empty());
    }

    void storedColumnsOutliveAColumnThatWasAdded()
    {
        const QByteArray released = "Group\tState\tProtocol\tMembers\tTopics\tLag\tConsumed/s\tProduced/s\tStatus";
        const QString key = QString("columns/groups-%1/").arg(qChecksum(released));
        WindowSettings().setValue(key + "widths", QVariantList{201, 82, 83, 84, 85, 86, 107, 108, 109});
        WindowSettings().setValue(key + "sorted", 6);
        WindowDriver ui(m_home);
        ui.window().open({"live", m_brokers.address()});
        ui.click("page:Groups");
        const auto& table = ui.get<DataTable>("groups");
        const int sorted = table.horizontalHeader()->sortIndicatorSection();
        QCOMPARE(table.model()->headerData(sorted, Qt::Horizontal).toString(), "Consumed/s");
        QCOMPARE(table.columnWidth(sorted), 107);
        QCOMPARE(table.columnWidth(0), 201);
    }

    void theTopicsTabAndTheSelectedGroupComeBack()
    {
        const QString topic = quickTopic(m_brokers.connect().cluster, "placed", 1);
        m_brokers.send(topic, 0, 5);
        readAndLeave(m_brokers, topic + "-a", topic, 1);
        readAndLeave(m_brokers, topic + "-b", topic, 3);
        {
            WindowDriver ui(m_home);
            ui.window().resume();
            ui.window().open({"live", m_brokers.address()});
            ui.openTopic(topic);
            ui.showTab("topicTabs", "Config");
            ui.window().close();
        }
        {
            WindowDriver ui(m_home);
            ui.window().resume();
            const auto& tabs = ui.get<QTabWidget>("topicTabs");
            QCOMPARE(tabs.tabText(tabs.currentIndex()), "Config");
            ui.click("page:Groups");
            AWAIT(ui.column("groups", "Group").contains(topic + "-b"));
            ui.get<DataTable>("groups").selectKey(topic + "-b");
            ui.window().close();
        }
        WindowDriver ui(m_home);
        ui.window().resume();
        AWAIT_EQUAL(ui.get<DataTable>("groups").selectedKey(), topic + "-b");
        AWAIT_EQUAL(ui.column("lags", "Lag"), QStringList("2"));
    }

    void aConnectionThatFailsKeepsItsTabAndNoSecret()
    {
        const ClosedPort closed;
        const Settings login{{"security.protocol", "SASL_PLAINTEXT"},
                             {"sasl.mechanism", "PLAIN"},
                             {"sasl.username", "limited"},
                             {"sasl.password", "first-secret"}};
        VERIFY_OK(m_home.leftOpen.replaceAll({{"gone", closed.address(), {}, login}, {"here", m_brokers.address()}}));
        WindowDriver ui(m_home);
        ui.window().resume();
        auto& tabs = ui.get<QTabWidget>("clusters");
        AWAIT(tabs.widget(2)->inherits("topicscope::ClusterView"));
        tabs.setCurrentIndex(1);
        ui.click("reconnect");
        ui.type("sasl.password", "second-secret");
        ui.confirm();
        AWAIT(ui.text("reopenBanner").contains("refused the connection"));
        ui.window().close();
        QCOMPARE(must(m_home.leftOpen.load()).size(), 2U);
        QVERIFY(!contentOf(m_path).contains("-secret"));
    }

    void aDamagedListIsReportedAndLeftAlone()
    {
        const QString path = scratchFile("open.json", "{");
        WindowDriver ui({.leftOpen = ProfileStore(path)});
        ui.window().resume();
        VERIFY_HAS(ui.text("windowProblem"), path);
        ui.connectTo(m_brokers.address());
        ui.window().close();
        QCOMPARE(contentOf(path), "{");
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(std::chrono::seconds(60))); }
};

QTEST_MAIN(RestoringTest)
#include "restoring_test.moc"
