#include "models/history/history_reader.h"
#include "models/workspace/past_rates.h"
#include "tests/bench/comparison.h"
#include "tests/bench/usage.h"
#include "tests/gui/window_driver.h"
#include "tests/support/live_clients.h"
#include "tests/support/records.h"
#include "tests/support/transactional_producer.h"
#include "widgets/connections/cluster_view.h"

#include <QAbstractButton>
#include <QFileInfo>
#include <QRandomGenerator>
#include <qcustomplot.h>

namespace topicscope::bench {

using namespace test;
using namespace std::chrono_literals;

namespace {

constexpr qint64 dayMs = 86'400'000;
constexpr int recordedTopics = 500;
constexpr int partitionsEach = 20;
constexpr int recordedGroups = 500;

void fillWithGroups(const GatedCluster& cluster)
{
    inParallel(recordedTopics,
               [&](qsizetype i) { must(createTopic(cluster, {QString("topic-%1").arg(i), partitionsEach, 1}, {})); });
    await("every partition answers", [&] {
        const Metadata metadata = must(cluster->metadata(Cluster::Detail::None, {}));
        const auto ends = cluster->offsetReader(metadata, LogEnd::End)->sweep(Clock::now() + 5s, {});
        return std::ranges::count(ends, 0, &OffsetReading::offset) == recordedTopics * partitionsEach;
    });
    for (int group = 0; group < recordedGroups; ++group) {
        std::map<TopicPartition, std::int64_t> offsets;
        for (int partition = 0; partition < partitionsEach; ++partition) {
            offsets[{QString("topic-%1").arg(group), partition}] = 0;
        }
        await("a group has its commits", [&] {
            const auto commits = cluster.gate().pass({"Commit"}, {}, [&](const Permit& permit) {
                return cluster->groups()->commit(permit, QString("group-%1").arg(group), offsets, {});
            });
            return commits && std::ranges::all_of(*commits, [](const auto& each) { return each.second.has_value(); });
        });
    }
}

struct Burden {
    double ours = 0;
    double brokers = 0;
};

Burden measure(const char* title, const Brokers& brokers)
{
    constexpr int seconds = 60;
    runFor(25'000);
    const double cpuBefore = Usage::of().cpuSeconds;
    const auto sentBefore = requestsSent();
    const double theirs = coresUsed(brokers.processes(), seconds);
    const Burden burden{(Usage::of().cpuSeconds - cpuBefore) / seconds, theirs};
    std::printf("  %-34s we use %4.1f%% of a core and %3.0f MB, with %4.1f writes a second; the brokers %4.1f%%\n",
                title, burden.ours * 100, Usage::of().residentMb,
                static_cast<double>(requestsSent() - sentBefore) / seconds, burden.brokers * 100);
    return burden;
}

} // namespace

void past()
{
    constexpr int partitions = 100;
    constexpr int recordsEach = 10'000;
    const Brokers brokers({"--brokers", "3"});
    const auto cluster = brokers.connect().cluster;
    const QString topic = quickTopic(cluster, "day", partitions);
    const qint64 fromMs = Clock::epochMs() - dayMs;
    std::vector<Draft> drafts;
    drafts.reserve(size_t{partitions} * recordsEach);
    for (int record = 0; record < partitions * recordsEach; ++record) {
        drafts.push_back({.value = std::string(100, 'x'),
                          .timestamp = fromMs + dayMs * record / (partitions * recordsEach),
                          .partition = record % partitions});
    }
    put(cluster, topic, drafts);

    const auto chart = [&](const QString& name, bool complete) {
        return Contender{name, [&, complete] {
                             WindowDriver ui;
                             ui.window().open({"bench", brokers.address()});
                             ui.openTopic(topic);
                             const auto& plot = ui.get<QCustomPlot>("lines");
                             await("the first minute is drawn",
                                   [&] { return plot.graphCount() > 0 && !ui.text("readout").contains("Loading"); });
                             return secondsOf([&] {
                                 ui.get<QAbstractButton>("window:24h").click();
                                 await("the day is drawn", [&] {
                                     const bool drawn = plot.graph(0)->data()->at(0)->key < fromMs / 1000.0 + 43'200;
                                     return drawn && !(complete && ui.text("readout").contains("Loading"));
                                 });
                                 ui.window().repaint();
                             });
                         }};
    };
    const auto seconds =
        compare("Chart 24 h of 100 partitions and a million records, on real brokers", partitions,
                {chart("Topicscope, the first drawing", false),
                 chart("Topicscope, complete", true),
                 {"kcat, reading every timestamp",
                  [&] { return secondsOf([&] { brokers.kcat({"-C", "-e", "-q", "-t", topic, "-f", "%p %T\n"}); }); }}});
    judge(QString("first drawn after %1 s, and complete after %2 s, %3× as fast as kcat")
              .arg(figure(seconds[0]), figure(seconds[1]), figure(seconds[2] / seconds[1])),
          "1 s and 5 s", seconds[0] <= 1 && seconds[1] <= 5);
}

void recording()
{
    std::printf("\nWatch 10,000 partitions and 500 groups on three real brokers, with rates every second\n");
    const Brokers brokers({"--set", "log.index.size.max.bytes=4096"});
    fillWithGroups(brokers.connect().cluster);
    measure("Not connected", brokers);
    Workspace workspace(brokers.connect(), {.adaptive = true});
    const Burden rates = measure("Rates, metadata and sizes", brokers);
    workspace.problems().start();
    const Burden problems = measure("Also groups and problems", brokers);
    workspace.history().start(scratchPath("history.sqlite"));
    const Burden all = measure("Also the history", brokers);
    const auto lags = must(readSeries(workspace.history().path(), Measure::Lag, "group-499", 0, Clock::epochMs()));
    if (lags.steps.empty() || workspace.history().error()) {
        qFatal("Nothing was recorded");
    }
    judge(QString("problems and history add %1% of a core, the history alone %2%")
              .arg(figure((all.ours - rates.ours) * 100), figure((all.ours - problems.ours) * 100)),
          "5% at most", all.ours - rates.ours <= 0.05);
}

void week()
{
    std::printf("\nRecord a week of 10,000 partitions and 500 groups, minute by minute, with no cap\n");
    const QString path = scratchPath("week.sqlite");
    HistoryWriter writer(path);
    Recording minute{.capBytes = std::numeric_limits<qint64>::max()};
    for (const Measure measure : {Measure::Rate, Measure::Size}) {
        for (int partition = 0; partition < recordedTopics * partitionsEach; ++partition) {
            minute.figures.push_back({{measure, QString("topic-%1").arg(partition / partitionsEach),
                                       QString::number(partition % partitionsEach)}});
        }
    }
    for (int group = 0; group < recordedGroups; ++group) {
        for (const Measure measure : {Measure::Lag, Measure::LagSeconds}) {
            minute.figures.push_back({{measure, QString("group-%1").arg(group), QString("topic-%1").arg(group)}});
        }
        minute.figures.push_back({{Measure::GroupLag, QString("group-%1").arg(group), {}}});
    }
    QRandomGenerator random(1);
    const qint64 endMs = Clock::epochMs();
    const double seconds = secondsOf([&] {
        for (minute.ms = endMs - 7 * dayMs; minute.ms < endMs; minute.ms += 60'000) {
            std::ranges::for_each(minute.figures,
                                  [&](Figure& each) { each.value = static_cast<float>(random.bounded(1e6)); });
            minute.events = {{minute.ms,
                              EventKind::Rebalance,
                              "The members of group-1 changed",
                              "It has 3 members now.",
                              {"topic-1"},
                              "group-1"}};
            must(writer.write(minute));
        }
    });
    const double megabytes = static_cast<double>(QFileInfo(path).size() + QFileInfo(path + "-wal").size()) / 1e6;
    const double rawMegabytes = 7 * 1440 * sizeof(float) * static_cast<double>(minute.figures.size()) / 1e6;
    const double reading =
        secondsOf([&] { must(readSeries(path, Measure::Rate, "topic-250", endMs - 7 * dayMs, endMs)); });
    std::printf("  %.1f ms a write; one topic's week is read in %.0f ms\n", seconds * 1000 / (7 * 1440),
                reading * 1000);
    judge(QString("%1 MB, against %2 MB for every minute's bare figures").arg(figure(megabytes), figure(rawMegabytes)),
          "under 500 MB", megabytes < 500);
}

void healthy()
{
    std::printf("\nWatch ten minutes of healthy traffic on three real brokers\n");
    const Brokers brokers({"--brokers", "3"});
    const auto cluster = brokers.connect().cluster;
    for (const char* topic : {"orders", "bursts", "trickle", "payments"}) {
        must(createTopic(cluster, {topic, 3, 3}, {}).and_then([&] { return awaitTopic(*cluster, topic, {}); }));
    }
    PacedWriter writer(brokers);
    writer.setRates("orders", {194, 194, 12});
    const PacedConsumer prompt(brokers, "prompt", "orders", {.commitMs = 5000});
    const PacedConsumer rare(brokers, "every-20-s", "orders", {.commitMs = 20'000});
    const PacedConsumer flink(brokers, "flink", "orders", {.commitMs = 90'000, .assigned = {0, 1, 2}});
    const PacedConsumer bursts(brokers, "bursts", "bursts", {.recordsPerSecond = 1500});
    const PacedConsumer trickle(brokers, "trickle", "trickle");
    const PacedConsumer committed(brokers, "committed", "payments");
    TransactionalProducer transactions(brokers.address(), "payments");

    Workspace workspace(brokers.connect(), {.adaptive = true});
    QStringList raised;
    QObject::connect(&workspace.problems(), &ProblemWatcher::problemsChanged, [&](const auto& changes) {
        std::ranges::for_each(changes, [&](const ProblemChange& change) { raised.append(change.problem.statement); });
    });
    workspace.problems().start();
    for (int step = 0; step < 60; ++step) {
        writer.setRates("bursts", std::vector(3, step % 7 == 3 ? 1000 : 50));
        writer.setRates("trickle", {step % 5 == 0 ? 1 : 0});
        transactions.begin("payment");
        runFor(10'000);
        step % 10 == 9 ? transactions.abort() : transactions.commit();
    }
    judge(QString("%1 problems, with %2 groups read. %3")
              .arg(raised.size())
              .arg(workspace.groups().groups().size())
              .arg(raised.join(' ')),
          "none", raised.isEmpty());
}

} // namespace topicscope::bench
