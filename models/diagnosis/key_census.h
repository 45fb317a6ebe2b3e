#pragma once

#include "models/diagnosis/topic_sample.h"

#include <span>

namespace topicscope {

/// One key's records in one partition.
struct Placement {
    int key = 0;
    int partition = 0;
    /// The share of the topic's traffic.
    double share = 0;
    int records = 0;
};

struct PartitionKeys {
    /// The share of the topic's traffic. Unknown for a partition that was not read.
    double share = 0;
    /// The part of `share` that has no key.
    double keyless = 0;
    int keys = 0;
};

struct RankedKey {
    int key = 0;
    /// The share of the topic's traffic. If a partition was requested, only that partition's records count.
    double share = 0;
};

/// A sample's keys, counted.
class KeyCensus {
public:
    explicit KeyCensus(const TopicSample& sample);

    /// Sorted by key, with each key's busiest partition first.
    [[nodiscard]] const std::vector<Placement>& placements() const { return m_placements; }
    [[nodiscard]] std::span<const Placement> placementsOf(int key) const;
    [[nodiscard]] std::vector<int> partitionsOf(int key) const;
    [[nodiscard]] double shareOf(int key) const;
    [[nodiscard]] const std::vector<PartitionKeys>& partitions() const { return m_partitions; }
    [[nodiscard]] std::vector<double> loads() const;
    [[nodiscard]] double nullShare() const { return m_nullShare; }
    [[nodiscard]] int keyCount() const { return static_cast<int>(m_firsts.size()) - 1; }
    /// The number of keys seen more than once, and the number seen in more than one partition.
    [[nodiscard]] int repeatedCount() const { return m_repeated; }
    [[nodiscard]] int splitCount() const { return m_split; }

    [[nodiscard]] std::vector<RankedKey> hottest(size_t most, std::optional<int> partition = {},
                                                 bool splitOnly = false) const;

private:
    std::vector<Placement> m_placements;
    /// The index of each key's first placement, followed by the total number of placements.
    std::vector<size_t> m_firsts;
    std::vector<PartitionKeys> m_partitions;
    double m_nullShare = 0;
    int m_repeated = 0;
    int m_split = 0;
};

} // namespace topicscope
