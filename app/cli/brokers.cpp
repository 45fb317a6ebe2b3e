#include "app/cli/command.h"
#include "app/cli/sizes.h"
#include "models/rates/cluster_summary.h"
#include "models/tables/disk_cells.h"

namespace topicscope::cli {
namespace {

using namespace std::chrono_literals;

struct Arguments {
    ConnectionArguments connection;
    bool json = false;
};

QJsonObject dirJson(const DirUsage& dir)
{
    return {{"path", dir.path},
            {"online", !dir.error},
            {"size_bytes", knownOrNull(dir.error ? unknownSize : dir.bytes)},
            {"disk_total_bytes", knownOrNull(dir.totalBytes)},
            {"disk_free_bytes", knownOrNull(dir.freeBytes)}};
}

/// A cluster that counts bytes itself names each partition's owner only in its counters.
Storage readCountedSizes(Cluster& cluster, Metadata& metadata)
{
    const std::vector<OffsetReading> readings = cluster.trafficReader(metadata)->sweep(Clock::now() + 20s, {});
    std::vector<std::int64_t> sizes;
    for (Topic& topic : metadata.topics) {
        for (Partition& partition : topic.partitions) {
            const Counters& counters = readings[sizes.size()].counters;
            partition.leader = counters.broker;
            sizes.push_back(counters.storedBytes);
        }
    }
    metadata.brokers = cluster.metadata(Cluster::Detail::None, {}).value_or(metadata).brokers;
    return Storage::ofSizes(metadata, std::move(sizes));
}

int run(const Arguments& given)
{
    const auto connection = openCluster(given.connection);
    if (!connection) {
        return connection.error();
    }
    Cluster& cluster = *connection->cluster;
    auto metadata = cluster.metadata(Cluster::Detail::Rolling, {});
    if (!metadata) {
        return reportFailure(metadata.error());
    }
    const Storage storage = cluster.counters() ? readCountedSizes(cluster, *metadata) : readSizes(cluster, *metadata);
    Table table{
        {"BROKER", "ADDRESS", "RACK", "STATE", "LEADERS", "REPLICAS", "SIZE", "DISK", "DISK-FREE", "DISK-USED"}};
    for (const BrokerLoad& each : summarise(*metadata, {}, 1).brokers) {
        const BrokerDisk& disk = storage.diskOf(each.broker.id);
        const QString address = each.broker.host.isEmpty() ? QString() : each.broker.address();
        if (given.json) {
            printJson(
                {{"broker", each.broker.id},
                 {"address", textOrNull(address)},
                 {"rack", textOrNull(each.broker.rack)},
                 {"live", each.live},
                 {"leaders", each.leaders},
                 {"replicas", each.replicas},
                 {"size_bytes", knownOrNull(storage.refusal || disk.partial ? unknownSize : disk.bytes)},
                 {"estimated_size_bytes", knownOrNull(storage.refusal || disk.partial ? disk.bytes : unknownSize)},
                 {"disk_total_bytes", knownOrNull(disk.totalBytes)},
                 {"disk_free_bytes", knownOrNull(disk.freeBytes)},
                 {"log_dirs", toJson(disk.dirs, dirJson)}});
        } else {
            table.append({QString::number(each.broker.id), address, each.broker.rack, each.live ? "up" : "down",
                          QString::number(each.leaders), QString::number(each.replicas),
                          brokerSizeCell(disk, storage.refusal.has_value()).text, format::bytes(disk.totalBytes),
                          format::bytes(disk.freeBytes), format::percent(disk.fullness)});
        }
    }
    printTable(table);
    return Success;
}

} // namespace

Run brokers(Options& options)
{
    const auto given = std::make_shared<Arguments>();
    given->connection.declare(options);
    options.flag("--json", given->json, "Print JSON Lines.");
    return [given] { return run(*given); };
}

} // namespace topicscope::cli
