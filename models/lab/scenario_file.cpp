#include "models/lab/scenario_file.h"

#include "models/base/files.h"
#include "models/cluster/limits.h"
#include "models/lab/sample_value.h"
#include "models/lab/scenario_fields.h"
#include "models/routing/partitioner.h"
#include "models/routing/readers.h"

#include <QDir>

namespace topicscope {
namespace {

const JsonFormat scenarioFormat{"topicscope-scenario", 2, 768 << 20};
const QString examplesFolder = ":/scenarios";

/// Lists the file format's fields, for both reading and writing.
template <class Fields>
void describe(Fields& top, Scenario& scenario, int version)
{
    top.text("title", scenario.title);
    top.text("notes", scenario.notes);
    top.text("tab", scenario.tab);
    top.number("partitions", scenario.partitions, 1, limits::partitions);
    top.texts("partitioners", scenario.partitioners);
    top.section("workload", [&workload = scenario.workload, version](Fields& fields) {
        fields.choice("keys", workload.pattern, keyPatternNames);
        fields.choice("encoding", workload.encoding, keyEncodingNames);
        fields.choice("empty_text", workload.emptyText, emptyTextNames);
        fields.text("template", workload.keyTemplate);
        fields.number("distinct_keys", workload.distinctKeys, 1, limits::workloadRecords);
        fields.number("zipf_exponent", workload.zipfExponent, 0, 5);
        fields.number("records", workload.records, 1, limits::workloadRecords);
        fields.number("value_bytes", workload.valueBytes, SampleStamp::bytes, limits::valueBytes);
        fields.number("rate", workload.rate, 1, limits::recordsPerSecond);
        fields.number("seed", workload.seed, 0, std::numeric_limits<int>::max());
        fields.text("pasted", workload.pasted);
        fields.text("file", workload.file);
        fields.text("column", workload.column);
        fields.text("sampled_topic", workload.sampledTopic);
        fields.keys("sampled_hex", workload.sampled);
        if (version > 1) {
            fields.contents("sampled_records", workload.contents);
            fields.text("key_by", workload.rekey.keyBy);
            fields.number("salt", workload.rekey.salt, 0, limits::salt);
            fields.keys("salted_hex", workload.rekey.hotKeys);
        }
    });
    top.section("producers", [&senders = scenario.senders, version](Fields& fields) {
        fields.number("count", senders.count, 1, limits::parallelism);
        if (version == 1) {
            fields.numberAsText("batch_size", senders.predictedWith["batch.size"], 1, limits::batchBytes);
            fields.numberAsText("linger_ms", senders.predictedWith["linger.ms"], 0, limits::lingerMs);
            return;
        }
        fields.settings(producerSettingNames, senders.settings);
        fields.section("predicted_with",
                       [&senders](Fields& kept) { kept.settings(routingSettingNames, senders.predictedWith); });
    });
    if (version > 1) {
        top.flag("weigh_by_bytes", scenario.weighByBytes);
        top.section("java_class", [&javaClass = scenario.javaClass](Fields& fields) {
            fields.text("class_path", javaClass.classPath);
            fields.text("name", javaClass.name);
            fields.text("configs", javaClass.configs);
        });
    }
    top.section("flink", [&flink = scenario.flink](Fields& fields) {
        fields.text("partitioner", flink.partitioner);
        fields.number("parallelism", flink.parallelism, 1, limits::parallelism);
        fields.flag("keyed", flink.keyed);
        fields.number("added_partitions", flink.addedPartitions, 0, limits::partitions);
        fields.number("brokers", flink.brokers, 1, limits::parallelism);
    });
    top.section("script", [&script = scenario.script](Fields& fields) {
        fields.text("source", script.source);
        fields.text("value", script.value);
        fields.text("headers", script.headers);
    });
    top.section("readers", [&readers = scenario.readers](Fields& fields) {
        fields.text("partitioner", readers.partitioner);
        fields.text("assignment", readers.assignment);
        fields.number("count", readers.count, 1, limits::parallelism);
        fields.text("topic", readers.topic);
        fields.text("consumer_name", readers.consumerName);
        fields.number("max_parallelism", readers.maxParallelism, 1, 32'768);
    });
    top.section("run", [&run = scenario.run, &senders = scenario.senders, version](Fields& fields) {
        fields.text("partitioner", run.partitioner);
        fields.flag("one_thread", run.oneThread);
        fields.flag("shared_producer", run.sharedProducer);
        fields.flag("separate_producers", run.separateProducers);
        fields.number("threads", run.threads, 2, limits::runThreads);
        fields.flag("paced", run.paced);
        fields.choice("until", run.bound, {"workload", "records", "seconds"});
        fields.number("records", run.records, 1, limits::runRecords);
        fields.number("seconds", run.seconds, 1, limits::runSeconds);
        if (version == 1) {
            fields.settings(producerSettingNames, senders.settings);
        } else {
            fields.flag("java_producer", run.javaProducer);
        }
    });
}

/// Also normalises each partitioner id to the registry's spelling.
void checkNames(Scenario& scenario, QStringList& problems)
{
    const auto check = [&problems](QString& id) {
        if (const auto found = findPartitioner(id)) {
            id = (*found)->id;
        } else {
            problems.append(found.error().summary);
        }
    };
    std::ranges::for_each(scenario.partitioners, check);
    scenario.partitioners.removeDuplicates();
    check(scenario.flink.partitioner);
    for (QString* optional : {&scenario.readers.partitioner, &scenario.run.partitioner}) {
        if (!optional->isEmpty()) {
            check(*optional);
            if (!scenario.partitioners.contains(*optional)) {
                problems.append(QString("'%1' must also be in \"partitioners\".").arg(*optional));
            }
        }
    }
    if (!scenario.flink.partitioner.startsWith("flink-") || scenario.flink.partitioner == "flink-keyby") {
        problems.append("\"flink.partitioner\" must be a Flink sink partitioner.");
    }
    if (scenario.partitioners.size() > limits::comparedPartitioners) {
        problems.append(QString("At most %1 partitioners can be compared.").arg(limits::comparedPartitioners));
    }
    if (const auto rule = findReaderRule(scenario.readers.assignment); !rule) {
        problems.append(rule.error().summary);
    }
    if (!labTabNames.contains(scenario.tab)) {
        problems.append("\"tab\" must be one of " + labTabNames.join(", ") + '.');
    }
}

void checkRecords(const Workload& workload, QStringList& problems)
{
    if (workload.contents && std::ssize(*workload.contents) != workload.sampled.size()) {
        problems.append(R"("workload.sampled_records" must have one record for each of "workload.sampled_hex".)");
    }
    // A repeat costs the file nothing, but whatever uses the records handles each copy.
    qint64 bytes = 0;
    for (size_t record = 0; workload.contents && record < workload.contents->size(); ++record) {
        const RecordContent& content = *(*workload.contents)[record];
        bytes += static_cast<qint64>(content.size() + (content.decoded ? content.decoded->size() : 0) +
                                     8 * content.headers.size());
    }
    if (bytes > limits::scenarioRecordBytes) {
        problems.append(
            QString("The sampled records add up to more than %1 GiB.").arg(limits::scenarioRecordBytes >> 30));
    }
}

/// The defaults that a version 1 run used for settings missing from its file.
const SettingLists versionOneRunSettings{{"batch.size", "1000000"},       {"linger.ms", "5"},
                                         {"batch.num.messages", "10000"}, {"acks", "all"},
                                         {"compression.type", "none"},    {"enable.idempotence", "false"}};

/// Version 1 had one set of settings for predictions, without compression, and another for runs. Only the differences
/// between them are kept.
void mergeSettings(Senders& senders)
{
    senders.predictedWith.insert({{"batch.size", senders.predictedWith.value("batch.size")},
                                  {"linger.ms", senders.predictedWith.value("linger.ms")},
                                  {"compression.type", "none"}});
    senders.predictedWith.removeIf(
        [&](const auto& kept) { return kept.value() == senders.settings.value(kept.key()); });
}

QString withEachPath(const QString& classPath, const std::function<QString(const QString&)>& convert)
{
    QStringList paths = classPath.split(':', Qt::SkipEmptyParts);
    std::ranges::transform(paths, paths.begin(), convert);
    return paths.join(':');
}

} // namespace

Result<Scenario> loadScenario(const QString& path)
{
    auto content = scenarioFormat.read(path);
    if (!content) {
        return Failure(content.error());
    }
    content->remove("format");
    const int version = content->take("version").toInt();
    Scenario scenario{.senders = {.settings = version == 1 ? versionOneRunSettings : SettingLists()}};
    QStringList problems;
    ScenarioReader reader{*content, {}, problems};
    describe(reader, scenario, version);
    reader.finish();
    checkNames(scenario, problems);
    checkRecords(scenario.workload, problems);
    if (!problems.isEmpty()) {
        return fail(ErrorKind::Storage, QString("%1 is not a valid scenario.").arg(path),
                    problems.mid(0, 5).join('\n').left(1000));
    }
    if (version == 1) {
        mergeSettings(scenario.senders);
    }
    const auto absolute = [&](const QString& file) {
        return QDir::cleanPath(QFileInfo(path).absoluteDir().filePath(file));
    };
    if (!scenario.workload.file.isEmpty()) {
        scenario.workload.file = absolute(scenario.workload.file);
    }
    scenario.javaClass.classPath = withEachPath(scenario.javaClass.classPath, absolute);
    // Files of version 1 hold the example as it was before functions were given the topic.
    scenario.scriptAllowed = scenario.script.source == Script::example ||
                             scenario.script.source == QString(Script::example).remove(", topic");
    return scenario;
}

Result<> saveScenario(const Scenario& scenario, const QString& path)
{
    Scenario saved = scenario;
    const auto relative = [&](const QString& file) {
        return QFileInfo(path).absoluteDir().relativeFilePath(QFileInfo(file).absoluteFilePath());
    };
    if (!saved.workload.file.isEmpty()) {
        saved.workload.file = relative(saved.workload.file);
    }
    saved.javaClass.classPath = withEachPath(saved.javaClass.classPath, relative);
    // Records sampled from a real topic are saved only if the workload uses them.
    if (saved.workload.pattern != KeyPattern::Sampled) {
        saved.workload.sampled.clear();
        saved.workload.sampledTopic.clear();
        saved.workload.contents.reset();
        saved.workload.rekey = {};
    }
    ScenarioWriter writer;
    describe(writer, saved, scenarioFormat.version);
    return scenarioFormat.write(path, writer.object);
}

QStringList exampleScenarios()
{
    QStringList paths;
    for (const QFileInfo& file : QDir(examplesFolder).entryInfoList(QDir::Files, QDir::Name)) {
        paths.append(file.filePath());
    }
    return paths;
}

} // namespace topicscope
