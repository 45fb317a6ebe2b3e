#pragma once

#include "models/lab/prediction.h"
#include "models/routing/readers.h"

#include <map>

namespace topicscope {

struct Compared {
    const Partitioner* partitioner = nullptr;
    Result<std::shared_ptr<const Prediction>> prediction;
};

struct Disagreement {
    const Partitioner* first = nullptr;
    const Partitioner* second = nullptr;
    double share = 0;
    /// Describes the busiest key that the two partitioners place differently, with both partitions.
    QString example;
};

struct ReaderLoad {
    const ReaderRule* rule = nullptr;
    /// Records for each reader, or bytes if the scenario weighs by bytes.
    std::vector<std::int64_t> counts;
    /// Each reader's partitions, where whole partitions are assigned.
    std::vector<std::vector<int>> partitions;
    bool inBytes = false;
};

struct FlinkFlows {
    std::shared_ptr<const Prediction> prediction;
    /// The load by subtask and partition.
    std::map<std::pair<int, int>, std::int64_t> flows;
    /// Broker connections, assuming that partition leaders are spread round-robin over the brokers.
    int connections = 0;
    /// Partitions that the sink does not know of until it restarts.
    int unseenPartitions = 0;
};

/// Everything that the lab predicts about a scenario.
struct Analysis {
    Scenario scenario;
    std::shared_ptr<const KeyStream> keys;
    std::vector<Compared> compared;
    std::vector<Disagreement> disagreements;
};

/// Reuses the keys of `previous` if its workload is the same. Blocks.
Result<Analysis> analyse(const Scenario& scenario, const std::stop_token& stop = {}, const Analysis& previous = {});
Result<ReaderLoad> readerLoad(const Analysis& analysis);
Result<FlinkFlows> flinkFlows(const Analysis& analysis, const std::stop_token& stop = {});

/// The size of the workload, and its hottest key, in a sentence.
QString describeKeys(const KeyStream& keys);
/// Returns CSV with a row for each partitioner and partition.
QByteArray predictionsCsv(const Analysis& analysis);

} // namespace topicscope
