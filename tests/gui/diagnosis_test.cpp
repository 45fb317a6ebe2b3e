#include "models/base/task.h"
#include "tests/gui/window_driver.h"
#include "tests/support/keyed_topics.h"
#include "tests/support/mock_cluster.h"
#include "tests/support/records.h"
#include "widgets/shared/spread_chart.h"
#include "widgets/shared/stat_tile.h"

#include <QSpinBox>

using namespace topicscope;
using namespace topicscope::test;

namespace {

QString tile(const QString& caption)
{
    for (const StatTile* each : QApplication::activeModalWidget()->findChildren<StatTile*>()) {
        if (each->accessibleName() == caption) {
            return each->accessibleDescription();
        }
    }
    return {};
}

} // namespace

class DiagnosisTest : public QObject {
    Q_OBJECT

    Brokers m_brokers;

private slots:
    void theKeysTabExplainsAndLeadsOn()
    {
        const QString topic = quickTopic(m_brokers.connect().cluster, "keys", 6);
        const QString whale = "<b>whale</b>";
        writeByKcat(m_brokers, topic, (whale.toUtf8() + ":v\n").repeated(1000) + keyLines(400));
        writeByKcat(m_brokers, topic, keyLines(600), {"-X", "partitioner=murmur2_random"});
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        ui.openTopic(topic);
        ui.showTab("topicTabs", "Keys");
        AWAIT(ui.text("cause").contains("One hot key"));
        VERIFY_HAS(ui.text("cause"), whale);
        VERIFY_HAS(ui.text("cause"), "More partitions will not");
        VERIFY_HAS(ui.text("writers"), "% librdkafka CRC-32");
        VERIFY_HAS(ui.text("writers"), "% Java murmur2");
        VERIFY_HAS(ui.text("keyFigures"), "601 distinct keys");
        AWAIT_EQUAL(ui.column("hotKeys", "Key").value(0), whale);
        QCOMPARE(ui.column("hotKeys", "Traffic").value(0), "50.0%");

        ui.click("listing:Split");
        ui.rows("hotKeys");
        QStringList split = ui.column("hotKeys", "Key");
        split.sort();
        QCOMPARE(split, splitKeysByKcat(m_brokers, topic));
        ui.click("listing:Hottest");
        ui.get<DataTable>("keySpread").selectKey("3");
        QStringList inThree = m_brokers.kcat({"-C", "-e", "-q", "-t", topic, "-p", "3", "-f", "%k\n"}).lines();
        inThree.removeDuplicates();
        AWAIT_EQUAL(ui.column("hotKeys", "Key").size(), inThree.size());

        ui.click("everyPartition");
        ui.rows("hotKeys").selectRow(0);
        QTest::keyClick(&ui.get("hotKeys"), Qt::Key_Return);
        AWAIT_EQUAL(ui.column("records", "Key"), QStringList(1000, whale));

        ui.showTab("topicTabs", "Keys");
        ui.click("sampleToLab");
        AWAIT_EQUAL(ui.get<QSpinBox>("labPartitions").value(), 6);
        const auto predicted = [&] {
            const auto* chart = ui.find<SpreadChart>("card0:chart");
            return chart ? Load::of(chart->bars().predicted).sum : 0;
        };
        AWAIT_EQUAL(predicted(), 2000.0);
    }

    void thePreviewComesTrueAndTheChartMarksTheMoment()
    {
        const QString topic = quickTopic(m_brokers.connect().cluster, "resize", 6, {{"cleanup.policy", "compact"}});
        writeByKcat(m_brokers, topic, keyLines(1000));
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        ui.openTopic(topic);
        ui.click("addPartitions");
        ui.type("partitions", "9");
        QTest::keyClick(&ui.get("partitions"), Qt::Key_Return);
        AWAIT_EQUAL(ui.get<SpreadChart>("resizeLoads").bars().observed.size(), 9U);
        AWAIT(ui.text("warning").contains("The topic is compacted"));
        const QString moved = tile("Keys that move");
        const auto loads = ui.get<SpreadChart>("resizeLoads").bars();

        ui.choose("resizePartitioner", "Java · RoundRobinPartitioner");
        AWAIT_EQUAL(tile("Keys that move"), format::unknown);
        ui.choose("resizePartitioner", "Detected: librdkafka CRC-32");
        AWAIT_EQUAL(tile("Keys that move"), moved);
        auto before = m_brokers.endOffsetsByKafkaTool(topic);
        before.resize(9);
        QCOMPARE(loads.predicted, before);
        ui.confirm();
        // The topic's creation is marked between these two, for as long as it is in view.
        const auto marks = [&] { return ui.get("lines").accessibleDescription().split(", "); };
        AWAIT_EQUAL(marks().first(), "6 → 9 partitions");
        AWAIT_EQUAL(marks().last(), "Grow topic " + topic + " to 9 partitions");

        awaitOnEveryBroker(*m_brokers.connect().cluster, topic, 9);
        writeByKcat(m_brokers, topic, keyLines(1000));
        QCOMPARE(moved, format::percent(splitKeysByKcat(m_brokers, topic).size() / 1000.0));
        auto added = m_brokers.endOffsetsByKafkaTool(topic);
        std::ranges::transform(added, before, added.begin(), std::minus());
        QCOMPARE(loads.observed, added);
    }

    void theDialogWorksWhenSamplingIsSlowOrRefused()
    {
        const MockCluster mock(1);
        rd_kafka_mock_topic_create(mock.get(), "guarded", 2, 1);
        mustRun("kcat", {"-b", mock.address(), "-P", "-t", "guarded", "-K", ":"}, keyLines(100));
        constexpr int16_t fetchRequest = 1;
        constexpr int16_t listOffsetsRequest = 2;
        WindowDriver ui;
        ui.connectTo(mock.address());
        ui.openTopic("guarded");

        rd_kafka_mock_broker_push_request_error_rtts(mock.get(), 1, fetchRequest, 1, RD_KAFKA_RESP_ERR_NO_ERROR, 5000);
        ui.click("addPartitions");
        QTest::qWait(1000);
        VERIFY_HAS(ui.text("previewBasis"), "need not wait");
        QVERIFY(ui.get("confirm").isEnabled());
        ui.click("cancel");

        const std::vector refusals(500, RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED);
        rd_kafka_mock_push_request_errors_array(mock.get(), listOffsetsRequest, refusals.size(), refusals.data());
        ui.click("addPartitions");
        AWAIT(ui.text("previewBasis").contains("No preview: This account lacks the permission Describe"));
        QVERIFY(ui.get("confirm").isEnabled());
        ui.click("cancel");
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(std::chrono::seconds(60))); }
};

QTEST_MAIN(DiagnosisTest)
#include "diagnosis_test.moc"
