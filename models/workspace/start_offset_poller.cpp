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
    m_localOffsets.clear();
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
    using Offsets = std::vector<std::int64_t>;
    run(
        [cluster = m_cluster, topic = *topic](const std::stop_token& stop) {
            const bool tiered = topic.retention && topic.retention->tiered && cluster->tellsLocalStarts();
            return std::pair{readOffsets(*cluster, topic, LogEnd::Start, stop),
                             tiered ? readOffsets(*cluster, topic, LogEnd::LocalStart, stop) : Offsets()};
        },
        [this](std::pair<Offsets, Offsets> offsets) {
            std::tie(m_offsets, m_localOffsets) = std::move(offsets);
            m_incompleteReads = std::ranges::count(m_offsets, unknownOffset) > 0 ? m_incompleteReads + 1 : 0;
            markRead();
            emit updated();
        });
}

} // namespace topicscope
