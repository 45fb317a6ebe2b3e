#pragma once

#include "models/base/clock.h"

#include <QStringList>

#include <optional>

namespace topicscope {

/// Problems of one severity are ranked in this order, which puts a cause before its effects.
enum class ProblemKind {
    ClusterUnreachable,
    BrokerDown,
    OfflinePartitions,
    BelowMinIsr,
    DiskFilling,
    RecordsLost,
    ConnectorFailed,
    OpenTransaction,
    StuckPartition,
    RetentionLoss,
    UnderReplicated,
    GroupRebalancing,
    LagGrowing,
    TrafficStopped,
    LagThreshold,
    RateThreshold,
    ForgottenThrottle,
    HotPartition,
    MisplacedLeaders,
    UnevenCluster,
};

/// Indexed by ProblemKind. Programs and stored mutes rely on these ids.
inline const QStringList problemKindIds{
    "cluster-unreachable", "broker-down",        "offline-partitions", "below-min-isr",     "disk-filling",
    "records-lost",        "connector-failed",   "open-transaction",   "stuck-partition",   "retention-loss",
    "under-replicated",    "group-rebalancing",  "lag-growing",        "traffic-stopped",   "lag-threshold",
    "rate-threshold",      "forgotten-throttle", "hot-partition",      "misplaced-leaders", "uneven-cluster"};

/// Critical means that data is at risk or cannot be written. A warning needs action soon. A notice can wait.
enum class Severity { Critical, Warning, Notice };
inline const QStringList severityIds{"critical", "warning", "notice"};

struct Problem {
    ProblemKind kind = ProblemKind::ClusterUnreachable;
    Severity severity = Severity::Warning;
    /// Tells this problem from others of its kind. It stays the same while the figures change.
    QString subject;
    /// Each is empty or absent if the problem is not about one.
    QString group;
    QString topic;
    std::optional<int> partition;
    std::optional<int> broker;
    /// The commit of a stuck partition.
    std::optional<std::int64_t> offset;
    QString statement;
    QString evidence;
    /// The statement in short, for an entry that another problem of the same group and topic heads.
    QString addendum;
    /// Ranks problems of one kind, the largest first.
    double weight = 0;
    /// Milliseconds since the epoch. A finding may leave it 0, and the time of its first sighting is then used.
    qint64 sinceMs = 0;
    /// True if the problem was there when the watch began, and so may be older than `sinceMs`.
    bool olderThanWatch = false;
    /// How long the finding must hold before the problem opens, and stay away before it closes.
    std::chrono::seconds opensAfter{0};
    std::chrono::seconds closesAfter{0};
    bool muted = false;

    [[nodiscard]] const QString& kindId() const { return problemKindIds[static_cast<int>(kind)]; }
    [[nodiscard]] const QString& severityId() const { return severityIds[static_cast<int>(severity)]; }
    [[nodiscard]] QString key() const { return subject.isEmpty() ? kindId() : kindId() + ' ' + subject; }
    /// What a mute covers: the problem, and for a stuck partition the group's other partitions of that topic too.
    [[nodiscard]] QString muteKey() const;
    /// Such as "for 3 min", or "for at least 40 s".
    [[nodiscard]] QString durationText() const;
    /// The same as a sentence, for a problem that has closed at that time.
    [[nodiscard]] QString lastedText(qint64 closedMs) const;
};

} // namespace topicscope
