#include "models/tables/group_tables.h"
#include "models/tables/partition_table.h"
#include "models/tables/topic_tables.h"
#include "tests/support/driven_clock.h"
#include "tests/support/memory_cluster.h"
#include "tests/support/programs.h"

#include <QSignalSpy>

using namespace topicscope;
using namespace topicscope::test;
using namespace std::chrono_literals;

namespace {

using Call = MemoryCluster::Call;

std::shared_ptr<MemoryCluster> clusterWithGroups()
{
    auto memory = std::make_shared<MemoryCluster>();
    memory->addTopic("orders", 1);
    for (int group = 0; group < 6; ++group) {
        memory->setCommit(QString("group-%1").arg(group), {"orders", 0}, 0);
    }
    return memory;
}

struct Rig {
    DrivenClock clock;
    std::shared_ptr<MemoryCluster> memory = clusterWithGroups();
    Workspace workspace{memory->connect(ActivityLog(scratchPath("log")))};

    /// Writes to the topic at a steady rate while time passes.
    void flow(std::chrono::seconds duration, int perSecond)
    {
        clock.settle();
        for (auto left = duration; left > 0s; --left) {
            memory->append("orders", 0, perSecond);
            clock.advance(1s);
        }
    }

    /// As the page does, with the first group selected.
    void viewGroups()
    {
        workspace.groups().addViewer();
        workspace.groups().listing().addViewer();
        workspace.groups().setOnScreen({"group-0", "group-1", "group-2", "group-3", "group-4", "group-5"}, "group-0");
    }

    QString groupCell(int row, const QString& title)
    {
        const auto columns = groupColumns(true, workspace.dialect());
        return std::ranges::find(columns, title, &Column<GroupRow>::title)
            ->cell(groupRows(workspace.groups(), {}).at(row))
            .text;
    }
};

} // namespace

class PollersTest : public QObject {
    Q_OBJECT

private slots:
    void nothingButMetadataAndRatesIsPolledUntilItIsViewed()
    {
        Rig rig;
        rig.workspace.focusOnTopic("orders");
        rig.flow(10s, 50);
        QCOMPARE(rig.memory->count(Call::Sweep), 11);
        QCOMPARE(rig.workspace.rates().history().current().topic("orders")[0], 50.0F);
        QCOMPARE(rig.memory->count(Call::ListGroups) + rig.memory->count(Call::ReadConfigs), 0);

        rig.workspace.topicConfigs().addViewer();
        rig.clock.advance(7s);
        rig.workspace.topicConfigs().removeViewer();
        rig.clock.advance(1min);
        QCOMPARE(rig.memory->count(Call::ReadConfigs), 3);
    }

    void everyGroupIsCurrentAtALongInterval()
    {
        Rig rig;
        rig.workspace.setInterval(10s);
        rig.viewGroups();
        rig.flow(40s, 10);
        for (const GroupRow& row : groupRows(rig.workspace.groups(), {})) {
            QCOMPARE(row.lag.sum, 400);
            QVERIFY(!row.age.late());
        }
        QCOMPARE(rig.workspace.groups().groups().size(), 6U);
    }

    void aGroupStaysUntilTwoListingsInARowLackIt()
    {
        Rig rig;
        rig.viewGroups();
        rig.flow(2s, 0);
        for (const char* hidden : {"group-0", "", "group-0"}) {
            rig.memory->hideFromListings(hidden);
            rig.flow(5s, 0);
            QVERIFY(rig.workspace.groups().find("group-0"));
        }
        rig.flow(5s, 0);
        QVERIFY(!rig.workspace.groups().find("group-0"));

        // A group that was deleted from here goes at once.
        rig.memory->hideFromListings("group-1");
        rig.workspace.groups().refreshAfterChange("group-1");
        rig.clock.settle();
        QVERIFY(!rig.workspace.groups().find("group-1"));
    }

    void lagIsPolledWhileTheRatesHang()
    {
        Rig rig;
        rig.clock.settle();
        rig.memory->inject(Call::Sweep, MemoryCluster::timingOut(1h));
        rig.clock.advance(1s);
        rig.memory->inject(Call::Sweep, {});
        const QSignalSpy aged(&rig.workspace.rates(), &Poller::aged);
        rig.viewGroups();
        rig.flow(20s, 10);
        QCOMPARE(rig.groupCell(5, "Lag"), "200");
        QCOMPARE(rig.workspace.rates().age().text(), "21 s ago");
        // From the fifth second on.
        QCOMPARE(aged.size(), 17);
    }

    void aResetElsewhereIsNoConsumption()
    {
        Rig rig;
        rig.memory->append("orders", 0, 1000);
        rig.viewGroups();
        rig.flow(20s, 0);
        rig.memory->setCommit("group-0", {"orders", 0}, 7);
        rig.flow(6s, 0);
        QCOMPARE(rig.groupCell(0, "Lag"), "993");
        QCOMPARE(rig.groupCell(0, "Consumed/s"), "0");
        QCOMPARE(rig.groupCell(0, "Status"), "no consumers");
    }

    void aResetHereKeepsTheProduceRate()
    {
        Rig rig;
        rig.viewGroups();
        rig.flow(20s, 100);
        rig.workspace.groups().refreshAfterChange("group-0");
        rig.flow(6s, 0);
        QVERIFY(rig.groupCell(0, "Produced/s").toDouble() > 50);
    }

    void groupsThatWereLeftShowTheirAgeAndThenNoOldRate()
    {
        Rig rig;
        rig.viewGroups();
        rig.flow(40s, 100);
        QCOMPARE(rig.groupCell(5, "Produced/s"), "100");
        rig.workspace.groups().removeViewer();
        rig.workspace.groups().listing().removeViewer();
        rig.flow(40s, 100);
        rig.clock.advance(140s);

        rig.viewGroups();
        QCOMPARE(rig.groupCell(5, "Status"), "read 3 min ago");
        QCOMPARE(rig.groupCell(5, "Produced/s"), format::unknown);
        const WatchedGroup& late = *rig.workspace.groups().find("group-5");
        QVERIFY(std::isnan(lagRows(late, {}, rig.workspace.groups().ageOf(late)).front().pace.produce));
        rig.clock.settle();
        QCOMPARE(rig.groupCell(5, "Lag"), "8,000");
        QCOMPARE(rig.groupCell(5, "Produced/s"), format::unknown);
        rig.clock.advance(2s);
        QCOMPARE(rig.groupCell(5, "Produced/s"), "0");
    }

    void groupsThatHangShowTheirAgeAndThenTheError()
    {
        Rig rig;
        rig.viewGroups();
        rig.clock.settle();
        rig.memory->inject(Call::DescribeGroups, MemoryCluster::timingOut(8s));
        rig.clock.advance(9s);
        QCOMPARE(rig.groupCell(0, "Status"), "read 9 s ago");
        rig.clock.advance(1s);
        QCOMPARE(rig.groupCell(0, "State"), "✖ error");
        const WatchedGroup& failed = *rig.workspace.groups().find("group-0");
        QVERIFY(!lagRows(failed, {}, rig.workspace.groups().ageOf(failed)).front().groupRead);
        QCOMPARE(rig.groupCell(0, "Lag"), "unknown");
    }

    void aChangingIsrLeavesTheSweeperAlone()
    {
        Rig rig;
        const QSignalSpy changed(&rig.workspace.metadataPoller(), &Poller::updated);
        rig.clock.settle();
        for (int round = 0; round < 5; ++round) {
            rig.memory->editTopic("orders", [round](Topic& topic) { topic.partitions[0].isr = {1, round + 2}; });
            rig.clock.advance(2s);
        }
        QCOMPARE(changed.size(), 5);
        QCOMPARE(rig.memory->count(Call::Retarget), 0);
        rig.memory->editTopic("orders", [](Topic& topic) { topic.partitions[0].leader = 2; });
        rig.clock.advance(3s);
        QCOMPARE(rig.memory->count(Call::Retarget), 1);
    }

    void anOutageAgesTheMetadataAndEnds()
    {
        Rig rig;
        rig.clock.settle();
        rig.memory->inject(Call::Metadata, MemoryCluster::timingOut(4s));
        rig.clock.advance(20s);
        QVERIFY(rig.workspace.metadataPoller().age().late());
        QVERIFY2(!rig.workspace.outage(), "The offsets still come");

        rig.memory->inject(Call::Sweep, MemoryCluster::timingOut(900ms));
        rig.clock.advance(10s);
        QCOMPARE(rig.workspace.outage()->kind, ErrorKind::TimedOut);
        rig.memory->inject(Call::Metadata, {});
        rig.memory->inject(Call::Sweep, {});
        rig.clock.advance(6s);
        QVERIFY(!rig.workspace.outage() && !rig.workspace.metadataPoller().age().late());
    }

    void onePauseOfABrokerDoesNotSlowThePolling()
    {
        Rig rig;
        rig.clock.advance(1s);
        int slowReads = 1;
        rig.memory->inject(Call::Metadata, [&](const std::stop_token& stop) {
            sleepUntil(Clock::now() + (slowReads-- > 0 ? 1s : 0s), stop);
            return Result<>();
        });
        rig.clock.advance(3s);
        QCOMPARE(slowReads, 0);
        QCOMPARE(rig.workspace.metadataPoller().interval(), 2s);

        slowReads = 2;
        rig.clock.advance(7s);
        QCOMPARE(rig.workspace.metadataPoller().interval(), 15s);
        rig.memory->inject(Call::Metadata, {});
    }

    void repeatedRatesShowTheirAgeAndHideNoOutage()
    {
        Rig rig;
        rig.flow(5s, 10);
        rig.memory->holdReadings(true);
        rig.memory->inject(Call::Metadata, MemoryCluster::timingOut(4s));
        rig.clock.advance(20s);
        QCOMPARE(rig.workspace.rates().history().current().topic("orders")[0], 10.0F);
        QCOMPARE(rig.workspace.rates().ageOf("orders").text(), "20 s ago");
        QVERIFY(rig.workspace.outage());
    }

    void unknownStartOffsetsAreRetriedEarlyOnlyOnce()
    {
        Rig rig;
        rig.workspace.setInterval(30s);
        rig.memory->inject(Call::Sweep, [](const std::stop_token&) { return fail(ErrorKind::Storage, "Offline."); });
        const QSignalSpy read(&rig.workspace.startOffsets(), &Poller::updated);
        rig.workspace.focusOnTopic("orders");
        rig.workspace.startOffsets().addViewer();
        rig.clock.advance(35s);
        QCOMPARE(read.size(), 2);
        rig.clock.advance(30s);
        QCOMPARE(read.size(), 3);
    }

    void aRefusalOfOffsetsKeepsItsCause()
    {
        Rig rig;
        rig.memory->inject(Call::Sweep, [](const std::stop_token&) {
            return fail(ErrorKind::Storage, "The disk is offline.", {}, "Replace it.");
        });
        rig.viewGroups();
        rig.clock.advance(1s);
        QCOMPARE(partitionRows(rig.workspace, rig.workspace.metadata().topics[0])[0].error->advice, "Replace it.");
        VERIFY_HAS(rig.workspace.groups().find("group-0")->lag.partitions[0].explanation(),
                   "The disk is offline. Replace it.");
        QCOMPARE(must(planReset(*rig.workspace.cluster(), {.group = "group-0"}, {}))[0].remark(),
                 "The disk is offline. Replace it.");
    }

    void anotherTopicAbandonsTheReadInProgress()
    {
        Rig rig;
        rig.memory->inject(Call::ReadConfigs, MemoryCluster::timingOut(10s));
        rig.workspace.topicConfigs().addViewer();
        rig.workspace.focusOnTopic("orders");
        rig.clock.advance(1s);
        rig.memory->inject(Call::ReadConfigs, {});
        rig.workspace.focusOnTopic("missing");
        rig.clock.settle();
        QCOMPARE(rig.workspace.topicConfigs().latest()->error().kind, ErrorKind::NotFound);
    }

    void configsAreReadAgainAfterAChangeAndForARecreatedTopic()
    {
        Rig rig;
        Poller& configs = rig.workspace.topicConfigs();
        rig.memory->editTopic("orders", [](Topic& topic) { topic.id = "first"; });
        rig.clock.advance(5s);
        rig.workspace.focusOnTopic("orders");
        configs.setChosenInterval(1h);
        configs.addViewer();
        rig.clock.advance(5s);
        QCOMPARE(rig.memory->count(Call::ReadConfigs), 1);

        rig.memory->editTopic("orders", [](Topic& topic) { topic.id = "second"; });
        rig.clock.advance(5s);
        QCOMPARE(rig.memory->count(Call::ReadConfigs), 2);

        rig.workspace.refresh();
        rig.clock.advance(5s);
        QCOMPARE(rig.memory->count(Call::ReadConfigs), 4);

        configs.removeViewer();
        rig.workspace.refresh();
        rig.clock.advance(5s);
        QCOMPARE(rig.memory->count(Call::ReadConfigs), 4);
        configs.addViewer();
        rig.clock.settle();
        QCOMPARE(rig.memory->count(Call::ReadConfigs), 5);
    }

    void aRefusedReadIsRepeatedOnlyOnRequest()
    {
        Rig rig;
        rig.memory->inject(Call::ListGroups,
                           [](const std::stop_token&) { return fail(ErrorKind::NotAuthorized, "Refused."); });
        rig.viewGroups();
        rig.clock.advance(50s);
        QCOMPARE(rig.memory->count(Call::ListGroups), 1);
        rig.workspace.refresh();
        rig.clock.advance(1s);
        QCOMPARE(rig.memory->count(Call::ListGroups), 2);
    }

    void closingTheWorkspaceStopsItsReadsAndJobs()
    {
        DrivenClock clock;
        const auto memory = clusterWithGroups();
        auto workspace = std::make_unique<Workspace>(memory->connect(ActivityLog(scratchPath("log"))));
        memory->inject(Call::Metadata, MemoryCluster::timingOut(1h));
        workspace->jobs().start("Long", nullptr, [](const JobContext& job) {
            sleepUntil(Clock::now() + 1h, job.stop());
            return JobResult();
        });
        clock.settle();
        QCOMPARE(backgroundWorkCount(), 2);
        workspace.reset();
        clock.settle();
        QCOMPARE(backgroundWorkCount(), 0);
    }

    void aJobOutlivesItsPageAndStopsInOrder()
    {
        Rig rig;
        auto page = std::make_unique<QObject>();
        int told = 0;
        Job* job = rig.workspace.jobs().start("Count", page.get(), [&told](const JobContext& context) {
            int step = 0;
            while (sleepUntil(Clock::now() + 1s, context.stop())) {
                ++step;
                context.report(step / 10.0, QString::number(step));
                context.tellPage([&told] { ++told; });
            }
            return JobResult{JobState::Stopped, QString("Stopped at %1").arg(step)};
        });
        rig.clock.advance(2s);
        page.reset();
        rig.clock.advance(3s);
        QCOMPARE(told, 2);
        QCOMPARE(job->progress(), 0.5);
        job->stop();
        QCOMPARE(rig.workspace.jobs().activeTitles().size(), 1);
        rig.clock.settle();
        QCOMPARE(job->text(), "Stopped at 5");
        QCOMPARE(rig.workspace.jobs().activeTitles().size(), 0);
    }
};

QTEST_GUILESS_MAIN(PollersTest)
#include "pollers_test.moc"
