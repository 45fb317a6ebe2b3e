#pragma once

#include "models/lab/sample_producers.h"
#include "models/lab/trial_plan.h"

namespace topicscope {

/// What reading a trial's records back showed.
struct ReadBack {
    std::int64_t records = 0;
    /// Records that lie behind a later record of their key, in the same partition.
    std::int64_t outOfOrder = 0;
    /// Keys found in more than one partition, where their records have no order at all.
    std::int64_t splitKeys = 0;
};

struct Trial {
    enum class Phase { Waiting, Sending, ReadingBack, Done, Stopped, Failed };

    TrialPlan plan;
    Phase phase = Phase::Waiting;
    bool simulated = false;
    /// How much of the sending is done, from 0 to 1.
    double progress = 0;
    SendProgress sending;
    /// From the cluster: end offsets while sending, and this trial's own records once they are read back.
    std::vector<std::int64_t> observed;
    std::optional<ReadBack> readBack;
    std::optional<Error> error;

    /// Delivered records a second; NaN before there are any.
    [[nodiscard]] double throughput() const;
    [[nodiscard]] double recordsPerBatch() const;
    [[nodiscard]] bool matches() const { return sending.sent > 0 && observed == sending.predicted; }
    [[nodiscard]] QString phaseName() const;
};

/// Sends the plan, watches where the records land, and reads them back. Calls `report` as `trial` changes. Blocks.
void runTrial(const GatedCluster& cluster, const Topic& topic, const SendPlan& plan, Trial& trial,
              const std::function<void()>& report, const std::stop_token& stop);

} // namespace topicscope
