#include "models/balance/move_jobs.h"
#include "models/base/files.h"
#include "models/workspace/workspace.h"
#include "tests/support/driven_clock.h"
#include "tests/support/moving_cluster.h"
#include "tests/support/programs.h"

using namespace topicscope;
using namespace topicscope::test;
using namespace std::chrono_literals;

namespace {

using State = MovingCluster::State;

} // namespace

/// What a job of moves does when other tools, dead brokers and the user interfere.
class MoveJobTest : public QObject {
    Q_OBJECT

    DrivenClock m_clock;
    std::shared_ptr<MovingCluster> m_cluster;
    std::unique_ptr<Workspace> m_workspace;
    const ActivityLog m_log{scratchPath("log")};

    void open(const std::vector<std::vector<int>>& replicas, bool readOnly = false)
    {
        m_cluster = std::make_shared<MovingCluster>(4, replicas);
        m_workspace = std::make_unique<Workspace>(m_cluster->connect(m_log, readOnly), PollOptions{.adaptive = true});
    }

    Rebalancer& job() { return m_workspace->rebalancer(); }

    void start(const std::map<int, std::vector<int>>& targets)
    {
        Plan plan{m_cluster->id()};
        for (const auto& [partition, after] : targets) {
            plan.moves.push_back({{"t", partition}, replicasOf(partition), after, 1'000'000, 0});
        }
        job().start(plan, 5000, defaultDiskPercent);
        m_clock.advance(1s);
    }

    void change(const std::function<void(State&)>& edit, Clock::duration wait = 4s)
    {
        m_cluster->edit(edit);
        m_clock.advance(wait);
    }

    std::vector<int> replicasOf(int partition) { return m_cluster->state().partitions[partition].replicas; }

    QStringList throttles()
    {
        QStringList all;
        for (const auto& [key, value] : m_cluster->state().throttles) {
            all.append(QString("%1 %2 %3")
                           .arg(key.topic.isEmpty() ? QString::number(key.broker) : key.topic,
                                key.leaderSide ? "leader" : "follower", value));
        }
        return all;
    }

private slots:
    void cleanup()
    {
        m_workspace.reset();
        m_clock.advance(30s);
    }

    void onlyMovingReplicasAreThrottledAndLeadersAreElected()
    {
        open({{1, 2}, {1, 2}, {1, 2}});
        start({{0, {3, 1}}, {1, {2, 1}}});
        QCOMPARE(throttles(), (QStringList{"1 leader 5000", "2 leader 5000", "3 follower 5000", "t follower 0:3",
                                           "t leader 0:1,0:2"}));
        QCOMPARE(job().status().moves[0].share, 0.5);
        job().setThrottle(9000);
        m_clock.advance(1s);
        QCOMPARE(throttles().first(3), (QStringList{"1 leader 9000", "2 leader 9000", "3 follower 9000"}));
        change(&State::finishMoves);
        QCOMPARE(job().job()->state(), JobState::Done);
        QCOMPARE(throttles(), QStringList());
        QCOMPARE(m_cluster->state().partitions[0].leader, 3);
        QCOMPARE(m_cluster->state().partitions[1].leader, 2);
        QVERIFY(!MoveJournal(m_cluster->id()).exists());
        const Activity logged = must(m_log.newest()).front();
        QCOMPARE(logged.outcome, ChangeOutcome::Done);
        QCOMPARE(std::ranges::count(logged.values, ValueChange{"replicas of t:0", "1,2", "3,1"}), 1);
    }

    void movesRunInBatchesAndAPauseHoldsTheNextBack()
    {
        open(std::vector<std::vector<int>>(25, {1}));
        std::map<int, std::vector<int>> targets;
        for (int partition = 0; partition < 25; ++partition) {
            targets[partition] = {2};
        }
        start(targets);
        QCOMPARE(m_cluster->state().moving().size(), 10);
        job().setPaused(true);
        change(&State::finishMoves);
        QCOMPARE(job().status().text(), "10 of 25 moves done, paused.");
        QCOMPARE(throttles().filter("t "), QStringList());
        job().setPaused(false);
        m_clock.advance(1s);
        QCOMPARE(m_cluster->state().moving().front(), 10);
        job().cancel();
        m_clock.advance(3s);
        QCOMPARE(job().job()->text(), "10 of 25 moves done, 15 cancelled.");
        QCOMPARE(throttles(), QStringList());
    }

    void aCancelTakesBackOnlyOurMovesAndTheirOrder()
    {
        open({{1, 2}, {3}});
        change([](State& state) { state.reassign(1, {4}); });
        start({{0, {3, 2}}});
        job().cancel();
        m_clock.advance(3s);
        QCOMPARE(replicasOf(0), (std::vector{1, 2}));
        QCOMPARE(m_cluster->state().moving(), std::vector{1});
        QCOMPARE(throttles(), QStringList());
    }

    void aCancelNeverDropsTheOnlyReplicaInSync()
    {
        open({{1}});
        start({{0, {1, 2, 3}}});
        change([](State& state) {
            state.brokers.erase(1);
            state.partitions[0].leader = 2;
            state.partitions[0].isr = {2};
        });
        job().cancel();
        m_clock.advance(30s);
        QCOMPARE(m_cluster->state().moving(), std::vector{0});
        VERIFY_HAS(job().job()->text(), "could lose records");
        VERIFY_HAS(throttles().join('|'), "3 follower 5000");
        QVERIFY(job().found() && job().found()->resumable);
    }

    void earlierThrottlesComeBack()
    {
        open({{1}, {1}});
        change([](State& state) {
            state.throttles = {{{{}, 1, true}, "77"}, {{"t", -1, true}, "1:1"}, {{"t", -1, false}, "*"}};
        });
        const QStringList earlier = throttles();
        start({{0, {2}}});
        QCOMPARE(throttles(), (QStringList{"1 leader 5000", "2 follower 5000", "t follower *", "t leader 1:1,0:1"}));
        change(&State::finishMoves);
        QCOMPARE(throttles(), earlier);
    }

    void throttlesStayWhileAnotherToolsMoveNeedsThem()
    {
        open({{1}, {1}});
        start({{0, {2}}});
        change([](State& state) {
            state.finishMoves();
            state.reassign(1, {2});
            state.throttles[{"t", -1, false}] += ",1:2";
        });
        QCOMPARE(throttles(), (QStringList{"1 leader 5000", "2 follower 5000", "t follower 1:2"}));
        QCOMPARE(job().job()->state(), JobState::Done);
        VERIFY_HAS(job().job()->text(), "Other moves still need it");
        change(&State::finishMoves);
        VERIFY_HAS(job().found()->text, "has left throttles behind");
        job().tidyUp();
        m_clock.advance(3s);
        QCOMPARE(throttles(), QStringList("t follower 1:2"));
        QVERIFY(!job().found());
    }

    void aMoveThatAnotherToolTakesOverKeepsItsThrottle()
    {
        open({{1}, {1}});
        start({{0, {2}}, {1, {2}}});
        change([](State& state) {
            state.reassign(1, {3});
            state.throttles[{"t", -1, false}] += ",1:3";
        });
        VERIFY_HAS(job().status().moves[1].note, "Another tool");
        VERIFY_HAS(throttles().join('|'), "1:3");
        job().cancel();
        m_clock.advance(3s);
        QCOMPARE(m_cluster->state().moving(), std::vector{1});
        VERIFY_HAS(throttles().join('|'), "1:3");
    }

    void aRateThatAnotherToolSetsAndGivesBackIsNotLeftBehind()
    {
        const ThrottleKey rate{{}, 2, false};
        open({{1}});
        start({{0, {2}}});
        change([&](State& state) { state.throttles[rate] = "20"; });
        QCOMPARE(m_cluster->state().throttles.at(rate), "20");
        VERIFY_HAS(job().status().text(), "Another tool's throttle is in force on broker 2.");
        change([&](State& state) { state.throttles[rate] = "5000"; });
        change([](State& state) { state.throttles.clear(); });
        QCOMPARE(throttles().size(), 4);
        change(&State::finishMoves);
        QCOMPARE(throttles(), QStringList());
    }

    void aBrokerThatIsGoneForGoodFailsNoLaterJob()
    {
        open({{1}, {1}});
        start({{0, {4}}});
        change([](State& state) { state.brokers.erase(4); });
        VERIFY_HAS(job().status().text(), "Waiting for broker 4");
        job().cancel();
        m_clock.advance(5s);
        QCOMPARE(job().job()->state(), JobState::Incomplete);
        QCOMPARE(throttles(), QStringList("4 follower 5000"));
        start({{1, {2}}});
        change(&State::finishMoves);
        QCOMPARE(job().job()->state(), JobState::Done);
        QVERIFY(job().found());
        job().forget();
        m_clock.advance(4s);
        QVERIFY(!job().found());
    }

    void aLaggingBrokerAfterAnOutageFailsNoMove()
    {
        open({{1}});
        start({{0, {2}}});
        m_cluster->inject(MemoryCluster::Call::Metadata, MemoryCluster::timingOut(4s));
        change(
            [](State& state) {
                state.staleView = state.partitions;
                state.finishMoves();
            },
            30s);
        VERIFY_HAS(job().status().text(), "Waiting for the cluster");
        m_cluster->inject(MemoryCluster::Call::Metadata, {});
        m_clock.advance(10s);
        change([](State& state) { state.staleView.reset(); });
        QCOMPARE(job().job()->text(), "1 of 1 move done.");
    }

    void aDrainSaysWhetherTheBrokerIsEmpty()
    {
        open({{1}, {1}});
        for (const int partition : {0, 1}) {
            job().start({.clusterId = m_cluster->id(), .moves = {{{"t", partition}, {1}, {2}}}, .drained = {1}}, 5000,
                        defaultDiskPercent);
            m_clock.advance(1s);
            change(&State::finishMoves);
            VERIFY_HAS(job().job()->text(),
                       partition == 0 ? "Replicas of t:1 are still on broker 1" : "No replica is left on broker 1");
            QCOMPARE(job().job()->state(), partition == 0 ? JobState::Incomplete : JobState::Done);
        }
    }

    void aDiskThatHasFilledSinceThePlanGetsNothing()
    {
        open({{1}});
        change([](State& state) { state.freeBytes = 200'500'000; });
        start({{0, {2}}});
        VERIFY_HAS(job().job()->text(), "over 80% full");
        QCOMPARE(replicasOf(0), std::vector{1});
    }

    void nothingMovesWithoutItsThrottle()
    {
        open({{1}});
        change([](State& state) { state.throttleError = Error{ErrorKind::NotAuthorized, "No AlterConfigs."}; });
        start({{0, {2}}});
        m_clock.advance(5s);
        VERIFY_HAS(job().job()->text(), "No AlterConfigs.");
        QCOMPARE(replicasOf(0), std::vector{1});
        QVERIFY(!job().found());
    }

    void aReadOnlyConnectionMovesNothing()
    {
        open({{1}}, true);
        start({{0, {2}}});
        VERIFY_HAS(job().job()->text(), "read-only");
        QCOMPARE(replicasOf(0), std::vector{1});
        QCOMPARE(must(m_log.newest()).front().outcome, ChangeOutcome::Blocked);
    }

    void aJobOfVersion1IsFoundAndTidiedUp()
    {
        open({{1, 2}});
        const QString stem = stateFolder() + "/moves/cluster-" + m_cluster->id();
        QVERIFY(QDir().mkpath(stateFolder() + "/moves"));
        QVERIFY(QFile::copy(SOURCE_DIR "/tests/samples/move-job-v1.json", stem + ".job.json"));
        QVERIFY(QFile::copy(SOURCE_DIR "/tests/samples/plan-v1.json", stem + ".plan.json"));
        change([](State& state) {
            state.reassign(0, {3, 2});
            state.throttles = {{{{}, 1, true}, "5000"}, {{{}, 3, false}, "5000"}, {{"t", -1, false}, "0:3"}};
        });
        VERIFY_HAS(job().found()->text, "was interrupted");
        VERIFY_HAS(checkNoOtherJob(m_cluster->id()).error().advice, "Resume that job");
        job().tidyUp();
        m_clock.advance(3s);
        QCOMPARE(replicasOf(0), (std::vector{1, 2}));
        QCOMPARE(throttles(), QStringList("1 leader 77"));
    }
};

QTEST_GUILESS_MAIN(MoveJobTest)
#include "move_job_test.moc"
