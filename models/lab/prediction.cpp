#include "models/lab/prediction.h"

#include "models/base/load.h"
#include "models/lab/batch_sizes.h"
#include "models/lab/child_router.h"
#include "models/lab/producer_options.h"
#include "models/lab/workload_records.h"
#include "models/routing/readers.h"

#include <map>

namespace topicscope {
namespace {

int senderCount(const Scenario& scenario, const Partitioner& partitioner)
{
    return partitioner.family == Partitioner::Family::Flink ? scenario.flink.parallelism : scenario.senders.count;
}

bool keysKeepTheirSender(const Scenario& scenario, const Partitioner& partitioner)
{
    return senderCount(scenario, partitioner) == 1 ||
           (partitioner.family == Partitioner::Family::Flink && scenario.flink.keyed);
}

/// Simulates the records that are not placed by key. Each sender has its own state.
void spreadRecords(Prediction& prediction, const Scenario& scenario, const KeyStream& keys, int partitions,
                   const Batching& batching, const std::stop_token& stop)
{
    const Partitioner& partitioner = *prediction.partitioner;
    const WorkloadRecords records(scenario, keys);
    const auto compressionRatio = compressionRatioOf(scenario, keys, batching.codec);
    const auto senderOf = senderAssignment(scenario, partitioner, keys);
    std::map<std::pair<int, const SpreadRule*>, Spreader> spreaders;
    prediction.assignment.reserve(keys.records().size());
    for (size_t record = 0; record < keys.records().size() && !stop.stop_requested(); ++record) {
        const std::uint32_t keyIndex = keys.records()[record];
        int partition = prediction.homes[keyIndex];
        if (partition == Prediction::anywhere) {
            const Key key = keys.key(keyIndex);
            const SpreadRule& rule = partitioner.spreadFor(key);
            const int sender = senderOf(record);
            Spreader& spreader = spreaders[{sender, &rule}];
            if (!spreader) {
                spreader = rule.start({partitions, sender, batching.batchBytes, batching.lingerMs,
                                       static_cast<std::uint64_t>(scenario.workload.seed), scenario.flink.brokers,
                                       compressionRatio, compressionMsOf(batching.codec)});
                prediction.simulated |= rule.simulated;
            }
            partition = spreader(static_cast<int>(records.bytesOf(record)),
                                 1000.0 * static_cast<double>(record) / scenario.workload.rate);
        }
        prediction.assignment.push_back(partition);
    }
}

/// For rules that may keep a key in one partition without hashing: a key has a home if all its records went there.
void observeHomes(Prediction& prediction, const KeyStream& keys)
{
    constexpr int unseen = -2;
    std::ranges::fill(prediction.homes, unseen);
    for (size_t record = 0; record < prediction.assignment.size(); ++record) {
        int& home = prediction.homes[keys.records()[record]];
        home = home == unseen || home == prediction.assignment[record] ? prediction.assignment[record]
                                                                       : Prediction::anywhere;
    }
}

/// Adds up each partition's records and load. Returns whether any key is split over partitions.
bool addUp(Prediction& prediction, const Scenario& scenario, const KeyStream& keys)
{
    std::int64_t unordered = 0;
    bool split = false;
    const auto add = [&](std::uint32_t keyIndex, int partition, std::int64_t count, std::int64_t load) {
        prediction.counts[partition] += count;
        prediction.loads[partition] += load;
        if (prediction.homes[keyIndex] == Prediction::anywhere && keys.key(keyIndex)) {
            unordered += load;
            split = true;
        }
    };
    prediction.loads = prediction.counts;
    prediction.inBytes = scenario.weighByBytes;
    if (prediction.assignment.empty() && !scenario.weighByBytes) {
        for (std::uint32_t index = 0; index < keys.keyCount(); ++index) {
            add(index, prediction.homes[index], keys.weights()[index], keys.weights()[index]);
        }
    } else {
        const WorkloadRecords records(scenario, keys);
        for (size_t record = 0; const std::uint32_t keyIndex : keys.records()) {
            add(keyIndex, prediction.partitionOf(record, keyIndex), 1, records.weightOf(record));
            ++record;
        }
    }
    prediction.unorderedShare = Load::of(prediction.loads).share(static_cast<double>(unordered));
    return split;
}

void setKeyOrder(Prediction& prediction, const Scenario& scenario, const KeyStream& keys, bool keysSplit)
{
    const size_t named = keys.keyCount() - (keys.hasNullKey() ? 1 : 0);
    if (named == 0) {
        prediction.order = KeyOrder::NoKeys;
    } else if (keysSplit) {
        prediction.order = KeyOrder::Broken;
    } else if (keysKeepTheirSender(scenario, *prediction.partitioner)) {
        prediction.order = KeyOrder::Holds;
    } else {
        prediction.order = KeyOrder::Races;
    }
}

} // namespace

QString keyOrderName(KeyOrder order)
{
    return std::array{"no-keys", "holds", "races", "broken"}[static_cast<size_t>(order)];
}

Result<std::shared_ptr<const Prediction>> predict(const Scenario& scenario, const QString& partitionerId,
                                                  const KeyStream& keys, const std::stop_token& stop)
{
    const auto found = findPartitioner(partitionerId);
    const auto batching = batchingOf(scenario.senders);
    if (const auto error = firstError(found, batching)) {
        return Failure(*error);
    }
    const Partitioner& partitioner = **found;
    const int partitions = scenario.partitions - (partitioner.cachesPartitions ? scenario.flink.addedPartitions : 0);
    if (partitions < 1) {
        return fail(ErrorKind::InvalidInput, "The Flink job must have started with at least one partition.", {},
                    "Lower the number of partitions added later.");
    }

    Prediction prediction{
        &partitioner, std::vector<int>(keys.keyCount()), {}, std::vector<std::int64_t>(scenario.partitions)};
    // Flink hashes the key object, so an Integer or a Long is not hashed by its bytes.
    const Dispatcher byNumber =
        partitioner.keyRule == &rule::flinkKeyBy && scenario.workload.numericKeys()
            ? (*findReaderRule("flink-keyby"))->start({.readers = partitions, .numericKeys = true})
            : nullptr;
    for (size_t index = 0; index < keys.keyCount(); ++index) {
        const Key key = keys.key(index);
        if (byNumber && key) {
            prediction.homes[index] = byNumber(0, key);
        } else if (partitioner.keyRule && key && !key->empty()) {
            // The common case. Calling the rule directly saves a quarter of the time.
            prediction.homes[index] = partitioner.keyRule->partition(*key, partitions);
        } else if (partitions > 1) {
            prediction.homes[index] = partitioner.place(key, partitions).value_or(Prediction::anywhere);
        }
    }
    if (partitioner.userCode()) {
        auto routing =
            routeByUserCode(scenario, keys,
                            {partitioner.fromJar ? UserCode::Class : UserCode::Script, partitions,
                             senderCount(scenario, partitioner), senderAssignment(scenario, partitioner, keys)},
                            stop);
        if (!routing) {
            return Failure(routing.error());
        }
        prediction.assignment = std::move(routing->assignment);
        prediction.byKafkaClass = routing->kafkaClass;
        observeHomes(prediction, keys);
    } else if (std::ranges::count(prediction.homes, Prediction::anywhere) > 0) {
        spreadRecords(prediction, scenario, keys, partitions, *batching, stop);
        if (partitioner.spread->pinsSender && keysKeepTheirSender(scenario, partitioner)) {
            observeHomes(prediction, keys);
        }
    }
    if (stop.stop_requested()) {
        return cancelled();
    }

    setKeyOrder(prediction, scenario, keys, addUp(prediction, scenario, keys));
    return std::make_shared<const Prediction>(std::move(prediction));
}

std::function<int(size_t)> senderAssignment(const Scenario& scenario, const Partitioner& partitioner,
                                            const KeyStream& keys)
{
    const int senders = senderCount(scenario, partitioner);
    if (senders == 1 || !keysKeepTheirSender(scenario, partitioner)) {
        return [senders](size_t record) { return static_cast<int>(record % senders); };
    }
    return [&keys, keyBy = (*findReaderRule("flink-keyby"))
                               ->start({.readers = senders, .numericKeys = scenario.workload.numericKeys()})](
               size_t record) { return keyBy(0, keys.key(keys.records()[record])); };
}

double disagreement(const Prediction& first, const Prediction& second, const KeyStream& keys)
{
    double named = 0;
    double apart = 0;
    for (size_t index = 0; index < keys.keyCount(); ++index) {
        if (keys.key(index)) {
            ++named;
            apart += first.homes[index] == Prediction::anywhere || first.homes[index] != second.homes[index] ? 1 : 0;
        }
    }
    return named > 0 ? apart / named : unknownNumber;
}

} // namespace topicscope
