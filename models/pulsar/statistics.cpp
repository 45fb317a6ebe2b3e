#include "models/pulsar/statistics.h"

#include "models/base/task.h"
#include "models/pulsar/names.h"

namespace topicscope::pulsar {

Result<PartitionReplies> askPartitions(AdminClient& admin, const Topic& topic, const QString& route,
                                       const std::stop_token& stop)
{
    const auto reply = admin.get(pathOf(topic.name) + (topic.partitioned ? "/partitioned-" : "/") + route, stop);
    return withMissingPermission("the permission to consume or produce", reply).map([&](const QJsonValue& json) {
        if (!topic.partitioned) {
            return PartitionReplies{{0, json.toObject()}};
        }
        // A partition that failed is left out. If all did, there is one entry under the topic's own name.
        PartitionReplies replies;
        const QJsonObject partitions = json["partitions"].toObject();
        for (auto each = partitions.begin(); each != partitions.end(); ++each) {
            if (const auto parts = splitPartition(each.key()); parts && parts->first == topic.name) {
                replies[parts->second] = each.value().toObject();
            }
        }
        return replies;
    });
}

std::optional<Error> absentOwner(const Gaps& gaps)
{
    const auto found = std::ranges::find_if(gaps, &Error::isRetriable, &Gaps::value_type::second);
    return found == gaps.end() ? std::nullopt : std::optional(found->second);
}

Gaps askMissingPartitions(AdminClient& admin, const Topic& topic, const QString& route, PartitionReplies& replies,
                          const std::stop_token& stop)
{
    std::vector<std::pair<int, Result<QJsonValue>>> missing;
    for (const Partition& partition : topic.partitions) {
        if (!replies.contains(partition.id)) {
            missing.emplace_back(partition.id, QJsonValue());
        }
    }
    inParallel(std::ssize(missing), [&](qsizetype i) {
        missing[i].second = admin.get(pathOf(partitionName(topic.name, missing[i].first)) + '/' + route, stop);
    });
    Gaps errors;
    for (const auto& [partition, reply] : missing) {
        if (reply) {
            replies[partition] = reply->toObject();
        } else if (reply.error().kind != ErrorKind::NotFound) {
            errors[partition] = reply.error();
        }
    }
    return errors;
}

QString statisticsRoute(bool withConsumers)
{
    // Asking for a subscription's backlog size would make the broker lock the ledger.
    return QString("stats?perPartition=true&excludePublishers=true&subscriptionBacklogSize=false&excludeConsumers=") +
           (withConsumers ? "false" : "true");
}

bool isUsersSubscription(const QString& name, const QJsonValue& stats)
{
    return stats["isDurable"].toBool(true) && name != "__compaction";
}

Result<PartitionReplies> Statistics::read(const Topic& topic, bool withConsumers, const std::stop_token& stop)
{
    const auto asked = Clock::now();
    auto replies = askPartitions(m_admin, topic, statisticsRoute(withConsumers), stop);
    if (stop.stop_requested()) {
        return cancelled();
    }
    Snapshot snapshot{std::vector<OffsetReading>(topic.partitions.size()), {}, Clock::now()};
    if (!replies) {
        std::ranges::fill(snapshot.readings, OffsetReading{.error = std::make_shared<const Error>(replies.error())});
    }
    for (const auto& [partition, stats] : replies.value_or(PartitionReplies())) {
        if (partition < topic.partitionCount()) {
            snapshot.readings[partition] = readingOf(stats);
            snapshot.readings[partition].seconds = static_cast<float>(toSeconds(snapshot.time - asked));
        }
        if (const qint64 created = stats["topicCreationTimeStamp"].toInteger(); partition == 0 && created > 0) {
            snapshot.topicId = QString::number(created);
        }
    }
    const std::scoped_lock lock(m_mutex);
    m_last[topic.name] = std::move(snapshot);
    return replies;
}

OffsetReading Statistics::readingOf(const QJsonObject& stats)
{
    OffsetReading reading{
        stats["msgInCounter"].toInteger(unknownOffset),
        Clock::now(),
        {stats["bytesInCounter"].toInteger(unknownOffset), stats["storageSize"].toInteger(unknownOffset), 0}};
    const QJsonObject subscriptions = stats["subscriptions"].toObject();
    for (const QString& name : subscriptions.keys()) {
        if (const QJsonValue subscription = subscriptions[name]; isUsersSubscription(name, subscription)) {
            reading.counters.backlog =
                std::max<std::int64_t>(reading.counters.backlog, subscription["msgBacklog"].toInteger());
        }
    }
    if (const QString owner = stats["ownerBroker"].toString(); !owner.isEmpty()) {
        reading.counters.broker = brokerAt(owner).id;
    }
    return reading;
}

Statistics::Snapshot Statistics::last(const QString& topic) const
{
    const std::scoped_lock lock(m_mutex);
    return m_last.value(topic);
}

void Statistics::forgetAllBut(const Metadata& metadata)
{
    const std::scoped_lock lock(m_mutex);
    m_last.removeIf([&](const auto& entry) { return !metadata.find(entry.key()); });
}

Broker Statistics::brokerAt(const QString& address)
{
    const std::scoped_lock lock(m_mutex);
    if (!m_brokers.contains(address)) {
        m_brokers.insert(address,
                         {static_cast<int>(m_brokers.size()) + 1, address.section(':', 0, -2).remove('[').remove(']'),
                          address.section(':', -1).toInt()});
    }
    return m_brokers.value(address);
}

std::vector<Broker> Statistics::brokersMet() const
{
    const std::scoped_lock lock(m_mutex);
    return {m_brokers.begin(), m_brokers.end()};
}

} // namespace topicscope::pulsar
