#include "models/balance/move_jobs.h"

#include "models/balance/plan_check.h"
#include "models/base/format.h"
#include "models/cluster/changes.h"

namespace topicscope {
namespace {

struct LockedJob {
    std::unique_ptr<QLockFile> lock;
    std::optional<MoveJob> job;
};

Result<LockedJob> lockJob(const GatedCluster& cluster, const MoveJournal& journal, const QString& action)
{
    return checkPossible(cluster, cluster->replicaMover(), "move replicas", action)
        .and_then([&] { return journal.lock(); })
        .and_then([&](std::unique_ptr<QLockFile>&& lock) {
            return journal.read().map(
                [&](std::optional<MoveJob>&& job) { return LockedJob{std::move(lock), std::move(job)}; });
        });
}

JobRun stoppedAtOnce(JobRun run)
{
    std::stop_source stopped;
    stopped.request_stop();
    run.stop = stopped.get_token();
    return run;
}

Failure noInterruptedJob()
{
    return fail(ErrorKind::NotFound, "Topicscope has no interrupted reassignment job on this cluster.");
}

Failure blockedBy(const MoveJob& earlier)
{
    return fail(ErrorKind::AlreadyExists, earlier.interruptionText(), {},
                earlier.movesEnded ? "Tidy up after that job before starting another."
                                   : "Resume that job, or tidy up after it, before starting another.");
}

/// Tidies up after an earlier job. Returns the brokers' rates that it had to leave, which the next job restores.
Result<std::map<ThrottleKey, ThrottleRecord>> inheritThrottles(JobRun run, const MoveJournal& journal,
                                                               const MoveJob& earlier)
{
    if (!earlier.movesEnded) {
        return blockedBy(earlier);
    }
    run.report = [](const JobStatus&) {};
    const auto left = runMoves(run, journal, earlier).and_then([&](const JobOutcome&) { return journal.read(); });
    if (!left) {
        return Failure(left.error());
    }
    auto throttles = left->value_or(MoveJob()).throttles;
    if (std::ranges::any_of(throttles, [](const auto& entry) { return !entry.first.topic.isEmpty(); })) {
        return blockedBy(earlier);
    }
    return throttles;
}

} // namespace

Result<Plan> preparePlan(Cluster& cluster, const Plan& plan, int diskPercent, const std::stop_token& stop)
{
    return readSnapshot(cluster, inflowMeasuringTime, stop).and_then([&](Snapshot&& snapshot) {
        readMinIsr(cluster, snapshot, shrinkingTopics(plan, snapshot), stop);
        return checkPlan(plan, snapshot, diskPercent);
    });
}

Result<> checkNoOtherJob(const QString& clusterId)
{
    const MoveJournal journal(clusterId);
    return journal.lock()
        .and_then([&](const auto&) { return journal.read(); })
        .and_then(
            [](const std::optional<MoveJob>& job) { return job && !job->movesEnded ? blockedBy(*job) : Result<>(); });
}

Result<JobOutcome> startJob(const JobRun& run, Plan plan, std::int64_t throttle, int diskPercent)
{
    const MoveJournal journal(plan.clusterId);
    const auto locked = lockJob(run.cluster, journal, "Move " + format::counted(std::ssize(plan.moves), "partition"));
    if (!locked) {
        return Failure(locked.error());
    }
    MoveJob job{std::move(plan), throttle, diskPercent, Clock::epochMs()};
    if (locked->job) {
        auto inherited = inheritThrottles(run, journal, *locked->job);
        if (!inherited) {
            return Failure(inherited.error());
        }
        job.throttles = std::move(*inherited);
    }
    return journal.begin(job).and_then([&] { return runMoves(run, journal, std::move(job)); });
}

Result<> forgetJob(const QString& clusterId)
{
    const MoveJournal journal(clusterId);
    const auto lock = journal.lock();
    return lock.and_then([&](const auto&) { return journal.read(); })
        .and_then([&](const std::optional<MoveJob>& job) -> Result<> {
            if (!job || !job->movesEnded) {
                return job ? invalid("The job may still have moves under way.", "Tidy up after it first.")
                           : noInterruptedJob();
            }
            journal.remove();
            return {};
        });
}

Result<JobOutcome> resumeJob(const JobRun& run, const QString& clusterId)
{
    const MoveJournal journal(clusterId);
    return lockJob(run.cluster, journal, "Resume moving partitions")
        .and_then([&](LockedJob&& locked) -> Result<JobOutcome> {
            if (!locked.job) {
                return noInterruptedJob();
            }
            const std::int64_t chosen = run.controls.throttle.exchange(0);
            locked.job->throttle = chosen > 0 ? chosen : locked.job->throttle;
            return runMoves(run, journal, std::move(*locked.job));
        });
}

Result<JobOutcome> tidyUpJob(const JobRun& run, const QString& clusterId)
{
    const MoveJournal journal(clusterId);
    return lockJob(run.cluster, journal, "Tidy up after moving partitions").and_then([&](LockedJob&& locked) {
        return locked.job ? runMoves(stoppedAtOnce(run), journal, std::move(*locked.job)) : noInterruptedJob();
    });
}

} // namespace topicscope
