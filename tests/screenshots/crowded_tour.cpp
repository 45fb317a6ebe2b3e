#include "tests/screenshots/side_tours.h"
#include "tests/support/consumers.h"
#include "tests/support/long_names.h"
#include "tests/support/records.h"
#include "widgets/connections/cluster_view.h"

#include <QTest>

namespace topicscope::test {
namespace {

/// A third of the records have one key.
QByteArray skewedOrders(int count)
{
    QString lines;
    for (int i = 0; i < count; ++i) {
        lines +=
            QString(R"(customer-%1|{"order":%2,"status":"paid","region":"eu-west-1"})").arg(i % 3 == 0 ? 7 : i).arg(i) +
            '\n';
    }
    return lines.toUtf8();
}

} // namespace

void tourCrowded(WindowDriver& ui, const std::function<void(const QString&)>& visit)
{
    const Brokers brokers({"--brokers", "3"});
    const GatedCluster cluster = brokers.connect().cluster;
    const QStringList topics = longTopicNames();
    const QString& busy = topics[45];
    for (const QString& topic : topics) {
        must(createTopic(cluster, {topic, topic == busy ? 24 : 2, 2}, {}));
    }
    awaitOnEveryBroker(*cluster, topics.last());
    for (int i = 5; i < topics.size(); i += 10) {
        brokers.send(topics[i], 0, 20 * i);
        readAndLeave(brokers, "stream-processor." + topics[i].section('.', 2), topics[i], 10);
    }
    QProcess producer;
    producer.start("kcat",
                   {"-b", brokers.address(), "-P", "-t", busy, "-K", "|", "-X", "partitioner=murmur2_random", "-H",
                    "kafka_dlt-original-partition=3", "-H", "kafka_dlt-exception-message=No such customer"});
    QTimer traffic;
    traffic.callOnTimeout([&] { producer.write(skewedOrders(100)); });
    traffic.start(100);
    ui.window().open({"production-eu-west-1", brokers.address()});
    ui.get("page:Overview");
    ClusterView& view = *ui.window().findChild<ClusterView*>();
    const auto look = [&](const QString& stop) {
        QTest::qWait(2500);
        visit("crowded-" + stop);
    };
    const auto lookAtDialog = [&](const QString& button) {
        ui.click(button);
        look(button);
        ui.dismiss();
    };
    view.favourites().toggle(topics[3]);
    QTest::qWait(20'000);
    for (const PageKind& kind : pageKinds()) {
        if (kind.id != PageId::Topic && kind.available(view.workspace())) {
            view.go({kind.id, kind.id == PageId::Broker ? "1" : ""});
            look(QString(kind.key).toLower());
        }
    }
    ui.click("page:Groups");
    lookAtDialog("resetOffsets");
    lookAtDialog("deleteGroup");
    ui.click("page:Topics");
    ui.rows("topics").selectAll();
    lookAtDialog("deleteTopics");
    ui.click("goTo");
    ui.type("destination", "pay settle");
    look("go-to");
    ui.dismiss();
    view.showTopic(busy);
    for (const QString tab : {"Messages", "Keys", "Producers", "Consumers", "Config", "Partitions"}) {
        ui.showTab("topicTabs", tab);
        if (tab == "Messages") {
            ui.rows("records").selectRow(0);
        }
        look("topic-" + tab.toLower());
    }
    for (const char* button : {"addPartitions", "produce", "import", "deleteTopic"}) {
        lookAtDialog(button);
    }
    brokers.launcher({"stop-broker", "2"});
    QTest::qWait(12'000);
    look("broker-down");
    ui.click("page:Overview");
    look("overview-broker-down");
    brokers.launcher({"start-broker", "2"});
    ui.click("page:Topics");
    QTest::qWait(12'000);
    look("topics-broker-back");
    producer.kill();
    producer.waitForFinished();
}

} // namespace topicscope::test
