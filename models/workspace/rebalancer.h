#pragma once

#include "models/balance/move_jobs.h"
#include "models/workspace/jobs.h"
#include "models/workspace/poller.h"

namespace topicscope {

/// What the journal holds, while this connection runs no job of moves.
struct FoundJob {
    QString text;
    /// True if another window or the command line is running the job.
    bool runsElsewhere = false;
    bool resumable = false;

    /// Null if the journal cannot be read.
    std::shared_ptr<const MoveJob> job;
};

/// Runs a connection's job of moves, one at a time, and watches the journal for a job that was interrupted.
class Rebalancer : public Poller {
    Q_OBJECT

public:
    /// `jobs` must outlive this object.
    Rebalancer(GatedCluster cluster, QString clusterId, Jobs& jobs);

    // Each does nothing while a job is active.
    /// The plan comes from `preparePlan`.
    void start(const Plan& plan, std::int64_t throttle, int diskPercent);
    void resume();
    void tidyUp();
    void forget();

    void setThrottle(std::int64_t throttle) { m_controls->throttle = throttle; }
    void setPaused(bool paused);
    [[nodiscard]] bool paused() const { return m_controls->paused; }
    void cancel();

    [[nodiscard]] bool active() const { return m_job && m_job->active(); }
    /// The active job, or else the last. Null if there has been none.
    [[nodiscard]] const Job* job() const { return m_job; }
    /// Has no plan before the job's first round.
    [[nodiscard]] const JobStatus& status() const { return *m_status; }
    [[nodiscard]] const std::optional<FoundJob>& found() const { return m_found; }

signals:
    void jobEnded();

protected:
    void poll() override;
    [[nodiscard]] Clock::duration ownInterval() const override { return std::chrono::seconds(3); }

private:
    void launch(const QString& title, const std::function<Result<JobOutcome>(const JobRun&)>& work);

    GatedCluster m_cluster;
    QString m_clusterId;
    Jobs& m_jobs;
    QPointer<Job> m_job;
    std::shared_ptr<JobControls> m_controls = std::make_shared<JobControls>();
    std::shared_ptr<const JobStatus> m_status = std::make_shared<JobStatus>();
    std::optional<FoundJob> m_found;
};

} // namespace topicscope
