#include "app/cli/sizes.h"

#include "app/cli/command.h"
#include "models/rates/storage_meter.h"

namespace topicscope::cli {

Storage readSizes(Cluster& cluster, const Metadata& metadata)
{
    LogInspector* inspector = cluster.logInspector();
    Storage storage = Storage::of(metadata, inspector ? inspector->readLogDirs(metadata, true, {}) : LogDirs());
    if (std::ranges::all_of(storage.brokers, [](const auto& entry) { return entry.second.error.has_value(); })) {
        storage = *StorageMeter().readEveryTopic(cluster, metadata, {}).storage;
    }
    if (storage.refusal) {
        printMessage(
            "Warning: the brokers do not report partition sizes, so these are estimated from sampled batches. " +
            storage.refusal->summary);
    }
    for (const auto& [broker, disk] : storage.brokers) {
        if (disk.error) {
            printMessage(
                QString("Warning: the sizes on broker %1 are unknown. %2").arg(broker).arg(disk.error->summary));
        }
        for (const DirUsage& dir : disk.dirs) {
            if (dir.error) {
                printMessage(
                    QString("Warning: the log directory %2 of broker %1 is offline.").arg(broker).arg(dir.path));
            }
        }
    }
    return storage;
}

TierStarts readTierStarts(Cluster& cluster, const Metadata& metadata)
{
    TierStarts starts;
    if (!cluster.tellsLocalStarts()) {
        return starts;
    }
    const auto sweep = [&](LogEnd end) {
        return cluster.offsetReader(metadata, end)->sweep(Clock::now() + std::chrono::seconds(10), {});
    };
    // In this order, retention that acts in between cannot look like tiering.
    const auto local = sweep(LogEnd::LocalStart);
    const auto remote = sweep(LogEnd::Start);
    size_t next = 0;
    for (const Topic& topic : metadata.topics) {
        for (const Partition& partition : topic.partitions) {
            if (const size_t at = next++; remote[at].offset >= 0 && remote[at].offset < local[at].offset) {
                starts[{topic.name, partition.id}] = {remote[at].offset, local[at].offset};
            }
        }
    }
    return starts;
}

} // namespace topicscope::cli
