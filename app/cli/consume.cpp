#include "app/cli/console_properties.h"
#include "app/cli/once_printer.h"
#include "app/cli/scan_arguments.h"
#include "app/program.h"
#include "models/base/bytes.h"
#include "models/messages/record_csv.h"
#include "models/messages/record_json.h"
#include "models/messages/scanner.h"

#include <QRegularExpression>

namespace topicscope::cli {
namespace {

constexpr int mostInt = std::numeric_limits<int>::max();
constexpr int mostWarnings = 10;
constexpr int mostProblemLines = 100;

struct Arguments {
    ConnectionArguments connection;
    ScanArguments scan;
    std::optional<int> timeoutMs;
    QStringList properties;
    std::optional<Format> keyDeserializer;
    std::optional<Format> valueDeserializer;
    /// Whether --formatter names one for an internal topic, which prints keys too.
    bool internalFormatter = false;
    bool json = false;
    bool csv = false;
};

/// Takes the console consumer's options into our own, and returns its layout of a record.
Result<ConsoleLayout> applyConsoleOptions(Arguments& given)
{
    // These two belong to the read here, and not to the connection.
    QStringList& settings = given.connection.properties;
    if (settings.removeAll("auto.offset.reset=earliest") > 0) {
        given.scan.fromBeginning = true;
    }
    if (settings.removeAll("isolation.level=read_committed") > 0) {
        given.scan.isolation = given.scan.isolation.value_or(static_cast<int>(Isolation::Committed));
    }
    if (given.internalFormatter) {
        given.properties.prepend("print.key=true");
    }
    return ConsoleProperties::parse(given.properties)
        .and_then([&](ConsoleProperties properties) -> Result<ConsoleLayout> {
            ConsoleLayout layout(properties);
            settings += properties.takeRegistrySettings();
            for (auto [part, name, format] : {std::tuple{Part::Key, "key.deserializer", given.keyDeserializer},
                                              {Part::Value, "value.deserializer", given.valueDeserializer}}) {
                if (const auto className = properties.takeText(name)) {
                    const auto named = formatOfDeserializer(toText(*className));
                    if (!named) {
                        return Failure(named.error());
                    }
                    format = *named;
                }
                given.scan.formats.suggest(part, format.value_or(Format::Auto));
            }
            return properties.finish().map([&] { return layout; });
        });
}

Result<bool> parseFormatter(const QString& className)
{
    static const QRegularExpression known(
        "(Default|Offsets|GroupMetadata|ConsumerGroup|TransactionLog|Avro|Protobuf|JsonSchema)MessageFormatter$");
    if (!className.contains(known)) {
        return invalid("Topicscope does not run Java formatter classes.",
                       "Choose a format with --value-format, and a layout with --property, --json or --csv.");
    }
    return className.contains(QRegularExpression("Offsets|Group|Transaction"));
}

class Printer {
public:
    Printer(const Arguments& given, ConsoleLayout layout)
        : m_json(given.json), m_csv(given.csv), m_layout(std::move(layout)), m_pending(m_csv ? recordCsvHeader : "")
    {
    }

    Result<> print(const QString& topic, const RecordView& record, const Codecs& codecs)
    {
        if (m_json || m_csv) {
            (m_json ? appendJsonLine : appendCsvRow)(m_pending, topic, record, codecs);
        } else {
            std::string key;
            std::string value;
            m_layout.append(m_pending, record,
                            m_layout.showsKey() ? textOf(Part::Key, *codecs.key, topic, record, key) : std::nullopt,
                            m_layout.showsValue() ? textOf(Part::Value, *codecs.value, topic, record, value)
                                                  : std::nullopt);
        }
        return m_pending.size() > 1 << 16 ? flush() : Result<>();
    }

    Result<> flush() { return printPending(m_pending); }

private:
    void noteUnknownSchema(const RecordView& record, const Codec& codec)
    {
        if (m_notedUnknownSchema || !record.value->starts_with('\0')) {
            return;
        }
        if (const QString named = codec.unusedSchemaId(*record.value, record); !named.isEmpty()) {
            m_notedUnknownSchema = true;
            printMessage("Note: A value " + named + " Such values are printed as they are." +
                         (codec.fetchesSchemas() ? "" : " To decode them, add --schema-registry."));
        }
    }

    /// The result may point into `storage`.
    Bytes textOf(Part part, const Codec& codec, const QString& topic, const RecordView& record, std::string& storage)
    {
        const Bytes bytes = part == Part::Key ? record.key : record.value;
        if (!bytes || codec.isLiteral(*bytes, record)) {
            if (bytes && part == Part::Value) {
                noteUnknownSchema(record, codec);
            }
            return bytes;
        }
        const auto decoded = codec.inspect(*bytes, record);
        if (const QString warning = decoded ? decoded->warning : "It is printed as hex. " + decoded.error().oneLine();
            !warning.isEmpty() && ++m_warnings <= mostWarnings) {
            printMessage(QString("Warning: %1, partition %2, %3: %4%5")
                             .arg(topic, QString::number(record.partition), placeText(record.offset, record.id),
                                  warning, m_warnings == mostWarnings ? "\nFurther warnings are left out." : ""));
        }
        if (decoded && decoded->hex) {
            return bytes;
        }
        return storage = decoded ? decoded->text : toHex(*bytes);
    }

    bool m_json;
    bool m_csv;
    ConsoleLayout m_layout;
    std::string m_pending;
    std::int64_t m_warnings = 0;
    bool m_notedUnknownSchema = false;
};

int run(Arguments& given)
{
    const auto layout = applyConsoleOptions(given);
    auto request = layout.and_then([&](const ConsoleLayout&) { return given.scan.request(true); });
    if (!request) {
        return reportWrongUsage(request.error().text());
    }
    const auto connection = openCluster(given.connection);
    if (!connection) {
        return connection.error();
    }
    if (!connection->cluster->uncommittedReads() &&
        std::exchange(request->isolation, Isolation::Committed) == Isolation::Uncommitted && given.scan.isolation) {
        return reportWrongUsage("This cluster gives committed messages only, so leave --isolation-level out.");
    }
    request->topics.name = connection->cluster->fullName(request->topics.name);
    request->registry = connection->registry;
    return runInterruptibly([&](const std::stop_token& interrupt) -> int {
        const std::stop_source stop;
        const std::stop_callback forward(interrupt, [&stop] { stop.request_stop(); });
        Printer printer(given, *layout);
        OncePrinter notices;
        std::optional<ScanStatus> lastMoved;
        bool waiting = false;
        const auto progress = [&](ScanStatus status) {
            const auto seen = [](const ScanStatus& at) { return at.scanned + at.passedOver; };
            lastMoved = lastMoved && seen(*lastMoved) == seen(status) ? lastMoved : status;
            if (!printer.flush() ||
                (given.timeoutMs && 1000 * (status.seconds - lastMoved->seconds) >= *given.timeoutMs)) {
                stop.request_stop();
            }
            // That count grows, so it is told once, at the end.
            status.unsearchable = 0;
            notices.print(status.details(mostProblemLines));
            if (std::exchange(waiting, !status.delays.empty()) && status.delays.empty()) {
                printMessage("No longer waiting.");
                notices.forget("Waiting");
            }
        };
        const auto status = scan(*connection->cluster, *request, {std::bind_front(&Printer::print, &printer), progress},
                                 stop.get_token());
        if (const auto error = firstError(status, status ? printer.flush() : Result<>())) {
            return reportArgumentError(*error);
        }
        notices.print(status->details(mostProblemLines));
        if (status->assumedOffsets > 0 && status->state == ScanStatus::State::Finished) {
            printMessage("To scan the rest too, add --scan-to-end.");
        }
        if (status->unsearchable > 0) {
            printMessage("To print every record that could not be read, add --unreadable --json.");
        }
        printMessage(status->summary());
        const bool cutShort = status->state == ScanStatus::State::Stopped && !request->follow;
        return status->problems.empty() && !cutShort ? Success : Failed;
    });
}

} // namespace

Run consume(Options& options)
{
    const auto given = std::make_shared<Arguments>();
    given->connection.declare(options, "consumer");
    given->scan.declare(options, true);
    options.number("--timeout-ms", "ms", given->timeoutMs, 1, mostInt, "Stop when no record has come for this long.");
    Options::exclusive({options.list("--property,--formatter-property", "name=value", given->properties,
                                     "As in Kafka's console consumer, such as print.key=true or key.separator=:"),
                        options.flag("--json", given->json, "Print JSON Lines, keeping every part of each record."),
                        options.flag("--csv", given->csv,
                                     "Print CSV, keeping every part of each record except Pulsar's event time.")});
    options.parsed("--key-deserializer", "class", given->keyDeserializer, formatOfDeserializer,
                   "The format of the keys, as the name of a Kafka deserializer class.");
    options.parsed("--value-deserializer", "class", given->valueDeserializer, formatOfDeserializer,
                   "The format of the values, as the name of a Kafka deserializer class.");
    options.parsed("--formatter", "class", given->internalFormatter, parseFormatter,
                   "One of Kafka's or Confluent's formatters. Their formats are recognised without it.");
    options.ignore("--skip-message-on-error,--new-consumer");
    options.refuse("--group",
                   "consume joins no group and commits nothing. To see a group's offsets, run groups --describe, "
                   "and start at one with --partition and --offset.");
    options.refuse("--formatter-config", "Give each of its lines with --property.");
    options.refuse("--enable-systest-events", "The last line on stderr says how the read ended.");
    return [given] { return run(*given); };
}

} // namespace topicscope::cli
