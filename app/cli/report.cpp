#include "app/cli/command.h"
#include "models/base/files.h"
#include "models/workspace/workspace.h"

#include <QFileInfo>

#include <cstdio>

namespace topicscope::cli {
namespace {

using namespace std::chrono_literals;

struct Arguments {
    ConnectionArguments connection;
    QString topic;
    QString group;
    std::optional<std::int64_t> fromMs;
    std::optional<std::int64_t> toMs;
    std::optional<QString> output;
    std::optional<QString> history;
    std::optional<int> seconds;
    bool maskKeys = false;
};

Result<> checkArguments(const Arguments& given)
{
    const QString suffix = QFileInfo(given.output.value_or("-.md")).suffix().toLower();
    if (suffix != "html" && suffix != "md") {
        return invalid("--output takes a name that ends in .html or .md.");
    }
    if (given.fromMs >= given.toMs.value_or(Clock::epochMs())) {
        return invalid("--from-time must be before --to-time, which by default is now.");
    }
    if (given.history && !QFileInfo::exists(*given.history)) {
        return fail(ErrorKind::NotFound, QString("%1 does not exist.").arg(*given.history));
    }
    if (given.output && !QFileInfo(QFileInfo(*given.output).absolutePath()).isWritable()) {
        return fail(ErrorKind::Storage, QString("The folder of %1 is missing or not writable.").arg(*given.output));
    }
    return {};
}

/// Runs the event loop until the condition holds.
void waitUntil(const std::function<bool()>& condition)
{
    QTimer timer;
    timer.callOnTimeout([&] {
        if (condition()) {
            QCoreApplication::quit();
        }
    });
    timer.start(100ms);
    QCoreApplication::exec();
}

/// A group that is not listed is left for the report to refuse.
bool hasRead(GroupPoller& groups, const QString& name)
{
    const WatchedGroup* group = groups.find(name);
    return name.isEmpty() || (group ? group->read : groups.listing().latest().has_value());
}

int run(const Arguments& given)
{
    if (const auto checked = checkArguments(given); !checked) {
        return reportArgumentError(checked.error());
    }
    auto connection = openCluster(given.connection);
    if (!connection) {
        return connection.error();
    }
    const QString topic = given.topic.isEmpty() ? QString() : connection->cluster->fullName(given.topic);
    if (!topic.isEmpty() && !connection->metadata.find(topic)) {
        return reportFailure(noSuchTopic(topic).value());
    }
    Workspace workspace(std::move(*connection), {.adaptive = true});
    workspace.history().start(given.history.value_or(workspace.usualHistoryPath()), false);
    // Present problems say nothing about a range that has ended.
    const bool watches =
        given.seconds ? *given.seconds > 0 : given.toMs.value_or(INT64_MAX) > Clock::epochMs() - 60'000;
    if (watches) {
        workspace.problems().start();
        printMessage(QString("Watching for problems, for %1 s at most…").arg(given.seconds.value_or(45)));
    }
    if (!given.group.isEmpty()) {
        workspace.groups().listing().refresh();
        workspace.groups().setOnScreen({given.group}, given.group);
        workspace.groups().addViewer();
    }
    const std::stop_source interrupt;
    onInterrupt([interrupt] { interrupt.request_stop(); });
    const auto watchedUntil = Clock::now() + given.seconds.value_or(0) * 1s;
    waitUntil([&] {
        const bool watching = given.seconds ? Clock::now() < watchedUntil : watches && workspace.problems().warmingUp();
        const bool noSuchGroup = !given.group.isEmpty() && !workspace.groups().find(given.group);
        return interrupt.stop_requested() ||
               (workspace.history().loaded() && hasRead(workspace.groups(), given.group) && (!watching || noSuchGroup));
    });
    if (const auto& problem = workspace.groups().problem();
        problem && !given.group.isEmpty() && !workspace.groups().find(given.group)) {
        return reportFailure(*problem);
    }

    const qint64 toMs = given.toMs.value_or(Clock::epochMs());
    const ReportRequest request{topic, given.group, given.fromMs.value_or(toMs - 3'600'000), toMs, given.maskKeys};
    std::optional<Result<Report>> report;
    Task building;
    building.run(
        [cluster = workspace.cluster(), source = workspace.reportSource(request), request,
         stop = interrupt.get_token()](const std::stop_token&) { return buildReport(*cluster, source, request, stop); },
        [&](Result<Report> built) { report = std::move(built); });
    waitUntil([&] { return report.has_value(); });
    if (const auto& error = workspace.history().error()) {
        printMessage("Warning: " + error->oneLine());
    }
    const auto written = report->and_then([&](const Report& built) -> Result<> {
        if (!given.output) {
            std::fputs(qUtf8Printable(markdownOf(built)), stdout);
            return {};
        }
        return saveReport(built, *given.output);
    });
    return written ? Success : reportFailure(written.error());
}

} // namespace

Run report(Options& options)
{
    const auto given = std::make_shared<Arguments>();
    given->connection.declare(options);
    options.text("--topic", "name", given->topic, "Report on this topic, and on its keys.");
    options.text("--group", "name", given->group, "Report on this group.");
    options.parsed(
        "--from-time", "time", given->fromMs, parseLocalTime,
        "The start of the time range: ISO 8601, or milliseconds since the epoch. Default: an hour before the end.");
    options.parsed("--to-time", "time", given->toMs, parseLocalTime, "The end of the time range. Default: now.");
    options.text("--output", "file", given->output,
                 "Write a .html page with charts, or a .md file. Default: print Markdown.");
    options.flag("--mask-keys", given->maskKeys, "Replace the keys with numbers.");
    options.number("--seconds", "n", given->seconds, 0, 3600,
                   "Watch for problems this long first. Default: as long as needed, up to 45.");
    options.text("--history", "file", given->history,
                 "Read this history. Default: the one recorded for this cluster, if any.");
    return [given] { return run(*given); };
}

} // namespace topicscope::cli
