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
        printMessage("Warning: the brokers do not tell their sizes, so these are estimated from sampled batches. " +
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

} // namespace topicscope::cli
