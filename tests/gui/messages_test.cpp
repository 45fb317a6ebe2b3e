#include "models/messages/format_store.h"
#include "models/tables/record_table.h"
#include "tests/gui/window_driver.h"
#include "tests/support/records.h"
#include "widgets/shared/data_table.h"

#include <QClipboard>
#include <QComboBox>
#include <QLineEdit>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTest>

using namespace topicscope;
using namespace topicscope::test;

namespace {

using namespace std::string_literals;

void openMessages(WindowDriver& ui, const Brokers& brokers, const QString& topic)
{
    ui.connectTo(brokers.address());
    ui.openTopic(topic);
    ui.showTab("topicTabs", "Messages");
    ui.click("readOptions");
}

QString partText(WindowDriver& ui)
{
    return ui.get<QPlainTextEdit>("partText").toPlainText();
}

} // namespace

class MessagesTest : public QObject {
    Q_OBJECT

private:
    const Brokers m_brokers;
    const GatedCluster m_cluster = m_brokers.connect().cluster;

private slots:
    void initTestCase() { QFile::remove(FormatStore::defaultPath()); }

    void aReadByTimeOffersToScanTheRest()
    {
        const QString topic = quickTopic(m_cluster, "stragglers", 1);
        const std::int64_t base = QDateTime::currentMSecsSinceEpoch() - 60'000;
        std::vector<Draft> drafts(30'000, {.value = "late", .timestamp = base + 5000});
        drafts.front() = drafts.back() = {.value = "in range", .timestamp = base};
        put(m_cluster, topic, drafts);
        WindowDriver ui;
        openMessages(ui, m_brokers, topic);
        ui.choose("from", "Beginning");
        ui.choose("until", "Time");
        ui.type("untilValue", QString::number(base + 1));
        ui.click("read");
        AWAIT_EQUAL(ui.text("readSummary"), "Read to the end of the time range: 1 record.");
        VERIFY_HAS(ui.text("readNotes"), "(19,999 offsets) was not read");
        ui.click("scanRest");
        AWAIT_EQUAL(ui.text("readSummary"), "Complete for the chosen range: 2 records.");
        QVERIFY(!ui.find("scanRest"));
    }

    void searchAndExport()
    {
        const QString topic = quickTopic(m_cluster, "searched", 3);
        QByteArray lines;
        for (int i = 0; i < 2000; ++i) {
            lines += QString(R"(order-%1|{"amount":%1,"id":23958446825181076828})"
                             "\n")
                         .arg(i)
                         .toUtf8();
        }
        m_brokers.kcat({"-P", "-t", topic, "-K|"}, lines);
        WindowDriver ui;
        openMessages(ui, m_brokers, topic);
        AWAIT_EQUAL(ui.text("readSummary"), "Complete for the chosen range: 500 records.");
        QCOMPARE(ui.get<QComboBox>("isolation").currentText(), "Committed");

        ui.choose("searchKind", "JSON field");
        ui.type("search", "$.amount < 3");
        ui.click("read");
        AWAIT_EQUAL(ui.text("readSummary"), "Complete: 3 matches in 2,000 records, from start to end.");
        ui.choose("searchKind", "Key");
        ui.type("search", "order-7");
        ui.choose("keyPartitioner", "librdkafka · default");
        ui.click("read");
        AWAIT(ui.text("readNotes").contains("Only partition"));
        AWAIT_EQUAL(ui.column("records", "Key"), QStringList{"order-7"});
        ui.get<DataTable>("records").selectRow(0);
        ui.click("part:Decoded");
        QCOMPARE(partText(ui), "{\n  \"amount\": 7,\n  \"id\": 23958446825181076828\n}");
        ui.click("copyPart");
        QCOMPARE(QApplication::clipboard()->text(), R"({"amount":7,"id":23958446825181076828})");

        for (const auto& [action, count] :
             {std::pair{"export:Rows in the table:csv", 2}, {"export:All records, from start to end:jsonl", 2000}}) {
            const QString path = scratchPath("export.txt");
            ui.get("exportRecords").findChild<QAction*>(action)->trigger();
            ui.pickFile(path);
            AWAIT(ui.text("readBanner").contains(path));
            QCOMPARE(contentOf(path).count('\n'), count);
        }
        ui.choose("searchKind", "Regular expression");
        ui.type("search", "(");
        ui.click("read");
        AWAIT(ui.text("readBanner").contains("not valid"));
    }

    void tailPausesWithoutLoss()
    {
        const QString topic = quickTopic(m_cluster, "tailed", 2);
        WindowDriver ui;
        openMessages(ui, m_brokers, topic);
        AWAIT_EQUAL(ui.text("readSummary"), "Complete: there are no records.");
        ui.choose("until", "Tail live");
        ui.click("read");
        AWAIT(ui.text("readSummary").startsWith("Tailing"));
        m_brokers.send(topic, 0, 3);
        AWAIT_EQUAL(ui.column("records", "Value").size(), 3);
        ui.click("pauseRead");
        m_brokers.send(topic, 1, 4);
        QTest::qWait(700);
        QCOMPARE(ui.column("records", "Value").size(), 3);
        ui.click("pauseRead");
        AWAIT_EQUAL(ui.column("records", "Value").size(), 7);
        ui.click("stopRead");
        AWAIT_EQUAL(ui.text("readSummary"), "Stopped tailing: 7 records.");
    }

    void produceShowsThePartitionFirst()
    {
        const QString topic = quickTopic(m_cluster, "written", 15, {{"retention.ms", "-1"}});
        WindowDriver ui;
        openMessages(ui, m_brokers, topic);
        ui.click("produce");
        ui.type("sendKey", "TT0124");
        AWAIT(ui.text("destination").contains("partition 10 (murmur2)"));
        ui.choose("sendPartitioner", "Custom · your function");
        AWAIT(ui.text("destination").contains("partition 10 (your function)"));
        ui.choose("sendPartitioner", "librdkafka · default");
        AWAIT(ui.text("destination").contains("partition 9 (CRC-32)"));
        ui.choose("sendValueFormat", "Int32");
        ui.type("sendValue", "seven");
        AWAIT(ui.text("destination").contains("Value: An Int32"));
        QVERIFY(!ui.get("send").isEnabled());
        ui.click("nullValue");
        ui.type("sendTimestamp", "1700000000000");
        for (const QString number : {"1", "2"}) {
            ui.click("addHeader");
            ui.type("headerName" + number, "a");
            ui.type("headerValue" + number, number);
        }
        ui.click("send");
        AWAIT(ui.text("sendResult").contains("Sent to partition 9, offset 0."));
        QCOMPARE(m_brokers.kcat({"-C", "-e", "-t", topic, "-f", "%p %k %S %h %T"}).out,
                 "9 TT0124 -1 a=1,a=2 1700000000000");
    }

    void oddRecordsAreShownAndResentUnaltered()
    {
        const QString topic = quickTopic(m_cluster, "odd", 1, {{"retention.ms", "-1"}});
        const Draft odd{"a\r\nb\u00a0",
                        "\xff\0\x80"s,
                        {{"n", std::nullopt}, {"e", ""}, {"retries", "\0\0\0\7"s}, {"lines\xff", "x\r\ny"}},
                        noTimestamp};
        put(m_cluster, topic, {odd});
        WindowDriver ui;
        openMessages(ui, m_brokers, topic);
        AWAIT_EQUAL(ui.column("records", "Time"), QStringList{"(none)"});
        ui.choose("valueFormat", "JSON");
        AWAIT_EQUAL(ui.column("records", "Value"), QStringList{"✖ ff 00 80"});
        QCOMPARE(must(FormatStore(m_brokers.address()).load())[topic].value.format, Format::Json);
        ui.get<DataTable>("records").selectRow(0);
        VERIFY_HAS(ui.text("partRemark"), "not JSON");
        VERIFY_HAS(partText(ui), "ff 00 80");
        QCOMPARE(ui.column("recordParts", "Content").mid(2, 3),
                 (QStringList{"(null)", "(empty)", "00 00 00 07 (as an integer 7)"}));
        ui.click("copyPart");
        QCOMPARE(QApplication::clipboard()->mimeData()->data("application/octet-stream").toStdString(), *odd.value);
        const QString saved = scratchPath("value.bin");
        ui.click("savePart");
        ui.pickFile(saved);
        QCOMPARE(contentOf(saved).toStdString(), *odd.value);

        ui.click("resend");
        ui.click("originalTime");
        ui.click("send");
        AWAIT(ui.text("sendResult").contains("Sent to partition 0, offset 1."));
        ui.type("sendValue", "ca fe");
        QCOMPARE(ui.text("sendResult"), "");
        ui.click("send");
        AWAIT(ui.text("sendResult").contains("Sent to partition 0, offset 2."));
        const auto records = scanAll(*m_cluster, {.topics = {topic}}).records;
        QVERIFY((Draft{records[1].key, records[1].value, records[1].headers, records[1].timestamp}) == odd);
        QVERIFY(records[2].key == odd.key && records[2].value == "\xca\xfe");
    }

    void importPreviewsThenSends()
    {
        const QString topic = quickTopic(m_cluster, "imported", 12);
        WindowDriver ui;
        openMessages(ui, m_brokers, topic);
        ui.click("import");
        ui.type("importFile", scratchFile("bad.csv", "key;value\na;1\nb;2;3\n"));
        AWAIT(ui.text("importResult").contains("Line 3"));
        QVERIFY(!ui.get("sendFile").isEnabled());
        ui.type("importFile", scratchFile("good.csv", "Key;Value\r\norder-42;1,5\r\n"));
        AWAIT_EQUAL(ui.column("importPreview", "Partition"), QStringList{"0"});
        ui.click("sendFile");
        AWAIT(ui.text("importResult").contains("Delivered 1 record."));
        QCOMPARE(m_brokers.kcat({"-C", "-e", "-t", topic, "-f", "%p %k %s"}).out, "0 order-42 1,5");
        ui.click("cancel");

        ui.click("page:Messages");
        ui.type("include", "imported-.*");
        ui.click("readOptions");
        ui.type("exclude", "none");
        ui.click("read");
        AWAIT(ui.column("records", "Topic").contains(topic));
    }
};

QTEST_MAIN(MessagesTest)
#include "messages_test.moc"
