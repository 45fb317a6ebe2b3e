#include "app/cli/command.h"
#include "app/cli/console_properties.h"
#include "app/program.h"
#include "models/base/buffered_file.h"
#include "models/base/bytes.h"
#include "models/base/files.h"
#include "models/base/format.h"
#include "models/cluster/limits.h"
#include "models/messages/importer.h"
#include "models/messages/retry_file.h"
#include "models/messages/sample_data.h"
#include "models/messages/streaming.h"
#include "models/messages/value_template.h"

#include <QFile>
#include <QFileInfo>
#include <QJsonObject>
#include <QTemporaryFile>

#include <unistd.h>

#include <filesystem>

namespace topicscope::cli {
namespace {

constexpr qint64 mostSpooledBytes = 16LL << 30;

struct Arguments {
    ConnectionArguments connection;
    /// Holds the options that need no further checks.
    ImportRequest request;
    std::optional<int> format;
    std::optional<QString> keySeparator;
    std::optional<QString> keyColumn;
    std::optional<QString> valueColumn;
    FormatArguments formats;
    QStringList properties;
    bool stream = false;
    QString failedFile;
    QString unknownFile;
    std::optional<QString> generate;
    SampleData sample;
    std::optional<int> seed;
    bool dryRun = false;
    bool json = false;
};

Result<ImportRequest> requestOf(Arguments& given)
{
    ImportRequest request = given.request;
    request.file = {request.file.path, static_cast<FileFormat>(given.format.value_or(0)),
                    given.keySeparator.value_or(""), given.keyColumn.value_or(""), given.valueColumn.value_or("")};
    if (given.keySeparator && (request.file.format != FileFormat::Lines || given.keySeparator->isEmpty())) {
        return invalid("--key-separator must not be empty, and needs --format lines.");
    }
    if (request.file.format != FileFormat::Csv && (given.keyColumn || given.valueColumn)) {
        return invalid("--key-column and --value-column need --format csv.");
    }
    const auto taken = ConsoleProperties::parse(given.properties).and_then([&](ConsoleProperties properties) {
        applyReaderProperties(properties, request.file);
        given.connection.properties += properties.takeRegistrySettings();
        return properties.finish();
    });
    const ConsoleSyntax& syntax = request.file.console;
    if (!taken || syntax.headerSeparator.empty()) {
        return taken ? invalid("A separator must not be empty.") : Failure(taken.error());
    }
    if (request.file.format != FileFormat::Lines &&
        (!request.file.keySeparator.isEmpty() || !syntax.headersEnd.empty() || syntax.nullMarker)) {
        return invalid("The properties that split a line go with --format lines.");
    }
    if (given.generate && !given.sample.count && !given.sample.seconds) {
        return invalid("--generate needs --count or --seconds.");
    }
    for (const QString& text : {given.sample.keyTemplate, given.generate.value_or("")}) {
        if (const auto parsed = ValueTemplate::parse(text); !parsed && text.trimmed() != schemaTemplateMark) {
            return Failure(parsed.error());
        }
    }
    if (given.stream && request.file.format == FileFormat::Csv) {
        return invalid("--stream goes with --format lines or jsonl.");
    }
    return given.formats.formats().map([&](const TopicFormats& formats) {
        request.formats = formats;
        return request;
    });
}

/// A pipe can be read only once, and the input is read twice. The copy has no name, so it cannot be left behind.
Result<QString> spool(const QString& path, QTemporaryFile& copy)
{
    QFile input(path);
    if (!(path.isEmpty() || path == "-" ? input.open(stdin, QIODevice::ReadOnly) : input.open(QIODevice::ReadOnly))) {
        return fail(ErrorKind::Storage, QString("%1 cannot be read.").arg(path), input.errorString());
    }
    bool written = copy.open() && QFile::remove(copy.fileName());
    for (QByteArray block = input.read(1 << 20); written && !block.isEmpty(); block = input.read(1 << 20)) {
        if (copy.pos() > mostSpooledBytes) {
            return invalid("The input is larger than the limit of 16 GiB.", "A file has no limit.");
        }
        written = copy.write(block) == block.size();
    }
    if (!written || !copy.flush()) {
        return fail(ErrorKind::Storage, "The input cannot be kept in a temporary file.", copy.errorString());
    }
    return QString("/dev/fd/%1").arg(copy.handle());
}

int reportImport(const Arguments& given, const ImportRequest& request, const Result<ImportStatus>& status)
{
    if (!status) {
        reportFailure(status.error());
        printMessage("Nothing was sent.");
        return Failed;
    }
    if (given.json) {
        printJson(
            {{"topic", request.topic},
             {"records", qint64{status->records}},
             {"delivered", qint64{status->report.delivered}},
             {"failed", qint64{status->failed()}},
             {"unknown", qint64{status->report.unknown()}},
             {"unsent", qint64{given.dryRun ? 0 : status->records - status->report.delivered - status->failed()}}});
    }
    if (given.dryRun || status->complete()) {
        printMessage(given.dryRun ? QString(status->objection.isEmpty()
                                                ? "The input is fine: %1."
                                                : "The input has %1, and can be sent despite the warning.")
                                        .arg(format::counted(status->records, "record"))
                                  : status->summary());
        return Success;
    }
    return reportFailure({ErrorKind::Other, status->summary(), status->shortfall().join('\n')});
}

/// Runs before anything is sent, since afterwards the records would be lost.
Result<> checkRetryFiles(const Arguments& given)
{
    const auto resolved = [](const QString& path) {
        std::error_code ignored;
        return std::filesystem::weakly_canonical(QFileInfo(path).filesystemAbsoluteFilePath(), ignored);
    };
    QStringList earlier{given.request.file.path};
    for (const QString& path : {given.failedFile, given.unknownFile}) {
        if (path.isEmpty()) {
            continue;
        }
        if (std::ranges::count(earlier, resolved(path), resolved) > 0) {
            return invalid(QString("%1 is named twice.").arg(path),
                           "--file, --save-failed and --save-unknown each need a file of their own.");
        }
        earlier.append(path);
        // Without a commit, the file stays as it is.
        if (const BufferedFile trial(path); !trial.opened()) {
            return trial.opened();
        }
    }
    return {};
}

/// Writes each file even if it gets no record, so that one from an earlier run is not sent again by mistake.
int saveForRetry(const Arguments& given, const ImportRequest& request, const ImportStatus& status)
{
    int exitCode = Success;
    for (const auto& [kind, path] :
         {std::pair{Undelivered::NotStored, given.failedFile}, {Undelivered::Unknown, given.unknownFile}}) {
        if (path.isEmpty()) {
            continue;
        }
        if (const auto saved = saveUndelivered(kind, request.file, status, path); !saved) {
            exitCode = reportFailure(saved.error());
        } else if (const std::int64_t count = countOf(kind, status); count > 0) {
            printMessage(QString("Saved %1 to %2. To retry, send that file with --format jsonl.")
                             .arg(format::counted(count, "record"), path));
        }
    }
    if (!status.complete() && given.failedFile.isEmpty() && given.unknownFile.isEmpty()) {
        printMessage("To keep undelivered records for a retry, add --save-failed and --save-unknown.");
    }
    return exitCode;
}

int sendChecked(const Arguments& given, const GatedCluster& cluster, ImportRequest request)
{
    QString& path = request.file.path;
    if (!given.format && RecordFile::guessFormat(path) != FileFormat::Lines) {
        printMessage("Note: without --format, each line of the file is sent as one value.");
    }
    QTemporaryFile copy;
    const auto readable = QFileInfo(path).isFile() ? path : spool(path, copy);
    if (!readable) {
        return reportFailure(readable.error());
    }
    path = *readable;
    return runInterruptibly([&](const std::stop_token& stop) -> int {
        // Notes come as soon as the check has made them, while an interrupt can still hold the records back.
        qsizetype told = 0;
        bool warned = false;
        const auto tell = [&](const ImportStatus& status) {
            if (!status.objection.isEmpty() && !std::exchange(warned, true)) {
                printMessage("Warning: " + status.objection +
                             "\nTo encode by that schema, give --value-format topic-schema, or --key-format "
                             "topic-schema for keys.");
            }
            while (told < status.notes.size()) {
                printMessage("Note: " + status.notes[told++]);
            }
        };
        const auto status = (given.dryRun ? checkImport : runImport)(cluster, request, tell, stop);
        if (status) {
            tell(*status);
        }
        const int exitCode = reportImport(given, request, status);
        return status && !given.dryRun ? std::max(exitCode, saveForRetry(given, request, *status)) : exitCode;
    });
}

int sendStreamed(const Arguments& given, const GatedCluster& cluster, const ImportRequest& request, bool fromStdin)
{
    QFile input(request.file.path);
    if (!fromStdin && !input.open(QIODevice::ReadOnly)) {
        return reportFailure(
            {ErrorKind::Storage, QString("%1 cannot be read.").arg(input.fileName()), input.errorString()});
    }
    const int descriptor = fromStdin ? STDIN_FILENO : input.handle();
    const bool typed = isatty(descriptor) != 0;
    if (typed) {
        printMessage("Each line is sent on Enter. End with Ctrl+D or Ctrl+C.");
    }
    return runInterruptibly([&](const std::stop_token& stop) {
        return reportImport(given, request, streamImport(cluster, request, {descriptor, typed, printMessage}, stop));
    });
}

int sendGenerated(const Arguments& given, const GatedCluster& cluster, const ImportRequest& request)
{
    SampleData data = given.sample;
    data.valueTemplate = *given.generate;
    data.seed = given.seed.value_or(data.seed);
    const auto tell = [](const ImportStatus& status) {
        for (const QString& note : status.checking ? status.notes : QStringList()) {
            printMessage("Note: " + note);
        }
        if (status.checking && !status.objection.isEmpty()) {
            printMessage("Warning: " + status.objection +
                         "\nTo encode by that schema, give --value-format topic-schema.");
        }
    };
    return runInterruptibly([&](const std::stop_token& stop) -> int {
        if (!given.dryRun) {
            return reportImport(given, request, sendSampleData(cluster, request, data, tell, stop));
        }
        const auto checked = previewSampleData(cluster, request, data, stop);
        if (checked) {
            tell(*checked);
        }
        if (!checked || given.json) {
            return reportImport(given, request, checked);
        }
        for (const Draft& draft : checked->preview) {
            printLine((draft.key ? toText(*draft.key) + '\t' : "") + toText(*draft.value));
        }
        return Success;
    });
}

int run(Arguments& given)
{
    auto request = requestOf(given);
    if (!request) {
        return reportWrongUsage(request.error().text());
    }
    if (const auto usable = checkRetryFiles(given); !usable) {
        return reportArgumentError(usable.error());
    }
    const auto connection = openCluster(given.connection, {.sendsTo = given.dryRun ? QString() : request->topic});
    if (!connection) {
        return connection.error();
    }
    request->topic = connection->cluster->fullName(request->topic);
    if (!request->partitioner) {
        request->partitioner = *findPartitioner(connection->cluster->dialect().producers().defaultPartitioner);
    }
    if (!connection->metadata.find(request->topic)) {
        return reportFailure(noSuchTopic(request->topic).value());
    }
    request->registry = connection->registry;
    if (given.generate) {
        return sendGenerated(given, connection->cluster, *request);
    }
    const bool fromStdin = request->file.path.isEmpty() || request->file.path == "-";
    const bool needsWholeInput = given.dryRun || request->file.format == FileFormat::Csv ||
                                 !given.failedFile.isEmpty() || !given.unknownFile.isEmpty();
    if (given.stream || (fromStdin && isatty(STDIN_FILENO) != 0 && !needsWholeInput)) {
        return sendStreamed(given, connection->cluster, *request, fromStdin);
    }
    return sendChecked(given, connection->cluster, *request);
}

} // namespace

Run produce(Options& options)
{
    const auto given = std::make_shared<Arguments>();
    ImportRequest& request = given->request;
    given->connection.declare(options, "producer");
    Options::once(
        Options::required(options.text("--topic", "name", request.topic, "The topic to write to. It must exist.")));
    auto* file = options.text("--file", "file", request.file.path, "The records. Default: standard input.");
    auto* format = options.choice(
        "--format", "name", given->format, fileFormatNames,
        "The input format: lines (the default), csv, or jsonl as printed by consume --json, kcat, kaf or rpk.");
    auto* separator = options.text("--key-separator", "text", given->keySeparator,
                                   "For lines: what comes between the key and the value.");
    options.text("--key-column", "name", given->keyColumn, "The CSV column that holds the key. Default: key.");
    options.text("--value-column", "name", given->valueColumn, "The CSV column that holds the value. Default: value.");
    Options::exclusive({options.parsed("--partitioner", "id", request.partitioner, findPartitioner,
                                       "The partitioner to use. Default: java, or pulsar-java on Pulsar."),
                        options.number("--partition", "n", request.partition, 0, limits::partitions,
                                       "Send every record to this partition."),
                        options.flag("--keep-partitions", request.keepPartitions,
                                     "Send each record to the partition that the file names.")});
    options.flag("--new-timestamps", request.newTimestamps, "Use the time of sending, not the file's.");
    options.number("--rate", "n", request.rate, 1, limits::recordsPerSecond,
                   "Send at most this many records a second.");
    options.list("--property,--reader-property", "name=value", given->properties,
                 "As in Kafka's console producer, such as parse.key=true or key.separator=:");
    auto* stream =
        options.flag("--stream,--sync", given->stream, "Send each line as it comes, without checking them all first.");
    auto* dryRun = options.flag("--dry-run", given->dryRun, "Check the input, and send nothing.");
    Options::exclusive({stream, dryRun});
    auto* saveFailed = options.text(
        "--save-failed", "file", given->failedFile,
        "Write the records that were certainly not stored to this file, as JSON Lines. Not with --stream.");
    auto* saveUnknown = options.text("--save-unknown", "file", given->unknownFile,
                                     "Like --save-failed, for the records that may or may not be stored.");
    Options::exclusive({stream, saveFailed});
    Options::exclusive({stream, saveUnknown});
    auto* generate = options.text(
        "--generate", "template", given->generate,
        "Send sample values, such as {\"n\": {{int 1 9}}}. The placeholders are choice, int, decimal, zipf, "
        "counter, text, uuid, time, date, millis and key. {{schema}} follows the topic's schema.");
    for (auto* option : {options.text("--key-template", "template", given->sample.keyTemplate,
                                      "With --generate: the keys, such as user-{{zipf 1000}}. Default: no key."),
                         options.number("--count", "n", given->sample.count, 1, limits::generatedRecords,
                                        "With --generate: send this many records."),
                         options.number("--seconds", "n", given->sample.seconds, 1, limits::generatedSeconds,
                                        "With --generate: send for this long."),
                         options.number("--seed", "n", given->seed, 0, std::numeric_limits<int>::max(),
                                        "With --generate: the same seed gives the same records. Default: 1.")}) {
        Options::needs(option, generate);
    }
    for (auto* option : {file, format, separator, stream, saveFailed, saveUnknown}) {
        Options::exclusive({generate, option});
    }
    options.refuse(
        "--request-required-acks,--message-send-max-retries,--retry-backoff-ms,--request-timeout-ms,--max-block-ms",
        "Records are always sent with acks=all, and retried for 15 s. --save-failed keeps those that fail.");
    options.refuse(
        "--batch-size,--timeout,--max-memory-bytes,--max-partition-memory-bytes,--socket-buffer-size,"
        "--metadata-expiry-ms,--compression-codec",
        "--rate sets the pace. To try a producer's batching or compression, run a scenario with the lab command.");
    options.refuse("--line-reader,--reader-config", "Choose how lines are read with --format and --property.");
    options.flag("--json", given->json, "Print the counts as JSON.");
    given->formats.declare(options);
    return [given] { return run(*given); };
}

} // namespace topicscope::cli
