#include "models/workspace/rate_poller.h"

#include "models/rates/poll_pace.h"
#include "models/rates/rate_tracker.h"

namespace topicscope {

using namespace std::chrono_literals;

namespace {

/// True if the same leaders would be asked for the same partitions. Replicas, the ISR and topic ids do not matter.
bool sameLeaders(const Metadata& left, const Metadata& right)
{
    return std::ranges::equal(left.topics, right.topics, [](const Topic& first, const Topic& second) {
        return first.name == second.name && first.partitioned == second.partitioned &&
               std::ranges::equal(first.partitions, second.partitions, {}, &Partition::leader, &Partition::leader);
    });
}

qsizetype leaderlessCount(const Metadata& metadata)
{
    qsizetype count = 0;
    for (const Topic& topic : metadata.topics) {
        count += std::ranges::count(topic.partitions, std::optional<int>(), &Partition::leader);
    }
    return count;
}

} // namespace

struct RatePoller::Sweep {
    Sample sample;
    /// The shortest interval that the brokers' speed allows.
    Clock::duration floor{};
    /// A partition that has a leader gave no answer, so its leader may have moved.
    bool leaderMissing = false;
};

/// The part that runs on a worker, one sweep at a time.
class RatePoller::Sweeper {
public:
    Sweeper(GatedCluster cluster, const PollOptions& options)
        : m_cluster(std::move(cluster)), m_watches(options.watches),
          m_tracker(options.interval, m_cluster->counters() != nullptr)
    {
    }

    void follow(const std::shared_ptr<const Metadata>& metadata, Clock::time_point unchangedUntil)
    {
        if (std::exchange(m_followed, metadata) == metadata) {
            return;
        }
        const auto previous = std::exchange(m_watched, watchedPart(metadata));
        m_tracker.setMetadata(*m_watched, unchangedUntil);
        m_leaderless = leaderlessCount(*m_watched);
        if (!m_reader) {
            m_reader = m_cluster->trafficReader(*m_watched);
        } else if (!sameLeaders(*previous, *m_watched)) {
            m_reader->retarget(*m_watched);
        }
    }

    Sweep sweep(Clock::time_point tick, Clock::duration interval, const std::stop_token& stop)
    {
        const auto readings = m_reader->sweep(tick + interval * 9 / 10, stop);
        m_tracker.setInterval(std::chrono::duration_cast<std::chrono::milliseconds>(interval));
        m_pace.add(readings);
        // Stamped with its tick, so that frames are evenly spaced however long a sweep takes.
        return {m_tracker.add(readings, tick, epochMsOf(tick)), m_pace.floor(),
                std::ranges::count(readings, unknownOffset, &OffsetReading::offset) > m_leaderless};
    }

private:
    [[nodiscard]] std::shared_ptr<const Metadata> watchedPart(const std::shared_ptr<const Metadata>& metadata) const
    {
        if (!m_watches) {
            return metadata;
        }
        auto part = std::make_shared<Metadata>();
        std::ranges::copy_if(metadata->topics, std::back_inserter(part->topics), m_watches);
        return part;
    }

    GatedCluster m_cluster;
    std::function<bool(const Topic&)> m_watches;
    RateTracker m_tracker;
    PollPace m_pace;
    std::shared_ptr<const Metadata> m_followed;
    std::shared_ptr<const Metadata> m_watched;
    qsizetype m_leaderless = 0;
    std::unique_ptr<OffsetReader> m_reader;
};

RatePoller::RatePoller(const GatedCluster& cluster, MetadataPoller& metadata, const PollOptions& options)
    : m_metadata(metadata), m_adaptive(options.adaptive), m_sweeper(std::make_shared<Sweeper>(cluster, options))
{
    setChosenInterval(options.interval);
}

Age RatePoller::ageOf(const QString& topic) const
{
    return {m_sample.heldSince.value(topic, age().readAt), interval()};
}

Age RatePoller::oldestAge() const
{
    return m_sample.heldSince.isEmpty() ? age() : Age{std::ranges::min(m_sample.heldSince), interval()};
}

Clock::time_point RatePoller::nextDue() const
{
    if (m_sweeps == 0) {
        return Clock::now();
    }
    const bool firstRates = m_adaptive && m_sweeps == 1;
    return startedAt() + (firstRates ? std::min<Clock::duration>(interval(), 1s) : interval());
}

void RatePoller::poll()
{
    run(
        [sweeper = m_sweeper, metadata = m_metadata.metadata(), unchangedUntil = m_metadata.unchangedUntil(),
         tick = startedAt(), interval = interval()](const std::stop_token& stop) {
            sweeper->follow(metadata, unchangedUntil);
            return sweeper->sweep(tick, interval, stop);
        },
        [this](Sweep sweep) { receive(std::move(sweep)); });
}

void RatePoller::receive(Sweep sweep)
{
    ++m_sweeps;
    m_floor = m_adaptive ? sweep.floor : Clock::duration();
    if (sweep.leaderMissing) {
        m_metadata.readSoon();
    }
    m_sample = std::move(sweep.sample);
    m_history.add(m_sample.frame);
    if (m_sample.byteFrame) {
        m_byteHistory.add(m_sample.byteFrame);
    }
    markRead();
    emit updated();
}

} // namespace topicscope
