#include "models/lab/lab_run.h"

#include "models/base/csv.h"
#include "models/base/format.h"
#include "models/lab/scratch_topic.h"

#include <QVariant>

namespace topicscope {
namespace {

Result<SendPlan> boundsOf(const Scenario& scenario, const std::shared_ptr<const KeyStream>& keys)
{
    const RunSettings& run = scenario.run;
    const Workload& workload = scenario.workload;
    const qint64 recordBytes = workload.valueBytes + static_cast<qint64>(keys->keyBytes() / keys->keyCount());
    const qint64 most = std::min<qint64>(limits::runRecords, limits::runBytes / recordBytes);
    SendPlan plan{.keys = keys, .valueBytes = workload.valueBytes};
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

void runTrials(const GatedCluster& cluster, const Scenario& scenario, const Topic& topic, SendPlan plan, LabRun& run,
               const std::function<void()>& report, const std::stop_token& stop)
{
    plan.topic = topic.name;
    for (Trial& trial : run.trials) {
        // A native sticky partitioner depends on the trial's linger, so the prediction must use that linger too.
        Scenario predicted = scenario;
        if (!trial.plan.settings.partitioner.isEmpty()) {
            predicted.senders = {trial.plan.topology == Topology::SeparateProducers ? trial.plan.threads : 1,
                                 trial.plan.settings.batchBytes, trial.plan.settings.lingerMs};
        }
        const auto prediction =
            stop.stop_requested() ? cancelled() : predict(predicted, trial.plan.partitioner->id, *plan.keys, stop);
        if (!prediction) {
            trial.phase = stop.stop_requested() ? Trial::Phase::Stopped : Trial::Phase::Failed;
            trial.error = stop.stop_requested() ? std::nullopt : std::optional(prediction.error());
            report();
            continue;
        }
        plan.prediction = *prediction;
        plan.settings = trial.plan.settings;
        plan.threads = trial.plan.threads;
        plan.separateProducers = trial.plan.topology == Topology::SeparateProducers;
        runTrial(cluster, topic, plan, trial, report, stop);
    }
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
    const bool scratch = existingTopic.isEmpty();
    if (const Topic* existing = metadata->find(existingTopic); !scratch && (!existing || existing->internal)) {
        return existing ? fail(ErrorKind::InvalidInput, "The lab does not write to internal topics.")
                        : noSuchTopic(existingTopic);
    }
    const NewTopic wanted = planScratchTopic(*cluster, *metadata, scenario.partitions);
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

QList<std::pair<QString, QVariant>> trialFields(const Trial& trial)
{
    const auto measured = [](double value) { return std::isnan(value) ? QVariant() : std::round(value * 1000) / 1000; };
    const auto read = [&](std::int64_t ReadBack::* field) {
        return trial.readBack ? qint64{*trial.readBack.*field} : QVariant();
    };
    const ProducerReport& report = trial.sending.report;
    QList<std::pair<QString, QVariant>> fields{
        {"partitioner", trial.plan.partitioner->id},
        {"native", !trial.plan.settings.partitioner.isEmpty()},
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
                   {"unknown", qint64{report.unknown()}}});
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
