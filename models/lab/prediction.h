#pragma once

#include "models/lab/workload.h"
#include "models/routing/partitioner.h"

namespace topicscope {

struct Prediction {
    const Partitioner* partitioner = nullptr;
    /// Each record's partition.
    std::vector<int> assignment;
    /// Records in each partition.
    std::vector<std::int64_t> counts;
    /// Chance placed some records, so the counts are typical and not exact.
    bool simulated = false;
};

Prediction predict(const Partitioner& partitioner, const KeyStream& keys, const Workload& workload, int partitions);

} // namespace topicscope
