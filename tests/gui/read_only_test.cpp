#include "models/base/task.h"
#include "models/profiles/client_config.h"
#include "tests/gui/window_driver.h"
#include "tests/support/acl_changes.h"
#include "tests/support/connect_worker.h"
#include "tests/support/consumers.h"
#include "tests/support/live_clients.h"
#include "tests/support/pulsar.h"
#include "tests/support/real_moves.h"
#include "tests/support/records.h"
#include "tests/support/registry.h"

#include <QDirIterator>
#include <QProcess>

using namespace topicscope;
using namespace topicscope::test;

/// Goes through every action of both programs that changes something, on a read-only connection. Kafka, Connect, the
/// registry and Pulsar are all real, and each is in a state in which the action would have an effect.
class ReadOnlyTest : public QObject {
    Q_OBJECT

    // Without the controller's idle records, a cluster in which nothing changes writes nothing at all.
    Brokers m_brokers{{"--brokers", "2", "--secure", "--set", "metadata.max.idle.interval.ms=0", "--set",
                       "transaction.partition.verification.enable=false", "--set", "broker.session.timeout.ms=60000"}};
    ConnectWorker m_worker{brokersWithConnectTopics()};
    RealRegistry m_registry;
    Pulsar m_pulsar;
    Profile m_kafka{.name = "kafka", .schemaRegistry = m_registry.address(), .readOnly = true};
    QString m_pulsarTopic;
    QString m_movingPartition;
    QStringList m_before;

    /// Connect's topics have one replica, which Kafka would place at random. On broker 2 they show, in every run, that
    /// the comparison watches more than the first broker.
    const Brokers& brokersWithConnectTopics()
    {
        const GatedCluster cluster = m_brokers.connect().cluster;
        for (const QString topic : {"connect-configs", "connect-offsets", "connect-status"}) {
            must(createTopic(cluster, {.name = topic, .configs = {{"cleanup.policy", "compact"}}, .assignment = {{2}}},
                             {}));
            awaitOnEveryBroker(*cluster, topic);
        }
        return m_brokers;
    }

    /// Kafka keeps all of its state in logs, and Connect keeps all of its state in Kafka.
    QStringList everything()
    {
        QStringList state;
        for (const int broker : {1, 2}) {
            for (QDirIterator files(m_brokers.dataFolder(broker), {"*.log"}, QDir::Files, QDirIterator::Subdirectories);
                 files.hasNext();) {
                const QFileInfo file = files.nextFileInfo();
                const QString partition = file.dir().dirName();
                // The new replica of a move under way grows by itself.
                if (broker != 2 || partition != m_movingPartition) {
                    state.append(QString("%1 %2 %3").arg(broker).arg(partition).arg(file.size()));
                }
            }
        }
        state.sort();
        const QString topic = m_pulsar.url() + "/admin/v2/" + QString(m_pulsarTopic).replace("://", "/");
        const QJsonValue stats = askByCurl(topic + "/partitioned-stats");
        for (const QJsonValue& value :
             {m_registry.ask("/subjects/payments-value/versions"), m_registry.ask("/config/payments-value"),
              m_registry.ask("/config"), stats["msgInCounter"], stats["subscriptions"]["audit"]["msgBacklog"],
              stats["metadata"], askByCurl(topic + "/messageTTL"),
              askByCurl(m_pulsar.url() + "/admin/v2/persistent/public/default/partitioned"),
              askByCurl(m_pulsar.url() + "/admin/v2/namespaces/public/default/messageTTL")}) {
            state.append(QJsonDocument(QJsonArray{value}).toJson(QJsonDocument::Compact));
        }
        return state;
    }

    /// Renews `m_before`, and tells whether the state stayed the same for that long.
    bool hasSettled(std::chrono::milliseconds quiet)
    {
        const QStringList earlier = everything();
        QTest::qWait(static_cast<int>(quiet.count()));
        m_before = everything();
        return m_before == earlier;
    }

    static qint64 blockedCount()
    {
        return std::ranges::count(must(ActivityLog().newest()), ChangeOutcome::Blocked, &Activity::outcome);
    }

    /// Opens a dialog and fills it in. The dialog must say that it is refused, and with `force` the gate must refuse
    /// the change too once the dialog's button is enabled behind its back.
    static void refusedDialog(WindowDriver& ui, const QString& opener,
                              const QList<std::pair<QString, QString>>& fields = {}, bool force = true)
    {
        ui.click(opener);
        ui.until(opener + " says that it is refused", [&] { return ui.text("refusal").contains("read-only"); });
        for (const auto& [name, text] : fields) {
            if (auto* combo = ui.find<QComboBox>(name)) {
                combo->setCurrentText(text);
            } else if (text.isEmpty()) {
                ui.click(name);
            } else {
                ui.type(name, text);
            }
        }
        for (const char* preview : {"batch", "resetPlan"}) {
            if (ui.find(preview)) {
                ui.rows(preview);
            }
        }
        if (ui.get("confirm").isEnabled()) {
            ui.giveUp(opener + " is offered");
        }
        if (const qint64 blocked = blockedCount(); force) {
            ui.get("confirm").setEnabled(true);
            ui.click("confirm");
            ui.until("the gate blocks " + opener, [&] { return blockedCount() > blocked; });
        }
        ui.until(opener + " closes", [&] {
            if (QWidget* dialog = QApplication::activeModalWidget()) {
                QTest::keyClick(dialog, Qt::Key_Escape);
            }
            return !QApplication::activeModalWidget();
        });
    }

    /// For an action that is offered, and then refused by the gate.
    static void refusedClick(WindowDriver& ui, const QString& button, const QString& banner)
    {
        ui.click(button);
        ui.until(button + " is refused", [&] { return ui.text(banner).contains("read-only"); });
    }

    static void refusedRecords(WindowDriver& ui, const QString& topic)
    {
        ui.click("produce");
        ui.type("sendValue", "x");
        refusedClick(ui, "send", "sendResult");
        ui.dismiss();
        ui.click("import");
        ui.type("importFile", scratchFile("lines.txt", "x\n"));
        refusedClick(ui, "sendFile", "importResult");
        ui.dismiss();
        ui.click("sampleData");
        refusedClick(ui, "sendSample", "sampleResult");
        ui.dismiss();
        ui.showTab("topicTabs", "Messages");
        ui.rows("records").selectRow(0);
        ui.click("resend");
        refusedClick(ui, "send", "sendResult");
        ui.dismiss();
        ui.click("sendTo");
        ui.get<QComboBox>("sendTopic").setEditText(topic);
        ui.until("the copy is refused",
                 [&] { return ui.text("sendStatus").contains("read-only") && !ui.get("startSending").isEnabled(); });
        ui.dismiss();
    }

    static void refusedOnTopics(WindowDriver& ui)
    {
        ui.click("page:Topics");
        refusedDialog(ui, "createTopic", {{"name", "new"}});
        ui.rows("topics").selectKey("orders");
        refusedDialog(ui, "changeConfigs", {{"configKey", "segment.ms"}, {"value", "1 h"}});
        refusedDialog(ui, "cloneTopic", {{"name", "new"}});
        refusedDialog(ui, "emptyTopics");
        refusedDialog(ui, "deleteTopics");
        ui.click("compare");
        ui.choose("otherTopic", "spare");
        ui.rows("differences").selectAll();
        refusedDialog(ui, "copyDifferences");
        ui.click("page:Topics");
        ui.click("findUnused");
        ui.rows("candidates").selectAll();
        refusedDialog(ui, "deleteTopics", {}, false);
        refusedDialog(ui, "deleteGroups");

        ui.openTopic("orders");
        refusedClick(ui, "elect", "topicBanner");
        refusedDialog(ui, "addPartitions", {{"partitions", "5"}});
        refusedDialog(ui, "deleteTopic");
        ui.rows("partitions").selectRow(0);
        refusedDialog(ui, "deleteRecords", {{"before", "1"}}, false);
        ui.showTab("topicTabs", "Config");
        ui.rows("configs").selectKey("segment.ms");
        refusedDialog(ui, "editConfig", {{"value", "1 h"}});
        refusedRecords(ui, "spare");
    }

    static void refusedOnAccess(WindowDriver& ui)
    {
        ui.click("page:ACLs");
        ui.rows("acls").selectRow(0);
        refusedDialog(ui, "deleteAcl");
        refusedDialog(ui, "addAcl", {{"resource", "new"}});
        refusedDialog(ui, "grantRole", {{"roleTopic", "new"}});
        ui.showTab("accessTabs", "SCRAM users");
        ui.rows("users").selectRow(0);
        refusedDialog(ui, "deleteUsers");
        refusedDialog(ui, "changePassword", {{"newPassword", "x"}, {"newPasswordAgain", "x"}});
        refusedDialog(ui, "addUser", {{"userName", "new"}, {"newPassword", "x"}, {"newPasswordAgain", "x"}});
        ui.showTab("accessTabs", "Quotas");
        ui.rows("quotas").selectRow(0);
        refusedDialog(ui, "removeQuotas");
        refusedDialog(ui, "changeQuotas", {{"value", "5"}});
        refusedDialog(ui, "addQuota", {{"quotaUser", "new"}, {"value", "5"}});
    }

    static void refusedOnServices(WindowDriver& ui)
    {
        const QString config = "connector.class=FileStreamSink\ntopics=spare\nname=";
        ui.click("page:Connect");
        ui.rows("connectors").selectKey("failing");
        for (const char* action : {"pauseConnectors", "stopConnectors", "restartConnectors", "restartFailed",
                                   "restartTasks", "deleteConnectors"}) {
            refusedDialog(ui, action);
        }
        refusedDialog(ui, "editConnector", {{"connectorText", config + "failing"}, {"validateConnector", {}}});
        refusedDialog(ui, "createConnector", {{"connectorText", config + "new"}, {"validateConnector", {}}});
        ui.rows("connectors").selectKey("stopped");
        refusedDialog(ui, "resumeConnectors");
        refusedDialog(ui, "resetConnectorOffsets");

        ui.click("page:Schemas");
        ui.rows("subjects").selectKey("payments-value");
        ui.until("the subject is read", [&] { return ui.text("schemaFacts").contains("Avro"); });
        refusedDialog(ui, "newVersion", {}, false);
        refusedDialog(ui, "setCompatibility");
        refusedDialog(ui, "deleteSchema");
    }

private slots:
    void initTestCase()
    {
        qputenv("XDG_STATE_HOME", scratchPath("state").toUtf8());
        must(readClientConfig(m_brokers.clientConfig("plain"))).applyTo(m_kafka);
        const GatedCluster cluster = m_brokers.connect().cluster;
        for (const QString topic : {"orders", "spare", "hangs", "unused"}) {
            must(createTopic(cluster,
                             {.name = topic,
                              .configs = {{"segment.bytes", QString::number(topic.size() << 20)}},
                              .assignment = {{topic == "orders" ? 2 : 1, topic == "orders" ? 1 : 2}}},
                             {}));
            awaitOnEveryBroker(*cluster, topic);
        }
        // Broker 2 goes on leading, though it is no longer the first replica.
        m_brokers.tool(
            "reassign-partitions",
            {"--execute", "--reassignment-json-file",
             scratchFile("order.json",
                         quoted("{'version':1,'partitions':[{'topic':'orders','partition':0,'replicas':[1,2]}]}"))});
        m_brokers.send("orders", 0, 5);
        readAndLeave(m_brokers, "billing", "orders", 3);
        m_brokers.cli(
            {"groups", "--reset-offsets", "--group", "dead", "--topic", "orders", "--to-earliest", "--execute"});
        writeHangingTransaction(m_brokers, "hangs", 4711);
        m_brokers.send("hangs", 0, 1);
        must(addAcl(cluster, {"User:app", "*", true, "Read", "Topic", "orders"}));
        for (const QStringList& change :
             QList<QStringList>{{"--broker", "1", "--add-config", "leader.replication.throttled.rate=1000000"},
                                {"--user", "app", "--add-config", "producer_byte_rate=1024"}}) {
            QCOMPARE(m_brokers.cli(QStringList{"configs", "--alter"} + change).exitCode, 0);
        }
        m_worker.addFileSink("failing", "orders", scratchPath("missing") + "/out");
        m_worker.addFileSink("stopped", "orders", scratchPath("out"));
        AWAIT_EQUAL_WITHIN(60s, m_worker.ask("/connectors/stopped/offsets")["offsets"].toArray().size(), 1);
        m_worker.ask("/connectors/stopped/stop", "PUT");
        AWAIT_EQUAL(m_worker.states("stopped") + m_worker.states("failing"), "STOPPED:RUNNING: FAILED");
        m_registry.publish("payments-value", orderSchema);
        m_pulsarTopic = m_pulsar.newTopic("orders", 1);
        m_pulsar.ask("subscribe", {{"topic", m_pulsarTopic}, {"name", "audit"}});
        m_pulsar.ask("close", {{"name", "audit"}});
        m_pulsar.send(m_pulsarTopic, numberedMessages(3));
        // The tasks that have just ended take a moment to leave their groups.
        AWAIT(hasSettled(1500ms));
    }

    void theCommandLineChangesNothing()
    {
        const QString plan = scratchFile(
            "plan.json", quoted("{'version':1,'partitions':[{'topic':'orders','partition':0,'replicas':[1]}]}"));
        const QString connector = scratchFile("connector.properties", "connector.class=FileStreamSink\ntopics=spare\n");
        const QString schema =
            scratchFile("order.avsc", orderSchema.chopped(2) + quoted(",{'name':'n','type':'int','default':0}]}"));
        const QStringList ofKafka{"topics --create --topic new",
                                  "topics --alter --topic orders --partitions 5",
                                  "topics --delete --topic orders",
                                  "produce --topic orders",
                                  "produce --topic orders --stream",
                                  "produce --topic orders --generate x --count 1",
                                  "copy --topic orders --to-topic spare",
                                  "lab hot-key --run",
                                  "lab hot-key --run --topic orders",
                                  "groups --delete --group billing",
                                  "groups --delete-offsets --group billing --topic orders",
                                  "groups --reset-offsets --group billing --all-topics --to-latest --execute",
                                  "balance --max-disk-percent 100 --execute " + plan,
                                  "balance --elect",
                                  "balance --cancel",
                                  "balance --resume",
                                  "balance --pause",
                                  "balance --set-throttle 1MiB",
                                  "transactions --abort --topic hangs --partition 0 --start-offset 0",
                                  "schemas --register --subject payments-value --file " + schema,
                                  "schemas --set-compatibility NONE --subject payments-value",
                                  "schemas --set-compatibility NONE --global",
                                  "schemas --delete --subject payments-value --all-versions",
                                  "configs --alter --topic orders --add-config segment.ms=1h",
                                  "configs --alter --broker 1 --add-config num.io.threads=5",
                                  "configs --alter --broker-defaults --add-config num.io.threads=5",
                                  "configs --alter --user app --delete-config producer_byte_rate",
                                  "configs --alter --user new --add-config SCRAM-SHA-256=[password=x]",
                                  "configs --alter --user admin --delete-config SCRAM-SHA-256",
                                  "acls --add --allow-principal new --producer --topic orders",
                                  "acls --remove --allow-principal app --operation Read --topic orders",
                                  "connect --create --connector new --config-file " + connector,
                                  "connect --update --connector failing --config-file " + connector,
                                  "connect --pause --connector failing",
                                  "connect --resume --connector stopped",
                                  "connect --stop --connector failing",
                                  "connect --restart --connector failing",
                                  "connect --restart --only-failed --connector failing",
                                  "connect --restart --task 0 --connector failing",
                                  "connect --reset-offsets --connector stopped",
                                  "connect --delete --connector failing"};
        const QStringList ofPulsar{
            "topics --create --topic new",
            "topics --alter --partitions 5 --topic " + m_pulsarTopic,
            "topics --delete --topic " + m_pulsarTopic,
            "produce --topic " + m_pulsarTopic,
            "groups --delete --group audit",
            "groups --reset-offsets --group audit --all-topics --to-latest --execute",
            "configs --alter --add-config messageTTL=1h --topic " + m_pulsarTopic,
            "configs --alter --add-config messageTTL=1h --entity-type namespaces --entity-name public/default"};
        QStringList commands{"brokers",  "rates",     "route", "consume", "query",
                             "diagnose", "producers", "watch", "report"};
        for (const QString& line : ofKafka + QStringList(ofPulsar).replaceInStrings(
                                                 QRegularExpression("$"), " --pulsar-url " + m_pulsar.url())) {
            QStringList arguments = line.split(' ') << "--read-only";
            if (!line.contains("--pulsar-url")) {
                arguments << "--command-config" << m_brokers.clientConfig("plain") << "--schema-registry"
                          << m_registry.address();
            }
            const Outcome outcome = cli(arguments, "x\n");
            QVERIFY2(outcome.exitCode == 1 && outcome.err.contains("read-only"), qPrintable(line + ": " + outcome.err));
            commands.append(arguments.front());
        }
        // A new command must be added above, either to the changes or to those that only look.
        const QString help = cli({"--help"}).out;
        int listed = 0;
        for (const auto& match :
             QRegularExpression("^  ([a-z]+)(  |$)", QRegularExpression::MultilineOption).globalMatch(help)) {
            QVERIFY2(commands.contains(match.captured(1)), qPrintable(match.captured(1)));
            ++listed;
        }
        commands.removeDuplicates();
        QCOMPARE(listed, commands.size());
        QCOMPARE(everything(), m_before);
    }

    void theWindowChangesNothingOnKafka()
    {
        WindowDriver ui;
        ui.window().open(m_kafka);
        ui.click("page:Activity");
        ui.type("activityFilter", "Add ACL: done");
        ui.rows("activity").selectRow(0);
        refusedDialog(ui, "undoChange");
        refusedOnTopics(ui);
        refusedOnAccess(ui);
        refusedOnServices(ui);

        ui.click("page:Groups");
        ui.rows("groups").selectKey("billing");
        ui.rows("lags");
        refusedDialog(ui, "resetOffsets", {{"resetTo", "Earliest"}});
        refusedDialog(ui, "deleteCommits");
        refusedDialog(ui, "deleteGroup");
        ui.click("showTransactions");
        ui.rows("transactions").selectRow(0);
        refusedDialog(ui, "abortTransaction");
        ui.click("page:Lab");
        ui.showTab("labTabs", "Run");
        refusedClick(ui, "startRun", "runProblem");

        ui.click("page:Overview");
        ui.click("allProblems");
        refusedDialog(ui, "remedy:forgotten-throttle:Tidy up…", {}, false);
        ui.click("allProblems");
        ui.click("openBroker");
        ui.showTab("brokerTabs", "Configs");
        ui.rows("configs").selectKey("num.io.threads");
        refusedDialog(ui, "editBrokerConfig", {{"value", "5"}});
        ui.click("page:Balance");
        refusedDialog(ui, "electAll");
        ui.click("openPlan");
        ui.pickFile(scratchFile(
            "plan.json", quoted("{'version':1,'partitions':[{'topic':'orders','partition':0,'replicas':[1]}]}")));
        refusedDialog(ui, "startMoves", {}, false);
        QCOMPARE(everything(), m_before);
    }

    void theWindowChangesNothingOnPulsar()
    {
        WindowDriver ui;
        Profile profile = m_pulsar.profile();
        profile.readOnly = true;
        ui.window().open(profile);
        ui.click("page:Namespaces");
        ui.rows("namespaceTable").selectKey(defaultNamespace);
        refusedDialog(ui, "changeConfigs", {{"configKey", "messageTTL"}, {"value", "1 h"}});
        ui.click("page:Topics");
        refusedDialog(ui, "createTopic", {{"name", "new"}});
        ui.rows("topics").selectKey(m_pulsarTopic);
        refusedDialog(ui, "changeConfigs", {{"configKey", "messageTTL"}, {"value", "1 h"}});
        refusedDialog(ui, "cloneTopic", {{"name", "new"}});
        refusedDialog(ui, "unloadTopics");
        refusedDialog(ui, "deleteTopics");
        ui.click("page:Groups");
        ui.rows("lags");
        refusedDialog(ui, "resetOffsets", {{"resetTo", "Latest"}});
        refusedDialog(ui, "clearBacklog");
        refusedDialog(ui, "deleteGroup");
        QCOMPARE(everything(), m_before);
    }

    void aJobOfMovesIsLeftAlone()
    {
        const QString topic = filledTopic(m_brokers, "moving", "1", 3000);
        m_movingPartition = topic + "-0";
        const QString plan = scratchFile(
            "moving.json", quoted("{'version':1,'partitions':[{'topic':'TOPIC','partition':0,'replicas':[2]}]}")
                               .replace("TOPIC", topic.toUtf8()));
        QProcess job;
        job.start(cliProgram, {"balance", "--bootstrap-server", m_brokers.address(), "--max-disk-percent", "100",
                               "--execute", plan, "--throttle", "50kB"});
        AWAIT_EQUAL_WITHIN(30s, m_brokers.cli({"balance", "--status", "--json"}).jsonLines().size(), 1);
        AWAIT(hasSettled(1s));
        for (const QString control : {"--pause", "--set-throttle 1MiB", "--cancel"}) {
            VERIFY_HAS(m_brokers.cli(("balance --read-only " + control).split(' ')).err, "read-only");
        }
        job.kill();
        job.waitForFinished();
        VERIFY_HAS(m_brokers.cli({"balance", "--read-only", "--resume"}).err, "read-only");

        for (const char* action : {"resumeJob", "tidyUp"}) {
            WindowDriver ui;
            ui.window().open(m_kafka);
            ui.click("reviewJob");
            ui.click(action);
            ui.confirm();
            AWAIT(ui.text("jobOutcome").contains("read-only"));
        }
        QCOMPARE(everything(), m_before);
    }

    void theSameChangesShowWithoutTheGuard_data()
    {
        QTest::addColumn<QString>("change");
        QTest::newRow("a quota") << "configs --alter --user app --delete-config producer_byte_rate";
        QTest::newRow("a group") << "groups --delete --group billing";
        QTest::newRow("a connector") << "connect --pause --connector failing";
    }

    void theSameChangesShowWithoutTheGuard()
    {
        QFETCH(const QString, change);
        // A late replica of the previous change must not pass for this one.
        AWAIT(hasSettled(1s));
        QCOMPARE(cli(change.split(' ') << "--command-config" << m_brokers.clientConfig("plain")).exitCode, 0);
        AWAIT(everything() != m_before);
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(std::chrono::seconds(60))); }
};

QTEST_MAIN(ReadOnlyTest)
#include "read_only_test.moc"
