#include "app/cli/command.h"
#include "models/base/files.h"
#include "models/workspace/prometheus.h"

#include <QTimer>

#include <csignal>
#include <cstdio>

namespace topicscope::cli {
namespace {

using namespace std::chrono_literals;

struct Arguments {
    ConnectionArguments connection;
    std::optional<int> seconds;
    std::optional<int> intervalMs;
    std::optional<QString> prometheus;
    std::optional<QString> history;
    bool noHistory = false;
    bool json = false;
};

void printChange(const ProblemChange& change, bool json)
{
    const Problem& problem = change.problem;
    const QString state = change.opened ? "open" : "closed";
    if (!json) {
        printLine(QStringList{
            reportTime(change.ms), state.leftJustified(6), problem.severityId().leftJustified(8), problem.kindId(),
            problem.statement + ' ' + (change.opened ? problem.evidence : problem.lastedText(change.ms))}
                      .join("  "));
        return;
    }
    printJson({{"time", utcText(change.ms)},
               {"kind", problem.kindId()},
               {"state", state},
               {"severity", problem.severityId()},
               {"id", problem.key()},
               {"group", textOrNull(problem.group)},
               {"topic", textOrNull(problem.topic)},
               {"partition", orNull(problem.partition)},
               {"broker", orNull(problem.broker)},
               {"offset", orNull(problem.offset)},
               {"since", utcText(problem.sinceMs)},
               {"statement", problem.statement},
               {"evidence", problem.evidence}});
}

/// Prints each warning when it arises, and not again while it lasts.
class Warnings {
public:
    void show(const QStringList& present)
    {
        for (const QString& warning : present) {
            if (!m_shown.contains(warning)) {
                printMessage(warning);
            }
        }
        m_shown = present;
    }

private:
    QStringList m_shown;
};

QStringList warningsOf(Workspace& workspace, const Result<>& metricsWritten)
{
    QStringList warnings;
    for (const QString& spot : workspace.problems().blindSpots()) {
        warnings.append("Warning: " + spot);
    }
    if (const auto& error = workspace.history().error()) {
        warnings.append("Warning: the history is not being recorded. " + error->oneLine());
    } else if (workspace.history().recordedElsewhere()) {
        warnings.append("Another Topicscope is recording this history. This process takes over when the other exits.");
    }
    if (!metricsWritten) {
        warnings.append("Warning: " + metricsWritten.error().oneLine());
    }
    return warnings;
}

int run(const Arguments& given)
{
    auto connection = openCluster(given.connection);
    if (!connection) {
        return connection.error();
    }
    // A limit on the size of files must fail the write, and not end the watch.
    std::signal(SIGXFSZ, SIG_IGN);
    Workspace workspace(std::move(*connection), {.adaptive = true});
    workspace.setInterval(given.intervalMs.value_or(2000) * 1ms);
    Result<> metricsWritten;
    const auto writeMetrics = [&] {
        metricsWritten = given.prometheus ? writeFile(*given.prometheus, prometheusText(workspace)) : Result<>();
    };
    writeMetrics();
    if (!metricsWritten) {
        return reportFailure(metricsWritten.error());
    }
    const bool saved = given.connection.profileName && !given.noHistory;
    workspace.problems().start();
    workspace.history().start(given.history.value_or(saved ? workspace.usualHistoryPath() : QString()));

    // Declared after the workspace, so that no signal reaches the variables here once they are gone.
    Warnings warnings;
    QTimer metricsTimer;
    const auto warn = [&] { warnings.show(warningsOf(workspace, metricsWritten)); };
    QObject::connect(&workspace.problems(), &Poller::updated, &metricsTimer, warn);
    QObject::connect(&workspace.history(), &Poller::updated, &metricsTimer, warn);
    QObject::connect(&workspace.problems(), &ProblemWatcher::problemsChanged, &metricsTimer, [&](const auto& changes) {
        for (const ProblemChange& change : changes) {
            if (!change.problem.muted) {
                printChange(change, given.json);
            }
        }
        if (std::fflush(stdout) != 0) {
            QCoreApplication::quit();
        }
        writeMetrics();
    });
    metricsTimer.callOnTimeout(writeMetrics);
    metricsTimer.start(5s);
    if (given.seconds) {
        callAt(Clock::now() + *given.seconds * 1s, &metricsTimer, QCoreApplication::quit);
    }
    onInterrupt(QCoreApplication::quit);
    QCoreApplication::exec();
    writeMetrics();
    warn();
    if (!given.json) {
        printMessage(
            QString("%1 open at the end.").arg(format::counted(workspace.problems().activeCount(), "problem")));
    }
    return Success;
}

} // namespace

Run watch(Options& options)
{
    const auto given = std::make_shared<Arguments>();
    given->connection.declare(options);
    options.number("--seconds", "n", given->seconds, 1, 2'000'000,
                   "Stop after this long. Default: run until interrupted.");
    options.number("--interval-ms", "ms", given->intervalMs, 500, 30'000,
                   "The time between polls of the rates. Default: 2000.");
    options.text("--prometheus", "file", given->prometheus, "Keep this file up to date, in Prometheus's text format.");
    Options::exclusive(
        {options.text("--history", "file", given->history,
                      "Record the history in this file. Default with --profile: the file that the window uses."),
         options.flag("--no-history", given->noHistory, "Record no history.")});
    options.flag("--json", given->json, "Print JSON Lines.");
    return [given] { return run(*given); };
}

} // namespace topicscope::cli
