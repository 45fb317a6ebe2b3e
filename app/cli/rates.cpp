#include "app/cli/command.h"
#include "models/base/load.h"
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
    bool json = false;
};

void printRow(const QStringList& cells, qsizetype topicWidth)
{
    printLine(cells[0].leftJustified(14) + cells[1].leftJustified(topicWidth) + cells[2].rightJustified(11) +
              cells[3].rightJustified(12) + cells[4].rightJustified(12) +
              (cells.size() > 5 ? cells[5].rightJustified(14) : ""));
}

/// Returns whether any partition's rate is known.
bool printSample(const Sample& sample, bool json, bool withHeading)
{
    const Frame& frame = *sample.frame;
    const QDateTime time = QDateTime::fromMSecsSinceEpoch(frame.endMs);
    const QString timeText = json ? time.toUTC().toString(Qt::ISODateWithMs) : time.toString("HH:mm:ss.zzz");
    const int columns = sample.byteFrame ? 6 : 5;
    qsizetype topicWidth = 5;
    for (const Layout::Entry& entry : frame.layout->topics) {
        topicWidth = std::max(topicWidth, entry.topic.size());
    }
    if (withHeading && !json) {
        printRow(QStringList{"TIME", "TOPIC", "PARTITION", "RECORDS", "MSG/S", "BYTES/S"}.first(columns), topicWidth);
    }
    for (const Layout::Entry& entry : frame.layout->topics) {
        for (int partition = 0; partition < entry.count; ++partition) {
            const qint64 records = entry.of(sample.records)[partition];
            // A counter is no offset.
            const qint64 end = sample.byteFrame ? unknownOffset : entry.of(sample.ends)[partition];
            const double bytes =
                sample.byteFrame ? std::round(entry.of(sample.byteFrame->rates)[partition]) : unknownNumber;
            const double rate = std::round(entry.of(frame.rates)[partition] * 1000.0) / 1000;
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
                         topicWidth);
            }
        }
    }
    return Load::of(frame.rates).known > 0;
}

int run(const Arguments& given)
{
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
    options.number("--interval-ms", "ms", given->intervalMs, 50, 3'600'000, "The time between samples. Default: 1000.");
    options.flag("--json", given->json, "Print JSON Lines.");
    return [given] { return run(*given); };
}

} // namespace topicscope::cli
