#include "tests/gui/window_driver.h"
#include "tests/support/pulsar.h"
#include "widgets/map/map_canvas.h"

#include <QAbstractButton>
#include <QTest>

using namespace topicscope;
using namespace topicscope::test;

namespace {

qsizetype aboveZero(const QStringList& cells)
{
    return std::ranges::count_if(cells, [](const QString& cell) { return cell.contains(QRegularExpression("[1-9]")); });
}

} // namespace

class PulsarWindowTest : public QObject {
    Q_OBJECT

    Pulsar m_pulsar;

private slots:
    void createProduceWatchGrowAndBeRefused()
    {
        const QString topic = "persistent://public/default/orders";
        const auto partitions = [&] { return m_pulsar.ask("partitions", {{"topic", topic}}).toInt(); };
        WindowDriver ui;
        ui.click("kind:Pulsar");
        ui.connectTo(m_pulsar.url());
        ui.click("page:Topics");
        ui.click("createTopic");
        QVERIFY(!ui.find("replicas"));
        ui.type("name", topic);
        ui.type("partitions", "8");
        ui.confirm();
        QCOMPARE(partitions(), 8);
        AWAIT_EQUAL(ui.column("partitions", "Owner broker"), QStringList(8, QUrl(m_pulsar.url()).authority()));
        AWAIT(ui.text("storage").contains("write quorum 1"));

        m_pulsar.ask("subscribe", {{"topic", topic}, {"name", "audit"}});
        ui.click("produce");
        ui.type("sendKey", "order-42");
        ui.type("sendValue", "hello");
        ui.click("send");
        const QJsonValue received = m_pulsar.receive("audit", 1).at(0);
        QCOMPARE(received["value"].toString(), "hello");
        AWAIT(ui.text("sendResult").contains(QString("Sent to partition %1, id ").arg(received["partition"].toInt())));
        ui.click("cancel");

        m_pulsar.send(topic, numberedMessages(800), {{"batch", 10}});
        AWAIT_EQUAL(aboveZero(ui.column("partitions", "msg/s")), 8);
        QCOMPARE(aboveZero(ui.column("partitions", "Bytes/s")), 8);

        ui.click("addPartitions");
        ui.type("partitions", "16");
        AWAIT_WITHIN(30s, ui.get<QComboBox>("resizePartitioner").currentText().contains("Pulsar"));
        ui.confirm();
        QCOMPARE(partitions(), 16);
        AWAIT_EQUAL(ui.column("partitions", "Partition").size(), 16);

        ui.click("addPartitions");
        ui.type("partitions", "12");
        ui.click("confirm");
        AWAIT(ui.text("refusal").contains("can only be increased"));
        ui.click("cancel");
        QCOMPARE(partitions(), 16);

        ui.showTab("topicTabs", "Messages");
        AWAIT_EQUAL(ui.column("records", "Message id").size(), 500);
        ui.click("page:Overview");
        QVERIFY(ui.get<QAbstractButton>("mapGroup:Owner").isChecked() && !ui.find("page:Balance"));
        const std::vector<MapTile>& tiles = ui.get<MapCanvas>("clusterMap").picture().tiles;
        const double stored = m_pulsar.ask("stats", {{"topic", topic}})["storageSize"].toDouble();
        QVERIFY(stored > 0);
        AWAIT(std::ranges::any_of(tiles, [&](const MapTile& tile) {
            return tile.kind == MapTile::Kind::Broker && tile.total.broker >= 0 && tile.total.size >= stored;
        }));
        QVERIFY(cli({"brokers", "--json", "--pulsar-url", m_pulsar.url()}).jsonLines().at(0)["size_bytes"].toDouble() >=
                stored);
        ui.click("openBroker");
        AWAIT(ui.column("brokerPartitions", "Role").count("owner") >= 8);
        ui.click("page:Activity");
        AWAIT(ui.column("activity", "Change").join('\n').contains("16"));
    }

    void browseToASubscriptionAndResetIt()
    {
        m_pulsar.ask("namespace", {{"name", "shop/eu"}});
        const QString topic = m_pulsar.newTopic("carts", 2, "shop/eu");
        m_pulsar.ask("subscribe",
                     {{"topic", topic}, {"name", "billing"}, {"type", "Failover"}, {"acknowledge", false}});
        m_pulsar.send(topic + "-partition-1", numberedMessages(12));
        WindowDriver ui;
        ui.connectTo(m_pulsar.url());
        ui.click("page:Namespaces");
        ui.type("namespaceFilter", "shop");
        AWAIT_EQUAL(ui.column("namespaceTable", "Backlog entries"), QStringList("12"));
        emit ui.get<DataTable>("namespaceTable").keyActivated("shop/eu");
        AWAIT_EQUAL(ui.column("topics", "Topic"), QStringList(shortName(topic)));

        ui.openTopic("carts");
        ui.showTab("topicTabs", "Subscriptions");
        AWAIT_EQUAL(ui.column("lags", "Backlog entries"), (QStringList{"0", "12"}));
        QCOMPARE(ui.column("groups", "Type"), QStringList("Failover"));
        m_pulsar.send(topic + "-partition-0", numberedMessages(8));
        AWAIT_EQUAL(ui.column("lags", "Backlog entries"), (QStringList{"8", "12"}));
        // Less than the pace's window, after which deliveries would have dropped out of it anyway.
        AWAIT_EQUAL_WITHIN(25s, ui.column("groups", "Status"), QStringList("▲ no acks"));
        ui.click("resetOffsets");
        ui.choose("resetTo", "Latest");
        AWAIT(ui.text("resetStatus").contains("20 entries would be skipped"));
        ui.click("confirm");
        AWAIT(ui.text("resetStatus").contains("Reset and read back 2 partitions."));
        QCOMPARE(m_pulsar.ask("stats", {{"topic", topic}})["subscriptions"]["billing"]["msgBacklog"].toInt(-1), 0);
    }

    void withLimitedRightsPoliciesAndUnloadingNameTheMissingPermission()
    {
        Pulsar secured({"--secure"});
        const Profile limited = secured.newLimitedNamespace("shop/own");
        const QString topic = secured.newTopic("governed", 1, "shop/own");
        WindowDriver ui;
        ui.window().open(limited);
        ui.click("page:Namespaces");
        ui.rows("namespaceTable").selectKey("shop/own");
        AWAIT(ui.get<DataTable>("namespacePolicies").emptyText().contains("a tenant admin role"));

        ui.click("page:Topics");
        ui.rows("topics").selectKey(topic);
        ui.click("changeConfigs");
        ui.get<QComboBox>("configKey").setCurrentText("messageTTL");
        ui.type("value", "1 h");
        AWAIT(ui.text("batchItem").contains("a tenant admin role"));
        ui.dismiss();
        ui.click("unloadTopics");
        ui.click("confirm");
        AWAIT(ui.text("batchItem").contains("superuser"));
        ui.click("cancel");
    }
};

QTEST_MAIN(PulsarWindowTest)
#include "pulsar_test.moc"
