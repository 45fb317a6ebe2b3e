#include "app/cli/command.h"
#include "models/cluster/limits.h"
#include "models/lab/key_lists.h"
#include "models/lab/prediction.h"
#include "models/profiles/files.h"

#include <cstdio>

namespace topicscope::cli {
namespace {

void addOptions(QCommandLineParser& parser)
{
    parser.setApplicationDescription("route: print the partition that a client gives each key. Needs no cluster.");
    parser.addOptions({
        {"list", "List the partitioners."},
        {"partitioner", "The client's rule. Default: java.", "id"},
        {"partitions", "The topic's partition count.", "n"},
        {"keys", "A file with a key on each line. Default: standard input.", "file"},
        {"column", "Read the input as CSV, and take this column.", "name"},
        {"encoding", "How a key's text becomes bytes: " + keyEncodingNames.join(", ") + ". Default: utf8.", "name"},
        {"empty-lines", "What an empty line is: " + emptyTextNames.join(", ") + ". Default: empty, the empty key.",
         "kind"},
        {"parallelism", "Deal the keys in turn to this many producers or Flink subtasks. Default: 1.", "n"},
        {"script", "The JavaScript file of a custom partitioner.", "file"},
        {"seed", "For rules in which chance plays a part. Default: 1.", "n"},
        {"json", "Print JSON Lines."},
    });
}

int listPartitioners(bool json)
{
    for (const Partitioner& each : partitioners()) {
        if (json) {
            printJson({{"id", each.id},
                       {"client", each.client},
                       {"option", each.option},
                       {"key", each.describe("k")},
                       {"empty_key", each.describe("")},
                       {"null_key", each.describe(std::nullopt)},
                       {"setting", each.setting}});
        } else {
            printLine(each.id.leftJustified(30) + each.name().leftJustified(44) + each.describe("k"));
        }
    }
    return Success;
}

Result<Scenario> scenarioOf(const QCommandLineParser& parser)
{
    const auto partitioner = findPartitioner(parser.isSet("partitioner") ? parser.value("partitioner") : "java");
    const auto partitions = numberOption(parser, "partitions", 1, limits::partitions);
    const auto parallelism = numberOption(parser, "parallelism", 1, limits::parallelism);
    const auto seed = numberOption(parser, "seed", 0, std::numeric_limits<int>::max());
    const auto encoding = choiceOption(parser, "encoding", keyEncodingNames);
    const auto emptyText = choiceOption(parser, "empty-lines", emptyTextNames);
    if (const auto error = firstError(partitioner, partitions, parallelism, seed, encoding, emptyText)) {
        return Failure(*error);
    }
    if (!*partitions) {
        return fail(ErrorKind::InvalidInput, "route needs --partitions.");
    }
    if ((*partitioner)->scripted() != parser.isSet("script")) {
        return fail(ErrorKind::InvalidInput,
                    "--script and a custom partitioner, such as --partitioner custom, go together.");
    }
    return Scenario{.partitions = **partitions,
                    .workload = {.seed = seed->value_or(1),
                                 .encoding = static_cast<KeyEncoding>(encoding->value_or(0)),
                                 .emptyText = *emptyText ? static_cast<EmptyText>(**emptyText) : EmptyText::EmptyKey,
                                 .column = parser.value("column")},
                    .partitioners = {(*partitioner)->id},
                    .senders = {.count = parallelism->value_or(1)},
                    .flink = {.parallelism = parallelism->value_or(1)}};
}

Result<QString> readText(const QString& path)
{
    return (path.isEmpty() || path == "-" ? readStandardInput(limits::keyFileBytes)
                                          : readFile(path, limits::keyFileBytes))
        .and_then(decodeText);
}

void printPartitions(const Prediction& prediction, const KeyStream& keys, bool json)
{
    for (size_t record = 0; record < keys.records().size(); ++record) {
        const std::uint32_t keyIndex = keys.records()[record];
        const int partition = prediction.partitionOf(record, keyIndex);
        if (!json) {
            std::printf("%d\n", partition);
            continue;
        }
        const Key key = keys.key(keyIndex);
        const QByteArray bytes = QByteArrayView(key.value_or("")).toByteArray();
        printJson(
            {{"key", key && bytes.isValidUtf8() ? QJsonValue(QString::fromUtf8(QByteArrayView(bytes))) : QJsonValue()},
             {"key_hex", key ? QJsonValue(QString(bytes.toHex())) : QJsonValue()},
             {"partition", partition},
             {"by_key", prediction.partitioner->place(key, 1).has_value()}});
    }
}

} // namespace

int route(const QStringList& arguments)
{
    QCommandLineParser parser;
    addOptions(parser);
    if (const auto exitCode = parseArguments(parser, arguments)) {
        return *exitCode;
    }
    if (parser.isSet("list")) {
        return listPartitioners(parser.isSet("json"));
    }
    auto scenario = scenarioOf(parser);
    if (!scenario) {
        return reportWrongUsage(scenario.error().text());
    }
    const auto source = parser.isSet("script") ? readText(parser.value("script")) : QString();
    const auto keys = source.and_then([&](const QString&) { return readText(parser.value("keys")); })
                          .and_then([&](const QString& text) {
                              return parser.isSet("column") ? keysFromCsv(text, scenario->workload)
                                                            : keysFromLines(text, scenario->workload);
                          });
    if (!keys) {
        return reportFailure(keys.error());
    }
    scenario->script.source = *source;
    const auto prediction = predict(*scenario, scenario->partitioners.front(), *keys);
    if (!prediction) {
        return reportFailure(prediction.error());
    }
    for (const QString& note : parser.isSet("empty-lines") ? QStringList() : keys->notes()) {
        printMessage("Note: " + note + " --empty-lines chooses otherwise.");
    }
    if ((*prediction)->simulated) {
        printMessage("Note: this client places some of these records by chance, so their partitions are simulated.");
    }
    printPartitions(**prediction, *keys, parser.isSet("json"));
    return Success;
}

} // namespace topicscope::cli
