#include "app/cli/class_arguments.h"
#include "app/cli/command.h"
#include "models/base/files.h"
#include "models/cluster/limits.h"
#include "models/lab/key_lists.h"
#include "models/lab/prediction.h"

#include <cstdio>

namespace topicscope::cli {
namespace {

struct Arguments {
    bool list = false;
    const Partitioner* partitioner = nullptr;
    std::optional<int> partitions;
    QString keys;
    std::optional<QString> column;
    std::optional<int> encoding;
    std::optional<int> emptyLines;
    std::optional<int> parallelism;
    std::optional<QString> script;
    ClassArguments javaClass;
    QString topic = Readers().topic;
    std::optional<int> seed;
    bool json = false;
};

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

Result<Scenario> scenarioOf(const Arguments& given)
{
    if (!given.partitions) {
        return invalid("route needs --partitions.");
    }
    const Partitioner* partitioner =
        given.partitioner ? given.partitioner : *findPartitioner(given.javaClass.given() ? "class" : "java");
    if (given.javaClass.given() && partitioner->scripted()) {
        partitioner = *findPartitioner(partitioner->family == Partitioner::Family::Flink ? "flink-class" : "class");
    }
    if (partitioner->scripted() != given.script.has_value()) {
        return invalid("--script and a custom partitioner, such as --partitioner custom, go together.");
    }
    if (partitioner->fromJar != given.javaClass.namesClass() || partitioner->fromJar != given.javaClass.given()) {
        return invalid("A partitioner class needs both --class-path and --partitioner-class, and cannot be combined "
                       "with another --partitioner.");
    }
    const int parallelism = given.parallelism.value_or(1);
    Scenario scenario{
        .partitions = *given.partitions,
        .workload = {.seed = given.seed.value_or(1),
                     .encoding = static_cast<KeyEncoding>(given.encoding.value_or(0)),
                     .emptyText = given.emptyLines ? static_cast<EmptyText>(*given.emptyLines) : EmptyText::EmptyKey,
                     .column = given.column.value_or("")},
        .partitioners = {partitioner->id},
        .senders = {.count = parallelism},
        .flink = {.parallelism = parallelism},
        .readers = {.topic = given.topic}};
    given.javaClass.applyTo(scenario.javaClass);
    return scenario;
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

int run(const Arguments& given)
{
    if (given.list) {
        return listPartitioners(given.json);
    }
    auto scenario = scenarioOf(given);
    if (!scenario) {
        return reportWrongUsage(scenario.error().text());
    }
    const auto source = given.script ? readText(*given.script) : QString();
    const auto keys =
        source.and_then([&](const QString&) { return readText(given.keys); }).and_then([&](const QString& text) {
            return given.column ? keysFromCsv(text, scenario->workload) : keysFromLines(text, scenario->workload);
        });
    if (!keys) {
        return reportFailure(keys.error());
    }
    scenario->script.source = *source;
    const auto prediction = predict(*scenario, scenario->partitioners.front(), *keys);
    if (!prediction) {
        return reportFailure(prediction.error());
    }
    for (const QString& note : given.emptyLines ? QStringList() : keys->notes()) {
        printMessage("Note: " + note + " To change that, use --empty-lines.");
    }
    if ((*prediction)->simulated) {
        printMessage("Note: this client places some of these records at random, so their partitions are simulated.");
    }
    printPartitions(**prediction, *keys, given.json);
    return Success;
}
} // namespace

Run route(Options& options)
{
    const auto given = std::make_shared<Arguments>();
    options.flag("--list", given->list, "List the partitioners.");
    options.parsed("--partitioner", "id", given->partitioner, findPartitioner,
                   "The partitioner to use. Default: java.");
    options.number("--partitions", "n", given->partitions, 1, limits::partitions, "The topic's partition count.");
    options.text("--keys", "file", given->keys, "A file with a key on each line. Default: standard input.");
    options.text("--column", "name", given->column, "Read the input as CSV, and take this column.");
    options.choice("--encoding", "name", given->encoding, keyEncodingNames,
                   "How a key's text becomes bytes: " + keyEncodingNames.join(", ") + ". Default: utf8.");
    options.choice("--empty-lines", "kind", given->emptyLines, emptyTextNames,
                   "What an empty line is: " + emptyTextNames.join(", ") + ". Default: empty, the empty key.");
    options.number("--parallelism", "n", given->parallelism, 1, limits::parallelism,
                   "Share the keys round-robin among this many producers or Flink subtasks. Default: 1.");
    options.text("--script", "file", given->script, "The JavaScript file of a custom partitioner.");
    given->javaClass.declare(options);
    options.text("--topic", "name", given->topic, "The topic name passed to a script or a class. Default: orders.");
    options.number("--seed", "n", given->seed, 0, std::numeric_limits<int>::max(),
                   "The seed for partitioners that choose at random. Default: 1.");
    options.flag("--json", given->json, "Print JSON Lines.");
    return [given] { return run(*given); };
}

} // namespace topicscope::cli
