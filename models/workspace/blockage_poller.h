#pragma once

#include "models/problems/transaction_checks.h"
#include "models/workspace/metadata_poller.h"

namespace topicscope {

/// Keeps the partitions that an open transaction holds.
class BlockagePoller : public Poller {
public:
    /// The metadata poller must outlive this one.
    BlockagePoller(GatedCluster cluster, const MetadataPoller& metadata)
        : m_cluster(std::move(cluster)), m_metadata(metadata)
    {
    }

    [[nodiscard]] const Blockages& latest() const { return m_latest; }

protected:
    void poll() override;
    [[nodiscard]] Clock::duration ownInterval() const override;

private:
    GatedCluster m_cluster;
    const MetadataPoller& m_metadata;
    /// Shared with the worker, which may outlast this poller.
    std::shared_ptr<BlockageMeter> m_meter = std::make_shared<BlockageMeter>();
    Blockages m_latest;
    int m_partitions = 0;
};

} // namespace topicscope
