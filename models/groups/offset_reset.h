#pragma once

#include "models/cluster/cluster.h"

#include <QList>

namespace topicscope {

struct ResetRequest {
    enum class To { Earliest, Latest, Offset, Time, Shift };

    QString group;
    /// By topic; an empty list stands for all of its partitions. Without topics, those that the group has commits on.
    QMap<QString, QList<int>> partitions;
    To to = To::Earliest;
    /// The offset, the milliseconds since the epoch, or the shift.
    std::int64_t value = 0;
    /// In place of an offset.
    std::optional<MessageId> id;

    /// Takes what people type for the target. `zone` applies to a time that names none.
    Result<> aimAt(const QString& text, Qt::TimeSpec zone);
};

/// What a reset does to one partition.
struct ResetStep {
    TopicPartition place;
    /// Absent without a commit.
    std::optional<std::int64_t> current;
    /// Or why the partition is left alone.
    Result<std::int64_t> target;
    std::int64_t end = unknownOffset;
    /// Says where the target differs from what was asked for.
    QString note;
    /// The cluster's answer for this partition. Absent in a preview, and for a partition without a target.
    std::optional<Result<>> applied;
    /// What the group holds afterwards, once the reset has been applied.
    std::optional<Result<std::int64_t>> readBack;
    /// Consumers are attached, and go on from the target at once.
    bool live = false;
    /// Offsets after the commit that were acknowledged out of turn.
    std::int64_t acknowledgedAhead = 0;

    [[nodiscard]] bool failed() const
    {
        return !target || (readBack && (!*readBack || (live ? **readBack < *target : **readBack != *target)));
    }
    /// Why it failed, or else the note.
    [[nodiscard]] QString remark() const;
};

using ResetPlan = std::vector<ResetStep>;

/// What people type for an offset, a time or a shift. `zone` applies to a time that names none.
Result<std::int64_t> parseResetValue(ResetRequest::To to, const QString& text, Qt::TimeSpec zone);

/// Changes nothing, and refuses an active group unless it is a subscription. Blocks.
Result<ResetPlan> planReset(Cluster& cluster, const ResetRequest& request, const std::stop_token& stop);
/// Fails unless the group can be reset now. Returns a subscription as it stands, and an empty group otherwise. Blocks.
Result<Group> checkResettable(Cluster& cluster, const QString& name, const std::stop_token& stop);

} // namespace topicscope
