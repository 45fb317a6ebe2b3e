#include "models/base/task.h"
#include "tests/gui/window_driver.h"
#include "tests/support/acl_changes.h"
#include "tests/support/far_side.h"
#include "tests/support/records.h"
#include "tests/support/registry.h"

#include <QAbstractButton>
#include <QPlainTextEdit>

using namespace topicscope;
using namespace topicscope::test;

/// The window, on brokers whose advertised ports are closed, under TLS and SCRAM.
class RoutesTest : public QObject {
    Q_OBJECT

    Brokers m_brokers{hiddenBrokerOptions + QStringList{"--brokers", "2"}};
    FarSide m_farSide;
    RealRegistry m_registry;
    QString m_topic = m_brokers.newTopic("routed", {"--replica-assignment", "1,2"});

    void visitTheClustersPages(WindowDriver& ui)
    {
        ui.click("overviewTable:Brokers");
        AWAIT_EQUAL(ui.rows("brokers").model()->rowCount(), 2);
        ui.click("openBroker");
        ui.rows("brokerPartitions");
        ui.showTab("brokerTabs", "Configs");
        ui.rows("configs");
        ui.click("evenOut");
        ui.click("previewPlan");
        ui.rows("planBrokers");
        ui.click("page:Topics");
        AWAIT(ui.column("topics", "Topic").contains(m_topic));
        ui.click("page:Groups");
        ui.rows("groups").selectKey("readers");
        ui.rows("lags");
        ui.click("page:ACLs");
        AWAIT(ui.column("acls", "Principal").contains("User:app"));
        ui.click("page:Schemas");
        ui.rows("subjects").selectKey("orders-value");
        AWAIT(ui.text("schemaFacts").contains("Avro"));
    }

    void visitATopic(WindowDriver& ui, const QString& value)
    {
        ui.openTopic(m_topic);
        AWAIT(ui.column("partitions", "Start") == QStringList(2, "0"));
        ui.click("produce");
        ui.type("sendValue", value);
        ui.click("send");
        AWAIT(m_brokers.kcat({"-C", "-e", "-q", "-t", m_topic}).lines().contains(value));
        ui.dismiss();
        ui.showTab("topicTabs", "Messages");
        ui.click("read");
        AWAIT(ui.column("records", "Value").contains(value));
        for (const auto& [tab, table] :
             {std::pair{"Config", "configs"}, {"Consumers", "lags"}, {"Keys", "hotKeys"}, {"Producers", "producers"}}) {
            ui.showTab("topicTabs", tab);
            ui.rows(table);
        }
    }

    static void runTheLab(WindowDriver& ui)
    {
        ui.click("page:Lab");
        ui.trigger("example:One producer against eight");
        ui.click("startRun");
        ui.rows("trials");
        ui.until("the run ends", [&] { return ui.get<QAbstractButton>("startRun").text() == "Run"; });
        QCOMPARE(ui.column("trials", "Spread"), QStringList(3, "✔ matches"));
        ui.click("page:Activity");
        ui.rows("activity");
        ui.click("page:History");
        ui.rows("events");
    }

    static void enterSshHost(WindowDriver& ui, const QString& host)
    {
        ui.click("editRoute");
        ui.choose("tunnel", "SSH");
        ui.type("sshDestination", host);
        ui.confirm();
    }

private slots:
    void initTestCase()
    {
        m_registry.publish("orders-value", orderSchema);
        m_brokers.kcat({"-P", "-t", m_topic, "-K:"}, QByteArray("a:1\nb:2\nc:3\nd:4\n").repeated(50));
        m_brokers.kcat({"-c", "1", "-q", "-X", "auto.offset.reset=earliest", "-G", "readers", m_topic});
        must(addAcl(m_brokers.connect().cluster, {"User:app", "*", true, "Read", "Group", "app"}));
    }

    void everyPageWorks_data() { addRouteRows(); }

    void everyPageWorks()
    {
        const QFETCH(QString, kind);
        Profile profile = profileOf(m_brokers.clientConfig("scram-512"));
        profile.schemaRegistry = QString(m_registry.address()).replace("127.0.0.1", "inside.invalid");
        profile.route = m_farSide.route(kind, advertisedAddresses(m_brokers, "SASL_SSL")
                                                  << QUrl(profile.schemaRegistry).authority());
        WindowDriver ui;
        ui.window().open(profile);
        visitTheClustersPages(ui);
        visitATopic(ui, "through " + kind);
        runTheLab(ui);
        QCOMPARE(ui.text("notice") + ui.text("outage"), "");
        if (kind == "socks5") {
            m_farSide.killProxy();
            AWAIT(ui.text("outage").contains("The SOCKS5 proxy"));
            m_farSide.startProxy();
            AWAIT_WITHIN(40s, ui.text("outage").isEmpty());
        }
    }

    void sshAsksInTheWindowAndComesBackAfterADrop()
    {
        AWAIT(m_farSide.sshClients().isEmpty());
        {
            WindowDriver ui;
            ui.click("importConfig");
            ui.pickFile(m_brokers.clientConfig("scram-512"));
            AWAIT(ui.text("connectBanner").contains("Imported"));
            enterSshHost(ui, "stranger");
            const auto answer = [&](const QString& prompt, const QString& text) {
                AWAIT(ui.text("sshPrompt").contains(prompt));
                if (!text.isEmpty()) {
                    ui.type("sshAnswer", text);
                }
                ui.click("confirm");
            };
            ui.click("testConnection");
            AWAIT(ui.text("sshPrompt").contains("ED25519 key fingerprint is SHA256:"));
            ui.click("cancel");
            AWAIT(ui.text("connectBanner").contains("was cancelled"));

            ui.click("testConnection");
            answer("fingerprint", {});
            AWAIT(ui.text("sshPrompt").contains("Enter passphrase"));
            QCOMPARE(ui.text("warning"), "");
            answer("Enter passphrase", "open barley");
            AWAIT(ui.text("warning").contains("The last answer was wrong"));
            answer("Enter passphrase", "open sesame");
            AWAIT_WITHIN(30s, ui.text("connectBanner").contains("works"));
            VERIFY_HAS(ui.text("steps"), "SSH: logged in to stranger.");
            VERIFY_HAS(ui.text("steps"), "is reached through the SSH tunnel to stranger.");
            AWAIT(m_farSide.sshClients().isEmpty());

            ui.click("connect");
            answer("Enter passphrase", "open sesame");
            ui.openTopic(m_topic);
            const int logins = m_farSide.sshLogins();
            mustRun("kill", QStringList("-KILL") + m_farSide.sshClients());
            AWAIT(ui.text("outage").contains("The SSH tunnel to stranger is down."));
            AWAIT_WITHIN(40s, ui.text("outage").isEmpty());
            QCOMPARE(m_farSide.sshLogins(), logins + 1);
            m_brokers.send(m_topic, 0, 1);
            const QString end = QString::number(m_brokers.endOffsetsByKafkaTool(m_topic)[0]);
            AWAIT(ui.column("partitions", "End").value(0) == end);
        }
        AWAIT(m_farSide.sshClients().isEmpty());
    }

    void theErrorOffersTheMapFilledIn()
    {
        const QStringList advertised = advertisedAddresses(m_brokers, "OPEN");
        const QStringList right = m_farSide.route("map", advertised).mapEntries();
        WindowDriver ui;
        ui.type("servers", right[0].section('=', 1));
        ui.click("testConnection");
        ui.click("offerMap");
        QCOMPARE(ui.get<QPlainTextEdit>("addressMap").toPlainText(),
                 right[0] + '\n' + advertised[1] + "=localhost:19092");
        ui.type("addressMap", right.join('\n'));
        ui.confirm();
        QCOMPARE(ui.text("routeSummary"), "2 mapped addresses");
        ui.click("testConnection");
        AWAIT(ui.text("connectBanner").contains("works"));
        QCOMPARE(ui.text("steps").count("which has the same broker id"), 2);
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(std::chrono::seconds(60))); }
};

QTEST_MAIN(RoutesTest)
#include "routes_test.moc"
