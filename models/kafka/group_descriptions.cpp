#include "models/kafka/group_descriptions.h"

#include "models/kafka/errors.h"
#include "models/kafka/share_offsets.h"
#include "models/kafka/wire/group_messages.h"
#include "models/kafka/wire/share_messages.h"
#include "models/kafka/wire/streams_messages.h"

#include <QHash>

#include <future>

namespace topicscope::kafka {
namespace {

using namespace std::chrono_literals;

constexpr qsizetype groupsPerDescription = 100;
constexpr auto listingPatience = 8s;
/// How long to keep asking a broker that is loading its groups.
constexpr auto listingRetryTime = 3s;

/// Kafka Connect's workers form a group too, but it reads no topic.
bool isConsumerProtocol(const std::string& protocolType)
{
    return protocolType.empty() || protocolType == "consumer";
}

Group groupOf(const std::string& name, const std::string& state, const QString& protocol)
{
    const bool rebalancing = state == "Assigning" || state == "Reconciling";
    return {.name = QString::fromStdString(name),
            .state = rebalancing ? "Rebalancing" : QString::fromStdString(state),
            .protocol = protocol,
            .active = state != "Empty" && state != "Dead"};
}

GroupMember& addMember(Group& group, const auto& member)
{
    // Java prints an address as "hostname/IP", and brokers leave the host name empty.
    GroupMember& added = group.members.emplace_back(
        GroupMember{QString::fromStdString(member.memberId), QString::fromStdString(member.clientId),
                    QString::fromStdString(member.clientHost).section('/', -1)});
    if constexpr (requires { member.instanceId; }) {
        added.instanceId = QString::fromStdString(member.instanceId);
    }
    return added;
}

void addPartitions(GroupMember& member, const std::string& topic, const std::vector<std::int32_t>& partitions)
{
    const QString name = QString::fromStdString(topic);
    for (const int partition : partitions) {
        member.assignment.push_back({name, partition});
    }
}

Result<Group> finished(Group group)
{
    if (group.state == "Dead") {
        return noSuchGroup(group.name);
    }
    std::ranges::sort(group.members, {}, &GroupMember::id);
    for (GroupMember& member : group.members) {
        std::ranges::sort(member.assignment, std::less());
    }
    return group;
}

Result<Group> groupOf(const wire::DescribeGroupsResponse::Group& description)
{
    if (description.errorCode != 0) {
        return Failure(explainCode(description.errorCode));
    }
    Group group = groupOf(description.groupId, description.groupState, "classic");
    if (!isConsumerProtocol(description.protocolType)) {
        return invalid(QString("'%1' is not a consumer group. Its protocol is '%2'.")
                           .arg(group.name, QString::fromStdString(description.protocolType)));
    }
    group.assignor = QString::fromStdString(description.protocolData);
    for (const auto& each : description.members) {
        GroupMember& member = addMember(group, each);
        member.instanceId = QString::fromStdString(each.groupInstanceId);
        // A member has no assignment during a rebalance.
        constexpr size_t versionBytes = 2;
        if (const std::string_view bytes = each.memberAssignment.bytes; bytes.size() > versionBytes) {
            const auto assignment =
                wire::decode<wire::ConsumerProtocolAssignment>(bytes.substr(versionBytes), 0, false, "assignment");
            if (!assignment) {
                return Failure(assignment.error());
            }
            for (const auto& topic : assignment->assignedPartitions) {
                addPartitions(member, topic.topic, topic.partitions);
            }
        }
    }
    return finished(std::move(group));
}

/// For the protocols in which the coordinator assigns the partitions.
Result<Group> groupWithoutMembers(const auto& description, const QString& protocol)
{
    if (description.errorCode != 0) {
        const Error error = explainCode(description.errorCode, description.errorMessage);
        return Failure(description.errorCode == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED
                           ? withMissingPermission("Describe on each topic that the group reads", error)
                           : error);
    }
    return groupOf(description.groupId, description.groupState, protocol);
}

Result<Group> groupWithPartitions(const auto& description, const QString& protocol)
{
    return groupWithoutMembers(description, protocol).and_then([&](Group group) {
        group.assignor = QString::fromStdString(description.assignorName);
        for (const auto& each : description.members) {
            GroupMember& member = addMember(group, each);
            for (const auto& topic : each.assignment.topicPartitions) {
                addPartitions(member, topic.topicName, topic.partitions);
            }
        }
        return finished(std::move(group));
    });
}

Result<Group> groupOf(const wire::ConsumerGroupDescribeResponse::Group& description)
{
    return groupWithPartitions(description, "consumer");
}

Result<Group> groupOf(const wire::ShareGroupDescribeResponse::Group& description)
{
    return groupWithPartitions(description, "share");
}

/// A task reads the partition of its number in each source topic of its subtopology.
void addTasks(GroupMember& member, const wire::StreamsGroupDescribeResponse::Tasks& tasks,
              const wire::StreamsGroupDescribeResponse::Topology& topology)
{
    for (const auto& part : topology.subtopologies) {
        if (part.subtopologyId != tasks.subtopologyId) {
            continue;
        }
        for (const std::string& topic : part.sourceTopics) {
            addPartitions(member, topic, tasks.partitions);
        }
        for (const auto& topic : part.repartitionSourceTopics) {
            addPartitions(member, topic.name, tasks.partitions);
        }
    }
}

Result<Group> groupOf(const wire::StreamsGroupDescribeResponse::Group& description)
{
    return groupWithoutMembers(description, "streams").and_then([&](Group group) {
        for (const auto& each : description.members) {
            GroupMember& member = addMember(group, each);
            for (size_t i = 0; description.topology && i < each.assignment.activeTasks.size(); ++i) {
                addTasks(member, each.assignment.activeTasks[i], *description.topology);
            }
        }
        return finished(std::move(group));
    });
}

/// Each protocol's request starts with the groups' names, and its reply has `groups`.
template <class Request>
void describeWith(wire::Channel& coordinator, const QStringList& groups, const std::stop_token& stop,
                  QHash<QString, Result<Group>>& results)
{
    std::vector<Request> requests;
    for (qsizetype first = 0; first < groups.size(); first += groupsPerDescription) {
        std::vector<std::string> names;
        std::ranges::transform(groups.mid(first, groupsPerDescription), std::back_inserter(names),
                               &QString::toStdString);
        requests.push_back({std::move(names)});
    }
    const auto replies = coordinator.callAll(std::move(requests), {stop});
    for (qsizetype i = 0; i < groups.size(); ++i) {
        const auto& reply = replies[i / groupsPerDescription];
        results[groups[i]] = reply ? groupLeftOut() : Failure(reply.error());
    }
    for (const auto& reply : replies) {
        for (size_t i = 0; reply && i < reply->groups.size(); ++i) {
            results[QString::fromStdString(reply->groups[i].groupId)] = groupOf(reply->groups[i]);
        }
    }
}

bool isAbsent(const Result<Group>& group)
{
    return !group && (group.error().kind == ErrorKind::NotFound || group.error().kind == ErrorKind::Unsupported);
}

/// Asks about the groups that no earlier request has found. A broker that lacks this request changes no result.
template <class Request>
void describeAbsentWith(wire::Channel& coordinator, const QStringList& groups, const std::stop_token& stop,
                        QHash<QString, Result<Group>>& results)
{
    QStringList absent;
    std::ranges::copy_if(groups, std::back_inserter(absent),
                         [&](const QString& name) { return isAbsent(results[name]); });
    QHash<QString, Result<Group>> more;
    describeWith<Request>(coordinator, absent, stop, more);
    for (const auto& [name, group] : more.asKeyValueRange()) {
        if (group || group.error().kind != ErrorKind::Unsupported) {
            results[name] = group;
        }
    }
}

Result<std::vector<Group>> listGroupsOf(wire::Channel& broker, const std::stop_token& stop)
{
    for (wire::Retries retries(listingRetryTime);;) {
        const auto reply = broker.call(wire::ListGroupsRequest(), {stop, listingPatience});
        if (const auto listed = reply ? checkCode(reply->errorCode) : Failure(reply.error()); !listed) {
            if (listed.error().temporary && retries.pause(stop)) {
                continue;
            }
            return Failure(listed.error());
        }
        std::vector<Group> groups;
        for (const auto& each : reply->groups) {
            const QString type = QString::fromStdString(each.groupType).toLower();
            if (isConsumerProtocol(each.protocolType) || type == "share" || type == "streams") {
                groups.push_back(
                    groupOf(each.groupId, each.groupState, type.isEmpty() || type == "unknown" ? "classic" : type));
            }
        }
        return groups;
    }
}

} // namespace

Result<GroupList> listGroups(wire::Client& client, const std::stop_token& stop)
{
    const auto metadata = client.metadata(std::vector<std::string>{"__consumer_offsets"}, {stop});
    if (!metadata) {
        return Failure(metadata.error());
    }
    std::vector<std::future<Result<std::vector<Group>>>> running;
    for (const auto& broker : metadata->brokers) {
        running.push_back(std::async(std::launch::async, [&] {
            return listGroupsOf(*client.channel(Endpoint{QString::fromStdString(broker.host), broker.port}), stop);
        }));
    }
    GroupList list;
    for (auto& each : running) {
        if (auto groups = each.get()) {
            std::ranges::move(*groups, std::back_inserter(list.groups));
        } else {
            list.gap = {groups.error().kind, "A broker did not list its groups, so some may be missing.",
                        groups.error().oneLine()};
        }
    }
    if (stop.stop_requested()) {
        return cancelled();
    }
    for (const auto& topic : metadata->topics) {
        if (std::ranges::any_of(topic.partitions, [](const auto& partition) { return partition.leaderId < 0; })) {
            list.gap = {ErrorKind::Unreachable, "Some groups may be missing, because they have no coordinator.",
                        "A partition of __consumer_offsets has no leader."};
        }
    }
    // Two brokers list a group while it moves between them.
    std::ranges::sort(list.groups, {}, &Group::name);
    list.groups.erase(std::ranges::unique(list.groups, {}, &Group::name).begin(), list.groups.end());
    return list;
}

std::vector<Result<Group>> describeGroups(wire::Channel& coordinator, const QStringList& groups,
                                          const std::stop_token& stop)
{
    QHash<QString, Result<Group>> found;
    describeWith<wire::ConsumerGroupDescribeRequest>(coordinator, groups, stop, found);
    // Each protocol's request answers "not found" for a group of another protocol.
    describeAbsentWith<wire::DescribeGroupsRequest>(coordinator, groups, stop, found);
    describeAbsentWith<wire::ShareGroupDescribeRequest>(coordinator, groups, stop, found);
    describeAbsentWith<wire::StreamsGroupDescribeRequest>(coordinator, groups, stop, found);
    QStringList shared;
    std::ranges::copy_if(groups, std::back_inserter(shared),
                         [&](const QString& name) { return found[name] && found[name]->protocol == "share"; });
    const auto offsets = readShareOffsets(coordinator, shared, stop);
    for (qsizetype i = 0; i < shared.size(); ++i) {
        found[shared[i]]->reportedLags = offsets[i].value_or(ShareOffsets()).lags;
    }
    std::vector<Result<Group>> results;
    std::ranges::transform(groups, std::back_inserter(results), [&](const QString& name) { return found[name]; });
    return results;
}

std::vector<Result<bool>> areShareGroups(wire::Channel& coordinator, const QStringList& groups,
                                         const std::stop_token& stop)
{
    QHash<QString, Result<Group>> found;
    describeWith<wire::ShareGroupDescribeRequest>(coordinator, groups, stop, found);
    std::vector<Result<bool>> results;
    for (const QString& name : groups) {
        results.push_back(isAbsent(found[name]) ? false : found[name].map([](const Group&) { return true; }));
    }
    return results;
}

} // namespace topicscope::kafka
