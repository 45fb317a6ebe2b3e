#include "app/cli/command.h"
#include "app/cli/other_keys.h"
#include "app/cli/sample_arguments.h"
#include "models/base/bytes.h"
#include "models/base/format.h"
#include "models/cluster/limits.h"
#include "models/diagnosis/resize.h"

#include <QJsonArray>

namespace topicscope::cli {
namespace {

using format::percent;

struct Arguments {
    ConnectionArguments connection;
    QString topic;
    std::optional<int> partitions;
    const Partitioner* partitioner = nullptr;
    SampleArguments sample;
    OtherKeyArguments otherKeys;
    FormatArguments formats;
    std::optional<int> top;
    bool json = false;
};

QJsonArray idsOf(const std::vector<const KeyRule*>& rules)
{
    return toJson(partitionersOf(rules), &Partitioner::id);
}

QJsonArray keysJson(const Diagnosis& diagnosis, const std::vector<RankedKey>& keys)
{
    return toJson(keys, [&](const RankedKey& each) {
        const std::string& key = diagnosis.sample.keys[each.key];
        return QJsonObject{{"key", isUtf8(key) ? QJsonValue(toText(key)) : QJsonValue()},
                           {"key_hex", toText(toHex(key))},
                           {"share", each.share},
                           {"partitions", toJson(diagnosis.census.partitionsOf(each.key))}};
    });
}

QJsonObject diagnosisJson(const Diagnosis& diagnosis, int top)
{
    const auto& [sample, census, authorship, causes] = diagnosis;
    const auto causeJson = [](const Cause& cause) {
        return QJsonObject{{"kind", causeNames[static_cast<int>(cause.kind)]},
                           {"statement", cause.statement},
                           {"advice", cause.advice}};
    };
    const auto writerJson = [](const Writer& writer) {
        return QJsonObject{{"rule", rulesName(writer.rules)},
                           {"partitioners", idsOf(writer.rules)},
                           {"partitions", writer.partitions},
                           {"like_counting", writer.likeCounting},
                           {"share", writer.share}};
    };
    const auto growthJson = [](const Growth& growth) {
        return QJsonObject{{"from", growth.from}, {"to", growth.to}, {"time", orNull(growth.timeMs)}};
    };
    return {{"topic", sample.topic},
            {"partitions", sample.partitions},
            {"sampled", static_cast<qint64>(sample.records.size())},
            {"complete", sample.complete},
            {"from_time", orNull(sample.fromMs)},
            {"caveats", QJsonArray::fromStringList(sample.caveats)},
            {"loads", toJson(census.loads())},
            {"skew", Load::of(census.loads()).skew()},
            {"null_share", census.nullShare()},
            {"distinct_keys", census.keyCount()},
            {"causes", toJson(causes, causeJson)},
            {"verdict", verdictNames[static_cast<int>(authorship.verdict)]},
            {"writers", toJson(authorship.writers, writerJson)},
            {"unexplained_share", authorship.unexplained},
            {"not_ruled_out", idsOf(authorship.possible)},
            {"growths", toJson(authorship.growths, growthJson)},
            {"hot_keys", keysJson(diagnosis, census.hottest(top))},
            {"split_key_count", census.splitCount()},
            {"split_keys", keysJson(diagnosis, census.hottest(top, {}, true))},
            {"resize", QJsonValue()},
            {"rekey", QJsonValue()},
            {"candidates", QJsonValue()}};
}

QJsonObject resizeJson(const ResizeModel& model, int partitions, const QStringList& warnings)
{
    const Resize after = model.at(partitions);
    return {{"partitions", partitions},
            {"partitioner", model.partitioner() ? QJsonValue(model.partitioner()->id) : QJsonValue()},
            {"moved_keys", after.movedKeys},
            {"moved_records", after.movedRecords},
            {"loads", toJson(after.loads)},
            {"skew", after.load().skew()},
            {"assumptions", QJsonArray::fromStringList(model.assumptions())},
            {"warnings", QJsonArray::fromStringList(warnings)}};
}

void printSection(const QString& title, QStringList lines)
{
    lines.removeAll(QString());
    if (!lines.isEmpty()) {
        printLine('\n' + title + "\n  " + lines.join("\n  "));
    }
}

void printDiagnosis(const Diagnosis& diagnosis, int top)
{
    const auto keyLines = [&](bool splitOnly) {
        QStringList lines;
        for (const auto& [key, share] : diagnosis.census.hottest(top, {}, splitOnly)) {
            lines.append(QString("%1  %2  in %3")
                             .arg(percent(share).rightJustified(7), keyText(diagnosis.sample.keys[key]),
                                  format::ranges(diagnosis.census.partitionsOf(key))));
        }
        return lines;
    };
    printLine(QString("%1: %2.\n%3").arg(diagnosis.sample.topic, diagnosis.sample.extent(), diagnosis.figures()));
    printSection("Caveats", diagnosis.sample.caveats);
    QStringList causes;
    for (const Cause& cause : diagnosis.causes) {
        causes << cause.statement << cause.advice;
    }
    printSection("Load", causes);
    printSection("Writers", QStringList(diagnosis.writersStatement()) + diagnosis.writersDetails());
    printSection("Hottest keys", keyLines(false));
    printSection("Keys in several partitions", keyLines(true));
}

void printResize(const ResizeModel& model, int from, int to, const QStringList& warnings)
{
    const Load before = model.at(from).load();
    const Resize after = model.at(to);
    QStringList lines{QString("Skew goes from %1 to %2, and the busiest partition from %3 to %4 of the traffic.")
                          .arg(format::skew(before.skew()), format::skew(after.load().skew()), percent(before.most),
                               percent(after.load().most))};
    if (!std::isnan(after.movedKeys)) {
        lines.prepend(QString("%1 of the keys and %2 of the traffic would move.")
                          .arg(percent(after.movedKeys), percent(after.movedRecords)));
    }
    printSection(QString("From %1 to %2 partitions").arg(from).arg(to), lines + model.assumptions() + warnings);
}

/// The sampled records as a scenario, at the partition count and under the partitioner that the user asks about.
Scenario scenarioOf(const Diagnosis& diagnosis, const Dialect& dialect, const Arguments& given,
                    const ResizeRisks& risks)
{
    Scenario scenario = diagnosis.scenario(dialect.producers().defaultPartitioner);
    scenario.partitions = given.partitions.value_or(scenario.partitions);
    if (given.partitioner) {
        scenario.partitioners.prepend(given.partitioner->id);
    }
    const int consumers = given.otherKeys.consumers.value_or(risks.consumers);
    scenario.readers.count = consumers > 0 ? consumers : std::min(scenario.readers.count, scenario.partitions);
    return scenario;
}

int answer(Cluster& cluster, const Topic& topic, const Arguments& given, const SampleRequest& request,
           const std::stop_token& stop)
{
    const bool json = given.json;
    const int top = given.top.value_or(10);
    const auto found = topicscope::diagnose(cluster, topic, request, stop);
    if (!found) {
        return reportFailure(found.error());
    }
    const Diagnosis& diagnosis = **found;
    QJsonObject object = diagnosisJson(diagnosis, top);
    if (!json) {
        printDiagnosis(diagnosis, top);
    }
    const bool triesAChange = given.partitions || given.otherKeys.given();
    const ResizeRisks risks = triesAChange ? readResizeRisks(cluster, topic.name, stop) : ResizeRisks();
    if (given.partitions) {
        const ResizeModel model(diagnosis, given.partitioner);
        const QStringList warnings = risks.warnings(model.pinned());
        object["resize"] = resizeJson(model, *given.partitions, warnings);
        if (!json) {
            printResize(model, topic.partitionCount(), *given.partitions, warnings);
        }
    }
    if (given.otherKeys.given()) {
        auto tried = tryOtherKeys(scenarioOf(diagnosis, cluster.dialect(), given, risks), given.otherKeys, stop);
        if (!tried) {
            return reportFailure(tried.error());
        }
        tried->warnings = risks.warningsForAnotherKey();
        if (!given.partitioner && diagnosis.authorship.writers.empty()) {
            tried->warnings.append(QString("The partitioner cannot be detected from the sample, so this assumes %1.")
                                       .arg(KeyRanking::partitionerOf(tried->scenario).name()));
        }
        tried->addTo(object);
        for (const auto& [title, lines] : json ? OtherKeys::Sections() : tried->sections(top)) {
            printSection(title, lines);
        }
    }
    if (json) {
        printJson(object);
    }
    return Success;
}

int run(const Arguments& given)
{
    if (given.partitioner && given.partitioner->userCode()) {
        return reportWrongUsage(
            "Your own script or class cannot be previewed here.\nOpen the sample in the lab for that.");
    }
    if (given.partitioner && !given.partitions && !given.otherKeys.given()) {
        return reportWrongUsage("--partitioner needs --partitions, --key-by, --salt or --suggest-keys.");
    }
    if (given.partitioner && !given.partitioner->keyRule && given.otherKeys.given()) {
        return reportWrongUsage(
            QString("%1 ignores keys, so another key would change nothing.").arg(given.partitioner->id));
    }
    const auto formats = given.formats.formats();
    if (!formats) {
        return reportWrongUsage(formats.error().text());
    }
    const auto connection = openCluster(given.connection);
    if (!connection) {
        return connection.error();
    }
    const Topic* topic = connection->metadata.find(connection->cluster->fullName(given.topic));
    if (!topic) {
        return reportFailure(noSuchTopic(given.topic).value());
    }
    if (given.partitions.value_or(limits::partitions) < topic->partitionCount()) {
        return reportFailure(
            {ErrorKind::InvalidPartitions, QString("'%1' has %2 partitions, and a partition count cannot be reduced.")
                                               .arg(topic->name, QString::number(topic->partitionCount()))});
    }
    const auto codec = Codec::open(formats->value, {topic->name, Part::Value},
                                   {connection->registry, connection->cluster->topicSchemas()});
    if (!codec) {
        return reportFailure(codec.error());
    }
    const SampleRequest request =
        given.otherKeys.given() ? given.sample.request().withContents(*codec) : given.sample.request();
    return runInterruptibly(
        [&](const std::stop_token& stop) { return answer(*connection->cluster, *topic, given, request, stop); });
}

} // namespace

Run diagnose(Options& options)
{
    const auto given = std::make_shared<Arguments>();
    given->connection.declare(options);
    Options::once(Options::required(options.text("--topic", "name", given->topic, "The topic.")));
    options.number("--partitions", "n", given->partitions, 1, limits::partitions,
                   "Preview this partition count. Nothing is changed.");
    options.parsed("--partitioner", "id", given->partitioner, findPartitioner,
                   "Preview with this partitioner, not the detected one.");
    given->otherKeys.declare(options);
    given->sample.declare(options);
    options.number("--top", "n", given->top, 0, limits::sampledRecords, "List this many keys. Default: 10.");
    options.flag("--json", given->json, "Print one JSON object.");
    given->formats.declare(options);
    return [given] { return run(*given); };
}

} // namespace topicscope::cli
