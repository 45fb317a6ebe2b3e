#include "models/balance/snapshot.h"

#include "models/rates/storage_meter.h"

#include <set>

namespace topicscope {

Snapshot Snapshot::of(const Metadata& metadata, const Storage& storage, const Frame& byteRates)
{
    Snapshot snapshot{.clusterId = metadata.clusterId, .sizesEstimated = storage.refusal.has_value()};
    for (const auto& broker : metadata.brokers) {
        const BrokerDisk& disk = storage.diskOf(broker.id);
        // The broker picks the log directory for a new replica, so all its disks count as full as the fullest.
        const bool severalDisks = disk.dirs.size() > 1 && disk.freeBytes >= 0 && disk.fullness >= 0;
        snapshot.brokers.push_back(
            {broker.id, broker.rack, true, disk.totalBytes,
             severalDisks ? std::llround(disk.totalBytes * (1 - disk.fullness)) : disk.freeBytes});
    }
    for (const auto& broker : metadata.downBrokers) {
        snapshot.brokers.push_back({broker.id, broker.rack, false});
    }
    for (const int id : metadata.hiddenBrokers) {
        if (!metadata.isDown(id)) {
            snapshot.brokers.push_back({.id = id, .live = true});
        }
    }
    size_t sizeHint = 0;
    size_t rateHint = 0;
    for (const Topic& topic : metadata.topics) {
        const auto sizes = storage.sizesOf(topic.name, sizeHint);
        const RateSlice rates{nullptr, byteRates.topic(topic.name, rateHint)};
        for (const auto& partition : topic.partitions) {
            if (partition.replicas.empty()) {
                continue;
            }
            std::vector<int> outOfSync = partition.replicas;
            std::erase_if(outOfSync, [&](int broker) { return contains(partition.isr, broker); });
            outOfSync.shrink_to_fit();
            snapshot.partitions.push_back(
                {{topic.name, partition.id},
                 partition.replicas,
                 partition.id < std::ssize(sizes) ? sizes[partition.id] : unknownSize,
                 rates.rate(partition.id),
                 topic.minIsr,
                 std::move(outOfSync),
                 !partition.leader,
                 partition.moving(),
                 partition.leader == partition.replicas.front() ? std::nullopt : partition.leader});
        }
    }
    snapshot.complete();
    return snapshot;
}

void Snapshot::complete()
{
    std::set<int> known;
    for (const Broker& broker : brokers) {
        known.insert(broker.id);
    }
    for (const Partition& partition : partitions) {
        for (const int id : partition.replicas) {
            if (known.insert(id).second) {
                brokers.push_back({.id = id, .live = false});
            }
        }
    }
    std::ranges::sort(brokers, {}, &Broker::id);
    std::ranges::sort(partitions, std::less(), &Partition::place);
}

const Snapshot::Broker* Snapshot::find(int broker) const
{
    const auto found = std::ranges::lower_bound(brokers, broker, {}, &Broker::id);
    return found != brokers.end() && found->id == broker ? &*found : nullptr;
}

const Snapshot::Partition* Snapshot::find(const TopicPartition& place) const
{
    const auto found = std::ranges::lower_bound(partitions, place, std::less(), &Partition::place);
    return found != partitions.end() && found->place == place ? &*found : nullptr;
}

bool keepsEnoughInSync(const Snapshot& snapshot, const Snapshot::Partition& partition, const std::vector<int>& replicas)
{
    const auto inSync = [&](int id) { return snapshot.find(id)->live && !contains(partition.outOfSync, id); };
    const auto needed =
        std::min<std::ptrdiff_t>(partition.minIsr.value_or(1), std::ranges::count_if(partition.replicas, inSync));
    return std::ranges::count_if(replicas, inSync) >= std::max<std::ptrdiff_t>(needed, 1);
}

Result<Metadata> readMetadataWithMoves(Cluster& cluster, const std::stop_token& stop)
{
    if (!cluster.replicaMover()) {
        return unsupported("move replicas");
    }
    auto metadata = cluster.metadata(Cluster::Detail::Rolling, stop);
    // A poll tolerates a listing that fails, but a plan must not. Without the permission, no plan can run anyway.
    const auto moves = metadata ? cluster.replicaMover()->listMoves(stop) : Failure(metadata.error());
    if (moves) {
        markMoves(*metadata, *moves);
    }
    return moves || moves.error().kind == ErrorKind::NotAuthorized ? metadata : Failure(moves.error());
}

Result<Snapshot> readSnapshot(Cluster& cluster, Clock::duration measuring, const std::stop_token& stop)
{
    return readMetadataWithMoves(cluster, stop).and_then([&](const Metadata& metadata) -> Result<Snapshot> {
        StorageMeter meter;
        meter.readEveryTopic(cluster, metadata, stop);
        sleepUntil(Clock::now() + measuring, stop);
        const StorageReading reading = meter.read(cluster, metadata, true, stop);
        if (stop.stop_requested()) {
            return cancelled();
        }
        return Snapshot::of(metadata, *reading.storage, reading.byteRates);
    });
}

void readMinIsr(Cluster& cluster, Snapshot& snapshot, const QStringList& topics, const std::stop_token& stop)
{
    if (topics.isEmpty() || !cluster.topicConfigReader()) {
        return;
    }
    QHash<QString, std::optional<int>> values;
    for (qsizetype i = 0; const Result<Configs>& read : cluster.topicConfigReader()->readTopicConfigs(topics, stop)) {
        const Configs& configs = read.value_or(Configs());
        const auto entry = std::ranges::find(configs, "min.insync.replicas", &ConfigEntry::name);
        values[topics[i++]] =
            entry != configs.end() && entry->value ? std::optional(entry->value->toInt()) : std::nullopt;
    }
    for (Snapshot::Partition& partition : snapshot.partitions) {
        partition.minIsr = values.value(partition.place.topic, partition.minIsr);
    }
}

} // namespace topicscope
