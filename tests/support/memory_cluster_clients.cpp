#include "tests/support/memory_cluster.h"

namespace topicscope::test {

class MemoryCluster::Offsets : public OffsetReader {
public:
    Offsets(MemoryCluster& cluster, Metadata metadata, LogPosition position)
        : m_cluster(cluster), m_metadata(std::move(metadata)), m_position(position)
    {
    }

    void retarget(const Metadata& metadata) override
    {
        std::ignore = m_cluster.enter(Call::Retarget, {});
        m_metadata = metadata;
    }

    std::vector<OffsetReading> sweep(Clock::time_point /*deadline*/, std::stop_token stop) override
    {
        if (m_cluster.m_holdReadings) {
            for (OffsetReading& reading : m_previous) {
                reading.held = true;
            }
            return m_previous;
        }
        const auto answered = m_cluster.enter(Call::Sweep, stop);
        std::vector<OffsetReading> readings;
        for (const Topic& topic : m_metadata.topics) {
            for (const Partition& partition : topic.partitions) {
                const auto log = answered.and_then([&] { return m_cluster.logOf({topic.name, partition.id}); });
                if (log) {
                    readings.push_back({offsetIn(*log), Clock::now()});
                } else {
                    readings.push_back(
                        {.error = log.error().isSilence() ? nullptr : std::make_shared<const Error>(log.error())});
                }
            }
        }
        m_previous = readings;
        return readings;
    }

private:
    [[nodiscard]] std::int64_t offsetIn(const Log& log) const
    {
        if (const auto* time = std::get_if<AtTime>(&m_position)) {
            for (std::int64_t offset = log.start; offset < log.end; ++offset) {
                if (log.timestampAt(offset) >= time->ms) {
                    return offset;
                }
            }
            return pastLastRecord;
        }
        if (std::get<LogEnd>(m_position) == LogEnd::Stable) {
            return log.stable.value_or(log.end);
        }
        return std::get<LogEnd>(m_position) == LogEnd::Start ? log.start : log.end;
    }

    MemoryCluster& m_cluster;
    Metadata m_metadata;
    LogPosition m_position;
    std::vector<OffsetReading> m_previous;
};

class MemoryCluster::Reader : public RecordReader {
public:
    explicit Reader(MemoryCluster& cluster) : m_cluster(cluster) {}

    void read(const std::vector<OffsetRange>& ranges, const ReadListener& listener,
              const std::stop_token& stop) override
    {
        const auto answered = m_cluster.enter(Call::Read, stop);
        std::map<size_t, std::int64_t> next;
        for (size_t range = 0; range < ranges.size(); ++range) {
            next[range] = ranges[range].from;
        }
        while (!next.empty() && !stop.stop_requested()) {
            std::unique_lock lock(m_cluster.m_mutex);
            const std::int64_t revision = m_cluster.m_revision;
            lock.unlock();
            for (auto open = next.begin(); open != next.end() && !stop.stop_requested();) {
                auto& [index, offset] = *open;
                const OffsetRange& range = ranges[index];
                const auto log = answered.and_then([&] { return m_cluster.logOf({range.topic, range.partition}); });
                for (; log && offset < std::min(log->end, range.to); ++offset) {
                    const std::string value = std::to_string(offset);
                    if (stop.stop_requested() ||
                        !listener.record(index, {range.partition, offset, log->timestampAt(offset), {}, value})) {
                        return;
                    }
                }
                if (log && offset < range.to) {
                    ++open;
                } else {
                    listener.ended(index, log.map([](const Log&) {}));
                    open = next.erase(open);
                }
            }
            lock.lock();
            m_cluster.m_changed.wait(lock, stop, [&] { return next.empty() || m_cluster.m_revision != revision; });
        }
    }

private:
    MemoryCluster& m_cluster;
};

class MemoryCluster::Sender : public Producer {
public:
    Sender(MemoryCluster& cluster, QString topic) : m_cluster(cluster), m_topic(std::move(topic)) {}

    bool send(const OutgoingRecord& record, const std::stop_token& stop) override
    {
        const auto stored = m_cluster.change(
            Call::Send, m_topic, stop, [&](StoredTopic& topic) { ++topic.logs.at(record.partition.value_or(0)).end; });
        const std::scoped_lock lock(m_mutex);
        if (stored) {
            ++m_report.delivered;
        } else {
            m_report.addFailure(stored.error(), record.number);
        }
        return true;
    }

    void finish(std::stop_token /*stop*/) override {}
    ProducerReport finalReport() override { return report(); }

    [[nodiscard]] ProducerReport report() const override
    {
        const std::scoped_lock lock(m_mutex);
        return m_report;
    }

private:
    MemoryCluster& m_cluster;
    QString m_topic;
    mutable std::mutex m_mutex;
    ProducerReport m_report;
};

std::unique_ptr<OffsetReader> MemoryCluster::offsetReader(const Metadata& metadata, LogPosition position)
{
    return std::make_unique<Offsets>(*this, metadata, position);
}

Result<std::unique_ptr<RecordReader>> MemoryCluster::committedReader()
{
    return enter(Call::OpenReader, {}).map([this]() -> std::unique_ptr<RecordReader> {
        return std::make_unique<Reader>(*this);
    });
}

Result<std::unique_ptr<Producer>> MemoryCluster::producer(const Permit& /*permit*/, const QString& topic,
                                                          const ProducerSettings& /*settings*/,
                                                          std::stop_token /*stop*/)
{
    return std::make_unique<Sender>(*this, topic);
}

} // namespace topicscope::test
