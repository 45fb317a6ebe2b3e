#include "app/cli/command.h"
#include "app/program.h"
#include "models/messages/formats/bytes.h"
#include "models/messages/record_csv.h"
#include "models/messages/record_json.h"
#include "models/messages/scanner.h"

#include <unistd.h>

#include <cstdio>

namespace topicscope::cli {
namespace {

constexpr int mostInt = std::numeric_limits<int>::max();
constexpr int mostWarnings = 10;

void addOptions(QCommandLineParser& parser)
{
    parser.setApplicationDescription(
        "consume: print records, one value a line. It commits nothing, and leaves no group or subscription.");
    addConnectionOptions(parser);
    parser.addOptions({
        {"topic", "The topic to read.", "name"},
        {{"include", "whitelist"}, "Read the topics that match. A comma means or.", "regex"},
        {{"exclude", "blacklist"}, "Leave out the topics that match.", "regex"},
        {"partition", "Read only these, such as 0,3,8-11.", "list"},
        {"from-beginning", "Start at the oldest record. Default: at the end."},
        {"offset", "Start at this offset or Pulsar message id, or at earliest or latest.", "n"},
        {"newest", "Start at the newest n records of all partitions together.", "n"},
        {"from-time", "Start at this time: ISO 8601, or milliseconds since 1970.", "time"},
        {"to-time", "Stop before this time, or at the end.", "time"},
        {"utc", "A time without a zone is in UTC. Default: local."},
        {"exit-at-end", "Stop at the end as it was at the start. Default: go on."},
        {"max-messages", "Stop after printing this many.", "n"},
        {"timeout-ms", "Stop when no record has come for this long.", "ms"},
        {"isolation-level", "read_committed or read_uncommitted (the default).", "level"},
        {"contains", "Only records with this text in the key, the value or a header.", "text"},
        {"regex", "The same, for a regular expression.", "regex"},
        {"ignore-case", "For --contains and --regex."},
        {"key", "Only records with this key.", "key"},
        {"partitioner", "With --key: read only the partition in which this client puts it.", "id"},
        {"header", "Only records with this header.", "name[=value]"},
        {"where", "Only JSON values that meet this, such as '$.amount > 100'.", "condition"},
        {"json", "Print JSON Lines, without loss."},
        {"csv", "Print CSV, without loss but for Pulsar's event times."},
    });
    addFormatOptions(parser);
}

Result<std::optional<std::int64_t>> timeOption(const QCommandLineParser& parser, const QString& name)
{
    if (!parser.isSet(name)) {
        return std::nullopt;
    }
    return parseTime(parser.value(name), parser.isSet("utc") ? Qt::UTC : Qt::LocalTime);
}

Result<ScanStart> startOf(const QCommandLineParser& parser, bool follow)
{
    using Kind = ScanStart::Kind;
    const QStringList starts{"from-beginning", "offset", "newest", "from-time"};
    const auto newest = numberOption(parser, "newest", 1, limits::newestRecords);
    const auto time = timeOption(parser, "from-time");
    if (const auto error = firstError(newest, time)) {
        return Failure(*error);
    }
    if (std::ranges::count_if(starts, [&](const QString& name) { return parser.isSet(name); }) > 1) {
        return invalid("Give only one of --" + starts.join(", --") + '.');
    }
    if (*newest || *time) {
        return *newest ? ScanStart{Kind::Newest, **newest} : ScanStart{Kind::Time, **time};
    }
    if (!parser.isSet("offset")) {
        // From the end to the end there would be nothing to read.
        return ScanStart{parser.isSet("from-beginning") || !follow ? Kind::Beginning : Kind::End};
    }
    const QString offset = parser.value("offset").toLower();
    if (offset == "earliest" || offset == "latest") {
        return ScanStart{offset == "earliest" ? Kind::Beginning : Kind::End};
    }
    if (const auto id = MessageId::parse(offset)) {
        return ScanStart{Kind::Offset, 0, id};
    }
    bool isNumber = false;
    const qint64 number = offset.toLongLong(&isNumber);
    return isNumber && number >= 0 ? Result<ScanStart>({Kind::Offset, number})
                                   : invalid("--offset takes a number from 0, a message id, earliest or latest.",
                                             "--newest counts back from the end.");
}

Result<ScanRequest> requestOf(const QCommandLineParser& parser)
{
    const bool follow = !parser.isSet("exit-at-end") && !parser.isSet("to-time");
    const auto start = startOf(parser, follow);
    const auto until = timeOption(parser, "to-time");
    const auto partitions = parsePartitions(parser.values("partition").join(','));
    const auto most = numberOption(parser, "max-messages", 1, mostInt);
    const auto isolation = choiceOption(parser, "isolation-level", {"read_committed", "read_uncommitted"});
    const auto partitioner = parser.isSet("partitioner") ? findPartitioner(parser.value("partitioner")) : nullptr;
    const auto formats = formatOptions(parser);
    const Query query{
        parser.value("contains"),    parser.value("regex"),
        parser.isSet("ignore-case"), parser.isSet("key") ? std::optional(parser.value("key")) : std::nullopt,
        parser.value("header"),      parser.values("where").join(" && ")};
    if (const auto error =
            firstError(start, until, partitions, most, isolation, partitioner, formats, Matcher::compile(query))) {
        return Failure(*error);
    }
    if (parser.value("topic").isEmpty() != (parser.isSet("include") || parser.isSet("exclude"))) {
        return invalid("Give either --topic, or --include and --exclude.");
    }
    for (const char* name : {"topic", "contains", "regex", "key", "header"}) {
        if (parser.values(name).size() > 1) {
            return invalid(QString("Give --%1 only once.").arg(name));
        }
    }
    if (*partitioner && (!query.key || !partitions->isEmpty())) {
        return invalid("--partitioner needs --key, and excludes --partition.");
    }
    if (parser.isSet("json") && parser.isSet("csv")) {
        return invalid("Give either --json or --csv, not both.");
    }
    return ScanRequest{.topics = {parser.value("topic"), anyOfList(parser.values("include").join('|')),
                                  anyOfList(parser.values("exclude").join('|'))},
                       .partitions = *partitions,
                       .start = *start,
                       .follow = follow,
                       .untilMs = *until,
                       .maxMatches = *most,
                       .isolation = static_cast<Isolation>(isolation->value_or(1)),
                       .query = query,
                       .keyPartitioner = *partitioner,
                       .formatsOf = [formats = *formats](const QString&) { return formats; }};
}

class Printer {
public:
    explicit Printer(const QCommandLineParser& parser)
        : m_json(parser.isSet("json")), m_csv(parser.isSet("csv")), m_pending(m_csv ? recordCsvHeader : "")
    {
    }

    Result<> print(const QString& topic, const RecordView& record, const Codecs& codecs)
    {
        if (m_json || m_csv) {
            (m_json ? appendJsonLine : appendCsvRow)(m_pending, topic, record, codecs);
        } else if (!record.value || codecs.value->isLiteral(*record.value)) {
            m_pending.append(record.value.value_or("null")).push_back('\n');
        } else {
            const auto decoded = codecs.value->inspect(*record.value);
            m_pending.append(decoded ? decoded->text : toHex(*record.value)).push_back('\n');
            if (const QString warning =
                    decoded ? decoded->warning : "It is printed as hex. " + decoded.error().text().replace('\n', ' ');
                !warning.isEmpty() && ++m_warnings <= mostWarnings) {
                printMessage(QString("Warning: %1, partition %2, %3: %4%5")
                                 .arg(topic, QString::number(record.partition), placeText(record.offset, record.id),
                                      warning, m_warnings == mostWarnings ? "\nFurther warnings are left out." : ""));
            }
        }
        return m_pending.size() > 1 << 16 ? flush() : Result<>();
    }

    Result<> flush()
    {
        if (m_terminal) {
            m_pending = terminalText(toText(m_pending)).toStdString();
        }
        const bool written =
            std::fwrite(m_pending.data(), 1, m_pending.size(), stdout) == m_pending.size() && std::fflush(stdout) == 0;
        m_pending.clear();
        return written ? Result<>() : fail(ErrorKind::Storage, "The output could not be written.");
    }

private:
    bool m_json;
    bool m_csv;
    /// Only a pipe or a file gets the bytes as they are: they could drive a terminal.
    bool m_terminal = isatty(STDOUT_FILENO) != 0;
    std::string m_pending;
    std::int64_t m_warnings = 0;
};

} // namespace

int consume(const QStringList& arguments)
{
    QCommandLineParser parser;
    addOptions(parser);
    if (const auto exitCode = parseArguments(parser, arguments)) {
        return *exitCode;
    }
    auto request = requestOf(parser);
    const auto patience = numberOption(parser, "timeout-ms", 1, mostInt);
    if (const auto error = firstError(request, patience)) {
        return reportWrongUsage(error->text());
    }
    const auto connection = openCluster(parser);
    if (!connection) {
        return connection.error();
    }
    if (!connection->cluster->capabilities().uncommittedReads &&
        std::exchange(request->isolation, Isolation::Committed) == Isolation::Uncommitted &&
        parser.isSet("isolation-level")) {
        return reportWrongUsage("This cluster gives committed messages only, so leave --isolation-level out.");
    }
    request->topics.name = connection->cluster->fullName(request->topics.name);
    request->registry = connection->registry;
    return runInterruptibly([&](const std::stop_token& interrupt) -> int {
        const std::stop_source stop;
        const std::stop_callback forward(interrupt, [&stop] { stop.request_stop(); });
        Printer printer(parser);
        QStringList told;
        std::optional<ScanStatus> lastMoved;
        const auto tell = [&](const ScanStatus& status) {
            for (const QString& line : status.details()) {
                if (!told.contains(line)) {
                    printMessage(told.emplaceBack(line));
                }
            }
        };
        const auto progress = [&](ScanStatus status) {
            lastMoved = lastMoved && lastMoved->scanned == status.scanned ? lastMoved : status;
            if (!printer.flush() || (*patience && 1000 * (status.seconds - lastMoved->seconds) >= **patience)) {
                stop.request_stop();
            }
            // That count grows, so it is told once, at the end.
            status.blind = 0;
            tell(status);
        };
        const auto status = scan(*connection->cluster, *request, {std::bind_front(&Printer::print, &printer), progress},
                                 stop.get_token());
        if (const auto error = firstError(status, status ? printer.flush() : Result<>())) {
            return reportArgumentError(*error);
        }
        tell(*status);
        printMessage(status->summary());
        const bool cutShort = status->state == ScanStatus::State::Stopped && !request->follow;
        return status->problems.empty() && !cutShort ? Success : Failed;
    });
}

} // namespace topicscope::cli
