#include "models/copy/copy.h"

#include "app/cli/once_printer.h"
#include "app/cli/scan_arguments.h"

#include <QFile>

namespace topicscope::cli {
namespace {

constexpr qsizetype mostPartitionLines = 100;

struct Arguments {
    ConnectionArguments source;
    ConnectionArguments destination;
    ScanArguments scan;
    QString topic;
    bool redrive = false;
    QStringList exceptions;
    bool keepPartitions = false;
    const Partitioner* partitioner = nullptr;
    bool newTimestamps = false;
    bool keepTimestamps = false;
    QStringList droppedHeaders;
    bool translateSchemaIds = false;
    bool skipRefused = false;
    bool resume = false;
    bool dryRun = false;
    bool json = false;
};

CopyEnd endOf(const Connection& connection)
{
    return {connection.cluster, connection.registry, connection.profile.serversWithTunnel()};
}

Result<const Partitioner*> findBuiltInPartitioner(const QString& id)
{
    return findPartitioner(id).and_then([](const Partitioner* found) -> Result<const Partitioner*> {
        return found->userCode() ? invalid("A copy cannot run your own partitioner.")
                                 : Result<const Partitioner*>(found);
    });
}

QJsonArray spansAsJson(const CopyProgress& progress,
                       const std::function<std::vector<MarkSpan>(const PartitionProgress&)>& spansOf)
{
    const auto placeOf = [](const LogMark& mark) {
        return mark.isOffset() ? QJsonValue(qint64{mark.entry}) : mark.text();
    };
    QJsonArray list;
    for (const auto& [place, partition] : progress.partitions) {
        for (const auto& [first, last] : spansOf(partition)) {
            list.append(QJsonObject{{"topic", place.topic},
                                    {"partition", place.partition},
                                    {"first", placeOf(first)},
                                    {"last", placeOf(last)}});
        }
    }
    return list;
}

void printStatus(const CopyStatus& status, const Arguments& given)
{
    QJsonArray groups;
    Table table{{"EXCEPTION", "ORIGINAL TOPIC", "RECORDS"}};
    for (const auto& [group, count] : status.letterGroups) {
        groups.append(QJsonObject{{"exception", group.exception}, {"topic", group.topic}, {"records", qint64{count}}});
        table.append({group.exception, group.topic, QString::number(count)});
    }
    if (given.json) {
        printJson({{"records", qint64{status.records}},
                   {"delivered", qint64{status.report.delivered}},
                   {"failed", qint64{status.failed()}},
                   {"unknown", qint64{status.report.unknown()}},
                   {"refused", qint64{status.refused}},
                   {"complete", status.complete()},
                   {"remaining", spansAsJson(status.progress, &PartitionProgress::remaining)},
                   {"possible_duplicates", spansAsJson(status.progress, &PartitionProgress::doubtful)},
                   {"dead_letters", groups}});
    } else {
        printTable(table);
    }
    CopyStatus told = status;
    // A real run has said that as it began.
    told.earlier = status.dryRun ? status.earlier : std::nullopt;
    std::ranges::for_each(told.details(mostPartitionLines), printMessage);
    if (status.canTranslate && !given.translateSchemaIds) {
        printMessage("To register the schemas in the destination's registry and write their new ids, add "
                     "--translate-schema-ids.");
    }
    if (status.refused > 0 && !given.skipRefused) {
        printMessage("To leave out the records that would be refused, add --skip-refused.");
    }
    if (status.resumable() || told.earlier) {
        printMessage("To continue the copy, run the same command with --resume.");
    }
    (given.json ? printMessage : printLine)(status.summary());
}

int run(Arguments& given)
{
    auto scan = given.scan.request(false);
    if (!scan) {
        return reportWrongUsage(scan.error().text());
    }
    if (!given.redrive && given.topic.isEmpty()) {
        return reportWrongUsage("Give --to-topic, or --redrive.");
    }
    if (!given.destination.namesCluster() && given.destination.schemaRegistry) {
        return reportWrongUsage("--to-schema-registry goes with --to-profile or --to-bootstrap-server.");
    }
    const auto source = openCluster(given.source);
    if (!source) {
        return source.error();
    }
    given.destination.readOnly = given.source.readOnly;
    const auto destination = given.destination.namesCluster() ? openCluster(given.destination) : source;
    if (!destination) {
        return destination.error();
    }
    scan->topics.name = source->cluster->fullName(scan->topics.name);
    CopyRequest request{.source = endOf(*source),
                        .destination = endOf(*destination),
                        .scan = *scan,
                        .topic = given.topic,
                        .keepPartitions = given.keepPartitions,
                        .partitioner = given.partitioner,
                        .newTimestamps = given.newTimestamps || (given.redrive && !given.keepTimestamps),
                        .droppedHeaders = given.droppedHeaders,
                        .translateSchemaIds = given.translateSchemaIds,
                        .skipRefused = given.skipRefused,
                        .resume = given.resume};
    for (const QString& exception : given.exceptions) {
        request.letterGroups.insert({exception});
    }
    if (const QString journal = request.journalPath(); !given.resume && !given.dryRun && QFile::exists(journal)) {
        printMessage(
            "Warning: An earlier copy of these records was interrupted. Without --resume, this one starts over.");
    }
    return runInterruptibly([&](const std::stop_token& stop) -> int {
        OncePrinter notices;
        const CopyListener progress = [&](const CopyStatus& status) {
            notices.print(ScanStatus{.delays = status.scan.delays}.details());
        };
        const auto status =
            given.dryRun ? previewCopy(request, INT64_MAX, progress, stop) : runCopy(request, progress, stop);
        if (!status) {
            return reportArgumentError(status.error());
        }
        printStatus(*status, given);
        return status->complete() ? Success : Failed;
    });
}

} // namespace

Run copy(Options& options)
{
    const auto given = std::make_shared<Arguments>();
    given->source.declare(options);
    given->scan.declare(options, false);
    auto* redrive = options.flag("--redrive", given->redrive,
                                 "Send dead letters of Spring or Kafka Connect back to their original topics.");
    Options::exclusive(
        {Options::once(options.text("--to-topic", "name", given->topic, "The topic to send to.")), redrive});
    Options::needs(options.list("--exception", "class", given->exceptions,
                                "With --redrive: only this exception. May be repeated."),
                   redrive);
    ConnectionArguments& to = given->destination;
    Options::exclusive(
        {options.text("--to-profile", "name", to.profileName, "The saved connection to send to. Default: the source."),
         options.text("--to-bootstrap-server", "host:port,...", to.bootstrapServers, "The Kafka servers to send to."),
         options.text("--to-pulsar-url", "url", to.pulsarUrl, "The Pulsar cluster to send to.")});
    options.text("--to-command-config", "file", to.configFile, "The destination's client config.");
    options.text("--to-schema-registry", "url", to.schemaRegistry, "The destination's schema registry.");
    auto* keepPartitions = options.flag("--keep-partitions", given->keepPartitions,
                                        "Send each record to the partition of the same number.");
    Options::exclusive(
        {keepPartitions, options.parsed("--to-partitioner", "id", given->partitioner, findBuiltInPartitioner,
                                        "Choose partitions with this client's partitioner. Default: Java's, or a dead "
                                        "letter's original partition.")});
    Options::exclusive({keepPartitions, redrive});
    Options::exclusive({options.flag("--new-timestamps", given->newTimestamps,
                                     "Use the time of sending as each record's timestamp. The default with --redrive."),
                        options.flag("--keep-timestamps", given->keepTimestamps,
                                     "Keep the original timestamps. The default without --redrive.")});
    options.list("--drop-header", "name", given->droppedHeaders,
                 "Leave this header out. A trailing * matches any text. May be repeated.");
    options.flag("--translate-schema-ids", given->translateSchemaIds,
                 "Register the schemas in the destination's registry, and write the new ids into the records.");
    options.flag("--skip-refused", given->skipRefused,
                 "Leave out a record that the destination would refuse. Default: stop at it.");
    options.flag("--resume", given->resume, "Continue an interrupted run of the same command.");
    options.flag("--dry-run", given->dryRun, "Read and check the records, and send nothing.");
    options.flag("--json", given->json, "Print the outcome as one line of JSON.");
    return [given] { return run(*given); };
}

} // namespace topicscope::cli
