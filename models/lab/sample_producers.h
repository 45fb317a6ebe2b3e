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
    /// Sent over and over if the bounds ask for more records than it has.
    std::shared_ptr<const KeyStream> keys;
    std::shared_ptr<const Prediction> prediction;
    ProducerSettings settings;
    int valueBytes = 100;
    /// Makes each value, in place of a stamp and filler. Called on the sending threads.
    std::function<std::string()> nextValue;
    int threads = 1;
    /// One producer for each thread, or one that they share.
    bool separateProducers = false;
    /// Records a second over all threads; as fast as possible if absent.
    std::optional<double> rate;
    /// Lets the rate drift by this share of itself, as real traffic does.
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

/// Real producers on threads of their own, sending one plan. Destroying them stops them and waits.
class SampleProducers {
public:
    static Result<std::unique_ptr<SampleProducers>> start(const GatedCluster& cluster, SendPlan plan,
                                                          const std::stop_token& stop = {});
    SampleProducers(SendPlan plan, std::vector<std::unique_ptr<Producer>> producers);
    ~SampleProducers();

    /// Waits until the time, or until all records are delivered or failed. A stop request stops the producers.
    SendProgress await(Clock::time_point time, const std::stop_token& stop);
    /// The stamp's run number in every record of these producers.
    [[nodiscard]] std::uint32_t runId() const { return m_runId; }

private:
    void send(int thread);
    [[nodiscard]] Clock::time_point dueTime(std::int64_t record) const;

    const SendPlan m_plan;
    const std::uint32_t m_runId;
    const std::vector<std::unique_ptr<Producer>> m_producers;
    /// For each thread, so that they share no counter.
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
