#include "models/workspace/storage_poller.h"

namespace topicscope {

using namespace std::chrono_literals;

namespace {

constexpr std::chrono::seconds unviewedSizeInterval{30};

} // namespace

StoragePoller::StoragePoller(GatedCluster cluster, const MetadataPoller& metadata, const RatePoller& rates)
    : m_cluster(std::move(cluster)), m_metadata(metadata), m_rates(rates)
{
    connect(&rates, &Poller::updated, this, &StoragePoller::followRates);
}

void StoragePoller::pollInBackground()
{
    m_always = true;
    reschedule();
}

const std::shared_ptr<const Frame>& StoragePoller::byteRates() const
{
    if (!m_byteRates) {
        m_byteRates =
            std::make_shared<Frame>(m_cluster->counters() ? m_rates.byteHistory().current()
                                                          : m_recordSizes.inBytes(m_rates.history().current()));
    }
    return m_byteRates;
}

RateSeries StoragePoller::byteSeries(const QString& topic) const
{
    return m_cluster->counters() ? m_rates.byteHistory().series(topic)
                                 : m_recordSizes.inBytes(topic, m_rates.history().series(topic));
}

RateSeries StoragePoller::inBytes(const QString& topic, RateSeries series) const
{
    if (!m_cluster->counters()) {
        return m_recordSizes.inBytes(topic, series);
    }
    const auto size = static_cast<float>(recordSize({topic}));
    for (RateSlice& slice : series) {
        auto frame = std::make_shared<Frame>(*slice.frame);
        std::ranges::for_each(frame->rates, [size](float& rate) { rate = rate == 0 ? 0 : rate * size; });
        slice = {frame, frame->rates};
    }
    return series;
}

double StoragePoller::recordSize(const QSet<QString>& topics) const
{
    // A topic that is idle now still counts a little, as a group may be reading its backlog.
    constexpr double leastWeight = 1e-6;
    double bytes = 0;
    double records = 0;
    for (const QString& topic : topics) {
        const RateSlice written{nullptr, byteRates()->topic(topic)};
        const RateSlice sizes{nullptr, m_recordSizes.latest(topic)};
        for (int partition = 0; const float rate : m_rates.history().current().topic(topic)) {
            const double size = rate > 0 ? written.rate(partition) / rate : sizes.rate(partition);
            bytes += size > 0 ? size * std::fmax(rate, leastWeight) : 0;
            records += size > 0 ? std::fmax(rate, leastWeight) : 0;
            ++partition;
        }
    }
    return records > 0 ? bytes / records : unknownNumber;
}

Clock::duration StoragePoller::ownInterval() const
{
    if (m_cluster->counters()) {
        return 2s;
    }
    // Sampling reads records, which costs the brokers far more than telling sizes.
    const Clock::duration least = viewed() ? (m_storage->refusal ? 15s : 5s) : unviewedSizeInterval;
    return std::clamp<Clock::duration>(m_cost.usual() * 40, least, 60s);
}

void StoragePoller::poll()
{
    if (m_cluster->counters()) {
        takeCounters();
        return;
    }
    run([cluster = m_cluster, meter = m_meter, metadata = m_metadata.metadata(), maySample = viewed()](
            const std::stop_token& stop) { return meter->read(*cluster, *metadata, maySample, stop); },
        [this](const StorageReading& reading) {
            const auto& brokers = reading.storage->brokers;
            const auto silent =
                std::ranges::count_if(brokers, [](const auto& entry) { return entry.second.error.has_value(); });
            // The wait for a dead broker is no cost.
            if (silent == 0) {
                m_cost.add(Clock::now() - startedAt());
            }
            // In an outage the last sizes stay, and their age tells.
            if (silent < std::ssize(brokers) || !everRead()) {
                m_recordSizes.add(reading.recordSizes);
                receive(reading.storage);
            }
        });
}

void StoragePoller::takeCounters()
{
    const Sample& sample = m_rates.lastSample();
    if (!sample.byteFrame || !sample.answered) {
        return;
    }
    std::vector<std::int64_t> sizes;
    for (const Topic& topic : m_metadata.metadata()->topics) {
        const size_t first = sizes.size();
        std::ranges::transform(sample.countersOf(topic.name), std::back_inserter(sizes), &Counters::storedBytes);
        sizes.resize(first + topic.partitions.size(), unknownSize);
    }
    receive(std::make_shared<Storage>(Storage::ofSizes(*m_metadata.metadata(), std::move(sizes))));
}

void StoragePoller::receive(std::shared_ptr<const Storage> storage)
{
    m_storage = std::move(storage);
    m_byteRates.reset();
    markRead();
    emit updated();
}

void StoragePoller::followRates()
{
    m_byteRates.reset();
    if (m_always && m_brokerHistory.due(m_rates.history().current())) {
        static const Storage unknown;
        // A viewer shortens the interval, which does not make the last sizes late at once.
        const bool late = Age{age().readAt, std::max<Clock::duration>(interval(), unviewedSizeInterval)}.late();
        m_brokerHistory.add(*m_metadata.metadata(), m_rates.history().current(), *byteRates(),
                            late ? unknown : *m_storage);
    }
}

} // namespace topicscope
