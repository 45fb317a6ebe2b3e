#include "models/cluster/changes.h"
#include "models/groups/lag_cause.h"
#include "models/kafka/kafka_dialect.h"
#include "models/problems/cluster_checks.h"
#include "models/tables/group_tables.h"
#include "models/workspace/prometheus.h"
#include "tests/support/driven_clock.h"
#include "tests/support/programs.h"
#include "tests/unit/watched_orders.h"

#include <QDir>
#include <QRandomGenerator>
#include <QStandardPaths>

using namespace topicscope;
using namespace topicscope::test;
using namespace std::chrono_literals;

namespace {

using Call = MemoryCluster::Call;

} // namespace

class ProblemsTest : public QObject {
    Q_OBJECT

private slots:
    void init()
    {
        QDir(QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/topicscope/watch")
            .removeRecursively();
    }

    void tenMinutesOfHealthyTrafficRaiseNothing()
    {
        WatchedOrders rig;
        rig.addGroup("prompt", {});
        rig.addGroup("every-25-s", {.commitSeconds = 25});
        rig.addGroup("flink", {.commitSeconds = 45}, false);
        rig.addGroup("slow-checkpoints", {.commitSeconds = 180}, false);
        QRandomGenerator random(18);
        for (int step = 0; step < 60; ++step) {
            const int rate = step % 13 == 5 ? 2000 : random.bounded(50, 250);
            rig.rates = {rate, rate, random.bounded(2)};
            rig.run(10s);
        }
        QCOMPARE(rig.log, QStringList());
        QVERIFY(!rig.workspace->problems().warmingUp());
        QCOMPARE(rig.workspace->problems().blindSpots(), QStringList());
    }

    void aStallOnAQuietPartitionIsStuckUntilItsCommitMoves()
    {
        WatchedOrders rig;
        rig.addGroup("billing", {});
        rig.run(20s);
        rig.readers["billing"].stalled = {2};
        rig.run(28s);
        QCOMPARE(rig.log, QStringList());
        rig.run(10s);
        QCOMPARE(rig.only().statement, "Group billing is stuck on partition 2 of orders, at offset 240.");
        QCOMPARE(rig.only().offset, 240);
        VERIFY_HAS(rig.only().evidence, "The partition is assigned to worker on 10.0.0.1.");
        QCOMPARE(rig.groupCell("Status"), "▲ stuck");
        // The record at the commit was written at second 20, and the group was last read within the last five seconds.
        const double age = rig.workspace->groups().find("billing")->progress.lagSeconds(quiet);
        QVERIFY2(age >= 33 && age <= 38, qPrintable(rig.groupCell("Behind")));

        rig.readers.clear();
        rig.setMember("billing", "");
        rig.run(20s);
        VERIFY_HAS(rig.only().evidence, "The group has no consumers now");
        rig.memory->setCommit("billing", quiet, 241);
        rig.run(10s);
        QCOMPARE(rig.log, (QStringList{"+stuck-partition billing orders 2", "-stuck-partition billing orders 2"}));
    }

    void aPartitionThatWaitsForItsTurnIsNotStuck()
    {
        WatchedOrders rig;
        rig.rates = {100, 100, 100};
        rig.addGroup("billing", {.recordsPerSecond = 150, .turnSeconds = 70});
        for (int partition = 0; partition < 3; ++partition) {
            rig.memory->appendNow({"orders", partition}, 20'000);
        }
        rig.run(600s);
        QCOMPARE(rig.log, QStringList("+lag-growing billing orders"));
        VERIFY_HAS(rig.only().evidence, "Consumers read about 150 msg/s, while producers write 300 msg/s.");

        // Read side by side, two partitions are no excuse for the third.
        rig.readers["billing"] = {.recordsPerSecond = 50, .stalled = {2}};
        rig.run(50s);
        QVERIFY2(rig.log.contains("+stuck-partition billing orders 2"), qPrintable(rig.log.join(", ")));
    }

    void lostRecordsAreCountedAndOutlastTheReset()
    {
        WatchedOrders rig;
        rig.rates = {100, 100, 100};
        rig.addGroup("billing", {.recordsPerSecond = 50});
        rig.memory->setCommit("given-up", quiet, 0);
        rig.run(90s);
        rig.readers["billing"].stalled = {2};
        must(deleteRecords(rig.workspace->cluster(), quiet, rig.memory->commitOf("billing", quiet) + 700, {}));
        rig.run(15s);
        QCOMPARE(rig.log, (QStringList{"+lag-growing billing orders", "+records-lost billing orders"}));
        const LagTotal total = rig.workspace->groups().find("billing")->lag.total();
        QVERIFY(total.overtaken > 0 && total.unread() > 3 * 4500);
        VERIFY_HAS(prometheusText(*rig.workspace),
                   QString(R"(group="billing",topic="orders"} %1)").arg(total.unread()));

        rig.readers["billing"] = {};
        rig.run(100s);
        QCOMPARE(rig.only().statement, "Group billing has lost unread records of orders.");
        QCOMPARE(rig.only().evidence, "In partition 2, 700 offsets were deleted before the group had committed them. "
                                      "The group has since moved past the gap.");
        rig.run(40s);
        QCOMPARE(rig.workspace->problems().activeCount(), 0);
    }

    void aQuietHotPartitionTakesLongerToProve()
    {
        WatchedOrders rig;
        // A producer without keys fills one partition after the other.
        for (int turn = 0; turn < 12; ++turn) {
            rig.rates = {};
            rig.rates[turn % 3] = 10;
            rig.run(40s);
        }
        QCOMPARE(rig.log, QStringList());
        rig.rates = {5, 40, 5};
        rig.run(240s);
        QCOMPARE(rig.log, QStringList("+hot-partition orders"));
    }

    void aGroupWithoutMembersIsJudgedByItsCheckpoints()
    {
        WatchedOrders rig;
        rig.addGroup("flink", {.commitSeconds = 60}, false);
        rig.run(130s);
        rig.readers["flink"].stalled = {2};
        rig.run(90s);
        QCOMPARE(rig.log, QStringList());
        rig.run(40s);
        QCOMPARE(rig.log, QStringList("+stuck-partition flink orders 2"));
    }

    void rareCommitsOfMembersAreLearned()
    {
        WatchedOrders rig;
        rig.addGroup("batch", {.commitSeconds = 60});
        rig.run(70s);
        rig.log.clear();
        rig.run(160s);
        QCOMPARE(rig.groupCell("Status"), "between commits");
        rig.setMember("batch", "");
        rig.run(10s);
        rig.setMember("batch", "restarted");
        rig.run(200s);
        QCOMPARE(rig.log, QStringList());
    }

    void aCommitThatNeverCameIsStuckToo()
    {
        WatchedOrders rig;
        rig.addGroup("billing", {.stalled = {2}});
        rig.memory->dropCommit("billing", quiet);
        rig.run(60s);
        QCOMPARE(rig.only().statement, "Group billing is stuck on partition 2 of orders, with no commit yet.");
    }

    void oldCommitsOnAnotherTopicAreNoProblem()
    {
        WatchedOrders rig;
        rig.memory->addTopic("returns", 1);
        rig.memory->appendNow({"returns", 0}, 500);
        rig.addGroup("billing", {});
        rig.memory->setCommit("billing", {"returns", 0}, 3);
        rig.run(90s);
        QCOMPARE(rig.log, QStringList());
    }

    void anOpenTransactionIsBlamedInPlaceOfItsReader()
    {
        WatchedOrders rig;
        rig.addGroup("billing", {});
        rig.run(10s);
        rig.memory->begin("payments-1", 12, quiet);
        rig.run(100s);
        QCOMPARE(
            rig.only().statement,
            "The open transaction payments-1 of producer 12 blocks read_committed consumers of partition 2 of orders.");
        VERIFY_HAS(rig.only().evidence, "open for 2 min, starting at offset 120.");
        VERIFY_HAS(rig.only().evidence, "Groups waiting: billing. The transaction's timeout is 15 min.");
        QCOMPARE(rig.groupCell("Status"), "▲ open transaction");
        VERIFY_HAS(abortHangingTransaction(rig.workspace->cluster(), quiet, 120, {}).error().summary, "is not hanging");

        // The next transactions are as long, as those between Flink's checkpoints are.
        for (int checkpoint = 0; checkpoint < 3; ++checkpoint) {
            rig.memory->end(quiet);
            rig.memory->begin("payments-1", 12, quiet);
            rig.run(100s);
        }
        QCOMPARE(rig.log, (QStringList{"+open-transaction 12", "-open-transaction 12"}));
    }

    void onlyATransactionThatSurelyHangsIsAborted()
    {
        const auto memory = ordersCluster();
        const ActivityLog log(scratchPath("aborts"));
        const GatedCluster cluster = memory->connect(log).cluster;
        memory->begin({}, 7, quiet);
        memory->beforeListing = [] { return Error{ErrorKind::NotAuthorized, "Some are hidden."}; };
        VERIFY_HAS(abortHangingTransaction(cluster, quiet, 0, {}).error().summary, "not certain");
        memory->beforeListing = [] { return std::nullopt; };
        QCOMPARE(abortHangingTransaction(cluster, quiet, 5, {}).error().kind, ErrorKind::NotFound);
        QCOMPARE(abortHangingTransaction(memory->connect(ActivityLog(scratchPath("log")), true).cluster, quiet, 0, {})
                     .error()
                     .kind,
                 ErrorKind::ReadOnly);
        QCOMPARE(memory->stableOf(quiet), 0);
        VERIFY_OK(abortHangingTransaction(cluster, quiet, 0, {}));
        QCOMPARE(memory->stableOf(quiet), 1);
        QCOMPARE(must(log.newest()).size(), 1);

        // This one commits between the question to its partition and that to its coordinator.
        memory->begin("quick", 8, quiet);
        memory->beforeListing = [&] {
            memory->end(quiet);
            return std::nullopt;
        };
        QVERIFY(readOpenTransactions(*cluster, {quiet}, {}).found.empty());
    }

    void growingLagTellsWhenRetentionWillOvertakeIt()
    {
        WatchedOrders rig;
        rig.memory->editTopic("orders", [](Topic& topic) { topic.retention = {"delete", 600'000}; });
        rig.rates = {200, 100, 100};
        rig.addGroup("billing", {.recordsPerSecond = 100});
        rig.run(120s);
        QCOMPARE(rig.log, (QStringList{"+lag-growing billing orders", "+retention-loss billing orders"}));
        const ProblemEntry entry = rig.workspace->problems().entries().at(0);
        QCOMPARE(rig.workspace->problems().activeCount(), 1);
        QCOMPARE(entry.severity(), Severity::Critical);
        VERIFY_HAS(entry.evidence(), "Partition 0 has ");
        // The oldest unread record is 60 s old and ages by half a second each second, so 540 s are gone in 18 min.
        VERIFY_HAS(entry.evidence(), "Retention may delete unread records in about 18 min.");
        rig.readers["billing"].recordsPerSecond = 1000;
        rig.run(60s);
        QCOMPARE(rig.workspace->problems().activeCount(), 0);
        QCOMPARE(rig.log.size(), 4);
    }

    void consumersThatHaveGoneAreAProblemUnlessLongAgo()
    {
        WatchedOrders rig;
        rig.memory->appendStamped("orders", 0, {Clock::epochMs() - 3 * 86'400'000LL, Clock::epochMs() - 7'200'000});
        rig.memory->setCommit("given-up", {"orders", 0}, 0);
        rig.memory->setCommit("died-last-night", {"orders", 0}, 1);
        rig.addGroup("dies-now", {});
        rig.run(30s);
        QCOMPARE(rig.only().statement, "Group died-last-night has no consumers, and its lag on orders grows.");
        VERIFY_HAS(rig.only().evidence, "The oldest unread record is 2 h 0 min old.");
        rig.readers.clear();
        rig.setMember("dies-now", "");
        rig.run(75s);
        QCOMPARE(rig.log, (QStringList{"+lag-growing died-last-night orders", "+lag-growing dies-now orders"}));
    }

    void membersThatKeepLeavingAreAProblem()
    {
        WatchedOrders rig;
        rig.addGroup("billing", {});
        for (int member = 0; member < 5; ++member) {
            rig.setMember("billing", QString("worker-%1").arg(member));
            rig.run(10s);
        }
        QCOMPARE(rig.only().statement, "Group billing keeps rebalancing.");
        rig.run(50s);
        QCOMPARE(rig.log, (QStringList{"+group-rebalancing billing", "-group-rebalancing billing"}));
    }

    void hotAndStoppedTrafficOpenAndClose()
    {
        WatchedOrders rig;
        rig.rates = {20, 300, 20};
        rig.run(70s);
        QCOMPARE(rig.only().statement, "Partition 1 of orders is hot.");
        rig.rates = {100, 100, 100};
        rig.run(70s);
        rig.rates = {};
        rig.run(75s);
        QCOMPARE(rig.only().statement, "Writes to orders have stopped.");
        rig.rates = {100, 100, 100};
        rig.run(15s);
        QCOMPARE(rig.log, (QStringList{"+hot-partition orders", "-hot-partition orders", "+traffic-stopped orders",
                                       "-traffic-stopped orders"}));
    }

    void anOutageClosesNothing()
    {
        WatchedOrders rig;
        rig.addGroup("billing", {.stalled = {2}});
        rig.addGroup("prompt", {});
        rig.run(50s);
        const auto calls = {Call::Metadata, Call::Sweep, Call::ListGroups, Call::DescribeGroups};
        std::ranges::for_each(calls, [&](Call call) { rig.memory->inject(call, MemoryCluster::timingOut(1s)); });
        rig.readers["prompt"].stalled = {0, 1, 2};
        rig.run(100s);
        std::ranges::for_each(calls, [&](Call call) { rig.memory->inject(call, {}); });
        rig.run(20s);
        rig.readers["prompt"].stalled = {};
        rig.run(60s);
        QCOMPARE(rig.log,
                 (QStringList{"+stuck-partition billing orders 2", "+cluster-unreachable", "-cluster-unreachable"}));
    }

    void aRefusalIsNamedAndNotRepeatedSoon()
    {
        WatchedOrders rig;
        rig.memory->inject(Call::ListGroups,
                           [](const auto&) { return fail(ErrorKind::NotAuthorized, "No groups for you."); });
        rig.run(50s);
        QCOMPARE(rig.workspace->problems().blindSpots(),
                 QStringList("Groups cannot be fully checked. No groups for you."));
        QCOMPARE(rig.memory->count(Call::ListGroups), 1);
    }

    void backgroundPollingKeepsToItsBudget()
    {
        WatchedOrders rig;
        rig.memory->appendNow({"orders", 0}, 10);
        for (int group = 0; group < 1000; ++group) {
            rig.memory->setCommit(QString("group-%1").arg(group), {"orders", 0}, 0);
        }
        rig.run(4s);
        QCOMPARE(rig.workspace->groups().unreadCount(), 750);
        rig.run(26s);
        QCOMPARE(rig.workspace->groups().unreadCount(), 0);
        QCOMPARE(rig.memory->count(Call::DescribeGroups), 7);
        QVERIFY(rig.memory->count(Call::Read) > 0 && rig.memory->count(Call::Read) <= 7 * 12);
    }

    void thresholdsAndMutesAreStored()
    {
        using Kind = Threshold::Kind;
        const std::vector thresholds{must(Threshold::parse(Kind::Lag, "bill*", "5,000")),
                                     must(Threshold::parse(Kind::LagSeconds, "*ing", "20 s")),
                                     must(Threshold::parse(Kind::RateAbove, "orders", "300")),
                                     must(Threshold::parse(Kind::RateBelow, "*", "10")),
                                     must(Threshold::parse(Kind::Lag, "b*x*g", "1"))};
        QVERIFY(!Threshold::parse(Kind::LagSeconds, "*", "20") && !Threshold::parse(Kind::Lag, "*", "many"));
        {
            WatchedOrders rig;
            VERIFY_OK(rig.workspace->problems().changeSettings([&](WatchSettings& settings) {
                settings.thresholds = thresholds;
                settings.muted.insert("rate-threshold orders rate-above=300", {});
            }));
        }
        WatchedOrders rig;
        rig.addGroup("billing", {.stalled = {0, 1, 2}}, false);
        rig.run(45s);
        rig.log.sort();
        QCOMPARE(rig.log, (QStringList{"+lag-threshold billing lag-seconds=20", "+lag-threshold billing lag=5000",
                                       "+rate-threshold orders rate-above=300"}));
        QCOMPARE(rig.workspace->problems().activeCount(), 2);
    }

    void aSlowConsumerOfASharedPartitionIsNamed()
    {
        GroupLag lag{.group = {.kind = GroupKind::Subscription,
                               .members = {{.id = "a", .unacknowledged = 3},
                                           {.id = "b", .unacknowledged = 997},
                                           {.id = "c", .unacknowledged = 0}}}};
        for (const std::int64_t backlog : {9000, 500}) {
            lag.partitions.push_back({.place = {"orders", static_cast<int>(lag.partitions.size())},
                                      .status = PartitionLag::Status::Known,
                                      .readers = 3,
                                      .cursor = Cursor{.backlog = backlog}});
        }
        QCOMPARE(lagCause(lag, {100, 300}, {}, kafka::dialect()),
                 "Consumers read 100 msg/s, while producers write 300 msg/s. Consumer b holds 99.7% of the "
                 "unacknowledged messages.");
    }
};

QTEST_GUILESS_MAIN(ProblemsTest)
#include "problems_test.moc"
