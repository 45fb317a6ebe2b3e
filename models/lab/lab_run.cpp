#include "models/lab/lab_run.h"

#include "models/base/csv.h"
#include "models/base/format.h"
#include "models/lab/java_runtime.h"
#include "models/lab/scratch_topic.h"
#include "models/lab/workload_records.h"

#include <QVariant>

#include <set>

namespace topicscope {
namespace {

Result<SendPlan> boundsOf(const Scenario& scenario, const std::shared_ptr<const KeyStream>& keys)
{
    const RunSettings& run = scenario.run;
    const Workload& workload = scenario.workload;
    const WorkloadRecords records(scenario, *keys);
    qint64 bytes = 0;
    qint64 largest = 0;
    for (size_t record = 0; record < keys->records().size(); ++record) {
        bytes += records.bytesOf(record);
        largest = std::max<qint64>(largest, records.bytesOf(record));
    }
    const qint64 recordBytes = std::max<qint64>(bytes / std::ssize(keys->records()), 1);
    const qint64 most = std::min<qint64>(limits::runRecords, limits::runBytes / recordBytes);
    SendPlan plan{.keys = keys, .valueBytes = workload.valueBytes};
    // Real records may be larger than a producer and a topic take by default.
    constexpr qint64 framingBytes = 4096;
    plan.settings.recordBytes =
        static_cast<int>(std::clamp<qint64>(largest + framingBytes, plan.settings.recordBytes, 1 << 30));
    switch (run.bound) {
    case RunBound::Workload:
        plan.maxRecords = std::ssize(keys->records());
        break;
    case RunBound::Records:
        plan.maxRecords = run.records;
        break;
    case RunBound::Seconds:
        plan.maxRecords = most;
        break;
    }
    if (*plan.maxRecords > most) {
        return fail(ErrorKind::InvalidInput,
                    QString("A trial would write more than %1 GiB.").arg(limits::runBytes >> 30), {},
                    "Send fewer or smaller records.");
    }
    if (run.paced) {
        plan.rate = workload.rate;
    }
    if (run.bound == RunBound::Seconds) {
        plan.maxSeconds = run.seconds;
    }
    return plan;
}

/// The scenario as a client sees it that picks the partitions itself: with the trial's producers, on the real topic.
Scenario asSentNatively(Scenario scenario, const TrialPlan& trial, const Topic& topic)
{
    scenario.senders = {trial.topology == Topology::SeparateProducers ? trial.threads : 1, trial.values};
    std::set<std::optional<int>> leaders;
    std::ranges::transform(topic.partitions, std::inserter(leaders, leaders.end()), &Partition::leader);
    scenario.flink = {.parallelism = scenario.senders.count, .brokers = static_cast<int>(leaders.size())};
    scenario.readers.topic = topic.name;
    scenario.workload.sampledTopic = topic.name;
    return scenario;
}

/// Only a first prediction shows whether the user's class is one that Kafka's producer can call itself.
Result<std::shared_ptr<const Prediction>> predictTrial(TrialPlan& trial, Scenario scenario, const Topic& topic,
                                                       const KeyStream& keys, const std::stop_token& stop)
{
    if (trial.native()) {
        return predict(asSentNatively(std::move(scenario), trial, topic), trial.partitioner->id, keys, stop);
    }
    scenario.senders.settings.insert(trial.chosen);
    auto emulated = predict(scenario, trial.partitioner->id, keys, stop);
    if (!emulated || !(*emulated)->byKafkaClass || !trial.realJava) {
        return emulated;
    }
    trial.settings.partitioner = "partitioner.class=" + scenario.javaClass.name.trimmed();
    auto native = predict(asSentNatively(std::move(scenario), trial, topic), trial.partitioner->id, keys, stop);
    trial.predictedAnew = native && (*native)->counts != (*emulated)->counts;
    return native;
}

/// A class may read values, so it is sent the very ones that it was asked about.
Result<std::shared_ptr<const Contents>> contentsToSend(const Scenario& scenario, const KeyStream& keys,
                                                       bool readByClass)
{
    if (keys.contents() || !readByClass) {
        return keys.contents() ? scenario.workload.contents : nullptr;
    }
    const WorkloadRecords records(scenario, keys);
    Contents contents;
    for (size_t record = 0, bytes = 0; record < keys.records().size(); ++record) {
        if (bytes += contents.emplace_back(records.contentOf(record))->size(); bytes > limits::keyFileBytes) {
            return invalid(QString("The values add up to more than %1 MiB.").arg(limits::keyFileBytes >> 20),
                           "Use fewer records, or a shorter value.");
        }
    }
    return std::make_shared<const Contents>(std::move(contents));
}

JavaRun javaRunOf(const TrialPlan& trial, const Scenario& scenario)
{
    JavaRun java{.keyEncoding = scenario.workload.keyEncodingName()};
    if (trial.partitioner->fromJar) {
        java.classPath = scenario.javaClass.classPath;
        java.settings = configsOf(scenario.javaClass).value_or(java.settings);
    }
    java.settings.insert(trial.values);
    if (trial.native()) {
        java.settings.insert(trial.settings.partitioner.section('=', 0, 0), trial.settings.partitioner.section('=', 1));
    }
    return java;
}

Result<> prepareTrial(TrialPlan& trial, const Scenario& scenario, const Topic& topic, SendPlan& plan,
                      const std::stop_token& stop)
{
    return predictTrial(trial, scenario, topic, *plan.keys, stop)
        .and_then([&](const std::shared_ptr<const Prediction>& prediction) {
            plan.prediction = prediction;
            return contentsToSend(scenario, *plan.keys, trial.partitioner->fromJar);
        })
        .map([&](const std::shared_ptr<const Contents>& contents) {
            plan.contents = contents;
            trial.settings.recordBytes = plan.settings.recordBytes;
            plan.settings = trial.settings;
            plan.threads = trial.threads;
            plan.separateProducers = trial.topology == Topology::SeparateProducers;
        });
}

void runTrials(const GatedCluster& cluster, const Scenario& scenario, const Topic& topic, SendPlan plan, LabRun& run,
               const std::function<void()>& report, const std::stop_token& stop)
{
    plan.topic = topic.name;
    for (Trial& trial : run.trials) {
        const auto prepared =
            stop.stop_requested() ? cancelled() : prepareTrial(trial.plan, scenario, topic, plan, stop);
        if (prepared) {
            runTrial(cluster, topic, plan, javaRunOf(trial.plan, scenario), trial, report, stop);
            continue;
        }
        trial.phase = stop.stop_requested() ? Trial::Phase::Stopped : Trial::Phase::Failed;
        trial.error = stop.stop_requested() ? std::nullopt : std::optional(prepared.error());
        report();
    }
}

/// Before anything is created or sent.
Result<> checkJavaFor(const std::vector<TrialPlan>& plans, const Scenario& scenario, const std::stop_token& stop)
{
    // A class's jars may bring Kafka's client, but only for its own trials, and only once it is allowed.
    if (std::ranges::any_of(plans, [](const TrialPlan& plan) { return plan.realJava && !plan.partitioner->fromJar; })) {
        return checkJavaProducer({}, stop);
    }
    return std::ranges::any_of(plans, &TrialPlan::realJava) && scenario.javaClass.allowed
               ? checkJavaProducer(scenario.javaClass.classPath, stop)
               : Result<>();
}

QByteArray csvValue(const QVariant& value)
{
    return value.typeId() == QMetaType::QString ? csvCell(value.toString()) : value.toByteArray();
}

} // namespace

Result<LabRun> runLab(const GatedCluster& cluster, Scenario scenario, const QString& existingTopic,
                      const std::function<void(const LabRun&)>& report, const std::stop_token& stop)
{
    const auto plans = planTrials(scenario, cluster->dialect().producers());
    const auto bounds =
        generateKeys(scenario.workload, stop).and_then([&](const auto& keys) { return boundsOf(scenario, keys); });
    const auto metadata = cluster->metadata(Cluster::Detail::None, stop);
    if (const auto error = firstError(plans, bounds, metadata)) {
        return Failure(*error);
    }
    if (const auto java = checkJavaFor(*plans, scenario, stop); !java) {
        return Failure(java.error());
    }
    const bool scratch = existingTopic.isEmpty();
    if (const Topic* existing = metadata->find(existingTopic); !scratch && (!existing || existing->internal)) {
        return existing ? fail(ErrorKind::InvalidInput, "The lab does not write to internal topics.")
                        : noSuchTopic(existingTopic);
    }
    NewTopic wanted = planScratchTopic(*cluster, *metadata, scenario.partitions);
    if (bounds->settings.recordBytes > ProducerSettings().recordBytes && cluster->topicConfigEditor()) {
        wanted.configs["max.message.bytes"] = QString::number(bounds->settings.recordBytes);
    }
    LabRun run{scratch ? wanted.name : existingTopic};
    for (const TrialPlan& plan : *plans) {
        run.trials.push_back({plan});
    }
    report(run);

    if (const auto created = scratch ? createScratchTopic(cluster, wanted, stop) : Result<>(); !created) {
        return Failure(created.error());
    }
    const auto topic = awaitTopic(*cluster, run.topic, stop);
    if (topic) {
        scenario.partitions = topic->partitionCount();
        runTrials(cluster, scenario, *topic, *bounds, run, [&] { report(run); }, stop);
    }
    if (scratch) {
        run.leftover = firstError(removeScratchTopic(cluster, wanted, stop));
    }
    if (!topic) {
        return Failure(run.leftover.value_or(topic.error()));
    }
    return run;
}

Result<> checkJavaProducer(const QString& userClassPath, const std::stop_token& stop)
{
    return javaCommand(JavaHost::Producer, userClassPath, 0, stop)
        .map([](const ChildCommand&) {})
        .map_error([](Error error) {
            error.advice += " Or emulate the Java producer (--emulate on the command line), which tests delivery but "
                            "not the real Java partitioner.";
            return error;
        });
}

QList<std::pair<QString, QVariant>> trialFields(const Trial& trial)
{
    const auto measured = [](double value) { return std::isnan(value) ? QVariant() : std::round(value * 1000) / 1000; };
    const auto read = [&](std::int64_t ReadBack::* field) {
        return trial.readBack ? qint64{*trial.readBack.*field} : QVariant();
    };
    const ProducerReport& report = trial.sending.report;
    QList<std::pair<QString, QVariant>> fields{
        {"partitioner", trial.plan.partitioner->id},
        {"native", trial.plan.native()},
        {"producers", trial.plan.topology == Topology::SeparateProducers ? trial.plan.threads : 1},
        {"threads", trial.plan.threads}};
    for (const ProducerOption& option : producerOptions()) {
        fields.append(
            {option.name, trial.plan.values.contains(option.name) ? trial.plan.values[option.name] : QVariant()});
    }
    fields.append({{"state", trial.phaseName()},
                   {"sent", qint64{trial.sending.sent}},
                   {"delivered", qint64{report.delivered}},
                   {"failed", qint64{report.failed()}},
                   {"seconds", measured(trial.sending.seconds)},
                   {"records_per_second", measured(trial.throughput())},
                   {"p50_ms", measured(report.latency.percentileMs(0.5))},
                   {"p99_ms", measured(report.latency.percentileMs(0.99))},
                   {"records_per_batch", measured(trial.recordsPerBatch())},
                   {"requests", qint64{report.requests}},
                   {"connections", report.connections},
                   {"read_back", read(&ReadBack::records)},
                   {"out_of_order", read(&ReadBack::outOfOrder)},
                   {"split_keys", read(&ReadBack::splitKeys)},
                   {"matches", trial.readBack ? trial.matches() : QVariant()},
                   {"unknown", qint64{report.unknown()}},
                   {"client", trial.sending.client.isEmpty() ? trial.plan.sender : trial.sending.client}});
    return fields;
}

QByteArray trialsCsv(const LabRun& run)
{
    QByteArray header = "trial";
    QByteArray lines;
    for (size_t i = 0; i < run.trials.size(); ++i) {
        lines += QByteArray::number(quint64{i + 1});
        for (const auto& [name, value] : trialFields(run.trials[i])) {
            header += i == 0 ? ',' + name.toUtf8() : "";
            lines += ',' + csvValue(value);
        }
        lines += '\n';
    }
    return header + '\n' + lines;
}

QByteArray trialPartitionsCsv(const LabRun& run)
{
    QByteArray csv = "trial,partitioner,partition,predicted,observed\n";
    for (size_t i = 0; i < run.trials.size(); ++i) {
        const Trial& trial = run.trials[i];
        for (size_t partition = 0; partition < trial.observed.size(); ++partition) {
            const qint64 observed = trial.observed[partition];
            csv += QByteArrayList{QByteArray::number(quint64{i + 1}), csvCell(trial.plan.partitioner->id),
                                  QByteArray::number(quint64{partition}),
                                  QByteArray::number(qint64{trial.sending.predicted[partition]}),
                                  observed == unknownOffset ? QByteArray() : QByteArray::number(observed)}
                       .join(',') +
                   '\n';
        }
    }
    return csv;
}

} // namespace topicscope
