#include "models/balance/findings.h"
#include "models/balance/snapshot.h"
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

class StorageTest : public QObject {
    Q_OBJECT

    DrivenClock m_clock;
    std::shared_ptr<MovingCluster> m_cluster;
    std::unique_ptr<Workspace> m_workspace;

    /// Each second, partition 0 gets ten records of 1,000 bytes.
    void write(int seconds, const std::function<void()>& afterEach = [] {})
    {
        for (int second = 0; second < seconds; ++second) {
            m_cluster->append("t", 0, 10);
            m_cluster->edit([](State& state) { state.sizes[0] += 10'000; });
            m_clock.advance(1s);
            afterEach();
        }
    }

    const BrokerDisk& diskOf(int broker) { return m_workspace->storage().storage()->diskOf(broker); }

private slots:
    void init()
    {
        m_cluster = std::make_shared<MovingCluster>(3, std::vector<std::vector<int>>{{1, 2}, {1}});
        m_workspace = std::make_unique<Workspace>(m_cluster->connect(ActivityLog(scratchPath("log"))),
                                                  PollOptions{.adaptive = true});
        m_workspace->storage().addViewer();
        m_clock.advance(500ms);
    }

    void cleanup() { m_workspace.reset(); }

    void deletedSegmentsCauseNoDip()
    {
        write(20);
        // More than an interval's growth, and then less, which leaves the log growing.
        for (const int deleted : {900'000, 30'000}) {
            m_cluster->edit([&](State& state) { state.sizes[0] -= deleted; });
            write(15, [this] { QCOMPARE(m_workspace->storage().byteRates()->topic("t")[0], 10'000); });
        }
        const RateSeries series = m_workspace->storage().byteSeries("t");
        QVERIFY(series.size() > 45);
        for (const RateSlice& slice : std::span(series).subspan(1)) {
            QCOMPARE(slice.rate(0), 10'000);
            QCOMPARE(slice.rate(1), 0);
        }
        QCOMPARE(m_workspace->storage().brokerHistory().of(1).back().byteRate, 10'000);
        QCOMPARE(m_workspace->storage().brokerHistory().of(2).back().byteRate, 0);
    }

    void recordsThatReallyShrinkAreFollowed()
    {
        RecordSize size;
        size.add({0, 100, 100'000, 1}, true);
        QVERIFY(std::isnan(size.bytes()));
        size.add({0, 200, 200'000, 1}, true);
        size.add({0, 300, 210'000, 1}, true);
        QCOMPARE(size.bytes(), 1000);
        size.add({0, 400, 220'000, 1}, true);
        QCOMPARE(size.bytes(), 100);
        size.add({0, 500, 990'000, 2}, true);
        QCOMPARE(size.bytes(), 100);
    }

    void growthTellsWhenTheDiskIsFullAndLeavesMovesOut()
    {
        write(10);
        QVERIFY(std::isnan(diskOf(1).secondsUntilFull));
        m_cluster->edit([](State& state) { state.reassign(1, {3}); });
        write(10);
        m_cluster->edit(&State::finishMoves);
        write(10);
        QVERIFY2(std::isnan(diskOf(1).growth), "It has given a replica away, so it is measured anew");
        write(15);
        QCOMPARE(diskOf(2).growth, 10'000);
        QCOMPARE(diskOf(2).secondsUntilFull, 90'000);
        QCOMPARE(diskOf(3).bytes, 1'000'000);
        QVERIFY(std::isinf(diskOf(3).secondsUntilFull));
    }

    void aBrokerThatWasAwayKeepsItsRowAndItsGrowth()
    {
        write(30);
        m_cluster->edit([](State& state) { state.brokers.erase(2); });
        write(10);
        QCOMPARE(m_workspace->metadata().downBrokers.at(0).address(), "memory.invalid:2");
        QCOMPARE(diskOf(2).bytes, unknownSize);
        m_cluster->edit([](State& state) { state.brokers.insert(2); });
        write(8);
        QVERIFY(m_workspace->metadata().downBrokers.empty());
        QCOMPARE(diskOf(2).growth, 10'000);
    }

    void aRefusalIsToldAndBatchesStandIn()
    {
        m_cluster->append("t", 0, 1000);
        m_cluster->edit([](State& state) { state.logDirsError = Error{ErrorKind::NotAuthorized, "Not allowed."}; });
        m_clock.advance(5s);
        const Storage& storage = *m_workspace->storage().storage();
        QCOMPARE(storage.refusal.value_or(Error()).summary, "Not allowed.");
        // The newest records' values have three digits.
        QCOMPARE(storage.sizes, (std::vector<std::int64_t>{3000, 0}));
        QCOMPARE(diskOf(2).bytes, 3000);
    }

    void aWriteIsNoticedWhereTheBrokerTellsNoTimestamp()
    {
        m_workspace->lastWrites().addViewer();
        m_clock.advance(2s);
        QVERIFY(m_workspace->lastWrites().lastWriteMs("t") < 0);
        write(1);
        const qint64 written = Clock::epochMs();
        m_clock.advance(60s);
        QVERIFY(std::abs(m_workspace->lastWrites().lastWriteMs("t") - written) <= 1000);
    }

    void directoriesOnOneVolumeCountOnceAndTheFullestDiskLimitsPlans()
    {
        const Metadata metadata = m_workspace->metadata();
        constexpr std::int64_t disk = 1'000'000'000;
        const Storage storage = Storage::of(
            metadata, {{1, std::vector<LogDir>{{"/a", {}, disk, 600'000'000}, {"/b", {}, disk, 599'999'000}}},
                       {2, std::vector<LogDir>{{"/a", {}, disk, 50'000'000}, {"/b", {}, disk, 800'000'000}}}});
        QCOMPARE(storage.diskOf(1).totalBytes, disk);
        QCOMPARE(storage.diskOf(2).freeBytes, 850'000'000);
        QCOMPARE(Snapshot::of(metadata, storage, {}).find(2)->freeBytes, 100'000'000);
    }

    void aMoveIsNoFault()
    {
        m_cluster->edit([](State& state) { state.reassign(0, {1, 2, 3}); });
        m_clock.advance(5s);
        const Topic& topic = *m_workspace->metadata().find("t");
        QCOMPARE(topic.replicationFactor(), 2);
        QCOMPARE(topic.health(topic.partitions[0]), Health::Moving);
        QCOMPARE(topic.health({0, 1, {1, 2, 3}, {1}, {3}}), Health::UnderReplicated);
        QCOMPARE(m_workspace->storage().storage()->copiedShare({"t", 0}, {3}), 0.5);
    }

    void theFindingNamesTheFullBrokerAndItsTopic()
    {
        QCOMPARE(unevenDisksFinding(*m_workspace->storage().storage()), "");
        m_cluster->edit([](State& state) { state.sizes = {0, 30 << 20}; });
        m_clock.advance(5s);
        QCOMPARE(unevenDisksFinding(*m_workspace->storage().storage()),
                 "Broker 1 holds 30.0 MiB, which is 3.00× the average. 100% of that is the topic t.");
    }
};

QTEST_GUILESS_MAIN(StorageTest)
#include "storage_test.moc"
