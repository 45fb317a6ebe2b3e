#include "models/workspace/last_write_poller.h"

namespace topicscope {

LastWritePoller::LastWritePoller(GatedCluster cluster, const MetadataPoller& metadata, const RatePoller& rates)
    : m_cluster(std::move(cluster)), m_metadata(metadata)
{
    connect(&metadata, &Poller::updated, this, &LastWritePoller::followMetadata);
    connect(&rates, &Poller::updated, this, [this, &rates] { followRates(rates.lastSample()); });
}

void LastWritePoller::followMetadata()
{
    m_topics.removeIf([this](decltype(m_topics)::iterator entry) {
        const Topic* topic = m_metadata.metadata()->find(entry.key());
        return !topic || !sameTopicId(topic->id, entry->topicId);
    });
}

void LastWritePoller::followRates(const Sample& sample)
{
    for (const Layout::Entry& entry : sample.frame->layout->topics) {
        if (std::ranges::any_of(entry.of(sample.records), [](std::int64_t gained) { return gained > 0; })) {
            m_topics[entry.topic] = {entry.id, sample.frame->endMs};
        }
    }
}

void LastWritePoller::poll()
{
    // The broker reads one batch from disk for each partition.
    constexpr int partitionsPerRound = 2000;
    std::vector<Topic> unknown;
    int partitions = 0;
    for (const Topic& topic : m_metadata.metadata()->topics) {
        LastWrite& known = m_topics[topic.name];
        if (known.ms < 0 && known.askAt <= Clock::now() && partitions < partitionsPerRound) {
            known = {topic.id, -1, Clock::now() + std::chrono::minutes(1)};
            partitions += unknown.emplace_back(topic).partitionCount();
        }
    }
    if (unknown.empty() || !m_cluster->logInspector()) {
        markRead();
        return;
    }
    run([cluster = m_cluster,
         unknown](const std::stop_token& stop) { return cluster->logInspector()->readNewestTimestamps(unknown, stop); },
        [this, unknown](const std::vector<Result<std::int64_t>>& newest) {
            for (size_t i = 0; i < unknown.size(); ++i) {
                if (LastWrite& known = m_topics[unknown[i].name]; newest[i] && known.ms < 0) {
                    known.ms = std::max<qint64>(*newest[i], never);
                }
            }
            markRead();
            emit updated();
        });
}

} // namespace topicscope
