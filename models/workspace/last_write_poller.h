#pragma once

#include "models/workspace/rate_poller.h"

namespace topicscope {

/// Keeps the time of each topic's last write. The brokers are asked once for a topic's newest timestamp. From then on,
/// the rates tell of each write.
class LastWritePoller : public Poller {
public:
    /// The time of a topic that holds no record.
    static constexpr qint64 never = 0;

    /// Both pollers must outlive this one.
    LastWritePoller(GatedCluster cluster, const MetadataPoller& metadata, const RatePoller& rates);

    /// Milliseconds since the epoch. Negative if unknown.
    [[nodiscard]] qint64 lastWriteMs(const QString& topic) const { return m_topics.value(topic).ms; }

protected:
    void poll() override;
    [[nodiscard]] Clock::duration ownInterval() const override { return std::chrono::seconds(1); }

private:
    struct LastWrite {
        QString topicId;
        qint64 ms = -1;
        Clock::time_point askAt;
    };

    void followMetadata();
    void followRates(const Sample& sample);

    GatedCluster m_cluster;
    const MetadataPoller& m_metadata;
    QHash<QString, LastWrite> m_topics;
};

} // namespace topicscope
