#pragma once

#include "models/lab/scenario.h"
#include "models/routing/partitioner.h"

namespace topicscope {

/// Whether a key's records are read in the order in which they were sent.
enum class KeyOrder {
    NoKeys,
    Holds,
    /// Each key stays in one partition, but several producers write the same key.
    Races,
    /// Keys are not kept to one partition.
    Broken,
};

QString keyOrderName(KeyOrder order);

struct Prediction {
    static constexpr int anywhere = -1;

    const Partitioner* partitioner = nullptr;
    /// For each key, the partition that gets all of its records (its home), or `anywhere`.
    std::vector<int> homes;
    /// Each record's partition. Empty if `homes` already determines every record's partition.
    std::vector<int> assignment;
    /// Records in each partition.
    std::vector<std::int64_t> counts;
    /// Bytes in each partition if `inBytes`, which is when the scenario weighs by bytes. Otherwise the same as
    /// `counts`.
    std::vector<std::int64_t> loads;
    bool inBytes = false;
    /// Some records were placed at random, so the counts are typical rather than exact.
    bool simulated = false;
    KeyOrder order = KeyOrder::NoKeys;
    /// The share of the load whose key does not stay in a single partition.
    double unorderedShare = 0;
    /// The user's class is a Kafka Partitioner, which Kafka's producer can call itself.
    bool byKafkaClass = false;

    [[nodiscard]] int partitionOf(size_t record, std::uint32_t keyIndex) const
    {
        return assignment.empty() ? homes[keyIndex] : assignment[record];
    }
};

Result<std::shared_ptr<const Prediction>> predict(const Scenario& scenario, const QString& partitionerId,
                                                  const KeyStream& keys, const std::stop_token& stop = {});

/// Returns a function that maps a record to the producer, or Flink subtask, that sends it.
std::function<int(size_t record)> senderAssignment(const Scenario& scenario, const Partitioner& partitioner,
                                                   const KeyStream& keys);

/// Returns the share of non-null keys that the predictions do not keep in the same partition. NaN if there are no such
/// keys.
double disagreement(const Prediction& first, const Prediction& second, const KeyStream& keys);

} // namespace topicscope
