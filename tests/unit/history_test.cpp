#include "models/base/load.h"
#include "models/cluster/changes.h"
#include "models/history/history_reader.h"
#include "models/workspace/workspace.h"
#include "tests/support/driven_clock.h"
#include "tests/support/memory_cluster.h"
#include "tests/support/programs.h"

#include <QFileInfo>
#include <QRandomGenerator>

#include <sys/resource.h>

#include <csignal>
#include <ranges>

using namespace topicscope;
using namespace topicscope::test;
using namespace std::chrono_literals;

namespace {

constexpr qint64 minuteMs = 60'000;
constexpr qint64 dayMs = 1440 * minuteMs;
constexpr qint64 startMs = 20'000 * dayMs;
constexpr qint64 roomyBytes = 1 << 30;

Recording ratesAt(qint64 ms, int partitions, float rate, qint64 capBytes = roomyBytes)
{
    Recording recording{.ms = ms, .capBytes = capBytes};
    for (int partition = 0; partition < partitions; ++partition) {
        recording.figures.push_back({{Measure::Rate, "orders", QString::number(partition)}, rate + partition});
    }
    return recording;
}

RecordedSeries allRates(const QString& path)
{
    return must(readSeries(path, Measure::Rate, "orders", 0, 2 * startMs));
}

QString filledHistory(const QString& name)
{
    QString path = scratchPath(name);
    HistoryWriter writer(path);
    for (int minute = 0; minute < 50; ++minute) {
        must(writer.write(ratesAt(startMs + minute * minuteMs, 300, 1)));
    }
    return path;
}

} // namespace

class HistoryTest : public QObject {
    Q_OBJECT

private slots:
    void olderFiguresAreCoarserAndKeepTheirSum()
    {
        const QString path = scratchPath("ageing.sqlite");
        HistoryWriter writer(path);
        QRandomGenerator random(7);
        double records = 0;
        for (qint64 ms = startMs; ms < startMs + 8 * dayMs; ms += minuteMs) {
            const auto rate = static_cast<float>(random.bounded(1000));
            records += 60.0 * (rate + 1);
            VERIFY_OK(writer.write(ratesAt(ms, 2, rate)));
        }
        const RecordedSeries series = allRates(path);
        QMap<qint64, int> stepsByMinutes;
        double recorded = 0;
        for (size_t step = 0; step < series.steps.size(); ++step) {
            const auto [fromMs, toMs] = series.steps[step];
            QCOMPARE(fromMs, step == 0 ? startMs : series.steps[step - 1].toMs);
            ++stepsByMinutes[(toMs - fromMs) / minuteMs];
            recorded += series.parts.at("1")[step] * ((toMs - fromMs) / 1000.0);
        }
        QCOMPARE(stepsByMinutes, (QMap<qint64, int>{{1, 1450}, {10, 869}, {60, 23}}));
        QVERIFY(std::abs(recorded / records - 1) < 1e-6);
    }

    void aMinuteKeepsItsHighestLagAndItsLastKnownSize()
    {
        const QString path = scratchPath("peaks.sqlite");
        for (qint64 ms = startMs; const float value : {100.0F, 4000.0F, 20.0F, unknownRate, 7.0F}) {
            // A writer that takes over within a minute goes on from what is stored.
            VERIFY_OK(HistoryWriter(path).write({.ms = ms,
                                                 .figures = {{{Measure::Lag, "billing", "orders"}, value},
                                                             {{Measure::LagSeconds, "billing", "orders"}, value},
                                                             {{Measure::Size, "orders", "0"}, value},
                                                             {{Measure::Rate, "orders", "0"}, 1}},
                                                 .capBytes = roomyBytes}));
            ms += minuteMs / 4;
        }
        const auto recorded = [&](Measure measure, const QString& name) {
            return must(readSeries(path, measure, name, 0, 2 * startMs)).parts.begin()->second;
        };
        QCOMPARE(recorded(Measure::Lag, "billing"), (std::vector<float>{4000, 7}));
        QCOMPARE(recorded(Measure::LagSeconds, "billing"), (std::vector<float>{4000, 7}));
        QCOMPARE(recorded(Measure::Size, "orders"), (std::vector<float>{20, 7}));
    }

    void theCapDeletesTheOldestAndShrinksTheFile()
    {
        const QString path = scratchPath("capped.sqlite");
        constexpr qint64 cap = 6 << 20;
        {
            HistoryWriter writer(path);
            for (int minute = 0; minute < 400; ++minute) {
                Recording recording = ratesAt(startMs + minute * minuteMs, 2400, 1, minute < 390 ? roomyBytes : cap);
                recording.events = {{recording.ms, EventKind::Isr, "The ISR shrank"}};
                VERIFY_OK(writer.write(recording));
            }
        }
        QVERIFY(QFileInfo(path).size() < 1.1 * (1 << 20));
        const RecordedSeries series = allRates(path);
        QVERIFY(series.steps.size() > 50 && series.steps.size() < 110);
        QCOMPARE(series.steps.back().toMs, startMs + 400 * minuteMs);
        QCOMPARE(series.parts.at("2399").back(), 2400);
        QCOMPARE(must(readEvents(path, 0, 2 * startMs)).front().ms, series.steps.front().fromMs);
    }

    void oneOfTwoWritersRecordsAndTheOtherTakesOver()
    {
        const QString path = scratchPath("shared.sqlite");
        std::optional<HistoryWriter> first(path);
        HistoryWriter second(path);
        QVERIFY(must(first->write(ratesAt(startMs, 1, 10))));
        QVERIFY(!must(second.write(ratesAt(startMs, 1, 99))));
        first.reset();
        QVERIFY(must(second.write(ratesAt(startMs + minuteMs, 1, 20))));
        QCOMPARE(allRates(path).parts.at("0"), (std::vector<float>{10, 20}));
    }

    void aDamagedOrNewerFileIsReportedAndUntouched_data()
    {
        const QByteArray good = contentOf(filledHistory("good.sqlite"));
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("reason");
        QTest::newRow("no database") << QByteArray("notes\n").repeated(500) << "is damaged";
        QTest::newRow("cut short") << good.first(good.size() / 2) << "is damaged";
        QTest::newRow("a page overwritten")
            << QByteArray(good).replace(good.size() - 8192, 4096, QByteArray(4096, 'x')) << "is damaged";
        // SQLite's header has the version at byte 60, and the application's id at byte 68.
        QTest::newRow("newer") << QByteArray(good).replace(63, 1, "\2") << "newer Topicscope";
        QTest::newRow("another program's") << QByteArray(good).replace(68, 1, "x") << "not a Topicscope history";
    }

    void aDamagedOrNewerFileIsReportedAndUntouched()
    {
        QFETCH(QByteArray, content);
        QFETCH(QString, reason);
        const QString path = scratchFile(QString(QTest::currentDataTag()) + ".sqlite", content);
        {
            HistoryWriter writer(path);
            for (int attempt = 0; attempt < 2; ++attempt) {
                const auto written = writer.write(ratesAt(startMs, 1, 1));
                QVERIFY(!written);
                VERIFY_HAS(written.error().summary, reason);
            }
            QCOMPARE(contentOf(path), content);
            QVERIFY(QFile::remove(path));
            QVERIFY2(must(writer.write(ratesAt(startMs, 1, 5))), "Moving the file away starts a new history");
        }
        QCOMPARE(allRates(path).parts.at("0"), std::vector<float>{5});
    }

    void version1Opens()
    {
        const QString path = scratchFile("v1.sqlite", contentOf(SOURCE_DIR "/tests/samples/history-v1.sqlite"));
        QVERIFY(must(HistoryWriter(path).write(ratesAt(1'700'000'160'000, 1, 14))));
        QCOMPARE(allRates(path).parts.at("0"), (std::vector<float>{12.5, 13, 14}));
        QVERIFY(allRates(path).parts.at("1")[0] == 40 && std::isnan(allRates(path).parts.at("1")[1]));
        QCOMPARE(must(readSeries(path, Measure::Lag, "billing", 0, startMs)).line(true).front().second, 900);
        QCOMPARE(must(readEvents(path, 0, startMs)).at(0).text, "Broker 2 went down");
        const WatchState state = WatchState::fromJson(must(readWatchState(path)));
        QCOMPARE(state.problems.at(0).key(), "broker-down 2");
        QCOMPARE(state.rhythmsMs.value("billing"), 60'000);
    }

    void aChangeToATopicThatIsGoneMarksNoOtherChart()
    {
        for (const char* action : {"Create topic trial, 6 partitions", "Produce to trial", "Delete topic trial"}) {
            const Event event = eventOf({.action = action}, {});
            QVERIFY2(event.concerns("trial") && !event.concerns("orders"), action);
        }
        QVERIFY(eventOf({.action = "Elect the preferred leaders of the whole cluster"}, {}).concerns("orders"));
    }

    void lagsThatPeakInTurnAreNotAddedUp()
    {
        const QString path = scratchPath("two-topics.sqlite");
        DrivenClock clock;
        const auto memory = std::make_shared<MemoryCluster>();
        const QStringList topics{"orders", "returns"};
        for (const QString& topic : topics) {
            memory->addTopic(topic, 1);
            memory->setCommit("billing", {topic, 0}, 0);
        }
        Workspace workspace(memory->connect(ActivityLog(scratchPath("log"))), {.adaptive = true});
        workspace.problems().start();
        workspace.history().start(path);
        for (const QString& topic : topics) {
            memory->appendNow({topic, 0}, 2000);
            clock.advance(22s);
            memory->setCommit("billing", {topic, 0}, 2000);
        }
        clock.advance(20s);
        const auto peak = [&](Measure measure, const QString& topic) {
            const auto line = must(readSeries(path, measure, "billing", 0, 2 * startMs)).line(true, topic);
            // The line starts with an unknown figure if the first write came before the first lag was read.
            return Load::of(line | std::views::values).most;
        };
        for (const QString& topic : topics + QStringList(QString())) {
            QCOMPARE(peak(lagMeasureFor(topic), topic), 2000);
        }
        QVERIFY2(peak(Measure::Lag, {}) == 4000, "Both peaks fall in one minute");
    }

    void aConnectionRecordsFiguresAndEventsThroughAFullDisk()
    {
        const QString path = scratchPath("connection.sqlite");
        DrivenClock clock;
        const qint64 beganMs = Clock::epochMs();
        const auto memory = std::make_shared<MemoryCluster>();
        memory->addTopic("orders", 1);
        memory->setCommit("billing", {"orders", 0}, 0);
        Workspace workspace(memory->connect(ActivityLog(scratchPath("log"))), {.adaptive = true});
        workspace.problems().start();
        workspace.history().start(path);
        const auto flow = [&](int seconds) {
            for (int second = 0; second < seconds; ++second) {
                memory->appendNow({"orders", 0}, 30);
                clock.advance(1s);
            }
        };
        flow(70);
        VERIFY_OK(growTopic(workspace.cluster(), "orders", 2, {}));
        flow(10);

        // Beyond this limit, every write to a file fails as on a full disk.
        std::signal(SIGXFSZ, SIG_IGN);
        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        const rlimit none{0, usual.rlim_max};
        setrlimit(RLIMIT_FSIZE, &none);
        memory->editTopic("orders", [](Topic& topic) { topic.partitions[1].leader.reset(); });
        flow(30);
        setrlimit(RLIMIT_FSIZE, &usual);
        QVERIFY(workspace.history().error());
        QCOMPARE(workspace.problems().problems().at(0).kindId(), "offline-partitions");
        flow(20);
        QVERIFY(!workspace.history().error());

        QStringList texts;
        for (const Event& event : must(readEvents(path, 0, 2 * startMs))) {
            texts.append(event.topics.join(',') + ": " + event.text);
        }
        QCOMPARE(texts,
                 (QStringList{"orders: Grow topic orders to 2 partitions", "orders: orders grew from 1 to 2 partitions",
                              "orders: The leader changed in 1 partition", "orders: 1 partition is offline."}));
        const RecordedSeries rates = allRates(path);
        QVERIFY(rates.steps.size() >= 3);
        // Found by its time, since the very first write adds an earlier step if the sizes have arrived by then.
        const auto secondMinute = std::ranges::find(rates.steps, beganMs + minuteMs, &RecordedSeries::Step::fromMs);
        QVERIFY(secondMinute != rates.steps.end());
        QCOMPARE(rates.parts.at("0")[secondMinute - rates.steps.begin()], 30);
        const double lag = must(readSeries(path, Measure::Lag, "billing", 0, 2 * startMs)).line(true).back().second;
        QVERIFY(lag > 110 * 30 && lag <= 130 * 30);

        VERIFY_OK(workspace.problems().changeSettings([](WatchSettings& settings) { settings.history = false; }));
        flow(130);
        QCOMPARE(allRates(path).steps.size(), rates.steps.size());
        VERIFY_OK(workspace.problems().changeSettings([](WatchSettings& settings) { settings.history = true; }));
    }
};

QTEST_GUILESS_MAIN(HistoryTest)
#include "history_test.moc"
