#include "models/cluster/changes.h"
#include "models/history/history_reader.h"
#include "models/history/history_writer.h"
#include "models/rates/past_traffic.h"
#include "models/report/report_builder.h"
#include "tests/support/memory_cluster.h"
#include "tests/support/programs.h"

#include <QRandomGenerator>
#include <QXmlStreamReader>

using namespace topicscope;
using namespace topicscope::test;

namespace {

using Counts = std::vector<std::int64_t>;
constexpr qint64 minuteMs = 60'000;
constexpr qint64 startMs = 28'000'000 * minuteMs;

struct Rig {
    Rig() { memory->addTopic("orders", 1); }

    void write(const std::vector<std::int64_t>& minutes) const
    {
        for (const std::int64_t minute : minutes) {
            memory->appendStamped("orders", 0, {startMs + minute * minuteMs});
        }
    }

    [[nodiscard]] Metadata metadata() const { return must(memory->metadata(Cluster::Detail::None, {})); }

    [[nodiscard]] PastTraffic read(int minutes, const std::function<void(const PastTraffic&)>& preview = {}) const
    {
        std::vector<qint64> times;
        for (int minute = 0; minute <= minutes; ++minute) {
            times.push_back(startMs + minute * minuteMs);
        }
        return readPastTraffic(*memory, metadata(), times, {}, preview);
    }

    std::shared_ptr<MemoryCluster> memory = std::make_shared<MemoryCluster>();
};

Counts countsOf(const PastTraffic& traffic)
{
    Counts counts;
    std::ranges::transform(traffic.intervals, std::back_inserter(counts),
                           [](const PastInterval& each) { return each.records.front(); });
    return counts;
}

} // namespace

/// Past rates, and the reports that are made of them.
class PastTest : public QObject {
    Q_OBJECT

private slots:
    void everyLevelOfDetailAddsUpToWhatWasWritten()
    {
        for (unsigned seed = 0; seed < 10; ++seed) {
            QRandomGenerator random(seed);
            const Rig rig;
            Counts written(random.bounded(1, 200));
            for (int minute = 0; minute < std::ssize(written); ++minute) {
                written[minute] = random.bounded(4) == 0 ? random.bounded(5) : 0;
                rig.write(std::vector<std::int64_t>(written[minute], minute));
            }
            size_t intervals = 0;
            const auto preview = [&](const PastTraffic& coarse) {
                QVERIFY(!coarse.complete &&
                        std::exchange(intervals, coarse.intervals.size()) < coarse.intervals.size());
                QCOMPARE(Load::of(countsOf(coarse)).sum, Load::of(written).sum);
            };
            QCOMPARE(countsOf(rig.read(static_cast<int>(written.size()), preview)), written);
            QCOMPARE(intervals > 0, written.size() >= 15);
        }
    }

    void whatWasDeletedIsAGapUnlessItWasRecorded()
    {
        const Rig rig;
        rig.write({1, 1, 2, 2, 2, 3, 5});
        QCOMPARE(countsOf(rig.read(6)), (Counts{0, 2, 3, 1, 0, 1}));
        must(deleteRecords(rig.memory->connect(ActivityLog(scratchPath("log"))).cluster, {"orders", 0}, 3, {}));
        QCOMPARE(countsOf(rig.read(6)), (Counts{-1, -1, -1, 1, 0, 1}));

        const QString path = scratchPath("history.sqlite");
        must(HistoryWriter(path).write({startMs + minuteMs, {{{Measure::Rate, "orders", "0"}, 0.5}}, {}, 1 << 30}));
        const RateSeries series = withRecordedRates(path, "orders", rig.read(6).series());
        QVERIFY(std::isnan(series[0].rate(0)) && series[1].rate(0) == 0.5 && std::isnan(series[2].rate(0)));
        QVERIFY(series[1].frame->source == RateSource::History && series[3].frame->source == RateSource::Timestamps);
    }

    void recordedRatesShowWritesThatCarryAnOldEventTime()
    {
        const Rig rig;
        rig.write({-5000, -4000});
        QVERIFY(rig.read(6).idle());
        const QString path = scratchPath("event-time.sqlite");
        must(HistoryWriter(path).write({startMs + 3 * minuteMs, {{{Measure::Rate, "orders", "0"}, 40}}, {}, 1 << 30}));
        const RateSeries series = withRecordedRates(path, "orders", rig.read(6).series());
        QVERIFY(series[3].rate(0) == 40 && std::isnan(series[4].rate(0)));
    }

    void timestampsThatCannotBeUsedGiveAGapAndNotZero()
    {
        const Rig future;
        future.write({0, 1, 20'000'000, 2, 3});
        QCOMPARE(countsOf(future.read(4)), (Counts{1, -1, -1, -1}));
        VERIFY_HAS(future.read(4).notes.join(' '), "in the future");
        const Rig unstamped;
        unstamped.memory->appendStamped("orders", 0, {-1, -1});
        QCOMPARE(countsOf(unstamped.read(2)), (Counts{-1, -1}));
    }

    void aViewKeepsToItsBudget()
    {
        const Rig rig;
        for (const int partitions : {1, 100, 1000, 5000}) {
            rig.memory->addTopic("orders", partitions);
            for (const qint64 minutes : {1, 360, 1440, 10'080, 500'000}) {
                const auto times = pastChartTimes(*rig.memory, rig.metadata().topics[0], startMs + 1234,
                                                  startMs + 1234 + minutes * minuteMs);
                QVERIFY(times[1] <= startMs + 1234);
                QVERIFY(std::ssize(times) - 1 <= std::min(limits::pastIntervals, limits::pastLookups / partitions));
            }
        }
        const Rig idle;
        QCOMPARE(countsOf(idle.read(200)), Counts(200, 0));
        QVERIFY2(idle.memory->count(MemoryCluster::Call::Sweep) < 30, "An idle stretch is not looked into");
    }

    void aReportCountsNoRecordTwice()
    {
        const Rig rig;
        rig.write({0, 0, 1});
        const QString path = scratchPath("backfill.sqlite");
        must(HistoryWriter(path).write({startMs + 5 * minuteMs, {{{Measure::Rate, "orders", "0"}, 40}}, {}, 1 << 30}));
        const ReportSource source{.metadata = std::make_shared<Metadata>(rig.metadata()), .historyPath = path};
        VERIFY_HAS(
            markdownOf(must(buildReport(*rig.memory, source, {.fromMs = startMs, .toMs = startMs + 7 * minuteMs}, {}))),
            "| 0 | 3 | 100% | 40");
    }

    void textFromTheClusterStaysTextInAReport()
    {
        const QString hostile = "<script>x</script> & [a](http://b.example) | `c` *d* _e_ %1\n# f";
        const Rig rig;
        rig.write({1, 2, 2});
        const ReportSource source{.connection = hostile,
                                  .metadata = std::make_shared<Metadata>(rig.metadata()),
                                  .problems = {{{.statement = hostile, .evidence = "my_topic"}}},
                                  .events = {{startMs + minuteMs, EventKind::Change, hostile, hostile},
                                             {startMs - 1, EventKind::Change, "too early"}}};
        const Report report =
            must(buildReport(*rig.memory, source, {.fromMs = startMs, .toMs = startMs + 4 * minuteMs}, {}));

        const QString markdown = markdownOf(report);
        VERIFY_HAS(
            markdown,
            R"(| &lt;script&gt;x&lt;/script&gt; &amp; \[a\](http\://b.example) \| \`c\` \*d\* \_e\_ %1 \# f | my_topic |)");
        VERIFY_HAS(markdown, "| 0 | 3 | 100% |");
        QVERIFY(!markdown.contains("too early") && !markdown.contains('<'));

        // Apart from its head, the page is well-formed XML.
        QXmlStreamReader page(
            htmlOf(report).section("</head>", 1).chopped(8).replace("&ensp;", " ").replace("&nbsp;", " "));
        QSet<QString> tags;
        QString text;
        while (!page.atEnd()) {
            page.readNext();
            tags.insert(page.name().toString());
            text += page.text();
        }
        QVERIFY2(!page.hasError(), qPrintable(page.errorString()));
        QVERIFY(tags.contains("svg") && !tags.contains("script"));
        // The title, the cluster, the problem, the chart's mark, and the change with its detail.
        QCOMPARE(text.count(hostile), 6);
    }
};

QTEST_GUILESS_MAIN(PastTest)
#include "past_test.moc"
