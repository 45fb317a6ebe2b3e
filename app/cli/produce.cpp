#include "app/cli/command.h"
#include "app/program.h"
#include "models/cluster/limits.h"
#include "models/messages/formats/bytes.h"
#include "models/messages/importer.h"
#include "models/tables/format.h"

#include <QFile>
#include <QFileInfo>
#include <QJsonObject>
#include <QTemporaryFile>

namespace topicscope::cli {
namespace {

constexpr qint64 mostSpooledBytes = 16LL << 30;

void addOptions(QCommandLineParser& parser)
{
    parser.setApplicationDescription("produce: check the whole input, then send its records.");
    addConnectionOptions(parser);
    parser.addOptions({
        {"topic", "The topic to write to. It must exist.", "name"},
        {"file", "The records. Default: standard input.", "file"},
        {"format", "lines (the default), jsonl as consume --json prints, or csv.", "name"},
        {"key-separator", "For lines: what comes between the key and the value.", "text"},
        {"key-column", "For CSV. Default: key.", "name"},
        {"value-column", "For CSV. Default: value.", "name"},
        {"partitioner", "The client whose rule picks the partition. Default: java, or pulsar-java.", "id"},
        {"partition", "Send every record to this partition.", "n"},
        {"keep-partitions", "Send each record to the partition that the file names."},
        {"new-timestamps", "Use the time of sending, not the file's."},
        {"rate", "Send at most this many records a second.", "n"},
        {"dry-run", "Check the input, and send nothing."},
        {"json", "Print the counts as JSON."},
    });
    addFormatOptions(parser);
}

Result<ImportRequest> requestOf(const QCommandLineParser& parser)
{
    const auto format = choiceOption(parser, "format", fileFormatNames);
    const auto partitioner = findPartitioner(parser.isSet("partitioner") ? parser.value("partitioner") : "java");
    const auto partition = numberOption(parser, "partition", 0, limits::partitions);
    const auto rate = numberOption(parser, "rate", 1, limits::recordsPerSecond);
    const auto formats = formatOptions(parser);
    if (const auto error = firstError(format, partitioner, partition, rate, formats)) {
        return Failure(*error);
    }
    const RecordFile file{parser.value("file"), static_cast<FileFormat>(format->value_or(0)),
                          parser.value("key-separator"), parser.value("key-column"), parser.value("value-column")};
    if (parser.values("topic").size() != 1) {
        return invalid("produce needs one --topic.");
    }
    if (int{parser.isSet("partitioner")} + int{parser.isSet("partition")} + int{parser.isSet("keep-partitions")} > 1) {
        return invalid("Give only one of --partitioner, --partition and --keep-partitions.");
    }
    if (parser.isSet("key-separator") && (file.format != FileFormat::Lines || file.keySeparator.isEmpty())) {
        return invalid("--key-separator takes some text, and goes with --format lines.");
    }
    if (file.format != FileFormat::Csv && (parser.isSet("key-column") || parser.isSet("value-column"))) {
        return invalid("Columns go with --format csv.");
    }
    return ImportRequest{file,
                         parser.value("topic"),
                         *partitioner,
                         *partition,
                         parser.isSet("keep-partitions"),
                         parser.isSet("new-timestamps"),
                         *rate,
                         *formats};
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

} // namespace

int produce(const QStringList& arguments)
{
    QCommandLineParser parser;
    addOptions(parser);
    if (const auto exitCode = parseArguments(parser, arguments)) {
        return *exitCode;
    }
    auto request = requestOf(parser);
    if (!request) {
        return reportWrongUsage(request.error().text());
    }
    const auto connection = openCluster(parser);
    if (!connection) {
        return connection.error();
    }
    request->topic = connection->cluster->fullName(request->topic);
    if (!parser.isSet("partitioner")) {
        request->partitioner = *findPartitioner(connection->cluster->capabilities().defaultPartitioner);
    }
    if (!connection->metadata.find(request->topic)) {
        return reportFailure(noSuchTopic(request->topic).value());
    }
    QString& path = request->file.path;
    if (!parser.isSet("format") && RecordFile::guessFormat(path) != FileFormat::Lines) {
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
        const bool dry = parser.isSet("dry-run");
        // Notes come as soon as the check has made them, while an interrupt can still hold the records back.
        qsizetype told = 0;
        const auto tell = [&told](const ImportStatus& status) {
            while (told < status.notes.size()) {
                printMessage("Note: " + status.notes[told++]);
            }
        };
        const auto status = (dry ? checkImport : runImport)(*connection->cluster, *request, tell, stop);
        if (!status) {
            reportFailure(status.error());
            printMessage("Nothing was sent.");
            return Failed;
        }
        tell(*status);
        if (parser.isSet("json")) {
            printJson({{"topic", request->topic},
                       {"records", qint64{status->records}},
                       {"delivered", qint64{status->report.delivered}},
                       {"failed", qint64{status->report.failed()}}});
        }
        if (dry || status->complete()) {
            printMessage(dry ? QString("The input is fine: %1.").arg(format::counted(status->records, "record"))
                             : status->summary());
            return Success;
        }
        return reportFailure({ErrorKind::Other, status->summary(), status->shortfall().join('\n')});
    });
}

} // namespace topicscope::cli
