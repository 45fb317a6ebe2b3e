#include "models/workspace/start_offset_poller.h"

namespace topicscope {

StartOffsetPoller::StartOffsetPoller(GatedCluster cluster, const MetadataPoller& metadata)
    : m_cluster(std::move(cluster)), m_metadata(metadata)
{
    connect(&metadata, &Poller::updated, this, &StartOffsetPoller::followMetadata);
}

void StartOffsetPoller::setTopic(const QString& topic)
{
    m_topic = topic;
    m_offsets.clear();
    m_incompleteReads = 0;
    restart();
}

void StartOffsetPoller::followMetadata()
{
    const Topic* topic = m_metadata.metadata()->find(m_topic);
    if (topic && viewed() && topic->partitions.size() != m_offsets.size()) {
        refresh();
    }
}

Clock::time_point StartOffsetPoller::nextDue() const
{
    // A leader that has just taken over usually answers a moment later. A lasting fault gets no extra reads.
    return m_incompleteReads == 1 ? startedAt() + interval() / 5 : Poller::nextDue();
}

void StartOffsetPoller::poll()
{
    const Topic* topic = m_metadata.metadata()->find(m_topic);
    if (!topic) {
        return;
    }
    run([cluster = m_cluster,
         topic = *topic](const std::stop_token& stop) { return readOffsets(*cluster, topic, LogEnd::Start, stop); },
        [this](std::vector<std::int64_t> offsets) {
            m_offsets = std::move(offsets);
            m_incompleteReads = std::ranges::count(m_offsets, unknownOffset) > 0 ? m_incompleteReads + 1 : 0;
            markRead();
            emit updated();
        });
}

} // namespace topicscope
