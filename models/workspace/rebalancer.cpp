#include "models/workspace/rebalancer.h"

#include "models/base/format.h"

namespace topicscope {
namespace {

std::optional<FoundJob> findJob(const MoveJournal& journal)
{
    const auto read = journal.read();
    if (!read) {
        return FoundJob{read.error().text()};
    }
    if (!*read) {
        return std::nullopt;
    }
    const auto job = std::make_shared<MoveJob>(**read);
    return journal.running()
               ? FoundJob{"Another Topicscope instance is moving partitions on this cluster.", true, false, job}
               : FoundJob{job->interruptionText(), false, !job->movesEnded, job};
}

JobResult jobResultOf(const JobOutcome& outcome)
{
    if (!outcome.tidy || outcome.status.count(MoveState::Failed) > 0) {
        return {JobState::Incomplete, outcome.text()};
    }
    return {outcome.succeeded() || outcome.onlyThrottles ? JobState::Done : JobState::Stopped, outcome.text()};
}

} // namespace

Rebalancer::Rebalancer(GatedCluster cluster, QString clusterId, Jobs& jobs)
    : m_cluster(std::move(cluster)), m_clusterId(std::move(clusterId)), m_jobs(jobs)
{
}

void Rebalancer::start(const Plan& plan, std::int64_t throttle, int diskPercent)
{
    launch("Move " + format::counted(std::ssize(plan.moves), "partition"),
           [=](const JobRun& run) { return startJob(run, plan, throttle, diskPercent); });
}

void Rebalancer::resume()
{
    launch("Resume moving partitions", [id = m_clusterId](const JobRun& run) { return resumeJob(run, id); });
}

void Rebalancer::tidyUp()
{
    launch("Tidy up after moving partitions", [id = m_clusterId](const JobRun& run) { return tidyUpJob(run, id); });
}

void Rebalancer::forget()
{
    launch("Forget the throttles of a job", [id = m_clusterId](const JobRun&) {
        return forgetJob(id).map([] {
            return JobOutcome{
                .leftBehind = true, .onlyThrottles = true, .notes = {"Topicscope no longer tracks these throttles."}};
        });
    });
}

void Rebalancer::setPaused(bool paused)
{
    m_controls->paused = paused;
    emit updated();
}

void Rebalancer::cancel()
{
    if (m_job) {
        m_job->stop();
    }
}

void Rebalancer::launch(const QString& title, const std::function<Result<JobOutcome>(const JobRun&)>& work)
{
    if (active()) {
        return;
    }
    m_controls = std::make_shared<JobControls>();
    m_status = std::make_shared<JobStatus>();
    m_found.reset();
    m_job =
        m_jobs.start(title, this, [this, work, cluster = m_cluster, controls = m_controls](const JobContext& context) {
            const auto report = [&](const JobStatus& status) {
                context.tellPage([this, copy = std::make_shared<JobStatus>(status)] { m_status = copy; });
                context.report(status.share, status.text());
            };
            const auto outcome = work({cluster, *controls, report, context.stop()});
            return outcome ? jobResultOf(*outcome) : JobResult::of(outcome.error());
        });
    connect(m_job, &Job::changed, this, [this] {
        if (!active()) {
            refresh();
            emit jobEnded();
        }
        emit updated();
    });
    restart();
    emit updated();
}

void Rebalancer::poll()
{
    markRead();
    const MoveJournal journal(m_clusterId);
    if (active() || (!m_found && !journal.exists())) {
        return;
    }
    run([journal](const std::stop_token&) { return findJob(journal); },
        [this](const std::optional<FoundJob>& found) {
            if (std::exchange(m_found, found) && (!found || found->runsElsewhere)) {
                // Another process has taken over, so what the last job here has left is no longer true.
                m_job.clear();
                m_status = std::make_shared<JobStatus>();
            }
            emit updated();
        });
}

} // namespace topicscope
