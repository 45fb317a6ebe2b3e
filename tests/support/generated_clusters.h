#pragma once

#include "models/balance/plan.h"
#include "models/balance/snapshot.h"

namespace topicscope::test {

struct ClusterShape {
    int brokers = 6;
    /// 0 for brokers without racks.
    int racks = 3;
    int partitions = 600;
    /// The last brokers start empty, as if they had just joined.
    int newBrokers = 0;
    /// How widely the topics' sizes differ, as the deviation of their logarithm.
    double sizeSpread = 1.5;
};

/// A healthy cluster whose replicas respect the racks, with one to three of them and with some brokers favoured.
Snapshot skewedCluster(const ClusterShape& shape, unsigned seed);
/// A small cluster with any trouble: uneven racks, crowded replicas, dead brokers, full disks, moves and unknown sizes.
Snapshot troubledCluster(unsigned seed);

std::map<TopicPartition, std::vector<int>> targetsOf(const Plan& plan);

/// What a plan achieves, worked out apart from the planner.
struct Evenness {
    /// The fullest broker's bytes as a multiple of the mean.
    double before = 0;
    double after = 0;
    /// The bytes copied, as a multiple of the brokers' summed surplus over the mean.
    double copied = 0;

    static Evenness of(const Snapshot& snapshot, const std::map<TopicPartition, std::vector<int>>& targets);
};

} // namespace topicscope::test
