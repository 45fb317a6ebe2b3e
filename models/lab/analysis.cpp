#include "models/lab/analysis.h"

#include "models/base/csv.h"
#include "models/base/format.h"
#include "models/lab/producer_options.h"
#include "models/lab/workload_records.h"

#include <set>

namespace topicscope {
namespace {

QString exampleOfDisagreement(const Prediction& first, const Prediction& second, const KeyStream& keys)
{
    std::optional<size_t> busiest;
    for (size_t index = 0; index < keys.keyCount(); ++index) {
        if (first.homes[index] != second.homes[index] && keys.key(index) &&
            (!busiest || keys.weights()[index] > keys.weights()[*busiest])) {
            busiest = index;
        }
    }
    if (!busiest) {
        return {};
    }
    const auto home = [&](const Prediction& each) {
        return each.homes[*busiest] == Prediction::anywhere ? "any partition"
                                                            : "partition " + QString::number(each.homes[*busiest]);
    };
    const bool oneClient = first.partitioner->client == second.partitioner->client;
    const auto who = [&](const Prediction& each) {
        return oneClient ? each.partitioner->option : each.partitioner->client;
    };
    return QString("%1 goes to %2 with %3, but to %4 with %5")
        .arg(keyText(keys.key(*busiest)), home(first), who(first), home(second), who(second));
}

} // namespace

Result<Analysis> analyse(const Scenario& scenario, const std::stop_token& stop, const Analysis& previous)
{
    // A file may have changed even though its name has not.
    const bool reusable = previous.keys && previous.scenario.workload == scenario.workload &&
                          scenario.workload.pattern != KeyPattern::TextFile &&
                          scenario.workload.pattern != KeyPattern::CsvColumn;
    const auto keys = reusable ? previous.keys : generateKeys(scenario.workload, stop);
    if (const auto error = firstError(keys, batchingOf(scenario.senders))) {
        return Failure(*error);
    }
    Analysis analysis{scenario, *keys};
    for (const QString& id : scenario.partitioners) {
        const auto partitioner = findPartitioner(id);
        if (!partitioner || stop.stop_requested()) {
            return partitioner ? cancelled() : Failure(partitioner.error());
        }
        const auto prediction = predict(scenario, id, **keys, stop);
        for (const Compared& earlier : analysis.compared) {
            if (prediction && earlier.prediction) {
                const Prediction& first = **earlier.prediction;
                analysis.disagreements.push_back({earlier.partitioner, *partitioner,
                                                  disagreement(first, **prediction, **keys),
                                                  exampleOfDisagreement(first, **prediction, **keys)});
            }
        }
        analysis.compared.push_back({*partitioner, prediction});
    }
    return analysis;
}

Result<ReaderLoad> readerLoad(const Analysis& analysis)
{
    const Scenario& scenario = analysis.scenario;
    const Readers& readers = scenario.readers;
    const auto source = std::ranges::find_if(analysis.compared, [&](const Compared& each) {
        return readers.partitioner.isEmpty() || each.partitioner->id == readers.partitioner;
    });
    if (source == analysis.compared.end()) {
        return fail(ErrorKind::InvalidInput, "Add a partitioner on the Compare tab first.");
    }
    const auto rule = findReaderRule(readers.assignment);
    if (const auto error = firstError(source->prediction, rule)) {
        return Failure(*error);
    }
    if ((*rule)->needs == ReaderRule::Needs::MaxParallelism &&
        readers.maxParallelism.value_or(readers.count) < readers.count) {
        return fail(ErrorKind::InvalidInput, "Flink refuses a parallelism above the maximum parallelism.");
    }

    const Prediction& prediction = **source->prediction;
    const Dispatcher readerOf = (*rule)->start({readers.count, scenario.partitions, readers.topic, readers.consumerName,
                                                readers.maxParallelism.value_or(0), scenario.workload.numericKeys()});
    ReaderLoad load{*rule, std::vector<std::int64_t>(readers.count), std::vector<std::vector<int>>(readers.count),
                    scenario.weighByBytes};
    const KeyStream& keys = *analysis.keys;
    const WorkloadRecords records(scenario, keys);
    switch ((*rule)->unit) {
    case ReaderRule::Unit::Partition:
        for (int partition = 0; partition < scenario.partitions; ++partition) {
            const int reader = readerOf(partition, std::nullopt);
            load.counts[reader] += prediction.loads[partition];
            load.partitions[reader].push_back(partition);
        }
        break;
    case ReaderRule::Unit::KeyGroup: {
        std::vector<int> readerOfKey(keys.keyCount());
        for (size_t index = 0; index < keys.keyCount(); ++index) {
            readerOfKey[index] = readerOf(0, keys.key(index));
        }
        for (size_t record = 0; record < keys.records().size(); ++record) {
            load.counts[readerOfKey[keys.records()[record]]] += records.weightOf(record);
        }
        break;
    }
    case ReaderRule::Unit::Message:
        for (size_t record = 0; record < keys.records().size(); ++record) {
            load.counts[readerOf(prediction.partitionOf(record, keys.records()[record]), std::nullopt)] +=
                records.weightOf(record);
        }
        break;
    }
    return load;
}

Result<FlinkFlows> flinkFlows(const Analysis& analysis, const std::stop_token& stop)
{
    const Scenario& scenario = analysis.scenario;
    const KeyStream& keys = *analysis.keys;
    return predict(scenario, scenario.flink.partitioner, keys, stop)
        .map([&](const std::shared_ptr<const Prediction>& prediction) {
            FlinkFlows result{prediction};
            const WorkloadRecords records(scenario, keys);
            const auto subtaskOf = senderAssignment(scenario, *prediction->partitioner, keys);
            for (size_t record = 0; record < keys.records().size() && !stop.stop_requested(); ++record) {
                result.flows[{subtaskOf(record), prediction->partitionOf(record, keys.records()[record])}] +=
                    records.weightOf(record);
            }
            std::set<std::pair<int, int>> connections;
            for (const auto& [flow, load] : result.flows) {
                connections.emplace(flow.first, flow.second % scenario.flink.brokers);
            }
            result.connections = static_cast<int>(connections.size());
            result.unseenPartitions = prediction->partitioner->cachesPartitions ? scenario.flink.addedPartitions : 0;
            return result;
        });
}

QString describeKeys(const KeyStream& keys)
{
    const auto records = std::ssize(keys.records());
    const auto named = static_cast<qint64>(keys.keyCount()) - (keys.hasNullKey() ? 1 : 0);
    if (named == 0) {
        return format::counted(records, "record") + " without a key.";
    }
    const auto hottest = std::ranges::max_element(keys.weights());
    QString size = format::counted(records, "record") + ", " + format::counted(named, "key") + '.';
    if (*hottest == 1) {
        return size;
    }
    return QString("%1 The hottest key, %2, has %3 of the records.")
        .arg(size, keyText(keys.key(hottest - keys.weights().begin())), format::percent(1.0 * *hottest / records));
}

QByteArray predictionsCsv(const Analysis& analysis)
{
    const bool withBytes = analysis.scenario.weighByBytes;
    QByteArray csv =
        QByteArray("partitioner,partition,predicted,simulated") + (withBytes ? ",predicted_bytes\n" : "\n");
    for (const auto& [partitioner, prediction] : analysis.compared) {
        for (int partition = 0; prediction && partition < analysis.scenario.partitions; ++partition) {
            csv += QByteArrayList{csvCell(partitioner->id), QByteArray::number(partition),
                                  QByteArray::number(qint64{(*prediction)->counts[partition]}),
                                  (*prediction)->simulated ? "true" : "false"}
                       .join(',') +
                   (withBytes ? ',' + QByteArray::number(qint64{(*prediction)->loads[partition]}) : "") + '\n';
        }
    }
    return csv;
}

} // namespace topicscope
