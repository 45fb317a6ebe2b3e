#pragma once

#include "models/rates/batch_sampler.h"
#include "models/rates/disk_growth.h"

namespace topicscope {

struct StorageReading {
    std::shared_ptr<const Storage> storage;
    /// Bytes a record, in place of rates.
    std::shared_ptr<const Frame> recordSizes;
    /// Bytes a second since the previous reading.
    Frame byteRates;
};

/// Reads the sizes of a cluster's logs again and again, and works out how they grow. For one thread at a time.
class StorageMeter {
public:
    /// Where the brokers do not tell their sizes, batches are read in their place if `maySample` is set. Blocks.
    StorageReading read(Cluster& cluster, const Metadata& metadata, bool maySample, const std::stop_token& stop);

    /// Like `read`, but where it samples, it goes on for some seconds until each topic has had its turn.
    StorageReading readEveryTopic(Cluster& cluster, const Metadata& metadata, const std::stop_token& stop);

private:
    struct Tracked {
        RecordSize recordSize;
        std::int64_t end = unknownOffset;
    };

    /// Returns nothing, and sets `m_refusal`, if every broker refuses.
    LogDirs readLogDirs(Cluster& cluster, const Metadata& metadata, const std::stop_token& stop);
    /// Returns what is known of the last reading's partitions, in the order of the metadata.
    [[nodiscard]] std::vector<Tracked> trackedFor(const Metadata& metadata) const;
    Storage estimate(const Metadata& metadata, const std::vector<LogReading>& logs,
                     const std::vector<float>& recordSizes) const;

    std::shared_ptr<const Storage> m_last = std::make_shared<Storage>();
    Clock::time_point m_lastTime;
    std::vector<Tracked> m_tracked;
    DiskGrowth m_growth;
    BatchSampler m_sampler;
    std::optional<Error> m_refusal;
    Clock::time_point m_askAgainAt;
};

} // namespace topicscope
