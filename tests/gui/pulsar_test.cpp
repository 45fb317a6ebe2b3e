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
        QTRY_COMPARE_WITH_TIMEOUT(ui.column("partitions", "Owner broker"),
                                  QStringList(8, QUrl(m_pulsar.url()).authority()), 20'000);
        QTRY_VERIFY_WITH_TIMEOUT(ui.text("storage").contains("write quorum 1"), 20'000);

        m_pulsar.ask("subscribe", {{"topic", topic}, {"name", "audit"}});
        ui.click("produce");
        ui.type("sendKey", "order-42");
        ui.type("sendValue", "hello");
        ui.click("send");
        const QJsonValue received = m_pulsar.receive("audit", 1).at(0);
        QCOMPARE(received["value"].toString(), "hello");
        QTRY_VERIFY(
            ui.text("sendResult").contains(QString("Sent to partition %1, id ").arg(received["partition"].toInt())));
        ui.click("cancel");

        m_pulsar.send(topic, numberedMessages(800), {{"batch", 10}});
        QTRY_COMPARE_WITH_TIMEOUT(aboveZero(ui.column("partitions", "msg/s")), 8, 20'000);
        QCOMPARE(aboveZero(ui.column("partitions", "Bytes/s")), 8);

        ui.click("addPartitions");
        ui.type("partitions", "16");
        QTRY_VERIFY_WITH_TIMEOUT(ui.get<QComboBox>("resizePartitioner").currentText().contains("Pulsar"), 30'000);
        ui.confirm();
        QCOMPARE(partitions(), 16);
        QTRY_COMPARE_WITH_TIMEOUT(ui.column("partitions", "Partition").size(), 16, 20'000);

        ui.click("addPartitions");
        ui.type("partitions", "12");
        ui.click("confirm");
        QTRY_VERIFY_WITH_TIMEOUT(ui.text("refusal").contains("can only be increased"), 20'000);
        ui.click("cancel");
        QCOMPARE(partitions(), 16);

        ui.showTab("topicTabs", "Messages");
        QTRY_COMPARE_WITH_TIMEOUT(ui.column("records", "Message id").size(), 500, 20'000);
        ui.click("page:Overview");
        QVERIFY(ui.get<QAbstractButton>("mapGroup:Owner").isChecked() && !ui.find("page:Balance"));
        const std::vector<MapTile>& tiles = ui.get<MapCanvas>("clusterMap").picture().tiles;
        const double stored = m_pulsar.ask("stats", {{"topic", topic}})["storageSize"].toDouble();
        QVERIFY(stored > 0);
        QTRY_VERIFY_WITH_TIMEOUT(std::ranges::any_of(tiles,
                                                     [&](const MapTile& tile) {
                                                         return tile.kind == MapTile::Kind::Broker &&
                                                                tile.total.broker >= 0 && tile.total.size >= stored;
                                                     }),
                                 20'000);
        QVERIFY(cli({"brokers", "--json", "--pulsar-url", m_pulsar.url()}).jsonLines().at(0)["size_bytes"].toDouble() >=
                stored);
        ui.click("openBroker");
        QTRY_VERIFY(ui.column("brokerPartitions", "Role").count("owner") >= 8);
        ui.click("page:Activity");
        QTRY_VERIFY(ui.column("activity", "Change").join('\n').contains("16"));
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
        QTRY_COMPARE_WITH_TIMEOUT(ui.column("namespaceTable", "Backlog"), QStringList("12"), 20'000);
        emit ui.get<DataTable>("namespaceTable").keyActivated("shop/eu");
        QTRY_COMPARE(ui.column("topics", "Topic"), QStringList(shortName(topic)));

        ui.openTopic("carts");
        ui.showTab("topicTabs", "Subscriptions");
        QTRY_COMPARE_WITH_TIMEOUT(ui.column("lags", "Backlog"), (QStringList{"0", "12"}), 20'000);
        QCOMPARE(ui.column("groups", "Type"), QStringList("Failover"));
        m_pulsar.send(topic + "-partition-0", numberedMessages(8));
        QTRY_COMPARE_WITH_TIMEOUT(ui.column("lags", "Backlog"), (QStringList{"8", "12"}), 20'000);
        // Less than the pace's window, after which deliveries would have dropped out of it anyway.
        QTRY_COMPARE_WITH_TIMEOUT(ui.column("groups", "Status"), QStringList("▲ no acks"), 25'000);
        ui.click("resetOffsets");
        ui.choose("resetTo", "Latest");
        QTRY_VERIFY_WITH_TIMEOUT(ui.text("resetStatus").contains("20 entries would be skipped"), 20'000);
        ui.click("confirm");
        QTRY_VERIFY_WITH_TIMEOUT(ui.text("resetStatus").contains("Reset and read back 2 partitions."), 20'000);
        QCOMPARE(m_pulsar.ask("stats", {{"topic", topic}})["subscriptions"]["billing"]["msgBacklog"].toInt(-1), 0);
    }
};

QTEST_MAIN(PulsarWindowTest)
#include "pulsar_test.moc"
