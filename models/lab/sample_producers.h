#pragma once

#include "models/cluster/gated_cluster.h"
#include "models/lab/prediction.h"

#include <array>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace topicscope {

struct SendPlan {
    QString topic;
    /// Repeated if maxRecords or maxSeconds calls for more records than the stream has.
    std::shared_ptr<const KeyStream> keys;
    std::shared_ptr<const Prediction> prediction;
    ProducerSettings settings;
    int valueBytes = 100;
    /// If set, generates each value instead of the default stamp and filler. Called on the sending threads.
    std::function<std::string()> nextValue;
    int threads = 1;
    /// Whether each thread has its own producer. Otherwise the threads share a producer.
    bool separateProducers = false;
    /// Records a second over all threads; as fast as possible if absent.
    std::optional<double> rate;
    /// How far the rate may drift, as a fraction of `rate`, to resemble real traffic.
    double swing = 0;
    std::optional<std::int64_t> maxRecords;
    std::optional<double> maxSeconds;
};

struct SendProgress {
    std::int64_t sent = 0;
    /// Where the records sent so far should land.
    std::vector<std::int64_t> predicted;
    ProducerReport report;
    double seconds = 0;
    bool finished = false;
};

/// Sends a plan through real producers on background threads. The destructor stops the threads and joins them.
class SampleProducers {
public:
    static Result<std::unique_ptr<SampleProducers>> start(const GatedCluster& cluster, SendPlan plan,
                                                          const std::stop_token& stop = {});
    SampleProducers(SendPlan plan, std::vector<std::unique_ptr<Producer>> producers);
    ~SampleProducers();

    /// Waits until `time`, or until every record is delivered or has failed. A stop request stops the producers.
    SendProgress await(Clock::time_point time, const std::stop_token& stop);
    /// The SampleStamp::run of every record that these producers send.
    [[nodiscard]] std::uint32_t runId() const { return m_runId; }

private:
    void send(int thread);
    [[nodiscard]] Clock::time_point dueTime(std::int64_t record) const;

    const SendPlan m_plan;
    const std::uint32_t m_runId;
    const std::vector<std::unique_ptr<Producer>> m_producers;
    /// Predicted records by thread and partition, so that threads share no counter.
    std::vector<std::vector<std::atomic<std::int64_t>>> m_predicted;
    std::vector<std::uint32_t> m_nextSequence;
    std::array<std::mutex, 256> m_keyLocks;
    std::stop_source m_stop;
    std::mutex m_mutex;
    std::condition_variable m_threadEnded;
    int m_running = 0;
    const Clock::time_point m_started = Clock::now();
    Clock::time_point m_ended;
    std::vector<std::jthread> m_threads;
};

} // namespace topicscope
