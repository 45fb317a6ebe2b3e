#include "models/rates/cluster_summary.h"
#include "models/rates/hot_line.h"
#include "models/rates/poll_pace.h"
#include "models/rates/rate_history.h"
#include "models/rates/rate_tracker.h"
#include "tests/support/programs.h"

#include <random>

using namespace topicscope;
using namespace std::chrono_literals;

namespace {

Metadata oneTopic(int partitions, const QString& id = "first")
{
    Topic topic{.name = "t", .id = id};
    for (int i = 0; i < partitions; ++i) {
        topic.partitions.push_back({i, 1, {1}, {1}});
    }
    return {.brokers = {{.id = 1}}, .topics = {topic}};
}

/// A tracker and a history on a clock that the test drives.
struct Poller {
    RateTracker tracker{1000ms};
    RateHistory history;
    Clock::time_point now = Clock::time_point(1h);
    qint64 wallMs = 1'700'000'000'000;

    explicit Poller(int partitions) { tracker.setMetadata(oneTopic(partitions), now); }

    Sample poll(const std::vector<std::int64_t>& ends, std::chrono::milliseconds after = 1000ms)
    {
        now += after;
        wallMs += after.count();
        std::vector<OffsetReading> readings;
        readings.reserve(ends.size());
        for (const std::int64_t end : ends) {
            readings.push_back({end, now});
        }
        Sample sample = tracker.add(readings, now, wallMs);
        history.add(sample.frame);
        return sample;
    }

    float rate(std::int64_t end, std::chrono::milliseconds after = 1000ms)
    {
        return poll({end}, after).frame->rates[0];
    }
};

} // namespace

class RatesTest : public QObject {
    Q_OBJECT

private slots:
    void thePaceFollowsMostBrokersAndNoSinglePause()
    {
        PollPace pace;
        const auto floorAfter = [&](std::initializer_list<float> waits, int sweeps) {
            std::vector<OffsetReading> sweep(3);
            std::ranges::transform(waits, sweep.begin(),
                                   [](float wait) { return OffsetReading{.offset = 0, .seconds = wait}; });
            for (int i = 0; i < sweeps; ++i) {
                pace.add(sweep);
            }
            return pace.floor().count();
        };
        QCOMPARE(floorAfter({0.01F, 0.01F, 3}, 5), 0);
        QCOMPARE(floorAfter({3, 3, 3}, 2), 0);
        QCOMPARE(floorAfter({3, 3, 3}, 1), 10'000);
        QCOMPARE(floorAfter({}, 9), 10'000);
        QCOMPARE(floorAfter({0.5F, 0.6F, 3}, 3), 2000);
        QCOMPARE(floorAfter({99, 99, 99}, 3), 30'000);
        QCOMPARE(floorAfter({0.1F, 0.1F, 0.1F}, 3), 0);
    }
    void failedPollIsAGapAndTheNextIsNoSpike()
    {
        Poller poller(1);
        QVERIFY(std::isnan(poller.rate(1'000'000)));
        QCOMPARE(poller.rate(1'000'100), 100.0F);
        QVERIFY(std::isnan(poller.rate(unknownOffset)));
        QVERIFY(std::isnan(poller.history.current().rates[0]));
        const Sample after = poller.poll({1'000'300});
        QCOMPARE(after.frame->rates[0], 100.0F);
        QCOMPARE(after.records[0], 200);
    }

    void truncatedLogIsAGap()
    {
        Poller poller(1);
        poller.rate(500);
        QVERIFY(std::isnan(poller.rate(20)));
        QCOMPARE(poller.rate(30), 10.0F);
    }

    void recreatedTopicStartsAfreshEvenIfLarger()
    {
        Poller poller(1);
        poller.rate(10);
        poller.rate(20);
        poller.tracker.setMetadata(oneTopic(1, "second"), poller.now);
        QVERIFY(std::isnan(poller.rate(900'000)));
        QCOMPARE(poller.rate(900'005), 5.0F);
        QCOMPARE(poller.history.series("t").size(), 2U);
        QCOMPARE(poller.history.current().rates[0], 5.0F);
    }

    void addedPartitionCountsFromZeroButOnlyOnce()
    {
        Poller poller(1);
        poller.rate(10);
        poller.tracker.setMetadata(oneTopic(2), poller.now - 1s);
        const Sample grown = poller.poll({20, 80});
        QCOMPARE(grown.records, (std::vector<std::int64_t>{10, 80}));
        QCOMPARE(grown.frame->rates[1], 40.0F);

        poller.tracker.setMetadata(oneTopic(1), poller.now);
        poller.poll({30});
        poller.tracker.setMetadata(oneTopic(2), poller.now);
        QCOMPARE(poller.poll({40, 100}).records[1], 20);
    }

    void suspendIsNoSpike()
    {
        Poller poller(1);
        poller.rate(0);
        poller.wallMs += 99'000;
        QCOMPARE(poller.rate(1000), 10.0F);
    }

    void clockSetBackKeepsTimeInOrder()
    {
        Poller poller(1);
        const qint64 first = poller.poll({0}).frame->endMs;
        poller.wallMs -= 3'600'000;
        QCOMPARE(poller.poll({1}).frame->endMs, first + 1000);
    }

    void recordsAddUpWhateverFails()
    {
        std::mt19937 random(7);
        Poller poller(1);
        poller.rate(0);
        std::int64_t end = 0;
        std::int64_t counted = 0;
        for (int i = 0; i < 3000; ++i) {
            const auto after = std::chrono::milliseconds(i == 2999 ? 1000 : 10 * (1 + random() % 200));
            end += after.count() / 10;
            const Sample sample = poller.poll({i < 2999 && random() % 4 == 0 ? unknownOffset : end}, after);
            if (sample.records[0] != unknownOffset) {
                counted += sample.records[0];
                QCOMPARE(sample.frame->rates[0], 100.0F);
            }
        }
        QCOMPARE(counted, end);
    }

    void historyIsBoundedAndCoarsensByMeans()
    {
        Poller poller(1);
        std::int64_t end = 0;
        for (int second = 0; second < 7200; ++second) {
            poller.rate(end += second % 2 == 0 ? 0 : 200);
        }
        const RateSeries series = poller.history.series("t");
        QVERIFY(series.size() < 660);
        QVERIFY(series.back().frame->endMs - series.front().frame->endMs > 3'580'000);
        QCOMPARE(series.front().frame->spanMs, 10'000);
        QCOMPARE(series.front().rates[0], 100.0F);
        QCOMPARE(poller.history.series("t", 60'000).size(), 61U);
    }

    void csvLeavesUnknownRatesEmptyAndNamesAsText()
    {
        Poller poller(1);
        poller.rate(0);
        poller.rate(25);
        QCOMPARE(seriesCsv("-2+3", poller.history.series("t")), "time,topic,partition,rate\n"
                                                                "2023-11-14T22:13:21.000Z,\"'-2+3\",0,\n"
                                                                "2023-11-14T22:13:22.000Z,\"'-2+3\",0,25.00\n");
    }

    void chanceRarelyMakesAPartitionHot()
    {
        std::mt19937 random(7);
        for (const double rate : {0.2, 1.0, 2.5, 20.0}) {
            std::poisson_distribution<int> records(rate * RateHistory::smoothedSamples);
            int alarms = 0;
            for (int sample = 0; sample < 2000; ++sample) {
                Load load;
                for (int partition = 0; partition < 12; ++partition) {
                    load.add(static_cast<double>(records(random)) / RateHistory::smoothedSamples);
                }
                alarms += load.hot(load.most) ? 1 : 0;
            }
            QVERIFY2(alarms < 40, qPrintable(QString("%1 alarms at %2 msg/s").arg(alarms).arg(rate)));
        }
        QVERIFY(Load::of(std::array{2.0, 0.0, 0.0, 0.0}).hot(2));
        QVERIFY(Load::of(std::array{6.0, 2.0, 2.0, 2.0}).hot(6));
    }

    void aLineIsHotByItsMeanOrByASpike()
    {
        const auto second = std::make_shared<const Frame>(Frame{.spanMs = 1000});
        const auto labelOf = [&](const std::vector<float>& usual, const std::vector<float>& once) {
            RateSeries minute(60, {second, usual});
            minute[30].rates = once;
            return findHotLine(minute, 4).label;
        };
        const std::vector<float> even{100, 100, 100, 100};
        const std::vector<float> skewed{50, 50, 250, 50};
        QCOMPARE(labelOf(even, even), "");
        QCOMPARE(labelOf(skewed, skewed), "P2 is hot: 2.50× the average");
        QCOMPARE(labelOf(even, {100, 700, 100, 100}), "P1 carries 70.0% of this spike");
        // A sticky batch, an even spike, and a handful of records.
        QCOMPARE(labelOf(even, {0, 400, 0, 0}), "");
        QCOMPARE(labelOf(even, {900, 900, 900, 900}), "");
        QCOMPARE(labelOf({1, 1, 1, 1}, {1, 20, 1, 1}), "");
        QCOMPARE(findHotLine({}, 4).partition, -1);
    }

    void summaryKeepsUnknownApartFromZero()
    {
        Poller poller(3);
        poller.poll({0, 0, unknownOffset});
        poller.poll({10, 90, unknownOffset});
        Metadata metadata = oneTopic(3);
        metadata.topics[0].partitions[2] = {2, std::nullopt, {7}, {}};
        const ClusterSummary summary = summarise(metadata, poller.history.current(), 1);
        QCOMPARE(summary.offline, 1);
        QCOMPARE(summary.load.unknown, 1);
        QCOMPARE(summary.load.skew(), 1.8);
        QCOMPARE(summary.hottest.size(), 1U);
        QCOMPARE(summary.hottest[0].partition, 1);
        QCOMPARE(summary.brokers[0].led.sum, 100.0);
        QVERIFY(!summary.brokers[1].live);
    }
};

QTEST_GUILESS_MAIN(RatesTest)
#include "rates_test.moc"
