#pragma once

#include "models/cluster/cluster.h"
#include "models/rates/frame.h"
#include "models/rates/storage.h"

namespace topicscope {

namespace limits {
constexpr int plannedBrokers = 1000;
constexpr int plannedPartitions = 1'000'000;
} // namespace limits

/// All that the planner knows of a cluster.
struct Snapshot {
    struct Broker {
        int id = 0;
        QString rack;
        bool live = true;
        std::int64_t totalBytes = unknownSize;
        std::int64_t freeBytes = unknownSize;
    };

    struct Partition {
        TopicPartition place;
        std::vector<int> replicas;
        std::int64_t size = unknownSize;
        double bytesRate = unknownNumber;
        std::optional<int> minIsr;
        std::vector<int> outOfSync;
        bool offline = false;
        bool moving = false;
        /// Set if another broker than the first replica leads.
        std::optional<int> actingLeader;
    };

    QString clusterId;
    /// Sorted by id. Every broker that holds a replica is here, even if it is down.
    std::vector<Broker> brokers;
    /// Sorted by place.
    std::vector<Partition> partitions;
    bool sizesEstimated = false;

    static Snapshot of(const Metadata& metadata, const Storage& storage, const Frame& byteRates);

    /// Sorts both lists, and adds each broker that holds a replica and is not listed as one that is down.
    void complete();
    /// Each returns null if there is none.
    [[nodiscard]] const Broker* find(int broker) const;
    [[nodiscard]] const Partition* find(const TopicPartition& place) const;
};

/// Whether these replicas, once filled, leave as many in sync as the partition needs for writes, or as it has now.
bool keepsEnoughInSync(const Snapshot& snapshot, const Snapshot::Partition& partition,
                       const std::vector<int>& replicas);

constexpr std::chrono::seconds inflowMeasuringTime{2};

/// Reads the cluster, and measures its inflow for `measuring`. Blocks.
Result<Snapshot> readSnapshot(Cluster& cluster, Clock::duration measuring, const std::stop_token& stop);
/// Reads the metadata with its moves, which a plan must not disturb. Blocks.
Result<Metadata> readMetadataWithMoves(Cluster& cluster, const std::stop_token& stop);
/// Reads min.insync.replicas afresh for these topics. It becomes unknown where that fails. Blocks.
void readMinIsr(Cluster& cluster, Snapshot& snapshot, const QStringList& topics, const std::stop_token& stop);

} // namespace topicscope
