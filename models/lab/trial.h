#pragma once

#include "models/lab/sample_producers.h"

namespace topicscope {

struct TrialProgress {
    SendProgress sending;
    /// What each partition's end offset has gained, as the cluster reports it. Other writers count too.
    std::vector<std::int64_t> observed;
};

/// Sends the plan to its topic, and watches where the records land. Blocks.
Result<TrialProgress> runTrial(Cluster& cluster, const SendPlan& plan,
                               const std::function<void(const TrialProgress&)>& report, const std::stop_token& stop);

} // namespace topicscope
