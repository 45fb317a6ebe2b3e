#include "models/base/load.h"
#include "models/groups/group_changes.h"
#include "models/groups/group_lag.h"
#include "models/lab/lab_run.h"
#include "models/routing/partitioner.h"
#include "models/workspace/workspace.h"
#include "tests/support/pulsar.h"

#include <QFileInfo>
#include <QJsonDocument>
#include <QSignalSpy>
#include <QTest>

using namespace topicscope;
using namespace topicscope::test;

namespace {

/// Requests a stop at the first HTTP request at which the condition holds.
class StoppingDialer : public Dialer {
public:
    explicit StoppingDialer(std::function<bool()> condition) : m_condition(std::move(condition)) {}

    [[nodiscard]] std::stop_token token() const { return m_stop.get_token(); }

    [[nodiscard]] Result<Endpoint> route(const Endpoint& named) const override
    {
        if (m_condition()) {
            m_stop.request_stop();
        }
        return named;
    }

private:
    std::function<bool()> m_condition;
    std::stop_source m_stop;
};

} // namespace

/// Topics, rates, routing and subscriptions.
class PulsarTopicsTest : public QObject {
    Q_OBJECT

    Pulsar m_pulsar;
    GatedCluster m_cluster = m_pulsar.connect().cluster;

    QJsonValue statsOf(const QString& topic, int partition)
    {
        return m_pulsar.ask("stats",
                            {{"topic", topic}})["partitions"][topic + "-partition-" + QString::number(partition)];
    }

    QList<QJsonObject> groups(const QStringList& arguments)
    {
        const Outcome outcome = m_pulsar.cli(QStringList{"groups", "--json"} + arguments);
        if (outcome.exitCode != 0) {
            qFatal("%s", qPrintable(outcome.out + outcome.err));
        }
        return outcome.jsonLines();
    }

private slots:
    // apache/pulsar#3264
    void aNewTopicWithNoClientIsListedWithoutAnError()
    {
        const QString topic = m_pulsar.newTopic("untouched", 2);
        const Metadata metadata = must(m_cluster->metadata(Cluster::Detail::None, {}));
        QCOMPARE(metadata.find(topic)->partitionCount(), 2);
        QVERIFY(!metadata.find(topic)->error && !metadata.find(topic + "-partition-0"));
        QCOMPARE(metadata.find(topic)->health(metadata.find(topic)->partitions[0]), Health::Healthy);
        const Outcome described = m_pulsar.cli({"topics", "--describe", "--topic", shortName(topic), "--json"});
        QCOMPARE(described.err, "");
        QCOMPARE(described.jsonLines().size(), 2);
        QCOMPARE(described.jsonLines()[1]["owner"].toString(), statsOf(topic, 1)["ownerBroker"].toString());
    }

    void aTopicsWholeLifeOnTheCommandLine()
    {
        m_pulsar.ask("namespace", {{"name", "shop/eu"}});
        const QString topic = "persistent://shop/eu/größe #1";
        const auto topics = [&](const QStringList& more) {
            return m_pulsar.cli(QStringList{"topics", "--topic", "shop/eu/größe #1"} + more);
        };
        const auto count = [&] { return m_pulsar.ask("partitions", {{"topic", topic}}).toInt(); };
        QCOMPARE(topics({"--create", "--partitions", "3"}).exitCode, 0);
        QCOMPARE(count(), 3);
        VERIFY_HAS(topics({"--create"}).err, "already exists");
        VERIFY_HAS(topics({"--describe"}).out, "PartitionCount: 3\tEnsemble: 1\tWriteQuorum: 1\tAckQuorum: 1");
        QCOMPARE(topics({"--alter", "--partitions", "5", "--read-only"}).exitCode, 1);
        VERIFY_HAS(topics({"--alter", "--partitions", "2"}).err, "can only be increased");
        QCOMPARE(count(), 3);
        QCOMPARE(topics({"--alter", "--partitions", "5"}).exitCode, 0);
        QCOMPARE(count(), 5);

        m_pulsar.ask("subscribe", {{"topic", topic}, {"name", "holder"}});
        VERIFY_HAS(topics({"--delete"}).err, "is in use");
        m_pulsar.ask("close", {{"name", "holder"}});
        QCOMPARE(topics({"--delete"}).exitCode, 0);
        QCOMPARE(m_pulsar.ask("topics", {{"name", "shop/eu"}}).toVariant().toStringList().filter("größe"),
                 QStringList());
        VERIFY_HAS(m_pulsar.cli({"topics", "--create", "--topic", "shop/us/x"}).err,
                   "namespace shop/us does not exist");
        VERIFY_HAS(
            m_pulsar.cli({"topics", "--alter", "--partitions", "2", "--topic", m_pulsar.newTopic("plain", 0)}).err,
            "not a partitioned topic");
    }

    void ratesCountWhatTheBrokerCountsAndAnUnloadIsAGap()
    {
        const QString topic = m_pulsar.newTopic("rates", 2);
        Workspace workspace(m_pulsar.connect(),
                            {std::chrono::milliseconds(200), [&](const Topic& each) { return each.name == topic; }});
        const Sample& sample = workspace.rates().lastSample();
        AWAIT(!sample.records.empty() && sample.records[0] == 0);
        std::int64_t records = 0;
        double bytes = 0;
        int gaps = 0;
        connect(&workspace.rates(), &Poller::updated, this, [&] {
            gaps += sample.records[0] == unknownOffset ? 1 : 0;
            records += std::max<std::int64_t>(sample.records[0], 0);
            bytes += sample.records[0] > 0
                         ? sample.byteFrame->rates[0] / sample.frame->rates[0] * static_cast<double>(sample.records[0])
                         : 0;
        });
        m_pulsar.send(topic + "-partition-0", numberedMessages(500), {{"batch", 50}});
        AWAIT_EQUAL(records, 500);
        QCOMPARE(qRound(bytes), statsOf(topic, 0)["bytesInCounter"].toInt());
        // One reply can count all 500 messages while some are not stored yet, so the size needs a later sample.
        AWAIT_EQUAL(sample.counters[0].storedBytes, statsOf(topic, 0)["storageSize"].toInteger());

        gaps = 0;
        m_pulsar.ask("unload", {{"topic", topic + "-partition-0"}});
        AWAIT(gaps > 0 && sample.records[0] == 0);
        m_pulsar.send(topic + "-partition-0", numberedMessages(7));
        AWAIT_EQUAL(records, 507);
    }

    void javaPutsKeysWhereTheLabSays()
    {
        QJsonArray messages = numberedMessages(400);
        for (const char* key : {"", " padded ", "thingäöüÄÖÜ", "日本語🔥", "polygenelubricants"}) {
            messages.append(QJsonObject{{"key", key}});
        }
        for (const auto& [hash, id] :
             {std::pair{"JavaStringHash", "pulsar-java"}, {"Murmur3_32Hash", "pulsar-murmur3"}}) {
            const QString topic = m_pulsar.newTopic("keys", 7);
            m_pulsar.ask("subscribe", {{"topic", topic}, {"name", hash}});
            m_pulsar.send(topic, messages, {{"hash", hash}, {"batch", 20}});
            for (const QJsonValue message : m_pulsar.receive(hash, messages.size())) {
                QCOMPARE(must(findPartitioner(id))->place(message["key"].toString().toStdString(), 7).value_or(-1),
                         message["partition"].toInt());
            }
            m_pulsar.ask("close", {{"name", hash}});
        }
    }

    void consumersReceiveWhatTheLabSays()
    {
        // With eleven, their order as text differs from their order as numbers.
        QCOMPARE(m_pulsar.mispredicted("Failover", "pulsar-failover", 11).mid(0, 5), QStringList());
        QCOMPARE(m_pulsar.mispredicted("Key_Shared", "pulsar-key-shared", 4).mid(0, 5), QStringList());
    }

    void labRunsMatchTheirPredictionAndLeaveNothing()
    {
        const QJsonValue before = m_pulsar.ask("topics", {{"name", defaultNamespace}});
        Scenario scenario{.partitions = 5,
                          .workload = {.records = 1000},
                          .partitioners = {"pulsar-java", "pulsar-murmur3", "pulsar-custom"},
                          .run = {.paced = false}};
        const auto run = [&] { return must(runLab(m_cluster, scenario, {}, [](const LabRun&) {}, {})); };
        const LabRun keyed = run();
        QCOMPARE(keyed.trials.size(), 3);
        for (const Trial& trial : keyed.trials) {
            QVERIFY2(trial.matches() && trial.readBack->records == 1000,
                     qPrintable(trial.plan.label + trial.error.value_or(Error()).text()));
        }
        scenario.workload.pattern = KeyPattern::None;
        scenario.partitioners = {"pulsar-java-unbatched", "pulsar-java-single", "pulsar-java"};
        const LabRun keyless = run();
        QCOMPARE(keyless.trials[0].observed, std::vector<std::int64_t>(5, 200));
        QCOMPARE(std::ranges::count(keyless.trials[1].observed, 1000), 1);
        QCOMPARE(Load::of(keyless.trials[2].observed).sum, 1000);
        QVERIFY(keyless.trials[2].recordsPerBatch() > 1 && !keyless.leftover);
        scenario.workload = {.pattern = KeyPattern::Sampled,
                             .sampled = {QByteArray("a"), QByteArray("b")},
                             .contents = std::make_shared<Contents>(
                                 2, std::make_shared<RecordContent>(RecordContent{"real", {{"h", "1"}}}))};
        scenario.partitioners = QStringList{"pulsar-java"};
        QVERIFY(run().trials[0].matches());
        QCOMPARE(m_pulsar.ask("topics", {{"name", defaultNamespace}}), before);
    }

    void aStuckSubscriptionNamesItsConsumerAndThePastAddsUp()
    {
        const QString topic = m_pulsar.newTopic("stuck", 1);
        m_pulsar.ask(
            "subscribe",
            {{"topic", topic}, {"name", "stuck"}, {"type", "Key_Shared"}, {"consumers", 3}, {"stuck", "key-7"}});
        const qint64 fromMs = Clock::epochMs();
        const QString id = m_pulsar.send(topic, numberedMessages(40)).at(7).section(':', 0, 1);
        QString consumer;
        for (const QJsonValue message : m_pulsar.receive("stuck", 40)) {
            consumer =
                message["key"] == "key-7" ? QString("consumer%1").arg(message["consumer"].toInt() + 1) : consumer;
        }
        Workspace workspace(m_pulsar.connect(), {.adaptive = true});
        workspace.problems().start();
        const auto stuck = [&] {
            const auto& problems = workspace.problems().problems();
            const auto found = std::ranges::find(problems, topic, &Problem::topic);
            return found == problems.end() ? QString() : found->statement + ' ' + found->evidence;
        };
        AWAIT_WITHIN(60s, !stuck().isEmpty());
        VERIFY_HAS(stuck(),
                   QString("Subscription stuck is stuck on partition 0 of %1, at %2.").arg(shortName(topic), id));
        VERIFY_HAS(stuck(), "The oldest unread record is ");
        VERIFY_HAS(stuck(), "Consumer " + consumer + " on ");

        Load records;
        for (const QJsonObject& line :
             m_pulsar.cli({"rates", "--json", "--topic", topic, "--from-time", QString::number(fromMs)}).jsonLines()) {
            records.add(line["records"].toDouble(unknownNumber));
        }
        QCOMPARE(records.sum, 40);
        QCOMPARE(m_pulsar
                     .cli({"groups", "--reset-offsets", "--group", "stuck@" + topic, "--topic", topic, "--to-latest",
                           "--execute"})
                     .exitCode,
                 0);
        AWAIT_EQUAL(stuck(), "");
        m_pulsar.ask("close", {{"name", "stuck"}});
        QCOMPARE(m_pulsar.cli({"groups", "--delete", "--group", "stuck"}).exitCode, 0);
    }

    void subscriptionsShowWhatTheBrokerKnows()
    {
        const QString topic = m_pulsar.newTopic("shared", 2);
        m_pulsar.ask(
            "subscribe",
            {{"topic", topic}, {"name", "workers"}, {"type", "Key_Shared"}, {"consumers", 3}, {"acknowledge", false}});
        m_pulsar.send(topic, numberedMessages(40));
        m_pulsar.receive("workers", 40);
        QCOMPARE(groups({"--describe", "--group", "workers", "--state"})[0]["protocol"], "Key_Shared");
        for (const QJsonObject& row : groups({"--describe", "--group", "workers@" + topic})) {
            QCOMPARE(row["lag"], statsOf(topic, row["partition"].toInt())["subscriptions"]["workers"]["msgBacklog"]);
        }
        const auto members = groups({"--describe", "--group", "workers", "--members"});
        QCOMPARE(members.size(), 3);
        int unacknowledged = 0;
        for (const QJsonValue consumer : statsOf(topic, 0)["subscriptions"]["workers"]["consumers"].toArray()) {
            const QJsonObject& member = members[consumer["consumerName"].toString().right(1).toInt() - 1];
            QVERIFY(!consumer["keyHashRangeArrays"].toArray().isEmpty());
            QCOMPARE(member["hash_ranges"][0]["ranges"], consumer["keyHashRangeArrays"]);
            unacknowledged += member["unacknowledged"].toInt();
        }
        QCOMPARE(unacknowledged, 40);
        VERIFY_HAS(m_pulsar.cli({"groups", "--delete", "--group", "workers"}).err, "has consumers");
        m_pulsar.ask("close", {{"name", "workers"}});
        QCOMPARE(m_pulsar.cli({"groups", "--delete", "--group", "workers"}).exitCode, 0);
        QVERIFY(statsOf(topic, 0)["subscriptions"].toObject().isEmpty());
    }

    void aResetWarnsOfWhatWasAcknowledgedOutOfTurn()
    {
        const QString topic = m_pulsar.newTopic("holes", 1);
        m_pulsar.ask("subscribe", {{"topic", topic}, {"name", "holes"}, {"type", "Shared"}, {"stuck", "key-0"}});
        m_pulsar.send(topic, numberedMessages(15));
        AWAIT_EQUAL(statsOf(topic, 0)["subscriptions"]["holes"]["msgBacklog"].toInt(), 1);
        VERIFY_HAS(
            groups({"--reset-offsets", "--group", "holes", "--all-topics", "--to-earliest"})[0]["note"].toString(),
            "Up to 14 acknowledged");
    }

    void aResetCursorIsWhereAConsumerGoesOn()
    {
        const QString topic = m_pulsar.newTopic("reset", 1);
        const QString name = "50% off+tax @home";
        const auto attach = [&](bool acknowledge) {
            m_pulsar.ask("subscribe", {{"topic", topic}, {"name", name}, {"acknowledge", acknowledge}});
        };
        attach(false);
        m_pulsar.ask("close", {{"name", name}});
        m_pulsar.send(topic, numberedMessages(4));
        // The rest go to another ledger.
        m_pulsar.ask("unload", {{"topic", topic}});
        const QString between = QString::number(QDateTime::currentMSecsSinceEpoch());
        const QStringList ids = m_pulsar.send(topic, numberedMessages(6));
        const auto backlogAfter = [&](const QStringList& target) {
            groups(QStringList{"--reset-offsets", "--group", name, "--topic", topic + ":0"} + target);
            return statsOf(topic, 0)["subscriptions"][name]["msgBacklog"].toInt();
        };
        QCOMPARE(backlogAfter({"--to-latest"}), 10);
        QCOMPARE(backlogAfter({"--to-latest", "--execute"}), 0);
        QCOMPARE(backlogAfter({"--shift-by", "-7", "--execute"}), 7);
        QCOMPARE(backlogAfter({"--to-earliest", "--execute"}), 10);
        QCOMPARE(backlogAfter({"--to-datetime", between, "--execute"}), 6);
        QCOMPARE(backlogAfter({"--to-offset", ids[4], "--execute"}), 2);
        VERIFY_HAS(
            m_pulsar.cli({"groups", "--reset-offsets", "--group", name, "--all-topics", "--to-offset", "99999:1:0"})
                .out,
            "does not contain that message id");
        attach(true);
        QCOMPARE(m_pulsar.receive(name, 1)[0].toObject()["value"].toString(), "value-4");
    }

    void aStoppedResetTellsWhichCursorsMoved()
    {
        const QString topic = m_pulsar.newTopic("stopped", 4);
        m_pulsar.ask("subscribe", {{"topic", topic}, {"name", "slow"}, {"acknowledge", false}});
        for (int partition = 0; partition < 4; ++partition) {
            m_pulsar.send(QString("%1-partition-%2").arg(topic).arg(partition), numberedMessages(5));
        }
        const QString group = "slow@" + shortName(topic);
        const ResetPlan plan = must(planReset(*m_cluster, {.group = group, .to = ResetRequest::To::Latest}, {}));

        const auto firstCursorHasMoved = [&] {
            return must(m_cluster->groups()->commits({group}, {}).front()).at(plan[0].place) == *plan[0].target;
        };
        const auto dialer = std::make_shared<StoppingDialer>(firstCursorHasMoved);
        const GatedCluster cluster = must(connectTo(m_pulsar.profile(), {}, {dialer})).cluster;

        const ResetPlan applied = must(applyReset(cluster, group, plan, dialer->token()));
        QCOMPARE(m_pulsar.ask("stats", {{"topic", topic}})["subscriptions"]["slow"]["msgBacklog"].toInt(-1), 15);
        QVERIFY(applied[0].applied->has_value());
        QCOMPARE(applied[3].remark(), "Stopped before this partition was reset.");
        const Activity logged = must(ActivityLog().newest()).front();
        QCOMPARE(logged.outcome, ChangeOutcome::Partial);
        QCOMPARE(logged.detail.section('.', 0, 0), "1 of 4 partitions reset, 3 not tried");
    }
};

QTEST_GUILESS_MAIN(PulsarTopicsTest)
#include "topics_test.moc"
