#include "models/balance/snapshot_file.h"

#include "models/balance/json_fields.h"
#include "models/base/files.h"
#include "models/cluster/changes.h"

namespace topicscope {
namespace {

const JsonFormat snapshotFormat{"topicscope-snapshot", 1, 512 << 20};

QJsonValue knownOrNull(double amount)
{
    return amount >= 0 ? QJsonValue(amount) : QJsonValue();
}

Result<> checkDistinct(const Snapshot& snapshot, const QString& path)
{
    const auto broker = std::ranges::adjacent_find(snapshot.brokers, {}, &Snapshot::Broker::id);
    if (broker != snapshot.brokers.end()) {
        return fail(ErrorKind::Storage, QString("%1 lists broker %2 twice.").arg(path, QString::number(broker->id)));
    }
    const auto partition = std::ranges::adjacent_find(snapshot.partitions, {}, &Snapshot::Partition::place);
    if (partition != snapshot.partitions.end()) {
        return fail(ErrorKind::Storage, QString("%1 lists partition %2 twice.").arg(path, logName(partition->place)));
    }
    return {};
}

} // namespace

Result<Snapshot> loadSnapshot(const QString& path)
{
    const auto content = snapshotFormat.read(path);
    if (!content) {
        return Failure(content.error());
    }
    JsonFields file(*content, path);
    Snapshot snapshot{.clusterId = file["cluster_id"].toString(), .sizesEstimated = file["sizes_estimated"].toBool()};
    for (const QJsonValue entry : file.list("brokers", limits::plannedBrokers)) {
        JsonFields broker(entry, path + ", broker entry " + QString::number(snapshot.brokers.size() + 1));
        snapshot.brokers.push_back({broker.id("id"), broker["rack"].toVariant().toString(), broker["live"].toBool(true),
                                    broker.bytes("disk_total_bytes"), broker.bytes("disk_free_bytes")});
        if (broker.error()) {
            return Failure(*broker.error());
        }
    }
    double allBytes = 0;
    for (const QJsonValue entry : file.list("partitions", limits::plannedPartitions)) {
        JsonFields partition(entry, path + ", partition entry " + QString::number(snapshot.partitions.size() + 1));
        const int minIsr = partition["min_insync_replicas"].toInt();
        snapshot.partitions.push_back({{partition.text("topic"), partition.id("partition")},
                                       partition.brokers("replicas", true),
                                       partition.bytes("size_bytes"),
                                       partition.amount("bytes_rate"),
                                       minIsr > 0 ? std::optional(minIsr) : std::nullopt,
                                       partition.brokers("out_of_sync", false),
                                       partition["offline"].toBool(),
                                       partition["moving"].toBool()});
        Snapshot::Partition& added = snapshot.partitions.back();
        if (const int leader = partition["leader"].toInt(-1);
            contains(added.replicas, leader) && leader != added.replicas.front()) {
            added.actingLeader = leader;
        }
        allBytes += added.size;
        if (allBytes > 1LL << 53) {
            partition.refuse("the partitions hold more than the limit of 8 PiB together.");
        }
        if (partition.error()) {
            return Failure(*partition.error());
        }
    }
    if (file.error()) {
        return Failure(*file.error());
    }
    snapshot.complete();
    return checkDistinct(snapshot, path).map([&] { return std::move(snapshot); });
}

Result<> saveSnapshot(const QString& path, const Snapshot& snapshot)
{
    QJsonArray brokers;
    for (const Snapshot::Broker& broker : snapshot.brokers) {
        brokers.append(QJsonObject{{"id", broker.id},
                                   {"rack", broker.rack.isEmpty() ? QJsonValue() : broker.rack},
                                   {"live", broker.live},
                                   {"disk_total_bytes", knownOrNull(broker.totalBytes)},
                                   {"disk_free_bytes", knownOrNull(broker.freeBytes)}});
    }
    QJsonArray partitions;
    for (const Snapshot::Partition& partition : snapshot.partitions) {
        QJsonObject entry{{"topic", partition.place.topic},
                          {"partition", partition.place.partition},
                          {"replicas", idsToJson(partition.replicas)},
                          {"size_bytes", knownOrNull(partition.size)},
                          {"bytes_rate", knownOrNull(partition.bytesRate)},
                          {"min_insync_replicas", knownOrNull(partition.minIsr.value_or(-1))}};
        if (!partition.outOfSync.empty() || partition.offline || partition.moving) {
            entry["out_of_sync"] = idsToJson(partition.outOfSync);
            entry["offline"] = partition.offline;
            entry["moving"] = partition.moving;
        }
        if (partition.actingLeader) {
            entry["leader"] = *partition.actingLeader;
        }
        partitions.append(entry);
    }
    return snapshotFormat.write(path, {{"cluster_id", snapshot.clusterId},
                                       {"sizes_estimated", snapshot.sizesEstimated},
                                       {"brokers", brokers},
                                       {"partitions", partitions}});
}

} // namespace topicscope
