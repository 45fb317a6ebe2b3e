#include "models/cluster/changes.h"
#include "models/cluster/logged_producer.h"
#include "models/groups/group_changes.h"
#include "models/lab/lab_run.h"
#include "models/lab/scratch_topic.h"
#include "models/messages/importer.h"
#include "models/tables/activity_tables.h"
#include "tests/support/acl_changes.h"
#include "tests/support/driven_clock.h"
#include "tests/support/memory_cluster.h"
#include "tests/support/programs.h"

#include <future>

using namespace topicscope;
using namespace topicscope::test;
using namespace std::chrono_literals;

namespace {

using Call = MemoryCluster::Call;

static_assert(!std::is_constructible_v<Permit, QString> && !std::is_copy_constructible_v<Permit> &&
                  !std::is_default_constructible_v<Permit>,
              "Only the gate makes a permit");

/// The topic "orders" has three partitions of 100 records, and the group "billing" has read 10, 20 and 30 of them.
struct Rig {
    DrivenClock clock;
    std::shared_ptr<MemoryCluster> memory = std::make_shared<MemoryCluster>();
    ActivityLog log{scratchPath("activity.jsonl")};
    GatedCluster cluster = memory->connect(log).cluster;

    Rig()
    {
        memory->addTopic("orders", 3);
        for (const int partition : {0, 1, 2}) {
            memory->append("orders", partition, 100);
            memory->setCommit("billing", {"orders", partition}, 10 * (partition + 1));
        }
    }

    [[nodiscard]] Activity newest() const { return must(log.newest()).front(); }
    [[nodiscard]] ResetPlan plan() const { return must(planReset(*cluster, {.group = "billing"}, {})); }
};

} // namespace

class GateTest : public QObject {
    Q_OBJECT

private slots:
    void theIntentIsLoggedBeforeTheCall()
    {
        Rig rig;
        std::optional<Activity> during;
        rig.memory->inject(Call::DeleteTopic, [&](const std::stop_token&) {
            during = rig.newest();
            return Result<>();
        });
        VERIFY_OK(deleteTopic(rig.cluster, "orders", {}));
        QCOMPARE(during->action, "Delete topic orders");
        QCOMPARE(during->outcome, ChangeOutcome::Unknown);
        QCOMPARE(during->values.front(), (ValueChange{"partitions", "3"}));
        QCOMPARE(must(rig.log.newest()).size(), 1U);
        QCOMPARE(rig.newest().outcome, ChangeOutcome::Done);
    }

    void eachChangeLogsWhatItReplaces()
    {
        Rig rig;
        using Values = std::vector<ValueChange>;
        must(createTopic(rig.cluster, {"t", 1, {}, {{"retention.ms", "5000"}, {"my.password", "hunter2"}}}, {}));
        must(setTopicConfig(rig.cluster, "t", "retention.ms", "9000", {}));
        QCOMPARE(rig.newest().values, (Values{{"retention.ms", "5000", "9000"}}));
        must(setTopicConfig(rig.cluster, "t", "my.password", "hunter3", {}));
        must(growTopic(rig.cluster, "t", 4, {}));
        QCOMPARE(rig.newest().values, (Values{{"partitions", "1", "4"}}));
        must(deleteTopic(rig.cluster, "t", {}));
        QCOMPARE(rig.newest().values, (Values{{"partitions", "4"},
                                              {"replication factor", "1"},
                                              {"my.password", "(hidden)"},
                                              {"retention.ms", "9000"}}));
        QVERIFY(!contentOf(rig.log.path()).contains("hunter"));

        must(deleteRecords(rig.cluster, {"orders", 1}, 7, {}));
        QCOMPARE(rig.newest().values, (Values{{"start of orders:1", "0", "7"}}));
        must(deleteGroup(rig.cluster, "billing", {}));
        QCOMPARE(rig.newest().values, (Values{{"orders:0", "10"}, {"orders:1", "20"}, {"orders:2", "30"}}));
    }

    void oldValuesThatCannotBeReadAreLoggedAsSuch()
    {
        Rig rig;
        using Values = std::vector<ValueChange>;
        const auto refusal = [](const std::stop_token&) { return fail(ErrorKind::NotAuthorized, "Refused."); };
        rig.memory->addTopic("spare", 1);
        rig.memory->inject(Call::ReadConfigs, refusal);
        rig.memory->inject(Call::ReadCommits, refusal);
        must(setTopicConfig(rig.cluster, "spare", "retention.ms", "9000", {}));
        QCOMPARE(rig.newest().values, (Values{{"retention.ms", "(not read)", "9000"}}));
        must(deleteTopic(rig.cluster, "spare", {}));
        QCOMPARE(rig.newest().values.back(), (ValueChange{"configs", "(not read)"}));
        must(deleteGroup(rig.cluster, "billing", {}));
        QCOMPARE(rig.newest().values, (Values{{"offsets", "(not read)"}}));

        rig.memory->inject(Call::Metadata, refusal);
        must(growTopic(rig.cluster, "orders", 4, {}));
        QCOMPARE(rig.newest().values, (Values{{"partitions", "(not read)", "4"}}));
        must(deleteTopic(rig.cluster, "orders", {}));
        QCOMPARE(rig.newest().values, (Values{{"partitions and configs", "(not read)"}}));
    }

    void activitySaysHowManyValuesWereLeftOut()
    {
        const Rig rig;
        must(rig.cluster.gate().pass({"Reset", std::vector(limits::loggedValues + 7, ValueChange{"p", "1", "0"})}, {},
                                     [](const Permit&) { return Result<>(); }));
        VERIFY_HAS(activityText(rig.newest(), rig.cluster.gate()), "first 10,000 old values were logged, and 7 more");
    }

    void anElectionKeepsRefusalsApartFromSilence()
    {
        const Election election{{0, 1}, {{2, {ErrorKind::Other}}, {3, {ErrorKind::TimedOut}}}};
        QCOMPARE(election.summary(), "2 leaders moved. 1 could not be moved. The outcome of 1 is unknown.");
    }

    void aTimedRunIsDoneOnlyIfItWasNotStopped_data()
    {
        QTest::addColumn<bool>("stopped");
        QTest::addColumn<int>("records");
        QTest::addColumn<ChangeOutcome>("outcome");
        QTest::addColumn<QString>("detail");
        QTest::newRow("ran to its end") << false << 2 << ChangeOutcome::Done << "2 records delivered";
        QTest::newRow("stopped") << true << 2 << ChangeOutcome::Partial
                                 << "2 records delivered, stopped before the planned 60 s";
        QTest::newRow("stopped at once") << true << 0 << ChangeOutcome::Failed
                                         << "0 records delivered, stopped before the planned 60 s";
    }

    void aTimedRunIsDoneOnlyIfItWasNotStopped()
    {
        const QFETCH(bool, stopped);
        const QFETCH(int, records);
        const Rig rig;
        const std::stop_source stop;
        auto producer = must(openProducer(rig.cluster, "orders", {}, {.seconds = 60}, {}));
        for (int record = 0; record < records; ++record) {
            QVERIFY(producer->send({.value = "x"}, {}));
        }
        if (stopped) {
            stop.request_stop();
        }
        producer->finish(stop.get_token());
        producer.reset();
        QTEST(rig.newest().outcome, "outcome");
        QTEST(rig.newest().detail, "detail");
    }

    void readOnlyBlocksEachChangeBeforeItReachesTheCluster()
    {
        Rig rig;
        const GatedCluster cluster = rig.memory->connect(rig.log, true).cluster;
        const auto errors = {firstError(createTopic(cluster, {"t"}, {})),
                             firstError(growTopic(cluster, "orders", 9, {})),
                             firstError(deleteTopic(cluster, "orders", {})),
                             firstError(setTopicConfig(cluster, "orders", "k", "v", {})),
                             firstError(deleteRecords(cluster, {"orders", 0}, 1, {})),
                             firstError(deleteGroup(cluster, "billing", {})),
                             firstError(applyReset(cluster, "billing", rig.plan(), {})),
                             firstError(sendOne(cluster, "orders", {}, 0, {}))};
        for (const auto& error : errors) {
            QVERIFY(error && error->kind == ErrorKind::ReadOnly);
        }
        QCOMPARE(std::ranges::count(must(rig.log.newest()), ChangeOutcome::Blocked, &Activity::outcome),
                 std::ssize(errors));
        for (const Call call : {Call::CreateTopic, Call::GrowTopic, Call::DeleteTopic, Call::SetConfig,
                                Call::DeleteRecords, Call::DeleteGroup, Call::CommitPartition, Call::Send}) {
            QCOMPARE(rig.memory->count(call), 0);
        }
    }

    void aMissingInterfaceIsRefusedByName()
    {
        const Rig rig;
        QCOMPARE(deleteAcl(rig.cluster, {}).error().summary, "Topicscope cannot change ACLs on this cluster.");
    }

    void anUnansweredChangeHasAnUnknownOutcome_data()
    {
        QTest::addColumn<bool>("stopped");
        QTest::newRow("timed out") << false;
        QTest::newRow("stopped") << true;
    }

    void anUnansweredChangeHasAnUnknownOutcome()
    {
        const QFETCH(bool, stopped);
        Rig rig;
        rig.memory->inject(Call::DeleteTopic, MemoryCluster::timingOut(15s));
        const std::stop_source stop;
        auto deletion =
            std::async(std::launch::async, [&] { return deleteTopic(rig.cluster, "orders", stop.get_token()); });
        rig.clock.awaitSleepers(1);
        const bool inProgress = rig.cluster.gate().inProgress(rig.newest().id);
        if (stopped) {
            stop.request_stop();
        } else {
            rig.clock.advance(15s);
        }
        QCOMPARE(deletion.get().error().kind, ErrorKind::OutcomeUnknown);
        QVERIFY(inProgress && !rig.cluster.gate().inProgress(rig.newest().id));
        QVERIFY(rig.newest().finished);
        QCOMPARE(rig.newest().outcome, ChangeOutcome::Unknown);
    }

    void aChangeThatCertainlyFailedReplacesNoValue_data()
    {
        QTest::addColumn<Error>("error");
        QTest::newRow("refused") << Error{ErrorKind::NotAuthorized, "No."};
        QTest::newRow("timed out before it was sent") << unsent({ErrorKind::TimedOut, "No answer."});
    }

    void aChangeThatCertainlyFailedReplacesNoValue()
    {
        const QFETCH(Error, error);
        const Rig rig;
        const auto result = rig.cluster.gate().pass({"Reset", {{"orders:0", "10", "0"}}, 3}, {},
                                                    [&](const Permit&) { return Result<>(Failure(error)); });
        QCOMPARE(result.error(), error);
        QCOMPARE(rig.newest().outcome, ChangeOutcome::Failed);
        QCOMPARE(*rig.newest().counts, (ChangeCounts{.requested = 3, .failed = 3}));
        QVERIFY(rig.newest().values.empty());
    }

    void aChangeInDoubtKeepsItsCountsAndOldValues_data()
    {
        QTest::addColumn<Error>("error");
        QTest::newRow("no answer") << Error{ErrorKind::TimedOut, "No answer."};
        QTest::newRow("an inconclusive answer") << Error{.summary = "Not replicated.", .inconclusive = true};
    }

    void aChangeInDoubtKeepsItsCountsAndOldValues()
    {
        const QFETCH(Error, error);
        const Rig rig;
        const std::vector<ValueChange> values{{"orders:0", "10", "0"}};
        QVERIFY(!rig.cluster.gate().pass({"Reset", values, 3}, {},
                                         [&](const Permit&) { return Result<>(Failure(error)); }));
        QCOMPARE(rig.newest().outcome, ChangeOutcome::Unknown);
        QCOMPARE(*rig.newest().counts, (ChangeCounts{.requested = 3, .unknown = 3}));
        QCOMPARE(rig.newest().values, values);
    }

    void aStopWhileTheOldValuesAreReadChangesNothing()
    {
        Rig rig;
        const std::stop_source stop;
        rig.memory->inject(Call::Metadata, [&](const std::stop_token&) {
            stop.request_stop();
            return cancelled();
        });
        QCOMPARE(deleteTopic(rig.cluster, "orders", stop.get_token()).error().kind, ErrorKind::Cancelled);
        QCOMPARE(rig.memory->topicNames(), QStringList("orders"));
        QVERIFY(must(rig.log.newest()).empty());
    }

    void anImportThatEndsEarlyIsPartial_data()
    {
        QTest::addColumn<ErrorKind>("kind");
        QTest::addColumn<QString>("detail");
        QTest::newRow("stopped") << ErrorKind::Cancelled << "182 of 1,000 records delivered, 818 not sent";
        QTest::newRow("refused") << ErrorKind::InvalidInput
                                 << "182 of 1,000 records delivered, 1 failed, 817 not sent. No.";
        QTest::newRow("timed out") << ErrorKind::TimedOut
                                   << "182 of 1,000 records delivered, 1 unknown, 817 not sent. No.";
    }

    void anImportThatEndsEarlyIsPartial()
    {
        const QFETCH(ErrorKind, kind);
        Rig rig;
        const std::stop_source stop;
        rig.memory->inject(Call::Send, [&](const std::stop_token&) -> Result<> {
            if (rig.memory->count(Call::Send) <= 182) {
                return {};
            }
            stop.request_stop();
            return fail(kind, "No.");
        });
        const ImportRequest request{.file = {scratchFile("lines", QByteArray("x\n").repeated(1000)), FileFormat::Lines},
                                    .topic = "orders",
                                    .partitioner = must(findPartitioner("java")),
                                    .partition = 0};
        const ImportStatus status = must(runImport(rig.cluster, request, [](const ImportStatus&) {}, stop.get_token()));
        QCOMPARE(status.report.unknown(), rig.newest().counts->unknown);
        QCOMPARE(status.shortfall().contains("1 record may or may not be stored: No."), kind == ErrorKind::TimedOut);
        QCOMPARE(rig.memory->endOf({"orders", 0}), 100 + 182);
        QCOMPARE(rig.newest().outcome, ChangeOutcome::Partial);
        QTEST(rig.newest().detail, "detail");
    }

    void aResetRefusedForOnePartitionIsPartial()
    {
        Rig rig;
        const ResetPlan plan = rig.plan();
        rig.memory->setCommit("billing", {"orders", 0}, 11);
        rig.memory->inject(Call::CommitPartition, [&](const std::stop_token&) {
            return rig.memory->count(Call::CommitPartition) == 2 ? fail(ErrorKind::NotAuthorized, "Refused.")
                                                                 : Result<>();
        });
        QCOMPARE(resetOutcome(must(applyReset(rig.cluster, "billing", plan, {}))),
                 "Reset and read back 2 partitions. 1 failed.");
        QCOMPARE(rig.newest().outcome, ChangeOutcome::Partial);
        QCOMPARE(rig.newest().detail, "2 of 3 partitions reset, 1 failed. orders:1: Refused.");
        // The commit that moved after the preview is the one that was replaced.
        QCOMPARE(rig.newest().values, (std::vector<ValueChange>{{"orders:0", "11", "0"}, {"orders:2", "30", "0"}}));
    }

    void aPartitionThatThePreviewRefusedCountsToo()
    {
        Rig rig;
        rig.memory->addTopic("orders", 4);
        const ResetPlan plan =
            must(planReset(*rig.cluster, {.group = "billing", .to = ResetRequest::To::Shift, .value = 1}, {}));
        must(applyReset(rig.cluster, "billing", plan, {}));
        QCOMPARE(rig.newest().counts, (ChangeCounts{4, 3, 1}));
        QCOMPARE(rig.newest().outcome, ChangeOutcome::Partial);
    }

    void aStoppedResetTellsWhatMoved()
    {
        Rig rig;
        const std::stop_source stop;
        rig.memory->inject(Call::CommitPartition, [&](const std::stop_token&) -> Result<> {
            if (rig.memory->count(Call::CommitPartition) < 2) {
                return {};
            }
            stop.request_stop();
            return cancelled();
        });
        const ResetPlan applied = must(applyReset(rig.cluster, "billing", rig.plan(), stop.get_token()));
        QCOMPARE(rig.memory->commitOf("billing", {"orders", 0}), 0);
        VERIFY_HAS(applied[0].remark(), "The offset was reset, but could not be read back");
        VERIFY_HAS(applied[1].remark(), "Outcome unknown");
        QCOMPARE(applied[2].remark(), "Stopped before this partition was reset.");
        QCOMPARE(rig.newest().counts, (ChangeCounts{3, 1, 0, 1}));
        QCOMPARE(rig.newest().outcome, ChangeOutcome::Partial);
    }

    void aScratchTopicThatIsCreatedLateIsRemoved()
    {
        Rig rig;
        rig.memory->inject(Call::CreateTopic, MemoryCluster::timingOut(15s));
        std::promise<QString> name;
        auto run = std::async(std::launch::async, [&] {
            return runLab(rig.cluster, {.workload = {.records = 10}}, {},
                          [&](const LabRun& planned) { name.set_value(planned.topic); }, {});
        });
        const QString topic = name.get_future().get();
        for (const auto step : {15s, 1s}) {
            rig.clock.awaitSleepers(1);
            rig.clock.advance(step);
        }
        rig.clock.awaitSleepers(1);
        rig.memory->addTopic(topic, 12);
        rig.clock.advance(500ms);
        VERIFY_HAS(run.get().error().advice, "has been removed");
        QCOMPARE(rig.memory->topicNames(), QStringList("orders"));
    }

    void anUnansweredRemovalOfAScratchTopicIsNotRepeatedAfterAStop()
    {
        Rig rig;
        rig.memory->inject(Call::DeleteTopic, [](const std::stop_token&) { return fail(ErrorKind::TimedOut, ""); });
        const std::stop_source stop;
        QVERIFY(!removeScratchTopic(rig.cluster, {"orders"}, stop.get_token()));
        QCOMPARE(rig.memory->count(Call::DeleteTopic), 3);
        stop.request_stop();
        VERIFY_HAS(removeScratchTopic(rig.cluster, {"orders"}, stop.get_token()).error().summary,
                   "orders could not be removed");
        QCOMPARE(rig.memory->count(Call::DeleteTopic), 4);
    }

    void aLogThatCannotBeWrittenIsReportedAndBlocksNothing()
    {
        Rig rig;
        const GatedCluster cluster = rig.memory->connect(ActivityLog(scratchFile("file") + "/log")).cluster;
        QTest::ignoreMessage(QtWarningMsg, QRegularExpression("cannot be written"));
        VERIFY_OK(deleteTopic(cluster, "orders", {}));
        VERIFY_HAS(cluster.gate().logProblem()->summary, "cannot be written");
    }

    void aLogOfVersionOneOpensDespiteATornLine()
    {
        const QByteArray sample = contentOf(SOURCE_DIR "/tests/samples/activity-v1.jsonl");
        const ActivityLog log(scratchFile("log", sample + sample + sample.left(30)));
        VERIFY_OK(log.add({.action = "New", .outcome = ChangeOutcome::Done}));
        const auto entries = must(log.newest());
        QCOMPARE(entries.size(), 4U);
        QCOMPARE(entries[0].action, "New");
        VERIFY_HAS(entries[1].action, "damaged");
        QCOMPARE(entries[3].outcome, ChangeOutcome::Unknown);
        QCOMPARE(entries[3].detail, "The cluster did not answer in time.");
        QCOMPARE(entries[3].time.toMSecsSinceEpoch(), 1'767'323'045'678);
    }

    void aLogOfVersionTwoJoinsEachIntentToItsOutcome()
    {
        const auto entries = must(ActivityLog(SOURCE_DIR "/tests/samples/activity-v2.jsonl").newest());
        QCOMPARE(entries.size(), 2U);
        QVERIFY(!entries[0].finished);
        QCOMPARE(outcomeNames[static_cast<int>(entries[0].outcome)], "outcome unknown");
        QCOMPARE(entries[1].outcome, ChangeOutcome::Partial);
        QCOMPARE(entries[1].counts, (ChangeCounts{2, 1, 1}));
        QCOMPARE(entries[1].values, (std::vector<ValueChange>{{"orders:0", "120", "0"}}));
        QCOMPARE(entries[1].time.toMSecsSinceEpoch(), 1'767'323'045'678);
    }
};

QTEST_GUILESS_MAIN(GateTest)
#include "gate_test.moc"
