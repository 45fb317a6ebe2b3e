#include "models/base/task.h"
#include "tests/gui/window_driver.h"
#include "tests/support/acl_changes.h"
#include "tests/support/connect_worker.h"
#include "tests/support/consumers.h"
#include "tests/support/records.h"

#include <QDir>
#include <QPlainTextEdit>

using namespace topicscope;
using namespace topicscope::test;

/// Administration in the window, on a secured cluster with a Kafka Connect worker.
class AdminTest : public QObject {
    Q_OBJECT

    Brokers m_brokers{{"--brokers", "1", "--secure"}};
    ConnectWorker m_worker{m_brokers};
    GatedCluster m_cluster = m_brokers.connect().cluster;

    void openAs(WindowDriver& ui, const QString& client)
    {
        ui.window().open(profileOf(m_brokers.clientConfig(client), client));
        ui.get("page:Overview");
    }

    Outcome connectCli(const QStringList& arguments, const QByteArray& input = {})
    {
        return cli(QStringList{"connect", "--command-config", m_brokers.clientConfig("plain")} + arguments, input);
    }

    static void confirmByTyping(WindowDriver& ui, const QString& text)
    {
        ui.type("typedName", text);
        ui.confirm();
    }

    static void selectTopics(WindowDriver& ui, const QString& filter, int count)
    {
        ui.click("page:Topics");
        ui.type("topicFilter", filter);
        ui.until("the topics are listed", [&] { return ui.column("topics", "Topic").size() == count; });
        ui.get<DataTable>("topics").selectAll();
    }

private slots:
    void retentionOfManyTopicsIsOneDialogAndCanBeUndone()
    {
        QStringList topics;
        for (int i = 0; i < 3; ++i) {
            topics.append(quickTopic(m_cluster, "many", 1));
        }
        m_brokers.send(topics[0], 0, 4);
        const auto ownRetentions = [&] {
            return m_brokers.tool("configs", {"--describe", "--entity-type", "topics"}).out.count("  retention.ms=1 ");
        };
        WindowDriver ui;
        openAs(ui, "plain");
        selectTopics(ui, "many-", 3);
        ui.click("changeConfigs");
        ui.get<QComboBox>("configKey").setCurrentText("retention.ms");
        ui.type("value", "1 ms");
        AWAIT_EQUAL(ui.column("batch", "After"), QStringList(3, "1 ms"));
        QCOMPARE(ui.column("batch", "Before"), QStringList(3, "7 d (inherited)"));
        QCOMPARE(ui.column("batch", "Note").front(), "▲ Deletes 4 records.");
        QVERIFY(!ui.get("confirm").isEnabled());
        confirmByTyping(ui, "3 topics");
        VERIFY_HAS(ui.text("topicsBanner"), "3 changes made and verified");
        QCOMPARE(ownRetentions(), 3);

        ui.click("page:Activity");
        AWAIT_EQUAL(ui.column("activity", "Change").value(0), "Change retention.ms on 3 topics");
        ui.get<DataTable>("activity").selectRow(0);
        m_brokers.tool("configs", {"--alter", "--topic", topics[1], "--add-config", "retention.ms=5"});
        ui.click("undoChange");
        AWAIT(ui.text("batchItem")
                  .contains(topics[1] + ", retention.ms: 5 → inherited. This value has changed again since"));
        confirmByTyping(ui, "3 topics");
        QCOMPARE(ownRetentions(), 0);
    }

    void aDifferenceIsCopiedAndAnUnusedTopicIsDeleted()
    {
        const QString plain = quickTopic(m_cluster, "pair-a", 1);
        const QString tuned = quickTopic(m_cluster, "pair-b", 1, {{"segment.ms", "7200000"}});
        must(addAcl(m_cluster, {"User:app", "*", true, "Read", "Topic", tuned}));
        WindowDriver ui;
        openAs(ui, "plain");
        selectTopics(ui, "pair-", 2);
        ui.click("compare");
        AWAIT_EQUAL(ui.column("differences", "There"), (QStringList{"2 h", "present"}));
        ui.get<DataTable>("differences").selectAll();
        ui.click("copyDifferences");
        ui.confirm();
        AWAIT(ui.text("differenceCount").startsWith("0 differences"));
        VERIFY_HAS(m_brokers.tool("configs", {"--describe", "--topic", plain}).out, "segment.ms=7200000");
        VERIFY_HAS(m_brokers.tool("acls", {"--list", "--topic", plain}).out, "User:app, host=*, operation=READ");

        m_brokers.send(tuned, 0, 1);
        ui.click("page:Topics");
        ui.click("findUnused");
        VERIFY_HAS(ui.text("cleanupCaveat"), "Readers that do not commit are invisible");
        ui.rows("candidates");
        QCOMPARE(ui.column("candidates", "Name").filter(QRegularExpression("^(pair|connect|_)")), QStringList(plain));
        ui.get<DataTable>("candidates").selectKey("topic " + plain);
        ui.click("deleteTopics");
        confirmByTyping(ui, plain);
        QVERIFY(!m_brokers.kcat({"-L"}).out.contains(plain));
    }

    void aUserGetsAPasswordARoleAndAQuota()
    {
        WindowDriver ui;
        openAs(ui, "plain");
        ui.click("page:ACLs");
        ui.showTab("accessTabs", "SCRAM users");
        ui.click("addUser");
        ui.type("userName", "reports");
        ui.type("newPassword", "hunter2");
        ui.type("newPasswordAgain", "hunter2");
        ui.confirm();
        AWAIT(ui.column("users", "User").contains("reports"));
        ui.get<DataTable>("users").selectKey("SCRAM-SHA-512 reports");
        ui.click("userPermissions");
        ui.click("grantRole");
        ui.choose("role", "May consume from");
        ui.type("roleTopic", "sales.*");
        ui.type("roleGroup", "nightly");
        ui.confirm();
        AWAIT_EQUAL(ui.column("permissions", "What it allows"), (QStringList{"join and commit", "consume"}));
        QCOMPARE(ui.column("permissions", "Name"), (QStringList{"nightly", "names that begin with sales."}));
        ui.showTab("accessTabs", "Quotas");
        ui.click("addQuota");
        ui.type("quotaUser", "reports");
        ui.type("value", "2 MiB/s");
        ui.confirm();
        AWAIT_EQUAL(ui.column("quotas", "Limit"), QStringList("2 MiB/s"));
        const QString described = m_brokers.tool("configs", {"--describe", "--user", "reports"}).out;
        VERIFY_HAS(described, "producer_byte_rate=2097152.0");
        VERIFY_HAS(described, "SCRAM-SHA-512=iterations=4096");
        const QString login =
            QString(contentOf(m_brokers.clientConfig("scram-512")))
                .replace(QRegularExpression("username=.*;"), "username=\"reports\" password=\"hunter2\";");
        const QString oracle = SOURCE_DIR "/tests/oracles/kafka/AuthorizedOperations.java";
        VERIFY_HAS(mustRun(LAUNCHER, {"tool", "java", oracle, scratchFile("reports.properties", login.toUtf8()),
                                      quickTopic(m_cluster, "sales.eu", 1)})
                       .out,
                   "[DESCRIBE, READ]");
    }

    void aFailedTaskLeadsFromTheOverviewToItsRepair()
    {
        const QString topic = quickTopic(m_cluster, "exported", 1);
        const QString folder = scratchPath("missing-hunter2");
        m_brokers.send(topic, 0, 3);
        WindowDriver ui;
        openAs(ui, "plain");
        ui.click("page:Connect");
        ui.click("createConnector");
        const QString config =
            QString("name=export\nconnector.class=FileStreamSink\nfile=%1/out\ndb.password=hunter2\n").arg(folder);
        ui.type("connectorText", config);
        ui.click("validateConnector");
        AWAIT(ui.text("batchSummary").contains("Must configure one of topics"));
        AWAIT(ui.column("connectorKeys", "Description or error").value(0).startsWith("✖"));
        ui.type("connectorText", config + "topics=" + topic);
        ui.click("validateConnector");
        ui.confirm();
        AWAIT_EQUAL(m_worker.states("export"), "RUNNING: FAILED");

        ui.click("page:Overview");
        AWAIT_WITHIN(30s, ui.text("problem:connector-failed").contains("Task 0 of connector export has failed."));
        ui.click("remedy:connector-failed:Open connector");
        AWAIT(ui.get<QPlainTextEdit>("connectorTrace").toPlainText().contains("NoSuchFileException"));
        VERIFY_HAS(ui.get<QPlainTextEdit>("connectorTrace").toPlainText(), "missing-(hidden)");
        QDir().mkpath(folder);
        ui.click("restartFailed");
        ui.confirm();
        QCOMPARE(m_worker.states("export"), "RUNNING: RUNNING");
        AWAIT_EQUAL(ui.column("connectors", "Lag"), QStringList("0"));

        ui.click("editConnector");
        const QString shown = ui.get<QPlainTextEdit>("connectorText").toPlainText();
        VERIFY_HAS(shown, "\"db.password\": \"(hidden)\"");
        ui.type("connectorText", QString(shown).replace("(hidden)", "(hidden)&ssl=true"));
        ui.click("validateConnector");
        AWAIT(ui.text("batchSummary").contains("would overwrite the real secret"));
        ui.type("connectorText", QString(shown).replace("{", "{\"errors.tolerance\": \"all\","));
        ui.click("validateConnector");
        AWAIT_EQUAL(ui.column("batch", "Item"), QStringList("errors.tolerance"));
        ui.confirm();
        const QJsonValue stored = m_worker.ask("/connectors/export/config");
        QCOMPARE(stored["errors.tolerance"].toString() + stored["db.password"].toString() + stored["file"].toString(),
                 "allhunter2" + folder + "/out");
        ui.showTab("connectorTabs", "Topics");
        QCOMPARE(ui.column("connectorTopics", "Topic"), QStringList(topic));
        ui.click("connectorGroup");
        AWAIT_EQUAL(ui.get<DataTable>("groups").selectedKey(), "connect-export");
        QCOMPARE(connectCli({"--delete", "--connector", "export"}).exitCode, 0);
        QCOMPARE(m_worker.ask("/connectors"), QJsonArray());
        QVERIFY(!contentOf(ActivityLog().path()).contains("\"hunter2\""));
    }

    void theCommandLineRunsASourceAndResetsItsOffsets()
    {
        const QString name = "rebalance? #1 ü";
        const QString topic = quickTopic(m_cluster, "lines", 1);
        const QJsonObject config{
            {"connector.class", "FileStreamSource"}, {"topic", topic}, {"file", scratchFile("in.txt", "a\nb\n")}};
        const auto act = [&](const QString& action) { return connectCli({action, "--connector", name, "--json"}); };
        const auto records = [&] { return m_brokers.kcat({"-C", "-e", "-q", "-t", topic}).lines().join(""); };
        QCOMPARE(connectCli({"--create", "--connector", name, "--config-file", "-"}, QJsonDocument(config).toJson())
                     .exitCode,
                 0);
        AWAIT_EQUAL(act("--offsets").jsonLines().value(0).value("offset")["position"], 4);
        QCOMPARE(act("--describe").jsonLines().value(0)["topics"], QJsonArray{topic});
        QCOMPARE(act("--pause").exitCode, 0);
        AWAIT_EQUAL(m_worker.states(name), "PAUSED: PAUSED");
        VERIFY_HAS(act("--reset-offsets").out, "only while it is stopped");
        QCOMPARE(act("--stop").exitCode, 0);
        QCOMPARE(act("--reset-offsets").exitCode, 0);
        QCOMPARE(must(ActivityLog().newest()).front().values.at(0).before, "{\"position\":4}");
        QCOMPARE(m_worker.ask("/connectors/" + QUrl::toPercentEncoding(name) + "/offsets")["offsets"], QJsonArray());
        QCOMPARE(act("--resume").exitCode, 0);
        AWAIT_EQUAL(records(), "abab");
        QCOMPARE(connectCli({"--restart", "--task", "0", "--connector", name}).exitCode, 0);
        QCOMPARE(m_worker.states(name), "RUNNING: RUNNING");
        VERIFY_HAS(cli({"connect", "--list", "--connect-url", m_worker.url()}).err, "not trusted");
    }

    void withLimitedRightsEachPageNamesTheMissingPermission()
    {
        const QStringList topics{quickTopic(m_cluster, "seen-a", 1), quickTopic(m_cluster, "seen-b", 1)};
        m_brokers.send(topics[0], 0, 2);
        readAndLeave(m_brokers, "seen-group", topics[0], 1);
        m_brokers.cli(
            {"groups", "--reset-offsets", "--group", "seen-group", "--all-topics", "--to-earliest", "--execute"});
        for (const Acl& acl : std::vector<Acl>{{"User:limited", "*", true, "Describe", "Topic", "seen-", true},
                                               {"User:limited", "*", true, "Describe", "Group", "seen-", true},
                                               {"User:limited", "*", true, "DescribeConfigs", "Topic", topics[0]}}) {
            must(addAcl(m_cluster, acl));
        }
        WindowDriver ui;
        openAs(ui, "limited");
        const auto names = [&](const QString& table, const QString& permission) {
            return ui.get<DataTable>(table).emptyText().contains("lacks the permission " + permission);
        };
        ui.click("overviewTable:KRaft quorum");
        AWAIT(names("quorum", "Describe on the cluster"));
        ui.click("overviewTable:Brokers");
        ui.rows("brokers");
        ui.click("openBroker");
        ui.showTab("brokerTabs", "Configs");
        AWAIT(names("configs", "DescribeConfigs on the cluster"));
        ui.click("page:ACLs");
        for (const auto& [tab, table, permission] : {std::tuple{"ACLs", "acls", "Describe"},
                                                     {"What may a user do?", "permissions", "Describe"},
                                                     {"SCRAM users", "users", "Describe"},
                                                     {"Quotas", "quotas", "DescribeConfigs"}}) {
            ui.showTab("accessTabs", tab);
            AWAIT(names(table, permission + QString(" on the cluster")));
        }
        ui.click("page:Connect");
        AWAIT(ui.get<DataTable>("connectors").emptyText().contains("needs valid credentials"));

        selectTopics(ui, "seen-", 2);
        ui.click("changeConfigs");
        ui.get<QComboBox>("configKey").setCurrentText("segment.ms");
        ui.type("value", "1 h");
        AWAIT(ui.column("batch", "Note").join(' ').contains("AlterConfigs on topic " + topics[0]));
        VERIFY_HAS(ui.column("batch", "Note").join(' '), "DescribeConfigs on topic " + topics[1]);
        ui.dismiss();
        for (const auto& [button, typed] :
             {std::pair<QString, QString>{"emptyTopics", topics[0]}, {"deleteTopics", "2 topics"}}) {
            ui.click(button);
            ui.type("typedName", typed);
            ui.click("confirm");
            AWAIT(ui.text("batchItem").contains("lacks the permission Delete on topic " + topics[0]));
            ui.click("cancel");
        }
        ui.click("compare");
        AWAIT(ui.text("compareGaps").contains("DescribeConfigs on topic " + topics[1]));
        VERIFY_HAS(ui.text("compareGaps"), "Describe on the cluster");
        ui.click("page:Topics");
        ui.click("findUnused");
        AWAIT(ui.text("cleanupGaps").contains("Describe on the cluster"));
        QCOMPARE(ui.column("candidates", "Name"), QStringList("seen-group"));
        ui.get<DataTable>("candidates").selectAll();
        ui.click("deleteGroups");
        ui.type("typedName", "seen-group");
        ui.click("confirm");
        AWAIT(ui.text("batchItem").contains("lacks the permission Delete on group seen-group"));
        ui.click("cancel");
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(std::chrono::seconds(60))); }
};

QTEST_MAIN(AdminTest)
#include "admin_test.moc"
