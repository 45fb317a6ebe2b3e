#include "models/base/task.h"
#include "tests/gui/window_driver.h"
#include "tests/support/acl_changes.h"
#include "tests/support/consumers.h"
#include "tests/support/records.h"

#include <QFileInfo>
#include <QLabel>
#include <QListWidget>
#include <QTabWidget>
#include <QTextDocument>

using namespace topicscope;
using namespace topicscope::test;

namespace {

class MemoryKeychain : public Keychain {
public:
    void read(const QString& profile, QObject* /*context*/, std::function<void(const Settings&)> done) override
    {
        done(entries.value(profile));
    }

    void write(const QString& profile, const Settings& secrets, QObject* /*context*/,
               std::function<void(const Result<>&)> done) override
    {
        entries[profile] = secrets;
        done({});
    }

    QMap<QString, Settings> entries;
};

const QString markup = "<b>bold</b>";

/// The places in the window that would draw the markup as such.
QStringList renderedMarkup(const QWidget& window)
{
    QStringList places;
    const auto checkTip = [&](const QString& tip) {
        if (tip.contains(markup) && Qt::mightBeRichText(tip)) {
            places.append(tip);
        }
    };
    for (const QWidget* widget : window.findChildren<QWidget*>()) {
        checkTip(widget->toolTip());
        if (const auto* label = qobject_cast<const QLabel*>(widget); label && label->textFormat() != Qt::PlainText) {
            checkTip(label->text());
        }
        const auto* table = qobject_cast<const DataTable*>(widget);
        for (int row = 0; table && row < table->model()->rowCount(); ++row) {
            for (int column = 0; column < table->model()->columnCount(); ++column) {
                checkTip(table->model()->index(row, column).data(Qt::ToolTipRole).toString());
            }
        }
    }
    return places;
}

} // namespace

class SecurityTest : public QObject {
    Q_OBJECT

    Brokers m_brokers{QStringList{"--brokers", "1", "--secure"}};
    QByteArray m_password = contentOf(QFileInfo(m_brokers.clientConfig("tls")).path() + "/password").trimmed();

    void importClient(WindowDriver& ui, const QString& client)
    {
        ui.click("importConfig");
        ui.pickFile(scratchFile("client.properties", contentOf(m_brokers.clientConfig(client)) + "linger.ms=5"));
        AWAIT(ui.text("connectBanner").contains("Ignored: linger.ms"));
    }

private slots:
    void anImportedLoginIsTestedSavedAndGuarded()
    {
        const QString topic = quickTopic(m_brokers.connect().cluster, "kept", 1);
        const QString path = scratchPath("profiles.json");
        const auto keychain = std::make_shared<MemoryKeychain>();
        {
            WindowDriver ui({.profiles = ProfileStore(path), .keychain = keychain});
            importClient(ui, "scram-512");
            ui.click("testConnection");
            AWAIT_WITHIN(30s, ui.text("connectBanner").contains("works"));
            for (const char* step :
                 {"Name:", "TCP:", "TLS: issued by Topicscope sandbox CA", "Authentication:", "Broker 1"}) {
                VERIFY_HAS(ui.text("steps"), step);
            }
            ui.type("profileName", "live");
            ui.choose("colour", "red");
            ui.click("readOnly");
            ui.click("saveProfile");
            QCOMPARE(keychain->entries["live"]["sasl.password"], m_password);
            QVERIFY(!contentOf(path).contains(m_password));
        }
        WindowDriver ui({.profiles = ProfileStore(path), .keychain = keychain});
        ui.get<QListWidget>("savedConnections").setCurrentRow(1);
        ui.click("connect");
        ui.openTopic(topic);
        QCOMPARE(ui.text("profileBadge"), "live  ·  read-only");
        ui.click("deleteTopic");
        ui.type("typedName", topic);
        VERIFY_HAS(ui.text("refusal"), "read-only");
        QVERIFY(!ui.get("confirm").isEnabled());
        ui.click("cancel");
    }

    void withoutAKeychainThePasswordIsAskedFor()
    {
        const ProfileStore store(scratchPath("profiles.json"));
        {
            WindowDriver ui({store});
            importClient(ui, "limited");
            ui.type("profileName", "asking");
            ui.click("saveProfile");
            AWAIT_WITHIN(30s, ui.text("connectBanner").contains("asked for each time"));
        }
        WindowDriver ui({store});
        ui.get<QListWidget>("savedConnections").setCurrentRow(1);
        ui.click("connect");
        ui.type("sasl.password", "wrong");
        ui.confirm();
        AWAIT_WITHIN(30s, ui.text("connectBanner").contains("refused the user 'limited'"));
        ui.click("connect");
        ui.type("sasl.password", m_password);
        ui.confirm();
        ui.click("page:ACLs");
        ui.click("addAcl");
        ui.type("principal", "User:limited");
        ui.type("resource", "*");
        AWAIT(ui.text("batchSummary").contains("lacks the permission Describe on the cluster"));
        ui.click("cancel");
        must(addAcl(m_brokers.connect().cluster, {"User:limited", "*", true, "Describe", "Cluster", "kafka-cluster"}));
        ui.click("addAcl");
        ui.type("principal", "User:limited");
        ui.type("resource", "*");
        ui.click("confirm");
        AWAIT(ui.text("batchItem").contains("lacks the permission Alter on the cluster"));
        must(deleteAcl(m_brokers.connect().cluster,
                       {"User:limited", "*", true, "Describe", "Cluster", "kafka-cluster"}));
        ui.click("cancel");
    }

    void aclsAreChangedAndTheLogSaysSo()
    {
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        AWAIT_EQUAL(ui.column("brokers", "Id"), QStringList("1"));
        ui.click("openBroker");
        ui.showTab("brokerTabs", "Configs");
        ui.type("brokerConfigFilter", "broker.rack");
        AWAIT_EQUAL(ui.column("configs", "Value"), QStringList("rack-a"));

        const QString principal = "User:" + uniqueName("app");
        ui.click("page:ACLs");
        ui.click("addAcl");
        ui.type("principal", principal);
        ui.type("resource", "orders");
        ui.confirm();
        AWAIT_EQUAL(ui.column("acls", "Principal"), QStringList(principal));
        VERIFY_HAS(m_brokers.tool("acls", {"--list"}).out,
                   principal + ", host=*, operation=READ, permissionType=ALLOW");
        ui.get<DataTable>("acls").selectRow(0);
        ui.click("deleteAcl");
        ui.confirm();
        AWAIT(ui.column("acls", "Principal").isEmpty());
        ui.click("page:Activity");
        ui.type("activityFilter", principal);
        const QString rule = " ACL: Allow " + principal + " to Read on Topic orders";
        AWAIT_EQUAL(ui.column("activity", "Change"), (QStringList{"Delete" + rule, "Add" + rule}));
    }

    void markupStaysText()
    {
        const QString topic = quickTopic(m_brokers.connect().cluster, "markup", 2);
        m_brokers.kcat({"-P", "-t", topic, "-K", ":", "-H", markup + '=' + markup},
                       (markup + ':' + markup + '\n').toUtf8().repeated(50));
        readAndLeave(m_brokers, markup, topic, 3);
        WindowDriver ui;
        ui.type("profileName", markup);
        ui.choose("colour", "blue");
        ui.connectTo(m_brokers.address());
        ui.openTopic(topic);
        ui.showTab("topicTabs", "Messages");
        AWAIT_EQUAL(ui.column("records", "Key").value(0), markup);
        ui.get<DataTable>("records").selectRow(0);
        ui.showTab("topicTabs", "Keys");
        AWAIT(ui.text("cause").contains(markup));
        ui.showTab("topicTabs", "Consumers");
        AWAIT_EQUAL(ui.column("groups", "Group"), QStringList(markup));
        ui.click("deleteGroup");
        ui.rows("batch");
        QCOMPARE(renderedMarkup(ui.window()), QStringList());
        ui.click("cancel");

        ui.click("page:Topics");
        ui.click("createTopic");
        ui.type("name", markup);
        ui.click("confirm");
        AWAIT(ui.text("refusal").contains(markup));
        QCOMPARE(renderedMarkup(ui.window()), QStringList());
        ui.click("cancel");
        ui.click("page:Activity");
        AWAIT(ui.column("activity", "Change").value(0).contains(markup));
        QCOMPARE(renderedMarkup(ui.window()), QStringList());
    }

    void closingWithEverythingInFlightOnAFrozenBrokerReturns()
    {
        const QString topic = quickTopic(m_brokers.connect().cluster, "frozen", 1);
        m_brokers.send(topic, 0, 100);
        {
            WindowDriver ui;
            ui.connectTo(m_brokers.address());
            ui.openTopic(topic);
            m_brokers.launcher({"freeze-broker", "1"});
            for (const char* tab : {"Messages", "Keys", "Consumers", "Config"}) {
                ui.showTab("topicTabs", tab);
            }
            AWAIT_WITHIN(30s, ui.text("outage").contains(QRegularExpression("for \\d+ s")));
            ui.click("addPartitions");
            ui.click("confirm");
        }
        // The broker is still frozen, so no worker may be waiting for it to answer.
        const bool ended = awaitBackground(std::chrono::seconds(60));
        m_brokers.launcher({"thaw-broker", "1"});
        QVERIFY(ended);
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(std::chrono::seconds(60))); }
};

QTEST_MAIN(SecurityTest)
#include "security_test.moc"
