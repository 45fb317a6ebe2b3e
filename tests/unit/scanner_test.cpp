#include "models/messages/scanner.h"
#include "tests/support/driven_clock.h"
#include "tests/support/memory_cluster.h"
#include "tests/support/programs.h"

#include <future>
#include <random>

using namespace topicscope;
using namespace topicscope::test;
using namespace std::chrono_literals;

namespace {

using Call = MemoryCluster::Call;

/// Scans the topic "t", which has two partitions of ten records, on another thread.
struct Rig {
    DrivenClock clock;
    std::shared_ptr<MemoryCluster> memory = std::make_shared<MemoryCluster>();
    std::stop_source stop;
    std::mutex mutex;
    QStringList records;
    std::future<Result<ScanStatus>> result;

    Rig()
    {
        memory->addTopic("t", 2);
        memory->append("t", 0, 10);
        memory->append("t", 1, 10);
    }
    ~Rig() { stop.request_stop(); }

    void start(ScanRequest request)
    {
        request.topics.name = "t";
        const auto keep = [this](const QString&, const RecordView& record, const Codecs&) {
            const std::scoped_lock lock(mutex);
            records.append(QString("%1:%2").arg(record.partition).arg(record.offset));
            return Result<>();
        };
        result = std::async(std::launch::async, [=, this] { return scan(*memory, request, {keep}, stop.get_token()); });
    }

    void runToTheEnd()
    {
        clock.advanceUntil([this] { return result.wait_for(0s) == std::future_status::ready; });
    }

    /// As "partition:offset", sorted.
    QStringList seen()
    {
        const std::scoped_lock lock(mutex);
        QStringList sorted = records;
        sorted.sort();
        return sorted;
    }
};

} // namespace

class ScannerTest : public QObject {
    Q_OBJECT

private slots:
    void aRangeIsReadExactly()
    {
        Rig rig;
        rig.start({.start = {ScanStart::Kind::Time, 7}, .untilMs = 9});
        QCOMPARE(must(rig.result.get()).summary(), "Complete for the chosen range: 4 records.");
        QCOMPARE(rig.seen(), (QStringList{"0:7", "0:8", "1:7", "1:8"}));
    }

    void timesAndTheNewestFollowTheTimestampsInAnyOrder()
    {
        std::minstd_rand random(14);
        for (int trial = 0; trial < 200; ++trial) {
            MemoryCluster memory;
            memory.addTopic("t", 3);
            std::vector<std::int64_t> all;
            for (int partition = 0; partition < 3; ++partition) {
                std::vector<std::int64_t> times(random() % 80);
                std::ranges::generate(times, [&, now = 0]() mutable {
                    return random() % 10 == 0 ? static_cast<int>(random() % 200)
                                              : now += static_cast<int>(random() % 4);
                });
                memory.appendStamped("t", partition, times);
                all.insert(all.end(), times.begin(), times.end());
            }
            std::ranges::sort(all);
            const auto timesOf = [&](const ScanStart& start, std::optional<std::int64_t> untilMs) {
                std::vector<std::int64_t> times;
                const auto keep = [&](const QString&, const RecordView& record, const Codecs&) {
                    times.push_back(record.timestamp);
                    return Result<>();
                };
                must(scan(memory, {.topics = {"t"}, .start = start, .untilMs = untilMs}, {keep}, {}));
                std::ranges::sort(times);
                return times;
            };
            const auto from = static_cast<std::int64_t>(random() % 150);
            const auto until = from + 1 + static_cast<std::int64_t>(random() % 60);
            const auto late = std::ranges::lower_bound(all, until);
            QCOMPARE(timesOf({ScanStart::Kind::Time, from}, until),
                     std::vector(std::ranges::lower_bound(all, from), late));
            const auto count = 1 + static_cast<std::int64_t>(random() % 30);
            QCOMPARE(timesOf({ScanStart::Kind::Newest, count}, {}),
                     std::vector(all.end() - std::min(count, std::ssize(all)), all.end()));
            QCOMPARE(timesOf({ScanStart::Kind::Newest, count}, until),
                     std::vector(late - std::min(count, late - all.begin()), late));
        }
    }

    void aReadByTimeGoesOnWhileStragglersKeepComing()
    {
        Rig rig;
        std::vector<std::int64_t> times(100'000, 1000);
        // Each comes 9,999 late records after the one before. The last one comes far later.
        for (const size_t offset : {9'999, 19'999, 29'999, 99'999}) {
            times[offset] = 50;
        }
        rig.memory->appendStamped("t", 0, times);
        rig.start({.start = {ScanStart::Kind::Time, 50}, .untilMs = 60});
        const ScanStatus assuming = must(rig.result.get());
        QCOMPARE(rig.seen(), (QStringList{"0:10009", "0:20009", "0:30009"}));
        QCOMPARE(assuming.summary(), "Read to the end of the time range: 3 records.");
        QCOMPARE(assuming.scanned + assuming.passedOver + assuming.assumedOffsets, 100'000);
        rig.start({.start = {ScanStart::Kind::Time, 50}, .untilMs = 60, .scanToEnd = true});
        QCOMPARE(must(rig.result.get()).summary(), "Complete for the chosen range: 4 records.");
    }

    void aNewerRecordFarBackIsToldOf()
    {
        Rig rig;
        rig.memory->appendStamped("t", 0, {9'000'000});
        rig.memory->append("t", 0, 30'000);
        rig.start({.start = {ScanStart::Kind::Newest, 1}});
        VERIFY_HAS(must(rig.result.get()).details().join(' '),
                   "a later timestamp lies more than 10,000 offsets further back");
        QCOMPARE(rig.seen(), QStringList("0:30010"));
    }

    void aSearchForTheNewestThatBrokeOffIsNotComplete()
    {
        Rig rig;
        rig.memory->inject(Call::Read, [&](const std::stop_token&) -> Result<> {
            return rig.memory->count(Call::Read) == 1 ? fail(ErrorKind::TimedOut, "No answer.") : Result<>();
        });
        rig.start({.start = {ScanStart::Kind::Newest, 4}});
        const ScanStatus status = must(rig.result.get());
        VERIFY_HAS(status.summary(), "Incomplete");
        VERIFY_HAS(status.details().join(' '), "Some of the newest records may be missing. No answer.");
    }

    void aTailThatKeepsGainingPartitionsUsesTwoReaders()
    {
        constexpr int rounds = 30;
        Rig rig;
        rig.start({.start = {ScanStart::Kind::End}, .follow = true});
        QStringList expected;
        for (int added = 2; added < 2 + rounds; ++added) {
            rig.clock.awaitSleepers(1);
            rig.memory->addTopic("t", added + 1);
            // Each new partition gets one record in every round from now on, while the reads start anew.
            for (int partition = 2; partition <= added; ++partition) {
                expected.append(QString("%1:%2").arg(partition).arg(added - partition));
                rig.memory->append("t", partition, 1);
            }
            rig.clock.advance(3s);
        }
        expected.sort();
        AWAIT_EQUAL(rig.seen(), expected);
        QCOMPARE(rig.memory->count(Call::OpenReader), 2);
        rig.stop.request_stop();
        QCOMPARE(must(rig.result.get()).scanned, expected.size());
    }

    void aStopEndsAWaitAtOnce_data()
    {
        QTest::addColumn<Call>("call");
        QTest::newRow("for metadata") << Call::Metadata;
        QTest::newRow("for offsets") << Call::Sweep;
        QTest::newRow("for records") << Call::Read;
    }

    void aStopEndsAWaitAtOnce()
    {
        const QFETCH(Call, call);
        Rig rig;
        rig.memory->inject(call, MemoryCluster::timingOut(32s));
        rig.start({});
        rig.clock.awaitSleepers(1);
        rig.stop.request_stop();
        const auto status = rig.result.get();
        if (call == Call::Read) {
            QCOMPARE(must(status).state, ScanStatus::State::Stopped);
        } else {
            QCOMPARE(status.error().kind, ErrorKind::Cancelled);
        }
    }

    void aReadThatTimesOutIsIncomplete()
    {
        Rig rig;
        rig.memory->inject(Call::Read, MemoryCluster::timingOut(15s));
        rig.start({});
        rig.clock.awaitSleepers(1);
        rig.clock.advance(15s);
        const ScanStatus status = must(rig.result.get());
        QVERIFY(!status.complete());
        QCOMPARE(status.details().front(),
                 "t, partition 0: The cluster did not answer in time. Offsets 0 to 9 were not read.");
    }

    void aReadWaitsForAnElection_data()
    {
        QTest::addColumn<bool>("follow");
        QTest::addColumn<int>("seconds");
        QTest::newRow("to the end") << false << 12;
        QTest::newRow("a tail") << true << 120;
    }

    void aReadWaitsForAnElection()
    {
        const QFETCH(bool, follow);
        const QFETCH(int, seconds);
        Rig rig;
        const auto elected = Clock::now() + std::chrono::seconds(seconds);
        rig.memory->inject(Call::Sweep, [elected](const std::stop_token&) {
            return Clock::now() < elected ? fail(ErrorKind::Unreachable, "Refused.") : Result<>();
        });
        rig.start({.follow = follow, .maxMatches = 20});
        rig.runToTheEnd();
        QVERIFY(must(rig.result.get()).complete());
        QCOMPARE(rig.seen().size(), 20);
    }

    void aProblemHasAdviceAndADelayHasNone()
    {
        const Error cause{ErrorKind::Other, "No leader.", "Broker: Leader not available", "Try again."};
        ScanStatus status;
        status.problems = {cause};
        status.delays = {errorAt("t", 0, cause)};
        QCOMPARE(status.details(), (QStringList{"No leader. Broker: Leader not available. Try again.",
                                                "Waiting for t, partition 0: No leader."}));
    }

    void unreadableOffsetsNameTheirCause_data()
    {
        QTest::addColumn<ErrorKind>("kind");
        QTest::addColumn<QString>("detail");
        QTest::newRow("refused") << ErrorKind::Untrusted << "t, partition 0: Redirected. Trust the host.";
        QTest::newRow("silent") << ErrorKind::TimedOut << "t, partition 0: The partition's leader does not answer.";
    }

    void unreadableOffsetsNameTheirCause()
    {
        const QFETCH(ErrorKind, kind);
        Rig rig;
        rig.memory->inject(Call::Sweep,
                           [kind](const std::stop_token&) { return fail(kind, "Redirected.", {}, "Trust the host."); });
        rig.start({});
        rig.runToTheEnd();
        QTEST(must(rig.result.get()).details().front(), "detail");
    }
};

QTEST_GUILESS_MAIN(ScannerTest)
#include "scanner_test.moc"
