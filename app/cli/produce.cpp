#include "app/cli/command.h"
#include "app/program.h"
#include "models/base/bytes.h"
#include "models/base/format.h"
#include "models/cluster/limits.h"
#include "models/messages/importer.h"

#include <QFile>
#include <QFileInfo>
#include <QJsonObject>
#include <QTemporaryFile>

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
    bool dryRun = false;
    bool json = false;
};

Result<ImportRequest> requestOf(const Arguments& given)
{
    ImportRequest request = given.request;
    request.file = {request.file.path, static_cast<FileFormat>(given.format.value_or(0)),
                    given.keySeparator.value_or(""), given.keyColumn.value_or(""), given.valueColumn.value_or("")};
    if (given.keySeparator && (request.file.format != FileFormat::Lines || given.keySeparator->isEmpty())) {
        return invalid("--key-separator takes some text, and goes with --format lines.");
    }
    if (request.file.format != FileFormat::Csv && (given.keyColumn || given.valueColumn)) {
        return invalid("Columns go with --format csv.");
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

int run(const Arguments& given)
{
    auto request = requestOf(given);
    if (!request) {
        return reportWrongUsage(request.error().text());
    }
    const auto connection = openCluster(given.connection);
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
    QString& path = request->file.path;
    if (!given.format && RecordFile::guessFormat(path) != FileFormat::Lines) {
        printMessage("Note: without --format, each line of the file is sent as one value.");
    }
    QTemporaryFile copy;
    const auto readable = QFileInfo(path).isFile() ? path : spool(path, copy);
    if (!readable) {
        return reportFailure(readable.error());
    }
    path = *readable;
    request->registry = connection->registry;
    return runInterruptibly([&](const std::stop_token& stop) -> int {
        const bool dry = given.dryRun;
        // Notes come as soon as the check has made them, while an interrupt can still hold the records back.
        qsizetype told = 0;
        const auto tell = [&told](const ImportStatus& status) {
            while (told < status.notes.size()) {
                printMessage("Note: " + status.notes[told++]);
            }
        };
        const auto status = (dry ? checkImport : runImport)(connection->cluster, *request, tell, stop);
        if (!status) {
            reportFailure(status.error());
            printMessage("Nothing was sent.");
            return Failed;
        }
        tell(*status);
        if (given.json) {
            printJson({{"topic", request->topic},
                       {"records", qint64{status->records}},
                       {"delivered", qint64{status->report.delivered}},
                       {"failed", qint64{status->report.failed()}},
                       {"unknown", qint64{status->report.unknown()}}});
        }
        if (dry || status->complete()) {
            printMessage(dry ? QString("The input is fine: %1.").arg(format::counted(status->records, "record"))
                             : status->summary());
            return Success;
        }
        return reportFailure({ErrorKind::Other, status->summary(), status->shortfall().join('\n')});
    });
}
} // namespace

Run produce(Options& options)
{
    const auto given = std::make_shared<Arguments>();
    ImportRequest& request = given->request;
    given->connection.declare(options);
    Options::once(
        Options::required(options.text("--topic", "name", request.topic, "The topic to write to. It must exist.")));
    options.text("--file", "file", request.file.path, "The records. Default: standard input.");
    options.choice("--format", "name", given->format, fileFormatNames,
                   "lines (the default), jsonl as consume --json prints, or csv.");
    options.text("--key-separator", "text", given->keySeparator,
                 "For lines: what comes between the key and the value.");
    options.text("--key-column", "name", given->keyColumn, "For CSV. Default: key.");
    options.text("--value-column", "name", given->valueColumn, "For CSV. Default: value.");
    Options::exclusive({options.parsed("--partitioner", "id", request.partitioner, findPartitioner,
                                       "The client whose rule picks the partition. Default: java, or pulsar-java."),
                        options.number("--partition", "n", request.partition, 0, limits::partitions,
                                       "Send every record to this partition."),
                        options.flag("--keep-partitions", request.keepPartitions,
                                     "Send each record to the partition that the file names.")});
    options.flag("--new-timestamps", request.newTimestamps, "Use the time of sending, not the file's.");
    options.number("--rate", "n", request.rate, 1, limits::recordsPerSecond,
                   "Send at most this many records a second.");
    options.flag("--dry-run", given->dryRun, "Check the input, and send nothing.");
    options.flag("--json", given->json, "Print the counts as JSON.");
    given->formats.declare(options);
    return [given] { return run(*given); };
}

} // namespace topicscope::cli
