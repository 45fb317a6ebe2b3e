#pragma once

#include "models/groups/offset_reset.h"
#include "models/tables/column_choice.h"
#include "models/workspace/group_poller.h"

/// In these functions, an empty `topic` means all topics.
namespace topicscope {

struct GroupRow {
    QString name;
    QString state;
    QString protocol;
    bool active = false;
    /// Whether the group's lag has been read. Until then, only the fields above are known.
    bool read = false;
    std::optional<Error> error;
    int members = 0;
    QStringList topics;
    LagTotal lag;
    Pace pace;
    /// The name without the topic, for a group that belongs to a topic.
    QString localName;
    GroupKind kind = GroupKind::ConsumerGroup;
    Age age;
    LagTime lagTime;
    Stall stall = Stall::None;
    bool keepsRebalancing = false;
    bool betweenCommits = false;

    [[nodiscard]] QString key() const { return name; }
};

std::vector<GroupRow> groupRows(const GroupPoller& poller, const QString& topic);
std::vector<Column<GroupRow>> groupColumns(bool withTopics, const Dialect& dialect);

struct LagRow {
    PartitionLag lag;
    Pace pace;
    GroupMember member;
    /// The largest lag in the table.
    double most = 0;
    /// False if the group could not be read, which leaves its members unknown.
    bool groupRead = true;
    LagTime lagTime;
    Stall stall = Stall::None;

    [[nodiscard]] QString key() const { return lag.place.topic + ':' + QString::number(lag.place.partition); }
};

std::vector<LagRow> lagRows(const WatchedGroup& group, const QString& topic, const Age& age);
std::vector<Column<LagRow>> lagColumns(const Dialect& dialect);

struct MemberRow {
    GroupMember member;
    LagTotal lag;

    [[nodiscard]] QString key() const { return member.id; }
};

std::vector<MemberRow> memberRows(const GroupLag& lag);
std::vector<Column<MemberRow>> memberColumns(const Dialect& dialect);

struct ResetRow {
    ResetStep step;

    [[nodiscard]] QString key() const { return step.place.topic + ':' + QString::number(step.place.partition); }
};

std::vector<Column<ResetRow>> resetColumns(const Dialect& dialect);

} // namespace topicscope
