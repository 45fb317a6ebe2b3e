#include "models/messages/scanner.h"
#include "tests/support/driven_clock.h"
#include "tests/support/memory_cluster.h"
#include "tests/support/programs.h"

#include <future>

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
        QTRY_COMPARE(rig.seen(), expected);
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
        QCOMPARE(status.details().front(), "t, partition 0: The cluster did not answer in time.");
    }

    void unreadableOffsetsNameTheirCause_data()
    {
        QTest::addColumn<ErrorKind>("kind");
        QTest::addColumn<QString>("detail");
        QTest::newRow("refused") << ErrorKind::Untrusted << "t, partition 0: Redirected. Trust the host.";
        QTest::newRow("silent") << ErrorKind::TimedOut << "t, partition 0: Its leader does not answer.";
    }

    void unreadableOffsetsNameTheirCause()
    {
        const QFETCH(ErrorKind, kind);
        Rig rig;
        rig.memory->inject(Call::Sweep,
                           [kind](const std::stop_token&) { return fail(kind, "Redirected.", {}, "Trust the host."); });
        rig.start({});
        rig.clock.awaitSleepers(1);
        rig.clock.advance(2s);
        while (rig.result.wait_for(1ms) != std::future_status::ready) {
            rig.clock.advance(250ms);
        }
        QTEST(must(rig.result.get()).details().front(), "detail");
    }
};

QTEST_GUILESS_MAIN(ScannerTest)
#include "scanner_test.moc"
