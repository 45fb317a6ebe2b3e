#pragma once

#include "models/cluster/gated_cluster.h"
#include "models/lab/send_plan.h"

#include <array>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace topicscope {

/// Sends a plan through real producers on background threads. The destructor stops the threads and joins them.
class SampleProducers : public Sending {
public:
    static Result<std::unique_ptr<SampleProducers>> start(const GatedCluster& cluster, SendPlan plan,
                                                          const std::stop_token& stop = {});
    SampleProducers(SendPlan plan, std::vector<std::unique_ptr<Producer>> producers);
    ~SampleProducers() override;

    SendProgress await(Clock::time_point time, const std::stop_token& stop) override;
    [[nodiscard]] std::uint32_t runId() const override { return m_runId; }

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
