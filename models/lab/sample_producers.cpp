#include "models/lab/sample_producers.h"

#include "models/base/task.h"
#include "models/cluster/logged_producer.h"
#include "models/lab/sample_value.h"
#include "models/lab/trial_plan.h"

#include <QRandomGenerator>

#include <cmath>

namespace topicscope {

using namespace std::chrono_literals;

namespace {

ProductionGoal goalOf(const SendPlan& plan, int producer)
{
    if (!plan.maxRecords || plan.maxSeconds) {
        return {.seconds = plan.maxSeconds};
    }
    const int producers = plan.separateProducers ? plan.threads : 1;
    return {.records = (*plan.maxRecords - producer + producers - 1) / producers};
}

} // namespace

Result<std::unique_ptr<SampleProducers>> SampleProducers::start(const GatedCluster& cluster, SendPlan plan,
                                                                const std::stop_token& stop)
{
    plan.settings.partitioner = nativeRouting(*plan.prediction->partitioner, cluster->dialect().producers());
    std::vector<std::unique_ptr<Producer>> producers;
    for (int i = 0; i < (plan.separateProducers ? plan.threads : 1); ++i) {
        auto producer = stop.stop_requested() ? cancelled()
                                              : openProducer(cluster, plan.topic, plan.settings, goalOf(plan, i), stop);
        if (!producer) {
            return Failure(producer.error());
        }
        producers.push_back(std::move(*producer));
    }
    return std::make_unique<SampleProducers>(std::move(plan), std::move(producers));
}

SampleProducers::SampleProducers(SendPlan plan, std::vector<std::unique_ptr<Producer>> producers)
    : m_plan(std::move(plan)), m_runId(QRandomGenerator::global()->generate()), m_producers(std::move(producers)),
      m_nextSequence(m_plan.keys->keyCount()), m_running(m_plan.threads)
{
    for (int thread = 0; thread < m_plan.threads; ++thread) {
        m_predicted.emplace_back(m_plan.prediction->counts.size());
    }
    for (int thread = 0; thread < m_plan.threads; ++thread) {
        m_threads.emplace_back([this, thread] { send(thread); });
    }
}

SampleProducers::~SampleProducers()
{
    m_stop.request_stop();
}

SendProgress SampleProducers::await(Clock::time_point time, const std::stop_token& stop)
{
    SendProgress progress;
    {
        const std::stop_callback forward(stop, [this] { m_stop.request_stop(); });
        std::unique_lock lock(m_mutex);
        progress.finished = m_threadEnded.wait_until(lock, time, [this] { return m_running == 0; });
        progress.seconds = toSeconds((progress.finished ? m_ended : Clock::now()) - m_started);
    }
    for (const auto& producer : m_producers) {
        progress.report.merge(progress.finished && !stop.stop_requested() ? producer->finalReport()
                                                                          : producer->report());
    }
    progress.predicted.resize(m_plan.prediction->counts.size());
    for (const auto& counts : m_predicted) {
        for (size_t partition = 0; partition < counts.size(); ++partition) {
            const std::int64_t count = counts[partition].load(std::memory_order_relaxed);
            progress.predicted[partition] += count;
            progress.sent += count;
        }
    }
    return progress;
}

Clock::time_point SampleProducers::dueTime(std::int64_t record) const
{
    constexpr double swingSeconds = 6;
    const double even = static_cast<double>(record) / *m_plan.rate;
    return m_started + fromSeconds(even + m_plan.swing * swingSeconds * std::sin(even / swingSeconds));
}

void SampleProducers::send(int thread)
{
    Producer& producer = *m_producers[thread % m_producers.size()];
    const std::stop_token stop = m_stop.get_token();
    const auto& records = m_plan.keys->records();
    const bool native = !m_plan.settings.partitioner.isEmpty();
    const auto count = m_plan.maxRecords.value_or(std::numeric_limits<std::int64_t>::max());
    const auto deadline = m_plan.maxSeconds ? m_started + fromSeconds(*m_plan.maxSeconds) : Clock::time_point::max();
    SampleValues values(m_plan.contents ? SampleStamp::bytes : m_plan.valueBytes);

    for (std::int64_t record = thread; record < count && !stop.stop_requested(); record += m_plan.threads) {
        if (m_plan.rate || m_plan.maxSeconds) {
            const auto now = Clock::now();
            const auto due = m_plan.rate ? dueTime(record) : now;
            // Sleeping for less than a millisecond costs more than the smoother pacing is worth.
            if (std::max(due, now) >= deadline || (due > now + 1ms && !sleepUntil(due, stop))) {
                break;
            }
        }
        const size_t position = static_cast<size_t>(record) % records.size();
        const std::uint32_t keyIndex = records[position];
        const Key key = m_plan.keys->key(keyIndex);
        const int partition = m_plan.prediction->partitionOf(position, keyIndex);

        // The lock hands each key's records to the producers in order, so only they can reorder the records.
        std::unique_lock keyLock(m_keyLocks[keyIndex % m_keyLocks.size()], std::defer_lock);
        if (key && m_plan.threads > 1) {
            keyLock.lock();
        }
        const std::string made = m_plan.nextValue ? m_plan.nextValue(key) : std::string();
        Bytes value = m_plan.nextValue ? std::string_view(made)
                                       : values.next({m_runId, keyIndex, key ? m_nextSequence[keyIndex]++ : 0});
        std::vector<HeaderView> headers;
        if (m_plan.contents) {
            const RecordContent& content = *(*m_plan.contents)[position];
            headers = viewsOf(content.headers);
            // A record that was sampled from an earlier run has that run's stamp.
            std::erase_if(headers, [](const HeaderView& header) { return header.name == SampleStamp::header; });
            headers.push_back({SampleStamp::header, std::exchange(value, content.value)});
        }
        if (!producer.send({key, value, native ? std::nullopt : std::optional(partition), headers}, stop)) {
            break;
        }
        auto& predicted = m_predicted[thread][partition];
        predicted.store(predicted.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    }
    producer.finish(stop);

    const std::scoped_lock lock(m_mutex);
    m_ended = Clock::now();
    --m_running;
    m_threadEnded.notify_all();
}

} // namespace topicscope
