#include "tests/gui/window_driver.h"
#include "tests/support/records.h"
#include "tests/support/registry.h"
#include "widgets/connections/cluster_view.h"
#include "widgets/query/result_chart.h"

#include <QClipboard>
#include <QCompleter>
#include <QDir>
#include <QMenu>
#include <QPlainTextEdit>
#include <QTreeWidget>

using namespace topicscope;
using namespace topicscope::test;

namespace {

using namespace std::string_literals;

void showRecordsOf(WindowDriver& ui, const QString& topic)
{
    ui.openTopic(topic);
    ui.showTab("topicTabs", "Messages");
    ui.until("the read ends", [&] { return ui.text("readSummary").startsWith("Complete"); });
}

/// A section of 2 is the switch that makes the field a column.
void clickField(WindowDriver& ui, const QString& name, int section)
{
    auto& tree = ui.get<QTreeWidget>("partTree");
    QApplication::sendPostedEvents();
    const QTreeWidgetItem* item = tree.findItems(name, Qt::MatchRecursive).at(0);
    QTest::mouseClick(tree.viewport(), Qt::LeftButton, {}, tree.visualRect(tree.indexFromItem(item, section)).center());
}

void actOnField(WindowDriver& ui, const QString& name, const QString& action)
{
    clickField(ui, name, 1);
    ui.get("fieldActions").findChild<QAction*>(action)->trigger();
}

void chooseFromMenu(WindowDriver& ui, const QString& button, const QString& text)
{
    QMenu* menu = ui.get<QPushButton>(button).menu();
    emit menu->aboutToShow();
    const QList<QAction*> actions = menu->actions();
    actions.at(std::ranges::find(actions, text, &QAction::text) - actions.begin())->trigger();
}

} // namespace

class RecordsTest : public QObject {
    Q_OBJECT

    const Brokers m_brokers;
    const GatedCluster m_cluster = m_brokers.connect().cluster;
    QString m_orders;
    QString m_shipments;
    const QString m_id = uniqueName("id");

private slots:
    void initTestCase()
    {
        m_orders = quickTopic(m_cluster, "orders", 1);
        m_shipments = quickTopic(m_cluster, "shipments", 1);
        m_brokers.kcat({"-P", "-t", m_orders, "-K|", "-H", "source=web"},
                       quoted("a|{'id':'ID','status':'open','buyer':{'email':'a@example.com'}}\n"
                              "b|{'id':'other','status':'open','buyer':{'email':'b@example.com'}}\n"
                              "a|{'id':'ID','status':'paid','buyer':{'email':'a@example.com'}}\n")
                           .replace("ID", m_id.toUtf8()));
        m_brokers.kcat({"-P", "-t", m_shipments}, "for " + m_id.toUtf8() + "\nfor " + m_id.toUtf8() + "0\n");
    }

    void init() { QDir(qEnvironmentVariable("XDG_CONFIG_HOME") + "/topicscope/workbench").removeRecursively(); }
    void cleanupTestCase() { init(); }

    void aFieldBecomesAColumnAndASearchThatAreKept()
    {
        {
            WindowDriver ui;
            ui.connectTo(m_brokers.address());
            showRecordsOf(ui, m_orders);
            AWAIT_EQUAL(ui.column("records", "Offset").value(0), "2");
            ui.rows("records").selectRow(0);
            clickField(ui, "status", 2);
            QCOMPARE(ui.column("records", "status"), (QStringList{"paid", "open", "open"}));
            actOnField(ui, "email", "copyPath");
            QCOMPARE(QApplication::clipboard()->text(), "$.buyer.email");
            actOnField(ui, "status", "filterByField");
            AWAIT_EQUAL(ui.text("readSummary"), "Complete: 1 match in 3 records, from start to end.");
            chooseFromMenu(ui, "savedSearches", "Save this search…");
            ui.type("searchName", "Paid");
            ui.confirm();

            showRecordsOf(ui, m_shipments);
            QCOMPARE(ui.get<QLineEdit>("search").text(), "");
            showRecordsOf(ui, m_orders);
            QCOMPARE(ui.column("records", "status"), QStringList{"paid"});
            QCOMPARE(ui.get<QLineEdit>("search").text(), "$.status == \"paid\"");
            ui.type("search", "!($.bu");
            QCOMPARE(ui.get("search").parent()->findChild<QCompleter*>("fieldCompleter")->currentCompletion(),
                     "$.buyer");
        }
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        showRecordsOf(ui, m_orders);
        QCOMPARE(ui.column("records", "status").size(), 3);
        chooseFromMenu(ui, "fieldColumns", "$.status");
        chooseFromMenu(ui, "savedSearches", "Paid");
        AWAIT_EQUAL(ui.column("records", "Offset"), QStringList{"2"});
    }

    void aKeyHasAHistoryALatestValueAndATrail()
    {
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        showRecordsOf(ui, m_orders);
        ui.click("readOptions");
        ui.click("latestPerKey");
        AWAIT(ui.text("readSummary").contains("the latest values of 2 keys"));
        AWAIT_EQUAL(ui.column("records", "Offset"), (QStringList{"1", "2"}));
        ui.rows("records").selectAll();
        ui.get("records").findChild<QAction*>("compareRows")->trigger();
        AWAIT_EQUAL(ui.column("changes", "Field"), (QStringList{"key", "$.id", "$.status", "$.buyer.email"}));
        ui.dismiss();

        ui.rows("records").selectRow(1);
        ui.click("keyHistory");
        AWAIT_EQUAL(ui.text("changeSummary"), "Record 2 of 2: 1 change from the previous record");
        QCOMPARE(ui.column("changes", "Before") + ui.column("changes", "After"), (QStringList{"\"open\"", "\"paid\""}));
        ui.click("earlierVersion");
        AWAIT_EQUAL(ui.column("changes", "Change").value(0), "+ added");
        ui.dismiss();

        actOnField(ui, "id", "followValue");
        AWAIT_EQUAL(ui.column("records", "Topic"), (QStringList{m_orders, m_orders, m_shipments}));
    }

    void aMaskedFieldIsNeitherShownNorCopied()
    {
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        showRecordsOf(ui, m_orders);
        ui.rows("records").selectRow(0);
        actOnField(ui, "email", "maskField");
        QStringList shown = ui.column("records", "Value") + ui.column("recordParts", "Content");
        ui.click("part:Text");
        shown.append(ui.get<QPlainTextEdit>("partText").toPlainText());
        ui.click("copyPart");
        shown.append(QApplication::clipboard()->text());
        QVERIFY(!ui.get("resend").isEnabled());
        ui.click("page:Query");
        ui.type("sql", "select value from " + m_orders);
        ui.click("runQuery");
        ui.rows("queryRows");
        shown += ui.column("queryRows", "value");
        QCOMPARE(shown.filter("•••").size(), 9);
        QCOMPARE(shown.filter("example.com"), QStringList());

        ui.click("masks");
        ui.type("maskRules", "key");
        ui.confirm();
        QCOMPARE(ui.get<DataTable>("queryRows").model()->rowCount(), 0);
        ui.openTopic(m_orders);
        ui.showTab("topicTabs", "Keys");
        AWAIT_EQUAL(ui.column("hotKeys", "Key").filter("•••").size(), 2);
        const Workspace& workspace = ui.window().findChild<ClusterView*>()->workspace();
        const ReportRequest request{.topic = m_orders, .fromMs = Clock::epochMs() - 600'000, .toMs = Clock::epochMs()};
        VERIFY_HAS(markdownOf(must(buildReport(*m_cluster, workspace.reportSource(request), request, {}))), "masked 1");
    }

    void aQueryShowsChartsAndExports()
    {
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        showRecordsOf(ui, m_orders);
        ui.rows("records").selectRow(0);
        actOnField(ui, "status", "countByField");
        AWAIT_EQUAL(ui.text("querySummary"), "Complete: 2 rows from 3 records.");
        QCOMPARE(ui.column("queryRows", "status") + ui.column("queryRows", "records"),
                 (QStringList{"open", "paid", "2", "1"}));
        ui.click("queryView:Bars");
        QCOMPARE(ui.get<ResultChart>("queryChart").series().series.at(0).values, (QList<double>{2, 1}));
        const QString path = scratchPath("result.csv");
        ui.trigger("exportResult:csv");
        ui.pickFile(path);
        AWAIT(ui.text("queryBanner").contains("Saved 2 rows"));
        QCOMPARE(contentOf(path), quoted("'status','records'\n'open',2\n'paid',1\n"));

        ui.type("sql", "with recursive n(i) as (select 1 union all select i + 1 from n) select max(i) from n");
        ui.click("runQuery");
        AWAIT(ui.text("querySummary").startsWith("Working"));
        ui.click("stopQuery");
        AWAIT(ui.text("querySummary").startsWith("Incomplete: stopped"));
        ui.type("sql", "select nothing_here from " + m_orders);
        ui.click("runQuery");
        AWAIT(ui.text("queryBanner").contains("no such column: nothing_here"));
    }

    void selectedRowsGoToAnotherConnection()
    {
        const QString topic = quickTopic(m_cluster, "replayed", 1);
        WindowDriver ui;
        for (const auto& [name, readOnly] : {std::pair{"staging", false}, {"production", true}}) {
            ui.window().open({.name = name, .bootstrapServers = m_brokers.address(), .readOnly = readOnly});
            AWAIT_EQUAL(ui.get<QTabWidget>("clusters").count(), readOnly ? 3 : 2);
        }
        showRecordsOf(ui, m_orders);
        ui.rows("records").selectAll();
        ui.click("sendTo");
        ui.get<QComboBox>("sendTopic").setEditText(topic);
        AWAIT(ui.text("sendStatus").contains("read-only"));
        QVERIFY(!ui.get("startSending").isEnabled());
        ui.choose("sendConnection", "staging");
        AWAIT_EQUAL(ui.text("clusterBand"), "On staging");
        ui.click("startSending");
        AWAIT(ui.text("sendOutcome").contains("Complete: delivered 3 records."));
        QCOMPARE(m_brokers.kcat({"-C", "-e", "-t", topic, "-f", "%T %k %s %h\n"}).out,
                 m_brokers.kcat({"-C", "-e", "-t", m_orders, "-f", "%T %k %s %h\n"}).out);
    }

    void deadLettersAreRedriven()
    {
        const QString origin = quickTopic(m_cluster, "origin", 3);
        const QString letters = quickTopic(m_cluster, "letters", 1);
        const auto letter = [&](const std::string& value, const std::string& exception) {
            return Draft{"k",
                         value,
                         {{"trace", "t"},
                          {"kafka_dlt-original-topic", origin.toStdString()},
                          {"kafka_dlt-original-partition", "\0\0\0\2"s},
                          {"kafka_dlt-exception-fqcn", exception}}};
        };
        put(m_cluster, letters,
            {letter("1", "java.net.SocketTimeoutException"), letter("2", "com.example.BadOrder"),
             letter("3", "java.net.SocketTimeoutException")});
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        showRecordsOf(ui, letters);
        QCOMPARE(ui.column("records", "Exception"),
                 (QStringList{"SocketTimeoutException", "BadOrder", "SocketTimeoutException"}));
        ui.click("redrive");
        AWAIT_EQUAL(ui.column("letterGroups", "Records"), (QStringList{"2", "1"}));
        QCOMPARE(ui.get<QComboBox>("sendScope").currentText(), "The whole topic");
        QVERIFY(!ui.find("sendRepeat"));
        ui.rows("letterGroups").selectRow(0);
        AWAIT_EQUAL(ui.get<QPushButton>("startSending").text(), "Send 2 records");
        QCOMPARE(ui.column("sendPreview", "Headers"), (QStringList{"trace", "trace"}));
        ui.click("startSending");
        AWAIT(ui.text("sendOutcome").contains("Complete: delivered 2 records."));
        QCOMPARE(m_brokers.kcat({"-C", "-e", "-t", origin, "-f", "%p %s %h;"}).out, "2 1 trace=t;2 3 trace=t;");
        ui.click("cancel");
        ui.click("redrive");
        AWAIT(ui.text("sendRepeat").contains("already redriven"));
        ui.click("cancel");
        ui.click("page:Activity");
        AWAIT(ui.column("activity", "Change").contains(QString("Redrive %1 to %2").arg(letters, origin)));
    }
};

QTEST_MAIN(RecordsTest)
#include "records_test.moc"
