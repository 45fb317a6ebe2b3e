#include "models/cluster/groups.h"

#include <algorithm>

namespace topicscope {

bool Group::reads(const QString& topic) const
{
    return std::ranges::any_of(members, [&](const GroupMember& member) {
        return std::ranges::count(member.assignment, topic, &TopicPartition::topic) > 0;
    });
}

Failure noSuchGroup(const QString& name)
{
    return fail(ErrorKind::NotFound, QString("The group '%1' does not exist.").arg(name), {},
                "If the cluster uses ACLs, the group may exist but this account may lack Describe on it.");
}

Result<> checkIdle(const Group& group, const QString& refused)
{
    if (!group.active) {
        return {};
    }
    QStringList members;
    for (const GroupMember& member : group.members) {
        members.append(member.clientId + " on " + member.host);
    }
    const qsizetype count = members.size();
    members.removeDuplicates();
    QString who = "is rebalancing";
    if (count > 0) {
        who = QString("has %1 %2 (%3%4)")
                  .arg(QString::number(count), count == 1 ? "member" : "members", members.mid(0, 3).join(", "),
                       members.size() > 3 ? " and more" : "");
    }
    return fail(ErrorKind::GroupActive, QString("The group '%1' is active: it %2. %3.").arg(group.name, who, refused),
                {}, "Running consumers would commit their own offsets again. Stop the consumers first.");
}

} // namespace topicscope
