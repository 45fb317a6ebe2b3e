#pragma once

#include "models/cluster/cluster.h"

#include <QList>

namespace topicscope {

struct ResetRequest {
    enum class To { Earliest, Latest, Offset, Time, Shift, Current, Listed };

    QString group;
    /// Partitions by topic; an empty list means all of the topic's partitions. An empty map means the topics that the
    /// group has commits on.
    QMap<QString, QList<int>> partitions;
    To to = To::Earliest;
    /// The offset, the milliseconds since the epoch, or the shift.
    std::int64_t value = 0;
    /// A message id to reset to, instead of an offset.
    std::optional<MessageId> id;
    /// For To::Listed: an offset for each of the `partitions`.
    std::map<TopicPartition, std::int64_t> listed;

    /// Sets the target from text that the user typed. `zone` applies to a time without a time zone.
    Result<> aimAt(const QString& text, Qt::TimeSpec zone);
};

/// What a reset does to one partition.
struct ResetStep {
    TopicPartition place;
    /// Absent without a commit.
    std::optional<std::int64_t> current;
    /// The new offset, or the reason why the partition is left unchanged.
    Result<std::int64_t> target;
    std::int64_t end = unknownOffset;
    /// Explains a target that differs from the request.
    QString note;
    /// The cluster's answer for this partition. Absent in a preview, and for a partition without a target.
    std::optional<Result<>> applied;
    /// The group's commit as read back after the reset.
    std::optional<Result<std::int64_t>> readBack;
    /// Consumers are attached, and resume from the target at once.
    bool live = false;
    /// Offsets after the commit that were acknowledged out of order.
    std::int64_t acknowledgedAhead = 0;

    [[nodiscard]] bool failed() const
    {
        return !target || (readBack && (!*readBack || (live ? **readBack < *target : **readBack != *target)));
    }
    /// Returns the reason for a failure, or else `note`.
    [[nodiscard]] QString remark() const;
};

using ResetPlan = std::vector<ResetStep>;

/// Parses an offset, a time or a shift that the user typed. `zone` applies to a time without a time zone.
Result<std::int64_t> parseResetValue(ResetRequest::To to, const QString& text, Qt::TimeSpec zone);

/// Changes nothing, and refuses an active group unless it is a subscription. Blocks.
Result<ResetPlan> planReset(Cluster& cluster, const ResetRequest& request, const std::stop_token& stop);
/// Fails unless the group can be reset now. Returns the group, which has only its name if it does not exist yet.
/// Blocks.
Result<Group> checkResettable(Cluster& cluster, const QString& name, const std::stop_token& stop);

} // namespace topicscope
