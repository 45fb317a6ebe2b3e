#include "models/groups/lag_cause.h"
#include "models/groups/lag_history.h"
#include "models/kafka/kafka_dialect.h"

#include <QTest>

using namespace topicscope;

namespace {

using Status = PartitionLag::Status;

/// A group on one partition that is read every two seconds.
struct Watch {
    /// The consumer commits every five seconds.
    void pass(int seconds, int produceRate, int consumeRate)
    {
        for (int step = 0; step < seconds; ++step) {
            ++now;
            end += produceRate;
            position = std::min(end, position + consumeRate);
            committed = now % 5 == 0 ? position : committed;
            if (now % 2 == 0) {
                lag = {.partitions = {{{"t", 0}, Status::Known, committed, 0, end}},
                       .time = Clock::time_point(std::chrono::seconds(now))};
                history.add(lag, now);
            }
        }
    }

    [[nodiscard]] Outlook outlook() const { return Outlook::of(lag.total(), history.pace("t")); }

    int now = 0;
    std::int64_t end = 100'000;
    std::int64_t position = 0;
    std::int64_t committed = 0;
    GroupLag lag;
    LagHistory history;
};

} // namespace

class LagTest : public QObject {
    Q_OBJECT

private slots:
    void ratesThatLeaveOutAPartitionSaySo()
    {
        LagHistory history;
        for (const int second : {0, 2}) {
            history.add({.partitions = {{{"t", 0}, PartitionLag::Status::Known, 0, 0, 10L * second},
                                        {{"u", 0}, PartitionLag::Status::Unknown, 0, unknownOffset, unknownOffset}},
                         .time = Clock::time_point(std::chrono::seconds(second))},
                        second);
        }
        QCOMPARE(history.pace("").produce, 10);
        QVERIFY(history.pace("t").complete);
        QVERIFY(!history.pace("").complete);
    }

    void theCauseNamesWhereTheLagGathers()
    {
        GroupLag lag{.group = {.members = {{"worker-aaaa"}, {"worker-bbbb"}}}};
        for (int partition = 0; const int end : {10'000, 10'000, 10'000, 70'000}) {
            lag.partitions.push_back({{"t", partition}, PartitionLag::Status::Known, 0, 0, end, partition / 2, 1});
            ++partition;
        }
        QCOMPARE(lagCause(lag, {100, 300}, {}, kafka::dialect()),
                 "Consumers read 100 msg/s, while producers write 300 msg/s. Partition 3 of t has "
                 "70.0% of the lag. The member …bbbb has 80.0%.");
        QCOMPARE(lagCause(lag, {900, 300}, {}, kafka::dialect()), "");
        lag.partitions.back().end = 10'000;
        QCOMPARE(lagCause(lag, {100, 300}, {}, kafka::dialect()),
                 "Consumers read 100 msg/s, while producers write 300 msg/s.");
        lag.group.members.clear();
        QCOMPARE(lagCause(lag, {0, 300}, {}, kafka::dialect()), "Nothing is reading: the group has no members.");
    }

    void deliveriesCountOnlyWhileSomethingIsAcknowledged()
    {
        const auto paceWhen = [](const std::function<void(Cursor&)>& acknowledge) {
            LagHistory history;
            Cursor cursor;
            for (int now = 0; now < 30; now += 2) {
                cursor.written = cursor.delivered += 800;
                acknowledge(cursor);
                history.add({.partitions = {{.place = {"t", 0}, .status = Status::Known, .cursor = cursor}},
                             .time = Clock::time_point(std::chrono::seconds(now))},
                            now);
            }
            return history.pace("t").consume;
        };
        QCOMPARE(paceWhen([](Cursor& cursor) { cursor.acknowledged.entry += 800; }), 400.0);
        QCOMPARE(paceWhen([](Cursor& cursor) { cursor.acknowledgedAhead += 800; }), 400.0);
        QCOMPARE(paceWhen([](Cursor&) {}), 0.0);
    }

    void thePaceIsNotThatOfTheCommits()
    {
        Watch watch;
        watch.pass(4, 100, 300);
        QVERIFY(std::isnan(watch.history.pace("t").consume));
        QCOMPARE(watch.outlook().kind, Outlook::Kind::Unknown);
        watch.pass(40, 100, 300);
        for (int step = 0; step < 20; ++step) {
            watch.pass(2, 100, 300);
            QVERIFY(std::abs(watch.history.pace("t").consume - 300) < 16);
            QCOMPARE(watch.history.pace("t").produce, 100.0);
        }
        // It began 100,000 behind and gains 200 a second.
        QCOMPARE(watch.outlook().kind, Outlook::Kind::CatchingUp);
        QVERIFY(std::abs(watch.outlook().seconds - (500 - watch.now)) < 35);
    }

    void outlooks()
    {
        Watch watch;
        watch.pass(60, 300, 100);
        QCOMPARE(watch.outlook().text(), "falling behind");
        watch.pass(60, 300, 0);
        QCOMPARE(watch.outlook().text(), "not committing");
        watch.pass(64, 300, 50'000);
        QCOMPARE(watch.outlook().text(), "keeping up");
        watch.pass(10, 0, 50'000);
        QCOMPARE(watch.outlook().text(), "caught up");
    }

    void trafficThatMovesToANewPartitionIsCountedOnce()
    {
        LagHistory history;
        for (int now = 0; now <= 44; now += 2) {
            GroupLag lag{.partitions = {{{"t", 0}, Status::Known, 0, 0, 100 * std::min(now, 40)}},
                         .time = Clock::time_point(std::chrono::seconds(now))};
            if (now >= 40) {
                lag.partitions.push_back({{"t", 1}, Status::NoCommit, unknownOffset, 0, 100 * (now - 40)});
            }
            history.add(lag, now);
        }
        QCOMPARE(history.pace("t").produce, 100.0);
    }

    void aResetIsNoNegativeRate()
    {
        Watch watch;
        watch.pass(60, 100, 100);
        watch.position = watch.committed = 0;
        watch.pass(2, 100, 100);
        QVERIFY(std::isnan(watch.history.pace("t").consume));
    }

    void historyKeepsAnHourInBoundedMemory()
    {
        Watch watch;
        watch.pass(3 * 3600, 100, 100);
        const auto& points = watch.history.points("t");
        QVERIFY(points.size() < 350);
        QVERIFY(std::abs(points.back().seconds - points.front().seconds - 3600) <= 20);
    }

    void aTotalWithHolesSaysSo()
    {
        LagTotal total;
        total.add({{"t", 0}, Status::NoCommit, unknownOffset, 0, 0});
        QCOMPARE(total.text(), "no commit");
        total.add({{"t", 1}, Status::Known, 5, 0, 5});
        QCOMPARE(total.text(), "0");
        for (const Status hole : {Status::NoCommit, Status::Unknown, Status::OutOfRange}) {
            LagTotal with = total;
            with.add({{"t", 2}, hole, unknownOffset, 0, 29});
            QCOMPARE(with.text(), "≥ 0, incomplete");
            QCOMPARE(Outlook::of(with, {0, 0}).kind, Outlook::Kind::Unknown);
        }
    }
};

QTEST_GUILESS_MAIN(LagTest)
#include "lag_test.moc"
