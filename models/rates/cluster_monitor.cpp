#include "models/rates/cluster_monitor.h"

#include "models/rates/poll_pace.h"
#include "models/rates/rate_tracker.h"

#include <QDateTime>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>

namespace topicscope {

using namespace std::chrono_literals;

namespace {

struct MetadataVersion {
    std::shared_ptr<const Metadata> metadata;
    Clock::time_point previousRead;
};

Metadata watchedPart(const Metadata& metadata, const MonitorOptions& options)
{
    Metadata watched;
    std::ranges::copy_if(metadata.topics, std::back_inserter(watched.topics), options.watches);
    return watched;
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

/// The two workers, and what passes between them. It outlives the monitor until both have ended.
struct ClusterMonitor::Exchange {
    using MetadataSink = std::function<void(const Result<std::shared_ptr<const Metadata>>&)>;

    std::shared_ptr<Cluster> cluster;
    MonitorOptions options;
    std::mutex mutex;
    std::condition_variable_any asked;
    MetadataVersion latest;
    bool refreshAsked = false;
    bool rereadSoon = false;
    bool ticked = false;
    std::atomic<std::chrono::milliseconds> chosen;
    std::atomic<std::chrono::milliseconds> floor;

    [[nodiscard]] std::chrono::milliseconds interval() const { return std::max(chosen.load(), floor.load()); }

    /// Waits out the interval, which may change meanwhile, and moves the tick on. Returns false on a stop.
    bool awaitTick(Clock::time_point& tick, const std::stop_token& stop)
    {
        std::unique_lock lock(mutex);
        auto waited = interval();
        // The window's first rates do not wait for a long interval.
        const bool first = options.yields && !std::exchange(ticked, true);
        const auto due = [&] { return std::max(tick + (first ? std::min(waited, 1000ms) : waited), Clock::now()); };
        auto next = due();
        while (asked.wait_until(lock, stop, next, [&] { return interval() != waited; })) {
            waited = interval();
            next = due();
        }
        tick = next;
        return !stop.stop_requested();
    }

    MetadataVersion version()
    {
        const std::scoped_lock lock(mutex);
        return latest;
    }

    void raise(bool& flag)
    {
        const std::scoped_lock lock(mutex);
        flag = true;
        asked.notify_all();
    }

    void pollMetadata(const std::stop_token& stop, const MetadataSink& deliver)
    {
        auto previousRead = Clock::now();
        while (!stop.stop_requested()) {
            const auto started = Clock::now();
            auto read = cluster->metadata(Cluster::Detail::Rolling, stop);
            if (read) {
                if (*read != *version().metadata) {
                    const std::scoped_lock lock(mutex);
                    latest = {std::make_shared<Metadata>(std::move(*read)), previousRead};
                }
                previousRead = started;
                deliver(version().metadata);
            } else {
                deliver(Failure(read.error()));
            }

            // The larger the cluster, the longer the pause, so that reading takes a small share of the time.
            const auto finished = Clock::now();
            const Clock::duration cost = read ? finished - started : 0s;
            std::unique_lock lock(mutex);
            if (asked.wait_until(lock, stop, finished + std::clamp<Clock::duration>(cost * 4, 500ms, 2s),
                                 [this] { return refreshAsked; })) {
                // A change takes a moment to reach every broker, so look once more soon.
                rereadSoon = true;
            } else {
                asked.wait_until(lock, stop,
                                 finished + std::max<Clock::duration>(std::clamp<Clock::duration>(cost * 20, 2s, 15s),
                                                                      options.yields ? interval() : 0s),
                                 [this] { return refreshAsked || rereadSoon; });
                rereadSoon = refreshAsked;
            }
            refreshAsked = false;
        }
    }

    void pollOffsets(const std::stop_token& stop, const std::function<void(Sample)>& deliver)
    {
        RateTracker tracker(options.interval, cluster->capabilities().counters);
        std::shared_ptr<const Metadata> planned;
        std::unique_ptr<OffsetReader> reader;
        qsizetype leaderless = 0;
        PollPace pace;
        auto tick = Clock::now();
        do {
            if (const MetadataVersion current = version(); current.metadata != planned) {
                planned = current.metadata;
                const Metadata part = options.watches ? watchedPart(*planned, options) : Metadata();
                const Metadata& watched = options.watches ? part : *planned;
                tracker.setMetadata(watched, current.previousRead);
                reader = cluster->offsetReader(watched, LogEnd::Written);
                leaderless = leaderlessCount(watched);
            }
            const auto readings = reader->sweep(tick + interval() * 9 / 10, stop);
            tracker.setInterval(interval());
            if (options.yields) {
                pace.add(readings);
                floor = pace.floor();
            }
            if (std::ranges::count(readings, unknownOffset, &OffsetReading::offset) > leaderless) {
                raise(rereadSoon);
            }
            // Stamped with its tick, so that frames are evenly spaced however long a sweep takes.
            const auto age = std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - tick);
            deliver(tracker.add(readings, tick, QDateTime::currentMSecsSinceEpoch() - age.count()));
        } while (awaitTick(tick, stop));
    }
};

ClusterMonitor::ClusterMonitor(Connection connection, const MonitorOptions& options, QObject* parent)
    : QObject(parent), m_cluster(std::move(connection.cluster)), m_capabilities(m_cluster->capabilities()),
      m_registry(std::move(connection.registry)),
      m_metadata(std::make_shared<Metadata>(std::move(connection.metadata))), m_exchange(std::make_shared<Exchange>())
{
    m_exchange->cluster = m_cluster;
    m_exchange->options = options;
    m_exchange->chosen = options.interval;
    m_exchange->latest = {m_metadata, Clock::now()};
    m_metadataPoll.start([this, exchange = m_exchange](const TaskContext& task) {
        exchange->pollMetadata(
            task.stop(), [&](const auto& metadata) { task.post([this, metadata] { receiveMetadata(metadata); }); });
    });
    m_offsetPoll.start([this, exchange = m_exchange](const TaskContext& task) {
        exchange->pollOffsets(task.stop(), [&](Sample sample) {
            task.post([this, held = std::make_shared<Sample>(std::move(sample))] { receiveSample(std::move(*held)); });
        });
    });
}

std::chrono::milliseconds ClusterMonitor::chosenInterval() const
{
    return m_exchange->chosen;
}

std::chrono::milliseconds ClusterMonitor::intervalInForce() const
{
    return m_exchange->interval();
}

void ClusterMonitor::setInterval(std::chrono::milliseconds interval)
{
    const std::scoped_lock lock(m_exchange->mutex);
    m_exchange->chosen = interval;
    m_exchange->asked.notify_all();
}

void ClusterMonitor::refresh()
{
    m_exchange->raise(m_exchange->refreshAsked);
}

void ClusterMonitor::receiveMetadata(const Result<std::shared_ptr<const Metadata>>& metadata)
{
    std::optional<Error> outage;
    if (metadata) {
        m_lastAnswer = Clock::now();
        if (*metadata != m_metadata) {
            // Receivers may still hold references into the old one while they run.
            auto previous = std::exchange(m_metadata, *metadata);
            emit metadataChanged();
            // Freeing that of a large cluster takes long enough to be seen.
            runInBackground([gone = std::move(previous)] {});
        }
    } else if (Clock::now() - m_lastAnswer > 2s + std::min<Clock::duration>(intervalInForce(), 30s)) {
        // One frozen broker fails a read too, but the others keep answering for offsets.
        outage = metadata.error();
    }
    if (outage != m_outage) {
        m_outage = outage;
        emit outageChanged();
    }
}

void ClusterMonitor::receiveSample(Sample sample)
{
    if (std::ranges::any_of(sample.ends, [](std::int64_t end) { return end != unknownOffset; })) {
        m_lastAnswer = Clock::now();
    }
    m_history.add(sample.frame);
    if (sample.byteFrame) {
        m_byteHistory.add(sample.byteFrame);
    }
    m_sample = std::move(sample);
    emit sampled();
}

} // namespace topicscope
