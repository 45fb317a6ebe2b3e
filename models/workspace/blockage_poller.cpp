#include "models/workspace/blockage_poller.h"

namespace topicscope {

using namespace std::chrono_literals;

Clock::duration BlockagePoller::ownInterval() const
{
    constexpr int partitionsPerSecond = 1000;
    return std::clamp<Clock::duration>(m_partitions / partitionsPerSecond * 1s, 10s, 60s);
}

void BlockagePoller::poll()
{
    m_partitions = 0;
    for (const Topic& topic : m_metadata.metadata()->topics) {
        m_partitions += topic.partitionCount();
    }
    run([cluster = m_cluster, meter = m_meter, metadata = m_metadata.metadata()](
            const std::stop_token& stop) { return meter->read(*cluster, *metadata, stop); },
        [this](Blockages blockages) {
            // A transaction shows only at the second reading, which need not wait for a whole interval.
            if (blockages.hasNew && age().readAt == Clock::time_point()) {
                refresh(4s);
            }
            m_latest = std::move(blockages);
            markRead();
            emit updated();
        });
}

} // namespace topicscope
