#pragma once

#include "models/balance/plan.h"
#include "models/cluster/moves.h"

#include <QLockFile>

#include <memory>
#include <set>

namespace topicscope {

/// A throttle config that a job has changed.
struct ThrottleRecord {
    ThrottleValue earlier;
    /// For a broker's rate: each value that the job has given it.
    QStringList written;
};

/// All that is needed to take up a job again, or to tidy up after it.
struct MoveJob {
    Plan plan;
    /// Bytes a second, for each broker and direction.
    std::int64_t throttle = 0;
    int diskPercent = defaultDiskPercent;
    qint64 startedMs = 0;
    /// The indexes of the moves that may be under way. Only these are the job's to cancel.
    std::set<int> started;
    std::map<ThrottleKey, ThrottleRecord> throttles;
    /// True once only throttles are left to restore.
    bool movesEnded = false;

    /// Such as "A job of 12 moves, started at 14:02, was interrupted."
    [[nodiscard]] QString interruptionText() const;
};

/// What another process asks of the one that runs the job.
struct JobRequest {
    bool cancel = false;
    std::optional<std::int64_t> throttle;
    std::optional<bool> paused;
};

/// One cluster's job on disk. Each change is written here before it is sent, so a kill loses nothing.
class MoveJournal {
public:
    explicit MoveJournal(const QString& clusterId);

    /// Does not read the files.
    [[nodiscard]] bool exists() const;
    /// Absent if there is no job.
    [[nodiscard]] Result<std::optional<MoveJob>> read() const;
    [[nodiscard]] Result<> begin(const MoveJob& job) const;
    /// Writes all but the plan.
    [[nodiscard]] Result<> update(const MoveJob& job) const;
    void remove() const;

    /// Only the holder of the lock may run the job. The lock of a killed process is free.
    [[nodiscard]] Result<std::unique_ptr<QLockFile>> lock() const;
    [[nodiscard]] bool running() const;
    [[nodiscard]] Result<> send(const JobRequest& request) const;
    /// True until the running job has taken the last request.
    [[nodiscard]] bool requestWaits() const;
    /// Returns an empty request if none is waiting.
    [[nodiscard]] JobRequest takeRequest() const;

private:
    QString m_stem;
};

} // namespace topicscope
