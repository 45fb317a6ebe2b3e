#include "app/cli/command.h"
#include "models/base/load.h"
#include "models/rates/past_traffic.h"
#include "models/workspace/workspace.h"

#include <QCoreApplication>
#include <QDateTime>

#include <algorithm>
#include <cstdio>

namespace topicscope::cli {
namespace {

struct Arguments {
    ConnectionArguments connection;
    QStringList topics;
    bool excludeInternal = false;
    std::optional<int> samples;
    std::optional<int> intervalMs;
    std::optional<std::int64_t> fromMs;
    std::optional<std::int64_t> toMs;
    bool json = false;
};

void printRow(const QStringList& cells, qsizetype timeWidth, qsizetype topicWidth)
{
    printLine(cells[0].leftJustified(timeWidth) + cells[1].leftJustified(topicWidth) + cells[2].rightJustified(11) +
              cells[3].rightJustified(12) + cells[4].rightJustified(12) +
              (cells.size() > 5 ? cells[5].rightJustified(14) : ""));
}

/// Returns whether any partition's rate is known.
bool printSample(const Sample& sample, bool json, bool withHeading)
{
    const Frame& frame = *sample.frame;
    const QDateTime time = QDateTime::fromMSecsSinceEpoch(frame.endMs);
    const bool past = frame.source != RateSource::Live;
    const QString timeText =
        json ? utcText(frame.endMs) : time.toString(past ? "yyyy-MM-dd HH:mm:ss.zzz" : "HH:mm:ss.zzz");
    const qsizetype timeWidth = timeText.size() + 2;
    const int columns = sample.byteFrame ? 6 : 5;
    qsizetype topicWidth = 5;
    for (const Layout::Entry& entry : frame.layout->topics) {
        topicWidth = std::max(topicWidth, entry.topic.size());
    }
    if (withHeading && !json) {
        printRow(QStringList{"TIME", "TOPIC", "PARTITION", "RECORDS", "MSG/S", "BYTES/S"}.first(columns), timeWidth,
                 topicWidth);
    }
    for (const Layout::Entry& entry : frame.layout->topics) {
        for (int partition = 0; partition < entry.count; ++partition) {
            const qint64 records = entry.of(sample.records)[partition];
            // A counter is no offset.
            const qint64 end = sample.byteFrame ? unknownOffset : entry.of(sample.ends)[partition];
            const double bytes =
                sample.byteFrame ? std::round(entry.of(sample.byteFrame->rates)[partition]) : unknownNumber;
            const double rate =
                std::round((past ? 1000.0 * records / frame.spanMs : entry.of(frame.rates)[partition]) * 1000.0) / 1000;
            const bool known = records != unknownOffset;
            if (json) {
                printJson({{"time", timeText},
                           {"topic", entry.topic},
                           {"partition", partition},
                           {"records", known ? QJsonValue(records) : QJsonValue()},
                           {"rate", known ? QJsonValue(rate) : QJsonValue()},
                           {"end", end != unknownOffset ? QJsonValue(end) : QJsonValue()},
                           {"bytes_rate", std::isnan(bytes) ? QJsonValue() : QJsonValue(bytes)}});
            } else {
                printRow(QStringList{timeText, entry.topic, QString::number(partition),
                                     known ? QString::number(records) : "unknown",
                                     known ? QString::number(rate, 'f', 1) : "unknown",
                                     std::isnan(bytes) ? "unknown" : QString::number(bytes, 'f', 0)}
                             .first(columns),
                         timeWidth, topicWidth);
            }
        }
    }
    return Load::of(frame.rates).known > 0;
}

/// The intervals that --from-time asks for.
struct PastIntervals {
    qint64 fromMs = 0;
    qint64 toMs = 0;
    qint64 stepMs = 0;

    static Result<PastIntervals> of(const Arguments& given)
    {
        constexpr int mostByDefault = 600;
        constexpr qint64 most = 100'000;
        PastIntervals past{*given.fromMs, std::min<qint64>(given.toMs.value_or(INT64_MAX), Clock::epochMs())};
        if (past.fromMs >= past.toMs) {
            return invalid("--from-time must be in the past, and before --to-time.");
        }
        past.stepMs = given.intervalMs ? *given.intervalMs : roundStepMs(past.toMs - past.fromMs, mostByDefault);
        if (given.samples) {
            past.toMs = std::min(past.toMs, past.fromMs + *given.samples * past.stepMs);
        }
        if (const qint64 count = (past.toMs - past.fromMs + past.stepMs - 1) / past.stepMs; count > most) {
            return invalid(
                QString("That is %1 intervals, and the limit is %2.").arg(format::count(count), format::count(most)),
                "Give a longer --interval-ms, or a shorter range.");
        }
        return past;
    }
};

int printPast(Cluster& cluster, const Metadata& part, const PastIntervals& past, bool json, const std::stop_token& stop)
{
    const auto layout = std::make_shared<Layout>(Layout::of(part));
    // Intervals are read and printed a block at a time, which bounds the memory.
    const qint64 blockMs = past.stepMs * std::clamp(500'000 / std::max(layout->partitionCount, 1), 4, 1024);
    QStringList notes;
    std::optional<Error> error;
    bool anyKnown = false;
    bool idle = true;
    for (qint64 fromMs = past.fromMs; fromMs < past.toMs && std::fflush(stdout) == 0; fromMs += blockMs) {
        std::vector<qint64> times{fromMs};
        while (times.back() < std::min(fromMs + blockMs, past.toMs)) {
            times.push_back(std::min(times.back() + past.stepMs, past.toMs));
        }
        const PastTraffic traffic = readPastTraffic(cluster, part, times, stop);
        if (stop.stop_requested()) {
            return reportFailure(cancelled().value());
        }
        const RateSeries series = traffic.series();
        for (size_t i = 0; i < series.size(); ++i) {
            auto frame = std::make_shared<Frame>(*series[i].frame);
            frame->layout = layout;
            const PastInterval& interval = traffic.intervals[i];
            // Where records have message ids, the offsets are Topicscope's own numbering.
            const auto ends = cluster.messageIds() ? std::vector(interval.ends.size(), unknownOffset) : interval.ends;
            anyKnown |= printSample({frame, ends, interval.records}, json, interval.fromMs == past.fromMs);
        }
        notes += traffic.notes;
        idle = idle && traffic.idle();
        error = error ? error : traffic.error;
    }
    if (error && !anyKnown) {
        return reportFailure(*error);
    }
    notes.append(error ? error->oneLine() : QString());
    notes.append(idle ? idlePastNote : QString());
    notes.removeAll(QString());
    notes.removeDuplicates();
    if (!notes.isEmpty()) {
        printMessage(notes.join('\n'));
    }
    return Success;
}

int run(const Arguments& given)
{
    const auto past = given.fromMs ? PastIntervals::of(given) : PastIntervals();
    if (!past) {
        return reportWrongUsage(past.error().text());
    }
    const auto selected = topicFilterOf(given.topics, given.excludeInternal);
    if (!selected) {
        return reportWrongUsage(selected.error().text());
    }
    auto connection = openCluster(given.connection);
    if (!connection) {
        return connection.error();
    }
    if (std::ranges::none_of(connection->metadata.topics, *selected)) {
        if (!given.topics.isEmpty()) {
            return reportFailure(noSuchTopic(given.topics.last()).value());
        }
        printMessage("The cluster has no topics yet.");
    }
    if (given.fromMs) {
        Metadata part;
        std::ranges::copy_if(connection->metadata.topics, std::back_inserter(part.topics), *selected);
        return runInterruptibly([&](const std::stop_token& stop) {
            return printPast(*connection->cluster, part, *past, given.json, stop);
        });
    }

    Workspace workspace(std::move(*connection),
                        {std::chrono::milliseconds(given.intervalMs.value_or(1000)), *selected});
    const RatePoller& rates = workspace.rates();
    // The first sweep only sets the baseline.
    qint64 printed = -1;
    bool anyKnown = false;
    QString toldCause;
    QObject::connect(&rates, &Poller::updated, &workspace, [&] {
        ++printed;
        if (const Error* cause = rates.lastSample().firstError();
            cause && std::exchange(toldCause, cause->summary) != cause->summary) {
            printMessage("Warning: some rates are unknown. " + cause->oneLine());
        }
        if (printed > 0 && (!given.samples || printed <= *given.samples)) {
            anyKnown |= printSample(rates.lastSample(), given.json, printed == 1);
        }
        if (std::fflush(stdout) != 0 || printed == given.samples) {
            QCoreApplication::quit();
        }
    });
    QObject::connect(&workspace, &Workspace::outageChanged, &workspace, [&] {
        printMessage(workspace.outage() ? "Warning: " + workspace.outage()->summary : "The cluster answers again.");
    });
    onInterrupt(QCoreApplication::quit);
    QCoreApplication::exec();
    if (printed > 0 && !anyKnown && !rates.lastSample().ends.empty()) {
        const Error* cause = rates.lastSample().firstError();
        return reportFailure(cause ? *cause
                                   : Error{ErrorKind::Unreachable, workspace.dialect().text(Phrase::NoReadings)});
    }
    return Success;
}

} // namespace

Run rates(Options& options)
{
    const auto given = std::make_shared<Arguments>();
    given->connection.declare(options);
    options.list("--topic", "name", given->topics, "The topics to watch, as a regular expression. Default: all.");
    options.flag("--exclude-internal", given->excludeInternal, "Leave out internal topics.");
    options.number("--samples", "n", given->samples, 1, std::numeric_limits<int>::max(),
                   "Stop after this many samples. Default: run until interrupted.");
    options.number("--interval-ms", "ms", given->intervalMs, 50, 604'800'000,
                   "The time between samples. Default: 1000, or with --from-time a round interval that gives at most "
                   "600 samples.");
    auto* from = options.parsed(
        "--from-time", "time", given->fromMs, parseLocalTime,
        "Print past rates from this time on, based on record timestamps. ISO 8601, or milliseconds since the epoch.");
    Options::needs(options.parsed("--to-time", "time", given->toMs, parseLocalTime,
                                  "With --from-time: the end of the time range. Default: now."),
                   from);
    options.flag("--json", given->json, "Print JSON Lines.");
    return [given] { return run(*given); };
}

} // namespace topicscope::cli
