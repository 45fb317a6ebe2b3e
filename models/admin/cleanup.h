#pragma once

#include "models/cluster/cluster.h"

namespace topicscope {

/// A topic or a group that nothing seems to use.
struct CleanupCandidate {
    bool isGroup = false;
    QString name;
    /// Why it seems unused.
    QString reason;
    /// Of a topic. Negative for a group.
    std::int64_t records = -1;

    [[nodiscard]] QString key() const { return (isGroup ? "group " : "topic ") + name; }
};

struct CleanupSurvey {
    std::vector<CleanupCandidate> candidates;
    /// A sentence for each part that could not be judged. What could not be judged is no candidate.
    QStringList gaps;
};

inline const QString cleanupCaveat =
    "Readers that do not commit are invisible here, such as Spark jobs, Flink without checkpoints, and consumers that "
    "assign their own partitions. A topic that was just created looks unused too.";

/// Finds the groups without members that have read no record of the last `quietMs`, and the topics that have no such
/// record and that no group commits on or is assigned. Internal and compacted topics are never candidates. Changes
/// nothing, and blocks.
Result<CleanupSurvey> findCleanupCandidates(Cluster& cluster, std::int64_t quietMs, const std::stop_token& stop);

} // namespace topicscope
