#include "tests/gui/tour.h"

#include "tests/support/records.h"
#include "tests/support/registry.h"
#include "widgets/connections/cluster_view.h"

#include <QAbstractButton>
#include <QTest>

namespace topicscope::test {
namespace {

class Tour {
public:
    Tour(WindowDriver& ui, const std::function<void(const QString&)>& visit) : m_ui(ui), m_visit(visit) {}

    void beforeConnecting()
    {
        m_visit("welcome");
        m_ui.click("editSecurity");
        m_visit("security");
        m_ui.showTab("securityTabs", "Schema registry");
        leave("security-registry");
        m_ui.click("kind:Pulsar");
        m_visit("welcome-pulsar");
        dialog("editSecurity", "security-pulsar");
        m_ui.click("kind:Kafka");
        m_ui.trigger("help");
        leave("help");
    }

    void cluster()
    {
        m_ui.until("the demo's topics are there", [&] { return m_ui.column("sidebarTopics", "Topic").size() == 5; });
        m_ui.click("overviewTable:Hottest partitions");
        m_ui.rows("hottest");
        m_visit("hottest");
        m_ui.click("overviewTable:KRaft quorum");
        m_ui.rows("quorum");
        m_visit("quorum");
        m_ui.click("overviewTable:Brokers");
        m_visit("overview");
        if (m_ui.find("allProblems")) {
            m_ui.click("allProblems");
            m_visit("problems");
            m_ui.click("allProblems");
        }
        m_ui.click("watchSettings");
        m_ui.click("addThreshold");
        leave("thresholds");
        m_ui.click("openBroker");
        m_ui.rows("brokerPartitions");
        m_visit("broker");
        m_ui.showTab("brokerTabs", "Configs");
        m_ui.rows("configs");
        m_visit("broker-configs");
        dialog("editBrokerConfig", "edit-broker-config");
        balance();
        m_ui.click("page:Topics");
        m_visit("topics");
        dialog("createTopic", "create-topic");
        administration();
        m_ui.click("goTo");
        m_ui.type("destination", "a");
        leave("go-to");
        m_ui.click("page:Messages");
        m_visit("many-topics");
        m_ui.click("page:Query");
        m_ui.trigger("example:Count by field");
        m_ui.click("runQuery");
        m_ui.until("the query ends", [&] { return m_ui.text("querySummary").contains("Complete"); });
        m_visit("query-table");
        m_ui.click("queryView:Bars");
        m_visit("query");
    }

    void topic(ClusterView& view)
    {
        view.showTopic("orders");
        m_visit("rates");
        m_ui.click("chart:Heat map");
        m_ui.get<DataTable>("partitions").selectKey("9");
        m_ui.get<DataTable>("partitions").focusFilter();
        m_ui.type("partitions:filter", "hot");
        m_visit("heat-map");
        m_ui.type("partitions:filter", "");
        m_ui.rows("partitions").selectRow(0);
        dialog("deleteRecords", "delete-records");
        dialog("deleteTopic", "delete-topic");
        dialog("import", "import");
        m_ui.click("sampleData");
        m_ui.rows("samplePreview");
        leave("sample-data");
        m_ui.click("addPartitions");
        m_ui.type("partitions", "24");
        m_ui.get("resizeLoads");
        leave("resize");

        m_ui.showTab("topicTabs", "Messages");
        m_ui.choose("searchKind", "JSON field");
        m_ui.type("search", R"($.amount > 190 && $.status == "refunded")");
        m_ui.click("read");
        m_ui.until("the search ends", [&] { return m_ui.text("readSummary").contains("Complete"); });
        m_ui.rows("records").selectRow(1);
        m_visit("messages");
        dialog("resend", "resend");
        dialog("produce", "produce");
        dialog("masks", "masks");
        m_ui.click("keyHistory");
        m_ui.rows("changes");
        leave("key-history");
        m_ui.click("sendTo");
        m_ui.choose("sendScope", "Every match");
        m_ui.choose("sendTopic", "logins");
        m_ui.rows("sendPreview");
        leave("send-to");
        m_ui.click("readOptions");
        m_visit("read-options");
        m_ui.choose("valueFormat", "Protobuf");
        leave("schema");
        m_ui.showTab("topicTabs", "Config");
        m_ui.rows("configs").selectRow(0);
        m_visit("config");
        dialog("editConfig", "edit-config");
        m_ui.showTab("topicTabs", "Consumers");
        m_ui.rows("lags");
        m_visit("consumers");
        m_ui.showTab("topicTabs", "Keys");
        m_ui.rows("hotKeys");
        m_visit("keys");
        view.showTopic("logins");
        m_ui.rows("hotKeys");
        m_visit("keys-of-two-writers");
        m_ui.showTab("topicTabs", "Producers");
        m_ui.rows("producers");
        m_visit("producers");
    }

    void groups()
    {
        m_ui.click("page:Groups");
        m_ui.until("the groups are listed", [&] { return m_ui.column("groups", "Group").size() == 4; });
        m_ui.get<DataTable>("groups").selectKey("billing");
        m_ui.rows("lags");
        m_visit("groups");
        m_ui.click("groupView:Members");
        m_visit("members");
        m_ui.get<DataTable>("groups").selectKey("audit");
        m_ui.click("resetOffsets");
        leave("reset");
        dialog("deleteGroup", "delete-group");
        m_ui.click("showTransactions");
        m_visit("transactions");
        m_ui.click("page:History");
        m_ui.rows("events");
        m_visit("history");
        dialog("historyRange:Range…", "time-range");
    }

    void lab()
    {
        m_ui.click("page:Lab");
        m_ui.rows("pairs");
        m_visit("lab");
        for (const QString tab : {"One key", "Flink sink", "Readers", "Script", "Java class"}) {
            m_ui.showTab("labTabs", tab);
            m_visit("lab-" + tab.section(' ', 0, 0).toLower());
        }
        m_ui.showTab("labTabs", "Another key");
        m_ui.choose("keyPattern", "Live topic");
        m_ui.choose("sampleTopic", "orders");
        m_ui.click("sampleKeys");
        m_ui.get("rekeyChart");
        m_visit("another-key");
        m_ui.trigger("example:One producer against eight");
        m_ui.click("startRun");
        m_ui.rows("trials");
        m_ui.until("the run ends", [&] { return m_ui.get<QAbstractButton>("startRun").text() == "Run"; });
        if (m_ui.column("trials", "Spread") != QStringList(3, "✔ matches")) {
            m_ui.giveUp("a trial does not match its prediction");
        }
        m_visit("run");
        if (m_ui.find("unfoldRun")) {
            m_ui.click("unfoldRun");
        }
        m_ui.choose("runTopic", "orders");
        dialog("startRun", "run-on-topic");
        m_ui.click("page:Activity");
        m_ui.rows("activity");
        m_visit("activity");
        m_ui.click("page:ACLs");
        m_visit("acls");
        dialog("grantRole", "grant-role");
        m_ui.showTab("accessTabs", "SCRAM users");
        dialog("addUser", "add-user");
        m_ui.showTab("accessTabs", "Quotas");
        m_visit("quotas");
        dialog("addQuota", "add-quota");
    }

private:
    void administration()
    {
        m_ui.rows("topics").selectAll();
        m_ui.click("changeConfigs");
        m_ui.get<QComboBox>("configKey").setCurrentText("retention.ms");
        m_ui.type("value", "1 s");
        m_ui.rows("batch");
        leave("bulk-config");
        m_ui.click("compare");
        m_visit("compare");
        m_ui.click("page:Topics");
        m_ui.click("findUnused");
        m_visit("cleanup");
    }

    void balance()
    {
        m_ui.click("evenOut");
        // This machine's disk may be over the usual limit.
        m_ui.type("diskPercent", "100");
        // The first sizes may be from before the demo's topics.
        m_ui.until("the plan has moves", [&] {
            m_ui.click("previewPlan");
            m_ui.rows("planBrokers");
            QTest::qWait(300);
            return m_ui.get("startMoves").isEnabled();
        });
        m_ui.get("planBrokers").setFocus();
        m_visit("balance");
        m_ui.click("planView:Moves");
        m_visit("planned-moves");
        dialog("startMoves", "start-moves");
        dialog("electAll", "elect-leaders");
        m_ui.choose("goal", "Move one partition");
        m_visit("move-by-hand");
        m_ui.showTab("balanceTabs", "Moves under way");
        m_visit("moves");
    }

    void leave(const QString& stop)
    {
        m_visit(stop);
        m_ui.dismiss();
    }

    void dialog(const QString& button, const QString& stop)
    {
        m_ui.click(button);
        m_ui.until(stop + " opens", [] { return QApplication::activeModalWidget() != nullptr; });
        leave(stop);
    }

    WindowDriver& m_ui;
    const std::function<void(const QString&)>& m_visit;
};

} // namespace

void tour(WindowDriver& ui, const Brokers& brokers, int warmUpMs, const std::function<void(const QString&)>& visit)
{
    Tour tour(ui, visit);
    tour.beforeConnecting();
    ui.type("profileName", "sandbox");
    ui.connectTo(brokers.address());
    ClusterView& view = *ui.window().findChild<ClusterView*>();
    view.startDemoTraffic();
    QTest::qWait(warmUpMs);
    tour.cluster();
    tour.groups();
    tour.topic(view);
    tour.lab();
}

void tourSchemas(WindowDriver& ui, const Brokers& brokers, const std::function<void(const QString&)>& visit)
{
    const RealRegistry registry;
    registry.publish("orders-value", orderSchema);
    registry.publish("orders-value",
                     orderSchema.chopped(2) + quoted(",{'name':'currency','type':'string','default':'EUR'}]}"));
    registry.publish("addresses-value", contentOf(schemaFolder + QString("address.proto")), "PROTOBUF");
    registry.publish("payments-value", contentOf(schemaFolder + QString("payment.json")), "JSON");
    ui.window().open({.name = "shop", .bootstrapServers = brokers.address(), .schemaRegistry = registry.address()});
    ui.click("page:Schemas");
    ui.rows("subjects").selectKey("orders-value");
    ui.until("the subject is read", [&] { return ui.text("schemaFacts").contains("Avro"); });
    ui.choose("comparedVersion", "Against version 1");
    visit("schemas");
    for (const QString button : {"newVersion", "setCompatibility", "deleteSchema"}) {
        ui.click(button);
        visit("schemas-" + button);
        ui.dismiss();
    }
}

QWidget& frontmost(WindowDriver& ui)
{
    return ui.front() ? *ui.front() : ui.window();
}

} // namespace topicscope::test
