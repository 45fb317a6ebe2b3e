#include "models/pulsar/subscription_stats.h"

#include "models/pulsar/names.h"
#include "models/pulsar/wire.h"

namespace topicscope::pulsar {

namespace {

/// A client has one consumer on each partition, all with the same name. They are merged into one member.
void addConsumers(Group& group, const TopicPartition& place, const QJsonValue& subscription)
{
    QHash<QString, int> countByName;
    for (const QJsonValue consumer : subscription["consumers"].toArray()) {
        const QString name = consumer["consumerName"].toString();
        const QString host = consumer["address"].toString().section('/', -1).section(':', 0, -2);
        const QString base = name + " on " + host;
        const int number = ++countByName[base];
        const QString id = number == 1 ? base : QString("%1 (%2)").arg(base, QString::number(number));
        auto member = std::ranges::find(group.members, id, &GroupMember::id);
        if (member == group.members.end()) {
            member = group.members.insert(member, {.id = id, .clientId = name, .host = host, .unacknowledged = 0});
        }
        if (subscription["type"] != "Failover" || (subscription["activeConsumerName"] == name && number == 1)) {
            member->assignment.push_back(place);
        }
        member->unacknowledged = member->unacknowledged.value_or(0) + consumer["unackedMessages"].toInteger();
        for (const auto& range : hashRangesOf(consumer)) {
            member->hashRanges[place.partition].push_back(range);
        }
    }
}

Cursor cursorOf(const QString& name, const QJsonObject& stats, const Log& log)
{
    const QJsonValue subscription = stats["subscriptions"][name];
    const MessageId acknowledged = log.acknowledged.value(name);
    const std::int64_t written = stats["msgInCounter"].toInteger();
    return {acknowledged,
            log.seek({acknowledged.ledger, acknowledged.entry + 1}),
            log.start(),
            log.end(),
            subscription["msgBacklog"].toInteger(),
            subscription["msgOutCounter"].toInteger(),
            written,
            log.recordsPerEntry(written),
            log.acknowledgedAhead.value(name)};
}

} // namespace

Subscriptions subscriptionsOf(const Topic& topic, const PartitionReplies& replies,
                              const std::map<int, Result<Log>>& logs)
{
    Subscriptions groups;
    for (const auto& [partition, stats] : replies) {
        const QJsonObject subscriptions = stats["subscriptions"].toObject();
        for (const QString& name : subscriptions.keys()) {
            const QJsonValue subscription = subscriptions[name];
            if (!isUsersSubscription(name, subscription)) {
                continue;
            }
            Group& group = groups[name];
            group.name = name + '@' + shortName(topic.name);
            group.kind = GroupKind::Subscription;
            group.localName = name;
            // A subscription has no type until a consumer joins after the topic is loaded.
            if (const QString type = subscription["type"].toString(); type != "None") {
                group.protocol = type;
            }
            addConsumers(group, {topic.name, partition}, subscription);
            group.active = !group.members.empty();
            group.state = group.active ? "Active" : "Idle";
            if (const auto log = logs.find(partition); log != logs.end() && log->second) {
                group.cursors[{topic.name, partition}] = cursorOf(name, stats, *log->second);
            }
        }
    }
    for (auto& [name, group] : groups) {
        std::ranges::sort(group.members, {}, &GroupMember::id);
    }
    return groups;
}

} // namespace topicscope::pulsar
