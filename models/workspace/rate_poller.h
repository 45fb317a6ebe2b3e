#pragma once

#include "models/rates/rate_history.h"
#include "models/workspace/metadata_poller.h"

namespace topicscope {

struct PollOptions {
    std::chrono::milliseconds interval{1000};
    /// Which topics' rates to poll. Empty for all topics. Called on a worker thread.
    std::function<bool(const Topic&)> watches;
    /// For the window and for watching: the first rates come within a second, polling slows down while the brokers
    /// are slow, and sizes are polled without a viewer.
    bool adaptive = false;
};

/// Sweeps every partition's end offset or counter, and keeps the rates and their history. It always polls.
class RatePoller : public Poller {
    Q_OBJECT

public:
    /// The metadata poller must outlive this one.
    RatePoller(const GatedCluster& cluster, MetadataPoller& metadata, const PollOptions& options);

    [[nodiscard]] const RateHistory& history() const { return m_history; }
    /// Empty unless the brokers count bytes.
    [[nodiscard]] const RateHistory& byteHistory() const { return m_byteHistory; }
    /// Has no frame before the first sweep. The first sample has offsets, but no rates yet.
    [[nodiscard]] const Sample& lastSample() const { return m_sample; }
    /// The age of one topic's rates, which is greater than the poller's if the topic had no turn in the last sweep.
    [[nodiscard]] Age ageOf(const QString& topic) const;
    /// The age of the oldest rate in the last sample.
    [[nodiscard]] Age oldestAge() const;
    /// True while slow brokers are polled less often than the user chose.
    [[nodiscard]] bool slowed() const { return interval() > chosenInterval(); }

protected:
    void poll() override;
    [[nodiscard]] Clock::duration ownInterval() const override { return m_floor; }
    [[nodiscard]] bool wanted() const override { return true; }
    [[nodiscard]] Clock::time_point nextDue() const override;

private:
    class Sweeper;
    struct Sweep;

    void receive(Sweep sweep);

    MetadataPoller& m_metadata;
    bool m_adaptive;
    /// Shared with the worker, which may outlast this poller.
    std::shared_ptr<Sweeper> m_sweeper;
    Clock::duration m_floor{};
    int m_sweeps = 0;
    RateHistory m_history;
    RateHistory m_byteHistory;
    Sample m_sample;
};

} // namespace topicscope
