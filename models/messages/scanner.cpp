#include "models/messages/scanner.h"

#include "models/cluster/task.h"
#include "models/messages/formats/schema_registry.h"

#include <QThread>

#include <atomic>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

namespace topicscope {
namespace {

using namespace std::chrono_literals;

constexpr int mostWorkers = 4;
/// Below this a second connection costs more than it saves.
constexpr std::int64_t offsetsPerWorker = 50'000;

/// Written by one thread and read by another, so it needs no locked instruction.
class Counter {
public:
    void add(std::int64_t amount) { m_value.store(get() + amount, std::memory_order_relaxed); }
    [[nodiscard]] std::int64_t get() const { return m_value.load(std::memory_order_relaxed); }

private:
    std::atomic<std::int64_t> m_value = 0;
};

struct alignas(64) Worker {
    std::vector<OffsetRange> ranges;
    std::vector<Codecs> codecs;
    Counter scanned, blind, bytes, offsets;
    std::jthread thread;
};

class Scan {
public:
    Scan(Cluster& cluster, const ScanRequest& request, const ScanSink& sink, ScanPlan plan)
        : m_cluster(cluster), m_request(request), m_sink(sink), m_plan(std::move(plan))
    {
    }

    Result<ScanStatus> run(Clock::time_point started, const std::stop_token& stop)
    {
        const std::stop_callback forward(stop, [this] { m_stop.request_stop(); });
        std::unique_lock lock(m_mutex);
        startWorkers(m_plan.ranges);
        std::jthread watcher;
        if (m_request.follow && m_request.partitions.isEmpty() && !m_request.keyPartitioner) {
            watcher = std::jthread([this](const std::stop_token& done) { watchForNewPartitions(done); });
        }
        while (!m_workerEnded.wait_for(lock, 100ms, [this] { return m_running == 0; })) {
            m_sink.progress(status(started));
        }
        m_stop.request_stop();
        lock.unlock();
        watcher = {};
        for (Worker& worker : m_workers) {
            worker.thread.join();
        }
        if (m_failure) {
            return Failure(*m_failure);
        }
        ScanStatus result = status(started);
        result.state = m_open == 0                         ? ScanStatus::State::Finished
                       : m_matched == m_request.maxMatches ? ScanStatus::State::CountReached
                                                           : ScanStatus::State::Stopped;
        return result;
    }

private:
    /// With the mutex held. Gives each range to the worker that has the least so far.
    void startWorkers(std::vector<OffsetRange> ranges)
    {
        std::ranges::stable_sort(ranges, std::greater(),
                                 [](const OffsetRange& range) { return range.to - range.from; });
        for (const OffsetRange& range : ranges) {
            m_offsets += range.to - range.from;
        }
        // Without a search the sink does the work, one record at a time.
        const std::int64_t useful =
            m_request.query.empty()
                ? 1
                : std::min<std::int64_t>({mostWorkers, QThread::idealThreadCount(), m_offsets / offsetsPerWorker + 1});
        std::vector<std::pair<std::int64_t, Worker*>> loads;
        for (const OffsetRange& range : ranges) {
            if (std::ssize(loads) < useful) {
                loads.emplace_back(0, &m_workers.emplace_back());
            }
            auto& [load, worker] = *std::ranges::min_element(loads);
            load += range.to - range.from + 1;
            worker->ranges.push_back(range);
            worker->codecs.push_back(m_plan.codecs.value(range.topic));
        }
        m_open += std::ssize(ranges);
        for (const auto& [load, worker] : loads) {
            ++m_running;
            worker->thread = std::jthread([this, worker = worker] { work(*worker); });
        }
    }

    void work(Worker& worker)
    {
        const std::stop_token stop = m_stop.get_token();
        const Matcher matcher = *Matcher::compile(m_request.query);
        // `from` moves along as a range is read.
        std::vector<OffsetRange>& left = worker.ranges;
        const auto advance = [&](size_t range, std::int64_t offset) {
            const std::int64_t reached = std::min(offset, left[range].to);
            worker.offsets.add(reached - std::exchange(left[range].from, reached));
        };
        const auto record = [&](size_t range, const RecordView& view) {
            const Codecs& codecs = worker.codecs[range];
            codecs.key->prepare(view.key, stop);
            codecs.value->prepare(view.value, stop);
            const auto [matches, blind] = matcher.test(view, codecs);
            if (matches && !deliver(left[range].topic, view, codecs)) {
                return false;
            }
            advance(range, view.offset + 1);
            worker.scanned.add(1);
            worker.blind.add(blind ? 1 : 0);
            worker.bytes.add(static_cast<std::int64_t>(view.size()));
            return true;
        };
        const auto ended = [&](size_t range, const Result<>& result) {
            advance(range, left[range].to);
            const std::scoped_lock lock(m_mutex);
            --m_open;
            if (!result) {
                m_plan.problems.push_back(errorAt(left[range].topic, left[range].partition, result.error()));
            }
        };
        std::vector<OffsetRange> ranges = left;
        for (OffsetRange& range : ranges) {
            range.to = m_request.follow ? OffsetRange::endless : range.to;
        }
        const auto read = m_cluster.reader(m_request.isolation).map([&](const auto& reader) {
            reader->read(ranges, {record, ended}, stop);
        });
        const std::scoped_lock lock(m_mutex);
        m_failure = read ? m_failure : read.error();
        --m_running;
        m_workerEnded.notify_all();
    }

    /// Returns whether the record was taken.
    bool deliver(const QString& topic, const RecordView& view, const Codecs& codecs)
    {
        const std::scoped_lock lock(m_mutex);
        if (m_stop.stop_requested()) {
            return false;
        }
        if (const auto taken = m_sink.record(topic, view, codecs); !taken) {
            m_failure = taken.error();
        }
        if (++m_matched == m_request.maxMatches || m_failure) {
            m_stop.request_stop();
        }
        return true;
    }

    /// A tail would otherwise miss all that goes to a new partition, or to a new topic that matches.
    void watchForNewPartitions(const std::stop_token& done)
    {
        while (sleepUntil(Clock::now() + 3s, done)) {
            const auto topics =
                m_cluster.metadata(Cluster::Detail::None, done).and_then([this](const Metadata& metadata) {
                    return m_request.topics.select(metadata);
                });
            const std::scoped_lock lock(m_mutex);
            std::vector<OffsetRange> added;
            for (const Topic& topic : topics.value_or(std::vector<Topic>())) {
                int& known = m_plan.partitionCounts[topic.name];
                if (const auto codecs =
                        known > 0 ? m_plan.codecs[topic.name]
                                  : Codecs::open(m_request.formatsOf(topic.name), topic.name, m_request.registry)) {
                    m_plan.codecs[topic.name] = *codecs;
                    for (; known < topic.partitionCount(); ++known) {
                        added.push_back({topic.name, known});
                    }
                }
            }
            if (!m_stop.stop_requested()) {
                startWorkers(added);
            }
        }
    }

    [[nodiscard]] ScanStatus status(Clock::time_point started) const
    {
        ScanStatus result{.matched = m_matched,
                          .seconds = toSeconds(Clock::now() - started),
                          .filtered = !m_request.query.empty(),
                          .whole = m_plan.whole,
                          .notes = m_plan.notes,
                          .problems = m_plan.problems};
        std::int64_t offsets = 0;
        for (const Worker& worker : m_workers) {
            result.scanned += worker.scanned.get();
            result.blind += worker.blind.get();
            result.bytes += worker.bytes.get();
            offsets += worker.offsets.get();
        }
        result.progress = m_offsets > 0 ? static_cast<double>(offsets) / static_cast<double>(m_offsets) : 1;
        // A closing transaction marker keeps a tail just short of its first end.
        result.state = m_request.follow ? ScanStatus::State::Following : ScanStatus::State::Reading;
        result.progress = m_request.follow && m_offsets - offsets <= std::ssize(m_plan.ranges) ? 1 : result.progress;
        return result;
    }

    Cluster& m_cluster;
    const ScanRequest& m_request;
    const ScanSink& m_sink;
    std::stop_source m_stop;
    std::mutex m_mutex;
    std::condition_variable m_workerEnded;
    ScanPlan m_plan;
    std::int64_t m_offsets = 0;
    std::int64_t m_matched = 0;
    /// Ranges that have not ended.
    std::int64_t m_open = 0;
    int m_running = 0;
    std::optional<Error> m_failure;
    std::list<Worker> m_workers;
};

} // namespace

Result<ScanStatus> scan(Cluster& cluster, const ScanRequest& request, const ScanSink& sink, const std::stop_token& stop)
{
    const auto started = Clock::now();
    if (request.registry) {
        request.registry->forgetFailures();
    }
    return Matcher::compile(request.query)
        .and_then([&](const Matcher&) { return planScan(cluster, request, stop); })
        .and_then([&](ScanPlan plan) { return Scan(cluster, request, sink, std::move(plan)).run(started, stop); });
}

} // namespace topicscope
