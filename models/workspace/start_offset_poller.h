#pragma once

#include "models/workspace/metadata_poller.h"

namespace topicscope {

/// Keeps the start offsets of one topic. They move rarely, so they are not polled for the whole cluster.
class StartOffsetPoller : public Poller {
public:
    /// The metadata poller must outlive this one.
    StartOffsetPoller(GatedCluster cluster, const MetadataPoller& metadata);

    void setTopic(const QString& topic);
    /// By partition. Empty until they have been read.
    [[nodiscard]] const std::vector<std::int64_t>& offsets() const { return m_offsets; }
    /// The same for the local starts. Empty unless the topic has tiered storage.
    [[nodiscard]] const std::vector<std::int64_t>& localOffsets() const { return m_localOffsets; }

protected:
    void poll() override;
    [[nodiscard]] Clock::duration ownInterval() const override { return std::chrono::seconds(5); }
    [[nodiscard]] Clock::time_point nextDue() const override;

private:
    void followMetadata();

    GatedCluster m_cluster;
    const MetadataPoller& m_metadata;
    QString m_topic;
    std::vector<std::int64_t> m_offsets;
    std::vector<std::int64_t> m_localOffsets;
    /// How many reads in a row have left an offset unknown.
    int m_incompleteReads = 0;
};

} // namespace topicscope
