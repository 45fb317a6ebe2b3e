#pragma once

#include "models/base/load.h"
#include "models/cluster/layout.h"
#include "models/cluster/log_dirs.h"

#include <memory>

namespace topicscope {

struct DirUsage {
    QString path;
    /// Set if the directory is offline.
    std::optional<Error> error;
    std::int64_t bytes = 0;
    int replicas = 0;
    std::int64_t totalBytes = unknownSize;
    std::int64_t freeBytes = unknownSize;
    /// The index of the broker's first directory on the same volume.
    int volume = 0;
    /// Bytes a second, net of deletions. Moves are left out, because they end.
    double growth = unknownNumber;
    /// Infinite if the volume's logs do not grow.
    double secondsUntilFull = unknownNumber;
};

/// The sums over one broker's log directories.
struct BrokerDisk {
    std::vector<DirUsage> dirs;
    /// Why the broker's directories are unknown.
    std::optional<Error> error;
    std::int64_t bytes = unknownSize;
    std::int64_t totalBytes = unknownSize;
    std::int64_t freeBytes = unknownSize;
    double growth = unknownNumber;
    /// How long the growth has been measured for.
    double growthSeconds = 0;
    /// Of the volume that fills first.
    double secondsUntilFull = unknownNumber;

    /// Of the fullest volume, from 0 to 1, other files than Kafka's included.
    double fullness = unknownNumber;
    /// True if `bytes` leaves out partitions whose size is unknown.
    bool partial = false;
};

/// One replica on disk.
struct StoredCopy {
    int broker = 0;
    /// An index into the broker's directories.
    int dir = 0;
    std::int64_t bytes = 0;
};

/// What the cluster's disks held at one moment. Immutable once shared.
struct Storage {
    std::shared_ptr<const Layout> layout = std::make_shared<Layout>();
    /// For each partition, the size of the leader's copy, or else of the largest copy.
    std::vector<std::int64_t> sizes;
    /// Sorted by partition. A partition's copies start at its entry in `firstCopies`, which has one entry more.
    std::vector<StoredCopy> copies;
    std::vector<int> firstCopies;
    std::map<int, BrokerDisk> brokers;
    /// Why the brokers do not tell their sizes. If it is set, every size is an estimate.
    std::optional<Error> refusal;

    static Storage of(const Metadata& metadata, const LogDirs& dirs);
    /// For a cluster that tells only one size for each partition. Each replica, or else the leader, gets that size.
    static Storage ofSizes(const Metadata& metadata, std::vector<std::int64_t> sizes);

    /// The partition's index in `sizes`, or -1.
    [[nodiscard]] int positionOf(const TopicPartition& place) const;
    [[nodiscard]] std::span<const std::int64_t> sizesOf(const QString& topic, size_t& hint) const;
    /// These three accept a position of -1.
    [[nodiscard]] std::int64_t sizeAt(int position) const { return position < 0 ? unknownSize : sizes[position]; }
    [[nodiscard]] std::span<const StoredCopy> copiesAt(int position) const;
    [[nodiscard]] const StoredCopy* copyAt(int position, int broker) const;
    /// Has only unknown figures for a broker that was not asked.
    [[nodiscard]] const BrokerDisk& diskOf(int broker) const;
    /// How much of the partition the added replicas hold, from 0 to 1.
    [[nodiscard]] double copiedShare(const TopicPartition& place, const std::vector<int>& adding) const;
};

/// Unknown if any part is unknown.
std::int64_t sumOfSizes(std::span<const std::int64_t> sizes);

} // namespace topicscope
