#include "models/cluster/metadata.h"

#include "models/net/endpoint.h"

#include <QStringList>

#include <algorithm>

namespace topicscope {

QString Broker::address() const
{
    return Endpoint{host, port}.text();
}

bool Partition::underReplicated() const
{
    // A leader is always in sync, so an empty ISR beside one is a provider's way of not telling.
    if (leader && isr.empty()) {
        return false;
    }
    if (adding.empty()) {
        return isr.size() < replicas.size();
    }
    return std::ranges::any_of(replicas, [this](int id) { return !contains(isr, id) && !contains(adding, id); });
}

bool Partition::leaderMisplaced() const
{
    return leader && !replicas.empty() && *leader != replicas.front() && !moving();
}

bool Partition::electable() const
{
    return leaderMisplaced() && contains(isr, replicas.front());
}

QString healthName(Health health)
{
    switch (health) {
    case Health::Healthy:
        return "healthy";
    case Health::NonPreferredLeader:
        return "non-preferred leader";
    case Health::Moving:
        return "moving";
    case Health::UnderReplicated:
        return "under-replicated";
    case Health::BelowMinIsr:
        return "below min ISR";
    case Health::Offline:
        return "offline";
    }
    return {};
}

int Topic::replicationFactor() const
{
    return partitions.empty() ? 0
                              : static_cast<int>(partitions.front().replicas.size() - partitions.front().adding.size());
}

Health Topic::health(const Partition& partition) const
{
    if (!partition.leader) {
        return loadsOnDemand ? Health::Healthy : Health::Offline;
    }
    if (minIsr && !partition.isr.empty() && std::ssize(partition.isr) < *minIsr) {
        return Health::BelowMinIsr;
    }
    if (partition.underReplicated()) {
        return Health::UnderReplicated;
    }
    if (partition.moving()) {
        return Health::Moving;
    }
    return partition.leaderMisplaced() ? Health::NonPreferredLeader : Health::Healthy;
}

const Topic* Metadata::find(const QString& name) const
{
    const auto found = std::ranges::lower_bound(topics, name, {}, &Topic::name);
    return found != topics.end() && found->name == name ? &*found : nullptr;
}

const Partition* Metadata::find(const TopicPartition& place) const
{
    const Topic* topic = find(place.topic);
    const bool exists = topic && place.partition >= 0 && place.partition < topic->partitionCount();
    return exists ? &topic->partitions[place.partition] : nullptr;
}

bool Metadata::isLive(int broker) const
{
    return std::ranges::binary_search(brokers, broker, {}, &Broker::id);
}

bool Metadata::isDown(int broker) const
{
    return !isLive(broker) &&
           (!contains(hiddenBrokers, broker) || std::ranges::count(downBrokers, broker, &Broker::id) > 0);
}

QString Metadata::addressOf(std::optional<int> broker) const
{
    const auto found = std::ranges::find(brokers, broker.value_or(-1), &Broker::id);
    return found == brokers.end() ? QString() : found->address();
}

QString namespaceOf(const QString& topic)
{
    return topic.contains('/') ? topic.section('/', 2, 3) : QString();
}

QString shortName(const QString& topic)
{
    if (!topic.startsWith("persistent://")) {
        return topic;
    }
    return topic.section('/', namespaceOf(topic) == defaultNamespace ? 4 : 2);
}

QString brokersText(const std::vector<int>& ids)
{
    return (ids.size() == 1 ? "Broker " : "Brokers ") + joinIds(ids, ',').replace(",", ", ");
}

QString joinIds(const std::vector<int>& ids, QChar separator)
{
    QStringList parts;
    for (const int id : ids) {
        parts.append(QString::number(id));
    }
    return parts.join(separator);
}

Failure noSuchTopic(const QString& name)
{
    if (const QString number = name.section("-partition-", 1); !namespaceOf(name).isEmpty() && !number.isEmpty()) {
        return fail(
            ErrorKind::NotFound, QString("'%1' is the name of a partition.").arg(name), {},
            QString("Use the topic %1 and the partition number %2.").arg(name.section("-partition-", 0, 0), number));
    }
    return fail(ErrorKind::NotFound, QString("The topic '%1' does not exist.").arg(name), {},
                namespaceOf(name).isEmpty()
                    ? "If the cluster uses ACLs, the topic may exist but this account may lack Describe on it."
                    : "");
}

} // namespace topicscope
