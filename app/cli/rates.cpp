#include "app/cli/command.h"
#include "models/rates/cluster_monitor.h"
#include "models/rates/load.h"

#include <QCoreApplication>
#include <QDateTime>

#include <algorithm>
#include <cstdio>

namespace topicscope::cli {
namespace {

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

} // namespace

int rates(const QStringList& arguments)
{
    QCommandLineParser parser;
    parser.setApplicationDescription(
        "rates: print each partition's rate, from its end offset or its counters. Nothing is consumed.");
    addConnectionOptions(parser);
    parser.addOptions({
        {"topic", "The topics to watch, as a regular expression. Default: all.", "name"},
        {"exclude-internal", "Leave out internal topics."},
        {"samples", "Stop after this many samples. Default: run until interrupted.", "n"},
        {"interval-ms", "The time between samples. Default: 1000.", "ms"},
        {"json", "Print JSON Lines."},
    });
    if (const auto exitCode = parseArguments(parser, arguments)) {
        return *exitCode;
    }
    const auto selected = topicSelection(parser);
    const auto samples = numberOption(parser, "samples", 1, std::numeric_limits<int>::max());
    const auto interval = numberOption(parser, "interval-ms", 50, 3'600'000);
    if (const auto error = firstError(selected, samples, interval)) {
        return reportWrongUsage(error->text());
    }
    auto connection = openCluster(parser);
    if (!connection) {
        return connection.error();
    }
    if (std::ranges::none_of(connection->metadata.topics, *selected)) {
        if (parser.isSet("topic")) {
            return reportFailure(noSuchTopic(parser.value("topic")).value());
        }
        printMessage("The cluster has no topics yet.");
    }

    ClusterMonitor monitor(std::move(*connection), {std::chrono::milliseconds(interval->value_or(1000)), *selected});
    // The first sweep only sets the baseline.
    qint64 printed = -1;
    bool anyKnown = false;
    QObject::connect(&monitor, &ClusterMonitor::sampled, &monitor, [&] {
        ++printed;
        if (printed > 0 && (!*samples || printed <= **samples)) {
            anyKnown |= printSample(monitor.lastSample(), parser.isSet("json"), printed == 1);
        }
        if (std::fflush(stdout) != 0 || printed == *samples) {
            QCoreApplication::quit();
        }
    });
    QObject::connect(&monitor, &ClusterMonitor::outageChanged, &monitor, [&] {
        printMessage(monitor.outage() ? "Warning: " + monitor.outage()->summary : "The cluster answers again.");
    });
    onInterrupt(QCoreApplication::quit);
    QCoreApplication::exec();
    if (printed > 0 && !anyKnown && !monitor.lastSample().ends.empty()) {
        return reportFailure({ErrorKind::Unreachable, monitor.capabilities().counters
                                                          ? "No partition's owner gave its counters."
                                                          : "No partition's leader gave its end offset."});
    }
    return Success;
}

} // namespace topicscope::cli
