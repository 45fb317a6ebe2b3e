#include "models/workspace/metadata_poller.h"

namespace topicscope {

using namespace std::chrono_literals;

namespace {

/// A dead broker drops out of the metadata, so its address and rack are kept from earlier reads.
void keepDownBrokers(Metadata& read, const Metadata& known)
{
    for (const auto* brokers : {&known.brokers, &known.downBrokers}) {
        std::ranges::copy_if(*brokers, std::back_inserter(read.downBrokers), [&](const Broker& broker) {
            return !read.isLive(broker.id) && std::ranges::count(read.downBrokers, broker.id, &Broker::id) == 0;
        });
    }
    std::ranges::sort(read.downBrokers, {}, &Broker::id);
}

} // namespace

MetadataPoller::MetadataPoller(GatedCluster cluster, Metadata initial)
    : m_cluster(std::move(cluster)), m_metadata(std::make_shared<Metadata>(std::move(initial)))
{
    markRead();
    refresh();
}

void MetadataPoller::refreshAfterChange()
{
    m_earlyReads = 2;
    refresh();
}

void MetadataPoller::readSoon()
{
    if (m_earlyReads == 0) {
        m_earlyReads = 1;
        reschedule();
    }
}

Clock::duration MetadataPoller::ownInterval() const
{
    return std::clamp<Clock::duration>(m_cost.usual() * 20, 2s, 15s);
}

Clock::time_point MetadataPoller::nextDue() const
{
    return m_finishedAt + (m_earlyReads > 0 ? std::clamp<Clock::duration>(m_cost.usual() * 4, 500ms, 2s) : interval());
}

void MetadataPoller::poll()
{
    m_earlyReads = std::max(m_earlyReads - 1, 0);
    run(
        [cluster = m_cluster, known = m_metadata](const std::stop_token& stop) {
            return cluster->metadata(Cluster::Detail::Rolling, stop)
                .map([&](Metadata read) -> std::shared_ptr<const Metadata> {
                    keepDownBrokers(read, *known);
                    return read == *known ? known : std::make_shared<Metadata>(std::move(read));
                });
        },
        [this](const Result<std::shared_ptr<const Metadata>>& read) { receive(read); });
}

void MetadataPoller::receive(const Result<std::shared_ptr<const Metadata>>& read)
{
    m_finishedAt = Clock::now();
    m_error = firstError(read);
    m_cost.add(read ? m_finishedAt - startedAt() : 0s);
    if (read) {
        markRead();
        const auto previousStart = std::exchange(m_lastGoodStart, startedAt());
        if (*read != m_metadata) {
            m_unchangedUntil = previousStart;
            // Receivers may still hold references into the old metadata while they run.
            auto previous = std::exchange(m_metadata, *read);
            emit updated();
            // Freeing the metadata of a large cluster takes long enough to be seen.
            runInBackground([gone = std::move(previous)] {});
        }
    }
    emit polled();
}

} // namespace topicscope
