#pragma once

#include "models/lab/scenario.h"
#include "models/routing/partitioner.h"

namespace topicscope {

/// Whether a key's records are read in the order in which they were sent.
enum class KeyOrder {
    NoKeys,
    Holds,
    /// A key stays in one partition, but several producers write it.
    Races,
    /// Keys are not kept to one partition.
    Broken,
};

QString keyOrderName(KeyOrder order);

struct Prediction {
    static constexpr int anywhere = -1;

    const Partitioner* partitioner = nullptr;
    /// The one partition of each key's records, or `anywhere`.
    std::vector<int> homes;
    /// Each record's partition. Empty where the keys' homes say it all.
    std::vector<int> assignment;
    /// Records in each partition.
    std::vector<std::int64_t> counts;
    /// Chance placed some records, so the counts are typical and not exact.
    bool simulated = false;
    KeyOrder order = KeyOrder::NoKeys;
    /// Of the keys that are not null, the share without a home.
    double homelessShare = 0;

    [[nodiscard]] int partitionOf(size_t record, std::uint32_t keyIndex) const
    {
        return assignment.empty() ? homes[keyIndex] : assignment[record];
    }
};

Result<std::shared_ptr<const Prediction>> predict(const Scenario& scenario, const QString& partitionerId,
                                                  const KeyStream& keys, const std::stop_token& stop = {});

/// Gives the producer, or for Flink the subtask, that sends each record.
std::function<int(size_t record)> senderAssignment(const Scenario& scenario, const Partitioner& partitioner,
                                                   const KeyStream& keys);

/// Of the keys that are not null, the share that the two do not keep in the same partition. NaN without such keys.
double disagreement(const Prediction& first, const Prediction& second, const KeyStream& keys);

} // namespace topicscope
