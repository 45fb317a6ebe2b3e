#pragma once

#include "models/cluster/cluster.h"
#include "models/rates/record_sizes.h"

namespace topicscope {

/// Estimates record sizes from the newest batches, for a cluster that does not tell the sizes of its logs.
class BatchSampler {
public:
    static constexpr size_t partitionsPerRound = 60;
    static constexpr std::int64_t offsetsPerPartition = 30;

    /// Reads the partitions that have waited longest and have new records. `logs` follows the metadata's order.
    void sample(Cluster& cluster, const Metadata& metadata, const std::vector<LogReading>& logs,
                const std::stop_token& stop);
    /// Bytes a record, in the metadata's order. A partition without a sample gets the mean of its topic.
    [[nodiscard]] std::vector<float> recordSizes(const Metadata& metadata) const;

    /// Whether the last round left out a topic that has never been sampled.
    [[nodiscard]] bool topicsWait() const { return m_topicsWait; }

private:
    struct Sampled {
        int round = 0;
        std::int64_t end = 0;
        float bytes = unknownRate;
        bool refused = false;
    };

    [[nodiscard]] std::vector<OffsetRange> nextRanges(const Metadata& metadata, const std::vector<LogReading>& logs);

    QHash<QString, std::vector<Sampled>> m_topics;
    int m_round = 0;
    bool m_topicsWait = false;
};

} // namespace topicscope
