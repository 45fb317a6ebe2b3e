#include "tests/screenshots/side_tours.h"

#include "tests/support/acl_changes.h"
#include "tests/support/connect_worker.h"
#include "tests/support/pulsar.h"
#include "tests/support/records.h"

#include <QFileInfo>
#include <QRandomGenerator>
#include <QTest>

#include <numbers>

namespace topicscope::test {

void tourLastNight(WindowDriver& ui, const Brokers& brokers, const std::function<void(const QString&)>& visit)
{
    constexpr int partitions = 6;
    constexpr int minutes = 24 * 60;
    const auto cluster = brokers.connect().cluster;
    must(createTopic(cluster, {"checkouts", partitions, 1}, {}).and_then([&] {
        return awaitTopic(*cluster, "checkouts", {});
    }));
    QRandomGenerator random(3);
    std::vector<Draft> drafts;
    const qint64 startMs = Clock::epochMs() - minutes * 60'000LL;
    for (int minute = 0; minute < minutes; ++minute) {
        for (int partition = 0; partition < partitions; ++partition) {
            const int spike = partition == 4 && minute >= 900 && minute < 945 ? 400 : 0;
            const int records = qRound(75 + 45 * std::cos(minute * 2 * std::numbers::pi / minutes)) +
                                random.bounded(10 + 8 * partition) + spike;
            for (int record = 0; record < records; ++record) {
                drafts.push_back(
                    {.timestamp = startMs + minute * 60'000LL + 60'000 * record / records, .partition = partition});
            }
        }
    }
    put(cluster, "checkouts", drafts);
    ui.window().open({"shop", brokers.address()});
    ui.openTopic("checkouts");
    ui.click("window:24h");
    visit("past-rates");
}

void tourPulsar(WindowDriver& ui, const std::function<void(const QString&)>& visit)
{
    Pulsar pulsar;
    const QString topic = "persistent://public/default/orders";
    must(createTopic(pulsar.connect().cluster, {topic, 8}, {}));
    pulsar.ask("subscribe", {{"topic", topic}, {"name", "billing"}, {"type", "Failover"}, {"acknowledge", false}});
    Profile profile = pulsar.profile();
    profile.name = "pulsar";
    ui.window().open(profile);
    ui.click("page:Namespaces");
    visit("namespaces");
    ui.openTopic("orders");
    QByteArray lines;
    for (int i = 0; i < 40'000; ++i) {
        lines += QString("customer-%1|order %2\n").arg(i % 3 == 0 ? 1 : i % 500).arg(i).toUtf8();
    }
    QProcess traffic;
    traffic.start(cliProgram, {"produce", "--pulsar-url", pulsar.url(), "--topic", topic, "--key-separator", "|",
                               "--rate", "400", "--file", scratchFile("orders.txt", lines)});
    QTest::qWait(45'000);
    visit("pulsar");
    for (const QString tab : {"Messages", "Keys", "Subscriptions"}) {
        ui.showTab("topicTabs", tab);
        QTest::qWait(6000);
        if (tab == "Keys") {
            ui.get("hotKeys");
        }
        visit("pulsar-" + tab.toLower());
    }
    ui.click("resetOffsets");
    visit("pulsar-reset");
    ui.dismiss();
    ui.showTab("topicTabs", "Policies");
    ui.rows("configs");
    visit("pulsar-policies");
    ui.click("addPartitions");
    ui.get("resizeLoads");
    visit("pulsar-resize");
    ui.dismiss();
    for (const QString page : {"Overview", "Groups", "Lab", "Topics"}) {
        ui.click("page:" + page);
        QTest::qWait(3000);
        visit("pulsar-page-" + page.toLower());
    }
    ui.click("createTopic");
    visit("pulsar-create-topic");
    ui.dismiss();
    traffic.kill();
    traffic.waitForFinished();
}

void tourConnect(WindowDriver& ui, const std::function<void(const QString&)>& visit)
{
    const Brokers brokers({"--brokers", "1", "--secure"});
    const ConnectWorker worker(brokers);
    const GatedCluster cluster = brokers.connect().cluster;
    must(createTopic(cluster, {"orders", 1, 1}, {}));
    awaitOnEveryBroker(*cluster, "orders");
    brokers.send("orders", 0, 500);
    worker.addFileSink("orders-archive", "orders", "/mnt/archive/orders.txt");
    worker.addFileSink("orders-audit", "orders", scratchPath("audit.txt"));
    ui.window().open(profileOf(brokers.clientConfig("plain"), "shop"));
    ui.click("page:Connect");
    ui.until("a task has failed", [&] {
        return ui.column("connectors", "Tasks").value(0).contains("failed") &&
               ui.column("connectors", "Lag").contains("0");
    });
    visit("connect");
    ui.click("editConnector");
    ui.click("validateConnector");
    ui.rows("connectorKeys");
    visit("edit-connector");
    ui.dismiss();
}

void tourSecured(WindowDriver& ui, const std::function<void(const QString&)>& visit)
{
    const Brokers brokers({"--brokers", "1", "--secure"});
    const auto cluster = brokers.connect().cluster;
    const QString topic = quickTopic(cluster, "orders", 6);
    must(addAcl(cluster, {"User:billing", "*", true, "Read", "Group", "billing-", true}));
    must(addAcl(cluster, {"User:CN=reports,OU=Finance", "10.0.4.17", false, "Write", "Topic", "payments"}));

    const QString client = brokers.clientConfig("scram-512");
    ui.click("importConfig");
    ui.pickFile(client);
    ui.until("the file is imported", [&] { return !ui.text("connectBanner").isEmpty(); });
    ui.click("testConnection");
    ui.until("the connection works", [&] { return ui.text("connectBanner").contains("works"); });
    visit("tested");
    ui.click("editSecurity");
    visit("security-login");
    ui.type("sasl.password", "");
    ui.confirm();
    ui.type("profileName", "production");
    ui.choose("colour", "red");
    ui.click("readOnly");
    ui.click("connect");
    ui.type("sasl.password", contentOf(QFileInfo(client).path() + "/password").trimmed());
    visit("log-in");
    ui.confirm();

    ui.click("page:ACLs");
    ui.rows("acls").selectRow(0);
    visit("acls-listed");
    for (const auto& [button, stop] : {std::pair{"addAcl", "add-acl"}, {"deleteAcl", "delete-acl"}}) {
        ui.click(button);
        visit(stop);
        ui.dismiss();
    }
    ui.openTopic(topic);
    visit("read-only");
    brokers.launcher({"freeze-broker", "1"});
    ui.get("outage");
    visit("outage");
    brokers.launcher({"thaw-broker", "1"});
}

} // namespace topicscope::test
