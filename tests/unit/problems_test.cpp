#include "models/cluster/changes.h"
#include "models/groups/lag_cause.h"
#include "models/kafka/kafka_dialect.h"
#include "models/problems/cluster_checks.h"
#include "models/tables/group_tables.h"
#include "models/workspace/prometheus.h"
#include "tests/support/driven_clock.h"
#include "tests/support/programs.h"
#include "tests/support/transactional_cluster.h"

#include <QDir>
#include <QRandomGenerator>
#include <QStandardPaths>

using namespace topicscope;
using namespace topicscope::test;
using namespace std::chrono_literals;

namespace {

using Call = MemoryCluster::Call;
const TopicPartition quiet{"orders", 2};

std::shared_ptr<TransactionalCluster> ordersCluster()
{
    auto memory = std::make_shared<TransactionalCluster>();
    memory->addTopic("orders", 3);
    return memory;
}

/// A topic that takes 400 records a second, 12 of them in its last partition, and groups that read it.
struct Rig {
    struct Reader {
        int commitSeconds = 5;
        /// In each partition.
        int recordsPerSecond = 100'000;
        std::set<int> stalled;
        /// If set, it reads one partition for this long, and then the next.
        int turnSeconds = 0;
    };

    Rig() { startWatch(); }

    /// Ends the watch that runs, if one does.
    void startWatch(const QString& history = {})
    {
        workspace.reset();
        clock.advance(0s);
        workspace.emplace(memory->connect(ActivityLog(scratchPath("log"))), PollOptions{.adaptive = true});
        log.clear();
        QObject::connect(&workspace->problems(), &ProblemWatcher::problemsChanged, [this](const auto& changes) {
            for (const ProblemChange& change : changes) {
                log.append((change.opened ? "+" : "-") + change.problem.key());
            }
        });
        workspace->problems().start();
        workspace->history().start(history);
    }

    void addGroup(const QString& name, const Reader& reader, bool hasMember = true)
    {
        readers[name] = reader;
        for (int partition = 0; partition < 3; ++partition) {
            memory->setCommit(name, {"orders", partition}, memory->endOf({"orders", partition}));
        }
        setMember(name, hasMember ? "worker" : "");
    }

    void setMember(const QString& group, const QString& id) const
    {
        const GroupMember member{id, id, "10.0.0.1", {}, {{"orders", 0}, {"orders", 1}, quiet}};
        memory->setMembers(group, id.isEmpty() ? std::vector<GroupMember>() : std::vector{member});
    }

    void run(std::chrono::seconds duration)
    {
        for (auto left = duration; left > 0s; --left, ++seconds) {
            for (int partition = 0; partition < 3; ++partition) {
                const TopicPartition place{"orders", partition};
                memory->appendNow(place, rates[partition]);
                for (const auto& [name, reader] : readers) {
                    const bool hasTurn = reader.turnSeconds == 0 || seconds / reader.turnSeconds % 3 == partition;
                    if (hasTurn && seconds % reader.commitSeconds == reader.commitSeconds - 1 &&
                        !reader.stalled.contains(partition)) {
                        const std::int64_t reached =
                            memory->commitOf(name, place) + reader.recordsPerSecond * reader.commitSeconds;
                        memory->setCommit(name, place, std::min(reached, memory->stableOf(place)));
                    }
                }
            }
            clock.advance(1s);
        }
    }

    Problem only()
    {
        const auto& problems = workspace->problems().problems();
        return problems.size() == 1 ? problems.front() : Problem{.statement = log.join(", ")};
    }

    QString groupCell(const QString& title)
    {
        const auto columns = groupColumns(true, workspace->dialect());
        return std::ranges::find(columns, title, &Column<GroupRow>::title)
            ->cell(groupRows(workspace->groups(), {}).at(0))
            .text;
    }

    DrivenClock clock;
    std::shared_ptr<TransactionalCluster> memory = ordersCluster();
    std::optional<Workspace> workspace;
    std::array<int, 3> rates{194, 194, 12};
    std::map<QString, Reader> readers;
    int seconds = 0;
    /// "+key" as a problem opens, and "-key" as it closes.
    QStringList log;
};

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
        Rig rig;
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
        Rig rig;
        rig.addGroup("billing", {});
        rig.run(20s);
        rig.readers["billing"].stalled = {2};
        rig.run(28s);
        QCOMPARE(rig.log, QStringList());
        rig.run(10s);
        QCOMPARE(rig.only().statement, "Group billing is stuck on partition 2 of orders, at offset 240.");
        QCOMPARE(rig.only().offset, 240);
        VERIFY_HAS(rig.only().evidence, "Its reader is worker on 10.0.0.1.");
        QCOMPARE(rig.groupCell("Status"), "▲ stuck");
        // The record at the commit was written at second 20, and the group was last read within the last five seconds.
        const double age = rig.workspace->groups().find("billing")->progress.lagSeconds(quiet);
        QVERIFY2(age >= 33 && age <= 38, qPrintable(rig.groupCell("Behind")));

        rig.readers.clear();
        rig.setMember("billing", "");
        rig.run(20s);
        VERIFY_HAS(rig.only().evidence, "The consumers have stopped");
        rig.memory->setCommit("billing", quiet, 241);
        rig.run(10s);
        QCOMPARE(rig.log, (QStringList{"+stuck-partition billing orders 2", "-stuck-partition billing orders 2"}));
    }

    void aPartitionThatWaitsForItsTurnIsNotStuck()
    {
        Rig rig;
        rig.rates = {100, 100, 100};
        rig.addGroup("billing", {.recordsPerSecond = 150, .turnSeconds = 70});
        for (int partition = 0; partition < 3; ++partition) {
            rig.memory->appendNow({"orders", partition}, 20'000);
        }
        rig.run(600s);
        QCOMPARE(rig.log, QStringList("+lag-growing billing orders"));
        VERIFY_HAS(rig.only().evidence, "It reads about 150 a second while 300 are written.");

        // Read side by side, two partitions are no excuse for the third.
        rig.readers["billing"] = {.recordsPerSecond = 50, .stalled = {2}};
        rig.run(50s);
        QVERIFY2(rig.log.contains("+stuck-partition billing orders 2"), qPrintable(rig.log.join(", ")));
    }

    void lostRecordsAreCountedAndOutlastTheReset()
    {
        Rig rig;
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
        QCOMPARE(
            rig.only().evidence,
            "In partition 2, 700 offsets were deleted before the group had committed them. It has moved on since.");
        rig.run(40s);
        QCOMPARE(rig.workspace->problems().activeCount(), 0);
    }

    void aRestartedWatchGoesOnWhereTheLastOneEnded()
    {
        const QString history = scratchPath("resumed.sqlite");
        Rig rig;
        rig.memory->addTopic("returns", 1);
        rig.startWatch(history);
        rig.addGroup("batch", {.commitSeconds = 60});
        rig.addGroup("stuck", {.stalled = {2}});
        rig.addGroup("mended", {.stalled = {2}});
        rig.addGroup("slow", {.recordsPerSecond = 100});
        rig.addGroup("gone", {});
        for (int second = 0; second < 70; ++second) {
            rig.memory->appendNow({"returns", 0}, 5);
            rig.run(1s);
        }
        rig.readers.erase("gone");
        rig.setMember("gone", "");
        rig.run(110s);
        const qint64 restartMs = Clock::epochMs();
        rig.readers["mended"] = {};
        rig.memory->setCommit("mended", quiet, rig.memory->endOf(quiet));

        rig.startWatch(history);
        rig.run(25s);
        rig.log.sort();
        QCOMPARE(rig.log, (QStringList{"+lag-growing gone orders", "+lag-growing slow orders",
                                       "+stuck-partition stuck orders 2", "+traffic-stopped returns"}));
        for (const Problem& problem : rig.workspace->problems().problems()) {
            QVERIFY2(problem.sinceMs < restartMs - 60'000, qPrintable(problem.statement));
        }
        rig.log.clear();
        rig.run(200s);
        QCOMPARE(rig.log, QStringList("-stuck-partition mended orders 2"));
        const auto& events = rig.workspace->history().events();
        QVERIFY(std::ranges::none_of(events, [&](const Event& event) {
            return event.kind == EventKind::ProblemOpened && event.ms >= restartMs;
        }));
    }

    void aReportListsTheProblemsThatWereOpenWhenItsRangeBegan()
    {
        const QString history = scratchPath("reported.sqlite");
        Rig rig;
        rig.startWatch(history);
        const auto problemsFrom = [&](qint64 fromMs) {
            const ReportRequest request{.fromMs = fromMs, .toMs = fromMs + 10'000};
            return markdownOf(must(buildReport(*rig.memory, rig.workspace->reportSource(request), request, {})))
                .section("Problems in this time range", 1)
                .section("##", 0, 0);
        };
        rig.addGroup("mended", {.stalled = {2}});
        rig.addGroup("stuck", {.stalled = {2}});
        rig.run(70s);
        const qint64 bothMs = Clock::epochMs();
        rig.run(20s);
        rig.readers["mended"] = {};
        rig.run(40s);
        const qint64 oneMs = Clock::epochMs();
        rig.run(20s);
        const auto verifyListed = [&] {
            const QString both = problemsFrom(bothMs);
            QVERIFY2(both.contains("Group mended is stuck") && both.contains("Group stuck is stuck") &&
                         !both.contains("missing"),
                     qPrintable(both));
            const QString one = problemsFrom(oneMs);
            QVERIFY2(!one.contains("mended") && one.contains("Group stuck is stuck"), qPrintable(one));
        };
        verifyListed();

        // The recording ends while one is open, and begins again an hour later.
        rig.workspace.reset();
        rig.clock.advance(1h);
        rig.readers["stuck"] = {};
        rig.startWatch(history);
        rig.run(30s);
        verifyListed();
        const QString unrecorded = problemsFrom(oneMs + 1'800'000);
        QVERIFY2(!unrecorded.contains("stuck") && unrecorded.contains("No history covers"), qPrintable(unrecorded));
    }

    void aQuietHotPartitionTakesLongerToProve()
    {
        Rig rig;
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
        Rig rig;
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
        Rig rig;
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
        Rig rig;
        rig.addGroup("billing", {.stalled = {2}});
        rig.memory->dropCommit("billing", quiet);
        rig.run(60s);
        QCOMPARE(rig.only().statement, "Group billing is stuck on partition 2 of orders, with no commit yet.");
    }

    void oldCommitsOnAnotherTopicAreNoProblem()
    {
        Rig rig;
        rig.memory->addTopic("returns", 1);
        rig.memory->appendNow({"returns", 0}, 500);
        rig.addGroup("billing", {});
        rig.memory->setCommit("billing", {"returns", 0}, 3);
        rig.run(90s);
        QCOMPARE(rig.log, QStringList());
    }

    void anOpenTransactionIsBlamedInPlaceOfItsReader()
    {
        Rig rig;
        rig.addGroup("billing", {});
        rig.run(10s);
        rig.memory->begin("payments-1", 12, quiet);
        rig.run(100s);
        QCOMPARE(rig.only().statement,
                 "The open transaction payments-1 of producer 12 holds back the readers of partition 2 of orders.");
        VERIFY_HAS(rig.only().evidence, "open for 2 min, from offset 120 on");
        VERIFY_HAS(rig.only().evidence, "Waiting: billing. Its timeout is 15 min.");
        QCOMPARE(rig.groupCell("Status"), "▲ open transaction");
        VERIFY_HAS(abortHangingTransaction(rig.workspace->cluster(), quiet, 120, {}).error().summary, "does not hang");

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
        Rig rig;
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
        Rig rig;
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
        Rig rig;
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
        Rig rig;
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
        Rig rig;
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
        Rig rig;
        rig.memory->inject(Call::ListGroups,
                           [](const auto&) { return fail(ErrorKind::NotAuthorized, "No groups for you."); });
        rig.run(50s);
        QCOMPARE(rig.workspace->problems().blindSpots(),
                 QStringList("Groups cannot be fully checked. No groups for you."));
        QCOMPARE(rig.memory->count(Call::ListGroups), 1);
    }

    void backgroundPollingKeepsToItsBudget()
    {
        Rig rig;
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
            Rig rig;
            VERIFY_OK(rig.workspace->problems().changeSettings([&](WatchSettings& settings) {
                settings.thresholds = thresholds;
                settings.muted.insert("rate-threshold orders rate-above=300", {});
            }));
        }
        Rig rig;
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
                 "It reads 100 a second while 300 are written. Consumer b holds 99.7% of the unacknowledged messages.");
    }
};

QTEST_GUILESS_MAIN(ProblemsTest)
#include "problems_test.moc"
