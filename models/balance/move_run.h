#pragma once

#include "models/balance/move_journal.h"
#include "models/balance/move_status.h"
#include "models/cluster/gated_cluster.h"

#include <atomic>

namespace topicscope {

/// How the user steers a job while it runs. Thread-safe.
struct JobControls {
    /// A new throttle, which the job takes in its next round. 0 if there is none.
    std::atomic<std::int64_t> throttle = 0;
    /// While it is set, no further move starts. Kafka cannot suspend a move that has started.
    std::atomic<bool> paused = false;
};

struct JobOutcome {
    JobStatus status;
    bool cancelled = false;
    /// False if the job had to stop, or has left something undone: a move, an election, a drain, or a throttle that no
    /// other move needs.
    bool tidy = true;
    /// True if the journal stays, so that a later tidy-up can finish the work.
    bool leftBehind = false;
    /// True if the run had only throttles to restore.
    bool onlyThrottles = false;
    /// What has failed or is left behind, and why.
    QStringList notes;

    [[nodiscard]] bool succeeded() const { return tidy && status.count(MoveState::Done) == std::ssize(status.moves); }
    /// The counts, and then the notes, a line each.
    [[nodiscard]] QString text() const;
};

/// What a job is run with. A stop cancels the job's own moves, and tidies up.
struct JobRun {
    GatedCluster cluster;
    JobControls& controls;
    /// Called on the job's thread after each round.
    std::function<void(const JobStatus&)> report;
    std::stop_token stop;
};

/// Runs the job's moves in batches, elects their leaders, and restores the throttles. The caller holds the journal's
/// lock, and has saved the job. Fails only if the connection is read-only. Blocks.
Result<JobOutcome> runMoves(const JobRun& run, const MoveJournal& journal, MoveJob job);

} // namespace topicscope
