#include "models/base/task.h"
#include "tests/gui/window_driver.h"
#include "tests/support/closed_port.h"

#include <QListWidget>
#include <QTabBar>
#include <QTabWidget>

using namespace topicscope;
using namespace topicscope::test;

class WelcomeTest : public QObject {
    Q_OBJECT

private slots:
    void savedConnectionIsTestedKeptAndOpened()
    {
        const Brokers brokers;
        const Surroundings surroundings{ProfileStore(scratchPath("profiles.json"))};
        {
            WindowDriver ui(surroundings);
            ui.type("servers", brokers.address());
            ui.type("profileName", "<b>R&D</b>");
            ui.click("testConnection");
            AWAIT(ui.text("connectBanner").contains("Reached 3 brokers"));
            ui.click("saveProfile");
        }
        WindowDriver ui(surroundings);
        ui.get<QListWidget>("savedConnections").setCurrentRow(1);
        ui.click("connect");
        ui.get("page:Overview");
        QCOMPARE(ui.get<QTabWidget>("clusters").tabText(1), "<b>R&&D</b>");
    }

    void failuresNameTheirCause()
    {
        const ClosedPort port;
        const auto dialer = std::make_shared<Dialer>([](const QString& host) -> Result<QStringList> {
            return host == "127.0.0.1" ? Result<QStringList>(QStringList{host})
                                       : fail(ErrorKind::UnknownHost, "No such name");
        });
        WindowDriver ui({ProfileStore(scratchPath("profiles.json")), dialer});
        for (const auto& [servers, cause] :
             {std::pair<QString, QString>{"broker.invalid:9092", "'broker.invalid' is unknown"},
              {port.address(), "refused the connection"},
              {"broker", "not of the form host:port"}}) {
            ui.type("servers", servers);
            ui.click("connect");
            AWAIT(ui.text("connectBanner").contains(cause));
        }
    }

    void sandboxThatCannotStartSaysWhy()
    {
        const QString launcher = scratchFile("launcher", "#!/bin/sh\necho 'Java 17 or later is needed' >&2\nexit 1\n");
        QVERIFY(QFile::setPermissions(launcher, QFile::ReadOwner | QFile::ExeOwner));
        for (const auto& [path, cause] :
             {std::pair<QString, QString>{launcher, "Java 17"}, {launcher + "-gone", "-gone"}}) {
            WindowDriver ui({ProfileStore(scratchPath("profiles.json")), directDialer(), path});
            ui.click("startSandbox");
            AWAIT(ui.text("sandboxBanner").contains(cause));
            QVERIFY(ui.get("startSandbox").isEnabled());
        }
    }

    void sandboxOpensBesideAnotherClusterAndStopsWithItsTab()
    {
        WindowDriver ui({ProfileStore(scratchPath("profiles.json")), directDialer(), LAUNCHER});
        ui.connectTo(Brokers().address());
        ui.showTab("clusters", "Connections");
        ui.click("startSandbox");
        AWAIT_EQUAL_WITHIN(60s, ui.text("sandboxStep"), "Starting Kafka");
        ui.click("page:Topics");
        AWAIT_EQUAL_WITHIN(30s, ui.column("topics", "Topic"),
                           (QStringList{"clicks", "logins", "orders", "payments", "uploads"}));
        AWAIT_WITHIN(30s,
                     ui.column("topics", "Skew")[0].startsWith("1.") && ui.column("topics", "Skew")[2].startsWith("●"));
        ui.openTopic("payments");
        AWAIT(ui.column("partitions", "State").count("idle") >= 4);
        ui.openTopic("orders");
        ui.showTab("topicTabs", "Keys");
        AWAIT_WITHIN(60s, !ui.text("cause").isEmpty());
        VERIFY_HAS(ui.text("cause"), "hot key");
        ui.openTopic("logins");
        AWAIT_WITHIN(60s, ui.text("writers").contains("librdkafka CRC-32"));
        VERIFY_HAS(ui.text("writers"), "Java murmur2");
        ui.click("page:Groups");
        AWAIT_EQUAL_WITHIN(90s, ui.column("groups", "Status"),
                           (QStringList{"keeping up", "no consumers", "▲ falling behind", "▲ stuck"}));
        ui.click("page:Overview");
        AWAIT(ui.text("problem:stuck-partition").contains("fraud-check is stuck on partition 4 of logins"));

        auto& tabs = ui.get<QTabWidget>("clusters");
        QCOMPARE(tabs.count(), 3);
        QTest::mouseClick(tabs.tabBar()->tabButton(2, QTabBar::RightSide), Qt::LeftButton);
        QCOMPARE(tabs.count(), 2);
        AWAIT_EQUAL(run(LAUNCHER, {"address"}).exitCode, 1);
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(std::chrono::seconds(60))); }
};

QTEST_MAIN(WelcomeTest)
#include "welcome_test.moc"
