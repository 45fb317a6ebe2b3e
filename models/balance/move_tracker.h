#pragma once

#include "models/balance/move_journal.h"
#include "models/balance/move_status.h"

namespace topicscope {

/// The cluster, as one round of a job has read it.
struct ClusterState {
    OngoingMoves ongoing;
    Metadata metadata;
};

/// Decides where each of a job's moves stands, and which may start next. It sends nothing.
class MoveTracker {
public:
    /// The job must outlive this object, which keeps its `started` up to date.
    explicit MoveTracker(MoveJob& job);

    /// Notices moves that have ended, or that another tool has cancelled or redirected.
    void observe(const ClusterState& cluster);
    /// The moves that may start now. Those that copy nothing come first.
    std::vector<int> nextBatch(const ClusterState& cluster);
    /// Takes the moves out of the batch that might overfill a disk by now. Those that waiting cannot help have failed.
    void dropOverfilling(std::vector<int>& batch, const Storage& storage);
    void measure(const Storage& storage);

    /// Call before the move is sent, and save the job.
    void markStarted(int index);
    /// `error` is the cluster's answer to the start, if that was no success.
    void noteAnswer(int index, const std::optional<Error>& error);
    void end(int index, MoveState state, const QString& note = {});
    /// Takes each started move one step back. Returns what to send: an empty list cancels a move, and another restores
    /// the order of its replicas.
    std::map<TopicPartition, std::vector<int>> stepBack(const ClusterState& cluster);
    /// The ongoing moves that the job has not started.
    [[nodiscard]] OngoingMoves foreignMoves(OngoingMoves ongoing) const;
    /// Forgets the measured pace, as after a change of the throttle.
    void resetPace()
    {
        m_paces.clear();
        m_jobPace = {};
    }

    [[nodiscard]] bool finished() const { return m_job.started.empty() && m_waiting.empty(); }
    [[nodiscard]] std::vector<int> indexesIn(MoveState state) const;
    [[nodiscard]] JobStatus status(const QString& obstacle) const;

private:
    struct Attempt {
        int count = 0;
        /// Since when the cluster has not listed the move. A broker's metadata gets some time from then on.
        std::optional<Clock::time_point> missingSince;
        bool accepted = false;
        /// Whether the job has asked the cluster to cancel the move.
        bool revoked = false;
    };

    /// Whether the cluster's ongoing move of that partition is the one that this job started.
    [[nodiscard]] bool isOurs(int index, const OngoingMoves& ongoing) const;
    void observeStarted(int index, const ClusterState& cluster);
    /// Ends a move that can no longer start. Returns false for it, and for a move that has to wait.
    bool mayStart(int index, const ClusterState& cluster);
    void putBack(int index);
    void measureWholeJob();

    MoveJob& m_job;
    std::shared_ptr<const Plan> m_plan;
    std::vector<MoveProgress> m_progress;
    /// Ordered by whether the move copies anything, and then by index.
    std::set<std::pair<bool, int>> m_waiting;
    std::map<int, Attempt> m_attempts;
    std::map<int, CatchUpPace> m_paces;
    CatchUpPace m_jobPace;
    double m_measuredSecondsLeft = unknownNumber;
    /// The brokers that moves are waiting for, which are down or out of sync.
    std::set<int> m_awaited;
};

} // namespace topicscope
