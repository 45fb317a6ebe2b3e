#include "models/messages/scanner.h"

#include "models/base/format.h"
#include "models/base/task.h"
#include "models/formats/schema_registry.h"
#include "models/messages/latest_values.h"

#include <QThread>

#include <atomic>
#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <thread>

namespace topicscope {
namespace {

using namespace std::chrono_literals;

constexpr int mostWorkers = 4;
/// With fewer offsets than this, another connection costs more than it saves.
constexpr std::int64_t offsetsPerWorker = 50'000;

constexpr int mostNamedUnsearchable = 20;
/// A tail of a damaged log must not collect problems without end.
constexpr size_t mostProblems = 2 * limits::scannedPartitions;

/// A counter with a single writer, so updates need no atomic read-modify-write.
class Counter {
public:
    void add(std::int64_t amount) { m_value.store(get() + amount, std::memory_order_relaxed); }
    [[nodiscard]] std::int64_t get() const { return m_value.load(std::memory_order_relaxed); }

private:
    std::atomic<std::int64_t> m_value = 0;
};

/// A range assigned to a worker, and the progress of its read.
struct Assignment {
    /// The unread part. Its `from` and `skip` advance, so that a restarted read resumes at the next record.
    PlannedRange rest;
    /// The unread part of the offsets that existed at the start. Progress is measured on this part.
    std::int64_t backlogFrom = 0;
    std::int64_t backlogTo = 0;
    Codecs codecs;
    bool ended = false;
};

struct alignas(64) Worker {
    std::vector<Assignment> assignments;
    Counter scanned, passedOver, unsearchable, bytes, offsets;
    /// Ends the worker's current read, so that the worker can restart with more ranges.
    std::stop_source interruption;
    /// Ranges that the worker has yet to take. The scan's mutex guards `added` and `running`.
    std::vector<Assignment> added;
    bool running = false;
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
        std::jthread retrier;
        if (!m_plan.unreached.empty()) {
            retrier = std::jthread([this, started](const std::stop_token& done) { awaitUnreached(started, done); });
        }
        const auto over = [this] {
            return m_running == 0 && (m_plan.unreached.empty() || m_failure || m_stop.stop_requested());
        };
        while (!m_workerEnded.wait_for(lock, 100ms, over)) {
            m_sink.progress(status(started));
        }
        m_stop.request_stop();
        lock.unlock();
        watcher = {};
        retrier = {};
        for (Worker& worker : m_workers) {
            worker.thread.join();
        }
        if (m_failure) {
            return Failure(*m_failure);
        }
        for (const auto& [place, cause] : std::exchange(m_plan.unreached, {})) {
            m_plan.problems.push_back(cause);
            ++m_open;
        }
        ScanStatus result = status(started);
        if (m_open == 0) {
            result.state = ScanStatus::State::Finished;
        } else {
            result.state =
                m_matched == m_request.maxMatches ? ScanStatus::State::CountReached : ScanStatus::State::Stopped;
            result.whole = false;
        }
        return result;
    }

private:
    /// Call with the mutex held. Assigns each range to the least loaded worker.
    void startWorkers(std::vector<PlannedRange> ranges)
    {
        const auto length = [](const PlannedRange& range) { return range.offsets.to - range.offsets.from; };
        std::ranges::stable_sort(ranges, std::greater(), length);
        for (const PlannedRange& range : ranges) {
            m_offsets += length(range);
        }
        // Without a search the sink does the work, one record at a time.
        const std::int64_t useful =
            m_request.query.empty()
                ? 1
                : std::min<std::int64_t>({mostWorkers, QThread::idealThreadCount(), m_offsets / offsetsPerWorker + 1});
        std::vector<std::pair<std::int64_t, Worker*>> loads;
        for (const PlannedRange& range : ranges) {
            if (std::ssize(loads) < useful) {
                loads.emplace_back(0, &m_workers.emplace_back());
            }
            auto& [load, worker] = *std::ranges::min_element(loads);
            load += length(range) + 1;
            assign(*worker, range);
        }
        for (const auto& [load, worker] : loads) {
            launch(*worker);
        }
    }

    /// Call with the mutex held.
    void assign(Worker& worker, const PlannedRange& range)
    {
        const OffsetRange& offsets = range.offsets;
        Assignment& assignment =
            worker.added.emplace_back(Assignment{range, offsets.from, offsets.to, m_plan.codecs.value(offsets.topic)});
        if (m_request.follow) {
            assignment.rest.offsets.to = OffsetRange::endless;
        }
        ++m_open;
    }

    /// Call with the mutex held.
    void launch(Worker& worker)
    {
        ++m_running;
        worker.running = true;
        worker.thread = std::jthread([this, &worker] { work(worker); });
    }

    void work(Worker& worker)
    {
        const Matcher matcher = *Matcher::compile(m_request.query);
        const auto reader = m_cluster.reader(m_request.isolation);
        std::unique_lock lock(m_mutex);
        while (reader && !worker.added.empty() && !m_stop.stop_requested()) {
            std::erase_if(worker.assignments, [](const Assignment& each) { return each.ended; });
            std::ranges::move(std::exchange(worker.added, {}), std::back_inserter(worker.assignments));
            worker.interruption = {};
            lock.unlock();
            readAssignments(worker, **reader, matcher);
            lock.lock();
        }
        m_failure = reader ? m_failure : reader.error();
        worker.running = false;
        --m_running;
        m_workerEnded.notify_all();
    }

    void readAssignments(Worker& worker, RecordReader& reader, const Matcher& matcher)
    {
        const std::stop_token stop = m_stop.get_token();
        const std::stop_callback forward(stop, [&worker] { worker.interruption.request_stop(); });
        const auto advance = [&](Assignment& assignment, std::int64_t offset) {
            const std::int64_t reached = std::min(offset, assignment.backlogTo);
            worker.offsets.add(reached - std::exchange(assignment.backlogFrom, reached));
        };
        const auto record = [&](size_t range, const RecordView& view) {
            Assignment& assignment = worker.assignments[range];
            OffsetRange& rest = assignment.rest.offsets;
            if (assignment.rest.takes(view)) {
                const Codecs& codecs = assignment.codecs;
                codecs.prepare(view, stop);
                const auto [matches, unsearchable] = matcher.test(view, codecs);
                if (matches && !deliver(rest.topic, view, codecs)) {
                    return false;
                }
                worker.scanned.add(1);
                if (unsearchable) {
                    noteUnsearchable(worker, rest.topic, view, codecs);
                }
                worker.bytes.add(static_cast<std::int64_t>(view.size()));
            } else {
                worker.passedOver.add(1);
            }
            // The records of a batch that has message ids share one offset.
            const bool inBatch = view.id.batchIndex >= 0;
            rest.from = inBatch ? view.offset : view.offset + 1;
            rest.skip = view.id.batchIndex + 1;
            advance(assignment, view.offset + 1);
            return true;
        };
        const auto ended = [&](size_t range, const Result<>& result) {
            Assignment& assignment = worker.assignments[range];
            assignment.ended = true;
            advance(assignment, assignment.backlogTo);
            const std::scoped_lock lock(m_mutex);
            --m_open;
            noteEnd(worker, assignment.rest, result);
        };
        const auto lost = [&](size_t range, const Error& error) {
            const std::scoped_lock lock(m_mutex);
            const OffsetRange& rest = worker.assignments[range].rest.offsets;
            addProblem(rest, error);
            m_sink.lost(errorAt(rest.topic, rest.partition, error));
        };
        const auto delayed = [&](size_t range, const std::optional<Error>& cause) {
            const OffsetRange& rest = worker.assignments[range].rest.offsets;
            const std::scoped_lock lock(m_mutex);
            m_delays.erase({rest.topic, rest.partition});
            if (cause) {
                m_delays[{rest.topic, rest.partition}] = errorAt(rest.topic, rest.partition, *cause);
            }
        };
        std::vector<OffsetRange> ranges;
        for (size_t range = 0; range < worker.assignments.size(); ++range) {
            // A delay belongs to the read that reported it.
            delayed(range, std::nullopt);
            ranges.push_back(worker.assignments[range].rest.offsets);
        }
        reader.read(ranges, {record, ended, lost, delayed}, worker.interruption.get_token());
    }

    void noteUnsearchable(Worker& worker, const QString& topic, const RecordView& view, const Codecs& codecs)
    {
        worker.unsearchable.add(1);
        if (worker.unsearchable.get() > mostNamedUnsearchable) {
            return;
        }
        const QString line = QString("%1, partition %2, %3. %4")
                                 .arg(shortName(topic), QString::number(view.partition),
                                      placeText(view.offset, view.id), Matcher::whyUnsearchable(view, codecs));
        const std::scoped_lock lock(m_mutex);
        if (m_unreadable.size() < mostNamedUnsearchable) {
            m_unreadable.append(line);
        }
    }

    /// Call with the mutex held.
    void noteEnd(Worker& worker, PlannedRange range, Result<> result)
    {
        const OffsetRange& rest = range.offsets;
        if (!result) {
            // Where records have message ids, our offsets mean nothing to the user.
            if (!m_cluster.messageIds() && rest.from < range.logEnd && !m_request.follow) {
                result.error().summary += ' ' + offsetsWere(rest.from, range.logEnd) + " not read.";
            } else if (!m_cluster.messageIds() && m_request.follow) {
                result.error().summary += QString(" Nothing from offset %1 on is read.").arg(format::count(rest.from));
            }
            addProblem(rest, result.error());
        } else if (range.searchError) {
            range.searchError->summary.prepend("Some of the newest records may be missing. ");
            addProblem(rest, *range.searchError);
        } else if (range.extend()) {
            m_offsets += rest.to - rest.from;
            assign(worker, range);
        } else if (!m_request.follow) {
            m_assumedOffsets += range.logEnd - rest.to;
            m_sink.ended({rest.topic, rest.partition});
        }
    }

    /// Call with the mutex held.
    void addProblem(const OffsetRange& range, const Error& error)
    {
        if (m_plan.problems.size() < mostProblems) {
            m_plan.problems.push_back(errorAt(range.topic, range.partition, error));
        }
    }

    /// Call with the mutex held. A single worker reads all partitions that appear during a tail.
    void followAlso(const std::vector<PlannedRange>& ranges)
    {
        if (!m_workerForNew) {
            m_workerForNew = &m_workers.emplace_back();
        }
        for (const PlannedRange& range : ranges) {
            m_offsets += range.offsets.to - range.offsets.from;
            assign(*m_workerForNew, range);
        }
        if (m_workerForNew->running) {
            m_workerForNew->interruption.request_stop();
        } else {
            launch(*m_workerForNew);
        }
    }

    /// Returns whether the record was accepted.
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

    /// Takes up the partitions that did not answer when the tail began.
    void awaitUnreached(Clock::time_point started, const std::stop_token& done)
    {
        const auto age = std::chrono::ceil<std::chrono::milliseconds>(Clock::now() - started);
        const std::int64_t beganMs = Clock::epochMs() - age.count();
        // No other thread changes this map meanwhile.
        while (!m_plan.unreached.empty() && sleepUntil(Clock::now() + 1s, done)) {
            std::set<TopicPartition> places;
            for (const auto& [place, cause] : m_plan.unreached) {
                places.insert(place);
            }
            const auto late = planUnreached(m_cluster, m_request, beganMs, places, done);
            const std::scoped_lock lock(m_mutex);
            if (!late || late->ranges.empty() || m_stop.stop_requested()) {
                continue;
            }
            for (const PlannedRange& range : late->ranges) {
                m_plan.unreached.erase({range.offsets.topic, range.offsets.partition});
            }
            m_plan.notes += late->notes;
            m_plan.notes.removeDuplicates();
            followAlso(late->ranges);
        }
    }

    /// Without this, a tail would miss the records of new partitions and of new matching topics.
    void watchForNewPartitions(const std::stop_token& done)
    {
        while (sleepUntil(Clock::now() + 3s, done)) {
            const auto topics =
                m_cluster.metadata(Cluster::Detail::None, done).and_then([this](const Metadata& metadata) {
                    return m_request.topics.select(metadata);
                });
            const std::scoped_lock lock(m_mutex);
            std::vector<PlannedRange> added;
            const std::int64_t fromMs =
                m_request.start.kind == ScanStart::Kind::Time ? m_request.start.value : INT64_MIN;
            for (const Topic& topic : topics.value_or(std::vector<Topic>())) {
                int& known = m_plan.partitionCounts[topic.name];
                if (const auto codecs = known > 0 ? m_plan.codecs[topic.name]
                                                  : Codecs::open(m_request.formatsOf(topic.name), topic.name,
                                                                 {m_request.registry, m_cluster.topicSchemas()})) {
                    m_plan.codecs[topic.name] = *codecs;
                    for (; known < topic.partitionCount(); ++known) {
                        added.push_back({.offsets = {.topic = topic.name, .partition = known, .log = {topic.id}},
                                         .fromMs = fromMs});
                    }
                }
            }
            if (m_open + std::ssize(added) > limits::scannedPartitions) {
                m_plan.problems.push_back(
                    {ErrorKind::InvalidInput,
                     QString("New partitions are not followed, because a read is limited to %1 partitions.")
                         .arg(format::count(limits::scannedPartitions))});
                return;
            }
            if (!added.empty() && !m_stop.stop_requested()) {
                followAlso(added);
            }
        }
    }

    [[nodiscard]] ScanStatus status(Clock::time_point started) const
    {
        ScanStatus result{.matched = m_matched,
                          .assumedOffsets = m_assumedOffsets,
                          .seconds = toSeconds(Clock::now() - started),
                          .filtered = !m_request.query.empty(),
                          .tail = m_request.follow,
                          .notes = m_plan.notes,
                          .problems = m_plan.problems,
                          .unreadable = m_unreadable};
        std::int64_t offsets = 0;
        for (const Worker& worker : m_workers) {
            result.scanned += worker.scanned.get();
            result.passedOver += worker.passedOver.get();
            result.unsearchable += worker.unsearchable.get();
            result.bytes += worker.bytes.get();
            offsets += worker.offsets.get();
        }
        for (const auto* waiting : {&m_plan.unreached, &m_delays}) {
            for (const auto& [place, cause] : *waiting) {
                result.delays.push_back(cause);
            }
        }
        result.whole = m_plan.whole && result.passedOver == 0 && m_assumedOffsets == 0;
        result.progress = m_offsets > 0 ? static_cast<double>(offsets) / static_cast<double>(m_offsets) : 1;
        // A final transaction marker keeps a tail one offset short of a range's initial end.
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
    std::int64_t m_assumedOffsets = 0;
    std::map<TopicPartition, Error> m_delays;
    QStringList m_unreadable;
    std::int64_t m_matched = 0;
    /// Ranges that have not ended.
    std::int64_t m_open = 0;
    int m_running = 0;
    std::optional<Error> m_failure;
    std::list<Worker> m_workers;
    Worker* m_workerForNew = nullptr;
};

} // namespace

Result<ScanStatus> scan(Cluster& cluster, const ScanRequest& request, const ScanSink& sink, const std::stop_token& stop)
{
    if (request.latestOfEachKey) {
        return scanLatestValues(cluster, request, sink, stop);
    }
    const auto started = Clock::now();
    if (request.registry) {
        request.registry->forgetFailures();
    }
    const auto waiting = [&](const std::vector<Error>& causes) {
        sink.progress(
            {.seconds = toSeconds(Clock::now() - started), .filtered = !request.query.empty(), .delays = causes});
    };
    return Matcher::compile(request.query)
        .and_then([&](const Matcher&) { return planScan(cluster, request, waiting, stop); })
        .and_then([&](ScanPlan plan) {
            return sink.planned(plan).and_then(
                [&] { return Scan(cluster, request, sink, std::move(plan)).run(started, stop); });
        });
}

} // namespace topicscope
