#include "models/base/task.h"
#include "tests/bench/comparison.h"
#include "tests/bench/usage.h"
#include "tests/gui/window_driver.h"
#include "tests/support/records.h"
#include "widgets/connections/cluster_view.h"

#include <QAbstractButton>
#include <QTest>

namespace topicscope::bench {

using namespace test;
using namespace std::chrono_literals;

namespace {

constexpr int topics = 500;
constexpr int partitions = topics * 10;

/// From the start of the process to its end. It must print a line with `mark` for each of so many things.
Contender program(const QString& name, const QString& path, const QStringList& arguments, const QString& mark,
                  int count)
{
    return {name, [=] {
                QProcess process;
                const QString output = scratchPath("output");
                process.setStandardOutputFile(output);
                const double seconds = secondsOf([&] {
                    process.start(path, arguments);
                    process.waitForFinished(-1);
                });
                if (contentOf(output).count(mark.toUtf8()) != count) {
                    qFatal("%s left some out: %s", qPrintable(name), process.readAllStandardError().constData());
                }
                return seconds;
            }};
}

void judgeSpeed(double ours, double theirs, const QString& peer, double least)
{
    judge(QString("%1× as fast as %2").arg(figure(theirs / ours), peer), figure(least) + "× or more",
          theirs / ours >= least);
}

void measureBurden(const Brokers& brokers)
{
    std::printf("\nWhat watching them costs the three brokers, over 30 s\n");
    const QList<qint64> processes = brokers.processes();
    const double alone = coresUsed(processes, 30);
    Workspace workspace(brokers.connect());
    runFor(60'000);
    const auto before = requestsSent();
    const double watched = coresUsed(processes, 30);
    std::printf("  %.1f writes a second; %.1f%% of a core, against %.1f%% unwatched\n",
                static_cast<double>(requestsSent() - before) / 30, watched * 100, alone * 100);
}

} // namespace

void describing()
{
    const Brokers brokers({"--set", "log.index.size.max.bytes=4096"});
    const auto cluster = brokers.connect().cluster;
    inParallel(topics, [&](qsizetype i) {
        must(createTopic(cluster, {QString("topic-%1").arg(i), partitions / topics, 1}, {}));
    });
    Metadata metadata;
    const auto sweep = [&] {
        return std::ranges::count(cluster->offsetReader(metadata, LogEnd::End)->sweep(Clock::now() + 5s, {}), 0,
                                  &OffsetReading::offset);
    };
    await("every partition answers", [&] {
        metadata = must(cluster->metadata(Cluster::Detail::None, {}));
        return sweep() == partitions;
    });

    const QStringList at{"--bootstrap-server", brokers.address()};
    const auto described =
        compare("Describe 5,000 partitions in 500 topics, on real brokers", partitions,
                {program("Topicscope, --describe", cliProgram, QStringList{"topics", "--describe"} + at,
                         "Partition: ", partitions),
                 program("Topicscope, --describe --json", cliProgram,
                         QStringList{"topics", "--describe", "--json"} + at, "\"partition\"", partitions),
                 program("kcat -L -J", "kcat", {"-L", "-J", "-b", brokers.address()}, "\"partition\"", partitions),
                 program("Kafka's topic tool", LAUNCHER, QStringList{"tool", "topics", "--describe"} + at,
                         "Partition: ", partitions)});
    judgeSpeed(described[0], described[3], "Kafka's tool", 10);
    judge(figure(described[1] / described[2]) + "× the time of kcat, with --json", "2× at most",
          described[1] <= 2 * described[2]);

    const auto swept = compare(
        "Read all their end offsets", partitions,
        {{"Topicscope, one sweep",
          [&] { return secondsOf([&] { await("a whole sweep", [&] { return sweep() == partitions; }); }); }},
         program("Topicscope, a process for two sweeps", cliProgram,
                 QStringList{"rates", "--samples", "1", "--interval-ms", "100", "--json"} + at, "\"partition\"",
                 partitions),
         program("Kafka's GetOffsetShell", LAUNCHER, QStringList{"tool", "get-offsets"} + at, ":0\n", partitions)});
    judgeSpeed(swept[0], swept[2], "GetOffsetShell", 10);
    measureBurden(brokers);
}

void groups()
{
    constexpr int count = 2000;
    const Brokers brokers({"--brokers", "3"});
    const auto cluster = brokers.connect().cluster;
    const QString topic = quickTopic(cluster, "read", 6);
    std::map<TopicPartition, std::int64_t> offsets;
    for (int partition = 0; partition < 6; ++partition) {
        brokers.send(topic, partition, 10);
        offsets[{topic, partition}] = 3;
    }
    // A coordinator that is still loading refuses each partition, in a reply that is itself a success.
    const auto commit = [&](qsizetype group) {
        const auto commits = cluster.gate().pass({"Commit"}, {}, [&](const Permit& permit) {
            return cluster->groups()->commit(permit, QString("group-%1").arg(group), offsets, {});
        });
        return commits && std::ranges::all_of(*commits, [](const auto& each) { return each.second.has_value(); });
    };
    await("every group has its commits", [&] {
        std::atomic refused = 0;
        inParallel(count, [&](qsizetype group) { refused += commit(group) ? 0 : 1; });
        return refused == 0;
    });

    const auto until = [&](const QString& name, const std::function<bool(const QStringList&)>& shown) {
        return Contender{name, [&, shown] {
                             WindowDriver ui;
                             ui.window().open({"bench", brokers.address()});
                             auto& page = ui.get<QAbstractButton>("page:Groups");
                             return secondsOf([&] {
                                 page.click();
                                 await(qPrintable(name), [&] { return shown(ui.column("groups", "Lag")); });
                             });
                         }};
    };
    const QStringList tool{"tool", "consumer-groups", "--bootstrap-server", brokers.address()};
    const auto seconds =
        compare("Open the page of 2,000 consumer groups, on real brokers", count,
                {until("Topicscope, the list", [](const QStringList& lags) { return lags.size() == count; }),
                 until("Topicscope, the lag of the visible rows",
                       [](const QStringList& lags) { return lags.value(5) == "42"; }),
                 until("Topicscope, the lag of all", [](const QStringList& lags) { return lags.count("42") == count; }),
                 program("Kafka's tool, --list", LAUNCHER, tool + QStringList{"--list"}, "group-", count),
                 program("Kafka's tool, --describe --all-groups", LAUNCHER,
                         tool + QStringList{"--describe", "--all-groups"}, topic, count * 6)});
    judge(QString("the list after %1 s, and the visible lag after %2 s").arg(figure(seconds[0]), figure(seconds[1])),
          "a tenth of a second, and visible rows first", seconds[0] <= 0.1 && seconds[1] < seconds[2]);
}

} // namespace topicscope::bench
