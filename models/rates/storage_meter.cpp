#include "models/rates/storage_meter.h"

#include "models/base/task.h"

#include <ranges>

namespace topicscope {

using namespace std::chrono_literals;

namespace {

std::vector<OffsetReading> sweepOnce(Cluster& cluster, const Metadata& metadata, LogEnd end,
                                     const std::stop_token& stop)
{
    return cluster.offsetReader(metadata, end)->sweep(Clock::now() + 3s, stop);
}

bool isCompacted(const Topic& topic)
{
    return topic.internal || (topic.retention && topic.retention->cleanupPolicy.contains("compact"));
}

bool isLastingRefusal(const Result<std::vector<LogDir>>& reply)
{
    return !reply && !reply.error().isSilence() && !reply.error().temporary &&
           reply.error().kind != ErrorKind::Cancelled;
}

} // namespace

LogDirs StorageMeter::readLogDirs(Cluster& cluster, const Metadata& metadata, const std::stop_token& stop)
{
    if (!cluster.logInspector()) {
        m_refusal = unsupported("read log directories").value();
    }
    if (!cluster.logInspector() || Clock::now() < m_askAgainAt) {
        return {};
    }
    LogDirs dirs = cluster.logInspector()->readLogDirs(metadata, true, stop);
    const auto replies = std::views::values(dirs);
    const auto refused = std::ranges::find_if(replies, isLastingRefusal);
    if (std::ranges::any_of(replies, [](const auto& reply) { return reply.has_value(); })) {
        m_refusal.reset();
    } else if (refused != replies.end()) {
        m_refusal = (*refused).error();
        // Brokers log each refusal.
        m_askAgainAt = Clock::now() + 1min;
    }
    return dirs;
}

std::vector<StorageMeter::Tracked> StorageMeter::trackedFor(const Metadata& metadata) const
{
    std::vector<Tracked> tracked;
    size_t hint = 0;
    for (const Topic& topic : metadata.topics) {
        const size_t first = tracked.size();
        if (const Layout::Entry* old = m_last->layout->find(topic.name, hint); old && sameTopicId(old->id, topic.id)) {
            std::ranges::copy(old->of(m_tracked), std::back_inserter(tracked));
        }
        tracked.resize(first + topic.partitions.size());
    }
    return tracked;
}

Storage StorageMeter::estimate(const Metadata& metadata, const std::vector<LogReading>& logs,
                               const std::vector<float>& recordSizes) const
{
    std::vector<std::int64_t> sizes;
    sizes.reserve(logs.size());
    for (const Topic& topic : metadata.topics) {
        // The offsets of a compacted log say nothing about how many records are left.
        const bool compacted = isCompacted(topic);
        for (size_t partition = 0; partition < topic.partitions.size(); ++partition) {
            const LogReading& log = logs[sizes.size()];
            const double bytes = log.start == log.end ? 0 : 1.0 * (log.end - log.start) * recordSizes[sizes.size()];
            const bool known = log.start >= 0 && log.end >= log.start && (bytes == 0 || (bytes > 0 && !compacted));
            sizes.push_back(known ? std::llround(bytes) : unknownSize);
        }
    }
    Storage storage = Storage::ofSizes(metadata, std::move(sizes));
    storage.refusal = m_refusal;
    return storage;
}

StorageReading StorageMeter::readEveryTopic(Cluster& cluster, const Metadata& metadata, const std::stop_token& stop)
{
    const auto deadline = Clock::now() + 15s;
    StorageReading reading;
    do {
        reading = read(cluster, metadata, true, stop);
    } while (m_refusal && m_sampler.topicsWait() && Clock::now() < deadline && !stop.stop_requested());
    return reading;
}

StorageReading StorageMeter::read(Cluster& cluster, const Metadata& metadata, bool maySample,
                                  const std::stop_token& stop)
{
    // Sizes and ends are read side by side, because growth is divided by the records of the same stretch of time.
    const auto now = Clock::now();
    const qint64 nowMs = Clock::epochMs();
    LogDirs dirs;
    std::vector<OffsetReading> ends;
    inParallel(2, [&](qsizetype half) {
        if (half == 0) {
            dirs = readLogDirs(cluster, metadata, stop);
        } else {
            ends = sweepOnce(cluster, metadata, LogEnd::End, stop);
        }
    });
    std::vector<LogReading> logs;
    std::ranges::transform(ends, std::back_inserter(logs),
                           [](const auto& end) { return LogReading{.end = end.offset}; });
    ends = {};
    for (size_t i = 0; const OffsetReading& start : sweepOnce(cluster, metadata, LogEnd::Start, stop)) {
        logs[i++].start = start.offset;
    }

    std::vector<Tracked> tracked = trackedFor(metadata);
    std::vector<float> recordSizes;
    Storage storage;
    if (m_refusal) {
        if (maySample) {
            m_sampler.sample(cluster, metadata, logs, stop);
        }
        recordSizes = m_sampler.recordSizes(metadata);
        storage = estimate(metadata, logs, recordSizes);
    } else {
        storage = Storage::of(metadata, dirs);
        m_growth.measure(metadata, *m_last, storage, now);
        for (const Topic& topic : metadata.topics) {
            const bool compacted = isCompacted(topic);
            for (const Partition& partition : topic.partitions) {
                const int position = static_cast<int>(recordSizes.size());
                logs[position].leader = partition.leader.value_or(-1);
                const StoredCopy* led = storage.copyAt(position, logs[position].leader);
                logs[position].bytes = led ? led->bytes : unknownSize;
                tracked[position].recordSize.add(logs[position], compacted);
                recordSizes.push_back(tracked[position].recordSize.bytes());
            }
        }
    }

    Frame byteRates{nowMs, 0, storage.layout, std::vector(logs.size(), unknownRate)};
    for (size_t i = 0; i < logs.size(); ++i) {
        if (const std::int64_t before = std::exchange(tracked[i].end, logs[i].end);
            before >= 0 && logs[i].end >= before) {
            const double bytes = logs[i].end == before ? 0 : 1.0 * (logs[i].end - before) * recordSizes[i];
            byteRates.rates[i] = static_cast<float>(bytes / toSeconds(now - m_lastTime));
        }
    }
    m_tracked = std::move(tracked);
    m_lastTime = now;
    m_last = std::make_shared<Storage>(std::move(storage));
    return {m_last, std::make_shared<Frame>(nowMs, 0, m_last->layout, std::move(recordSizes)), std::move(byteRates)};
}

} // namespace topicscope
