#pragma once

#include "models/balance/move_journal.h"
#include "models/base/clock.h"
#include "models/cluster/activity_log.h"
#include "models/rates/storage.h"

#include <deque>

namespace topicscope {

enum class MoveState { Waiting, Copying, Done, Failed, Cancelled };
/// Indexed by MoveState.
inline const QStringList moveStateNames{"waiting", "copying", "done", "failed", "cancelled"};

struct MoveProgress {
    MoveState state = MoveState::Waiting;
    /// From 0 to 1.
    double share = unknownNumber;
    double secondsLeft = unknownNumber;
    /// Why the move waits, stalls or has failed.
    QString note;
};

/// A job at one moment.
struct JobStatus {
    std::shared_ptr<const Plan> plan;
    /// In the order of the plan.
    std::vector<MoveProgress> moves;
    std::int64_t throttle = 0;
    bool paused = false;
    /// From 0 to 1, by bytes.
    double share = 0;
    double secondsLeft = unknownNumber;
    /// What holds the job up, if anything does.
    QString obstacle;

    [[nodiscard]] qint64 count(MoveState state) const;
    /// Such as "3 of 12 moves done, 4 copying, about 2 min left."
    [[nodiscard]] QString text() const;
};

/// Where a job stands that this process does not run, as far as the cluster shows.
JobStatus statusOf(const MoveJob& job, const Metadata& metadata, const Storage& storage);

/// Estimates when one copy ends, from how fast it has lately gained on its leader.
class CatchUpPace {
public:
    /// Returns the seconds left, which are infinite if the copy has long made no headway.
    double add(double bytesLeft, Clock::time_point now);

private:
    std::deque<std::pair<Clock::time_point, double>> m_points;
};

/// A move that the cluster is carrying out, in the terms of a plan.
Move moveOf(const QString& topic, const Partition& partition, const Storage& storage);

} // namespace topicscope
