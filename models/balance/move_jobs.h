#pragma once

#include "models/balance/move_run.h"

namespace topicscope {

// The ways in which a job of moves begins. Each call blocks.

/// Checks the plan against the cluster as it is now. See `checkPlan`. The inflow is measured anew, for a moment.
Result<Plan> preparePlan(Cluster& cluster, const Plan& plan, int diskPercent, const std::stop_token& stop);

/// Refuses what `startJob` would refuse because of another job, so that a caller can tell before it begins.
Result<> checkNoOtherJob(const QString& clusterId);
/// The plan comes from `preparePlan`. Refuses while another job of this cluster runs or has been interrupted.
Result<JobOutcome> startJob(const JobRun& run, Plan plan, std::int64_t throttle, int diskPercent);
/// Gives up on the throttles that an ended job has left, such as on a broker that is gone for good.
Result<> forgetJob(const QString& clusterId);
/// Takes up the cluster's interrupted job.
Result<JobOutcome> resumeJob(const JobRun& run, const QString& clusterId);
/// Cancels the moves of the cluster's interrupted job, and restores the throttles. It ignores `run.stop`.
Result<JobOutcome> tidyUpJob(const JobRun& run, const QString& clusterId);

} // namespace topicscope
