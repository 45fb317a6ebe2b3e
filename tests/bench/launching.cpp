#include "tests/bench/comparison.h"
#include "tests/bench/usage.h"
#include "tests/support/records.h"

#include <QProcess>

namespace topicscope::bench {

using namespace test;

namespace {

const QString ours = BINARY_DIR "/bin/topicscope";
const QString empty = BINARY_DIR "/tests/empty-window";

Contender untilPainted(const QString& name, const QString& program, const QStringList& arguments)
{
    return {name, [=] {
                QProcess process;
                QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
                environment.insert("LD_PRELOAD", BINARY_DIR "/tests/libpaint-probe.so");
                process.setProcessEnvironment(environment);
                return secondsOf([&] {
                    process.start(program, arguments);
                    if (!process.waitForFinished() || process.exitCode() != 0) {
                        qFatal("%s painted nothing", qPrintable(name));
                    }
                });
            }};
}

/// Gives its share of a core, and its megabytes.
std::pair<double, double> leftAlone(const QString& name, const QString& program, const QStringList& arguments)
{
    QProcess process;
    process.start(program, arguments);
    runFor(5000);
    const std::pair used(coresUsed({process.processId()}, 30), Usage::of(process.processId()).residentMb);
    std::printf("  %-44s%6.2f%% of a core %6.0f MB\n", qPrintable(name), used.first * 100, used.second);
    process.kill();
    process.waitForFinished();
    return used;
}

} // namespace

void launching()
{
    const Brokers brokers({"--brokers", "3"});
    QString topic;
    for (const char* stem : {"clicks", "logins", "orders", "payments"}) {
        topic = quickTopic(brokers.connect().cluster, stem, 8);
    }
    // The brokers compile their own code for a while after they start.
    runFor(15'000);
    const QStringList at{"--bootstrap-server", brokers.address()};
    const auto seconds = compare("Launch, until the sandbox's topics are painted", 1,
                                 {untilPainted("Topicscope", ours, at), untilPainted("An empty Qt window", empty, {})});
    judge(figure(seconds[0] / seconds[1]) + "× the empty window's time", "2× at most", seconds[0] <= 2 * seconds[1]);

    std::printf("\nIdle on the sandbox, over 30 s\n");
    const auto overview = leftAlone("Topicscope, on the overview", ours, at);
    const auto chart = leftAlone("Topicscope, on a topic's chart", ours, at + QStringList{"--topic", topic});
    leftAlone("An empty Qt window", empty, {});
    const double cores = std::max(overview.first, chart.first);
    const double megabytes = std::max(overview.second, chart.second);
    judge(QString("%1% of a core and %2 MB").arg(figure(cores * 100), figure(megabytes)), "under 2% and 120 MB",
          cores < 0.02 && megabytes < 120);
}

} // namespace topicscope::bench
