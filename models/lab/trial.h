#pragma once

#include "models/lab/java_producers.h"
#include "models/lab/trial_plan.h"

namespace topicscope {

/// The result of reading a trial's records back.
struct ReadBack {
    std::int64_t records = 0;
    /// Records stored after a record of the same key that was sent later, in the same partition.
    std::int64_t outOfOrder = 0;
    /// Keys found in more than one partition, where their records have no order at all.
    std::int64_t splitKeys = 0;
    /// Records whose key decides their partition, and those of them that were found in another one. Counted only in a
    /// simulated trial, since any other is judged by its totals.
    std::int64_t placedByKey = 0;
    std::int64_t misplaced = 0;
};

struct Trial {
    enum class Phase { Waiting, Sending, ReadingBack, Done, Stopped, Failed };

    TrialPlan plan;
    Phase phase = Phase::Waiting;
    bool simulated = false;
    /// How much of the sending is done, from 0 to 1.
    double progress = 0;
    SendProgress sending;
    /// Records per partition as the cluster reports them: from end offsets while sending, then from the read-back of
    /// this trial's own records.
    std::vector<std::int64_t> observed;
    std::optional<ReadBack> readBack;
    std::optional<Error> error;

    /// Delivered records per second. NaN before the first delivery.
    [[nodiscard]] double throughput() const;
    [[nodiscard]] double recordsPerBatch() const;
    [[nodiscard]] bool matches() const { return sending.sent > 0 && observed == sending.predicted; }
    [[nodiscard]] QString phaseName() const;
};

/// Sends the plan, watches where the records land, and reads them back. Calls `report` as `trial` changes. `java`
/// applies if the trial is for Kafka's Java producer. Blocks.
void runTrial(const GatedCluster& cluster, const Topic& topic, const SendPlan& plan, const JavaRun& java, Trial& trial,
              const std::function<void()>& report, const std::stop_token& stop);

} // namespace topicscope
