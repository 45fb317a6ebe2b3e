#include "app/cli/group_output.h"

#include "app/cli/command.h"

namespace topicscope::cli {
namespace {

QJsonValue known(std::int64_t offset)
{
    return orNull(offset == unknownOffset ? std::nullopt : std::optional(offset));
}

QJsonArray hashRangesOf(const GroupMember& member)
{
    return toJson(member.hashRanges, [](const auto& each) {
        return QJsonObject{{"partition", each.first}, {"ranges", toJson(each.second, [](const auto& range) {
                                                           return QJsonArray{range.first, range.second};
                                                       })}};
    });
}

} // namespace

void printGroupOffsets(const GroupLag& lag, bool json)
{
    Table table{
        {"GROUP", "TOPIC", "PARTITION", "CURRENT-OFFSET", "LOG-END-OFFSET", "LAG", "CONSUMER-ID", "HOST", "CLIENT-ID"}};
    const bool subscription = lag.group.kind == GroupKind::Subscription;
    if (subscription) {
        table = {{"SUBSCRIPTION", "TOPIC", "PARTITION", "CURSOR", "BACKLOG", "CONSUMER"}};
    }
    QStringList notes;
    for (const PartitionLag& row : lag.partitions) {
        const GroupMember member = row.member ? lag.group.members[*row.member] : GroupMember();
        const QString& status = lagStatusNames[static_cast<int>(row.status)];
        if (json) {
            printJson({{"group", lag.group.name},
                       {"topic", row.place.topic},
                       {"partition", row.place.partition},
                       {"committed", known(row.committed)},
                       {"start", known(row.start)},
                       {"end", known(row.end)},
                       {"lag", orNull(row.lag())},
                       {"status", status},
                       {"note", row.explanation()},
                       {"member", row.member && row.readers == 1 ? QJsonValue(member.id) : QJsonValue()},
                       {"cursor", row.cursor ? row.cursor->text() : QJsonValue()}});
            continue;
        }
        if (subscription) {
            table.append({lag.group.localName, row.place.topic, QString::number(row.place.partition),
                          row.cursor ? row.cursor->text() : "", row.lag() ? QString::number(*row.lag()) : status,
                          row.readers > 1 ? QString("shared by %1").arg(row.readers) : member.id});
            continue;
        }
        table.append({lag.group.name, row.place.topic, QString::number(row.place.partition),
                      known(row.committed).toVariant().toString(), known(row.end).toVariant().toString(),
                      row.lag() ? QString::number(*row.lag()) : status, member.id, member.host, member.clientId});
        if (row.status == PartitionLag::Status::OutOfRange || row.cause) {
            notes.append(
                QString("%1 %2: %3").arg(row.place.topic, QString::number(row.place.partition), row.explanation()));
        } else if (row.maybeMarker()) {
            notes.append(row.explanation());
        }
    }
    printTable(table);
    notes.removeDuplicates();
    if (!json) {
        notes.prepend(QString("'%1' is %2. Total %3: %4.")
                          .arg(lag.group.name, lag.group.state, subscription ? "backlog, in entries" : "lag",
                               lag.total().text()));
        printMessage(notes.join('\n'));
    }
}

void printGroupMembers(const Group& group, bool json)
{
    Table table{{"GROUP", "CONSUMER-ID", "HOST", "CLIENT-ID", "#PARTITIONS", "ASSIGNMENT"}};
    const bool subscription = group.kind == GroupKind::Subscription;
    if (subscription) {
        table = {{"SUBSCRIPTION", "CONSUMER", "UNACKNOWLEDGED", "ASSIGNMENT", "KEY-HASHES"}};
    }
    for (const GroupMember& member : group.members) {
        if (json) {
            printJson({{"group", group.name},
                       {"member", member.id},
                       {"host", member.host},
                       {"client_id", member.clientId},
                       {"instance_id", member.instanceId.isEmpty() ? QJsonValue() : member.instanceId},
                       {"unacknowledged", orNull(member.unacknowledged)},
                       {"hash_ranges", hashRangesOf(member)},
                       {"assignment", toJson(member.assignment, [](const TopicPartition& each) {
                            return QJsonObject{{"topic", each.topic}, {"partition", each.partition}};
                        })}});
        } else if (subscription) {
            table.append({group.localName, member.id, QString::number(member.unacknowledged.value_or(0)),
                          assignmentText(member.assignment), hashRangesText(member).section(": ", 0, 0)});
        } else {
            table.append({group.name, member.id, member.host, member.clientId,
                          QString::number(member.assignment.size()), assignmentText(member.assignment)});
        }
    }
    printTable(table);
    if (group.members.empty()) {
        printMessage(QString("'%1' has no members.").arg(group.name));
    }
}

void printGroupState(const Group& group, bool json)
{
    if (json) {
        printJson({{"group", group.name},
                   {"state", group.state},
                   {"protocol", group.protocol},
                   {"assignor", group.assignor},
                   {"coordinator", orNull(group.coordinator)},
                   {"members", static_cast<int>(group.members.size())}});
        return;
    }
    printTable({{"GROUP", "COORDINATOR", "ASSIGNMENT-STRATEGY", "STATE", "TYPE", "#MEMBERS"},
                {group.name, group.coordinator ? QString::number(*group.coordinator) : "", group.assignor, group.state,
                 group.protocol, QString::number(group.members.size())}});
}

} // namespace topicscope::cli
