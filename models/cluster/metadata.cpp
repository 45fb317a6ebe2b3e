#include "models/cluster/metadata.h"

#include "models/net/endpoint.h"

#include <QStringList>

#include <algorithm>

namespace topicscope {

QString Broker::address() const
{
    return Endpoint{host, port}.text();
}

QString healthName(Health health)
{
    switch (health) {
    case Health::Healthy:
        return "healthy";
    case Health::NonPreferredLeader:
        return "non-preferred leader";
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
    return partitions.empty() ? 0 : static_cast<int>(partitions.front().replicas.size());
}

Health Topic::health(const Partition& partition) const
{
    if (!partition.leader) {
        return loadsOnDemand ? Health::Healthy : Health::Offline;
    }
    if (minIsr && std::ssize(partition.isr) < *minIsr) {
        return Health::BelowMinIsr;
    }
    if (partition.underReplicated()) {
        return Health::UnderReplicated;
    }
    const bool preferred = partition.replicas.empty() || partition.replicas.front() == *partition.leader;
    return preferred ? Health::Healthy : Health::NonPreferredLeader;
}

const Topic* Metadata::find(const QString& name) const
{
    const auto found = std::ranges::lower_bound(topics, name, {}, &Topic::name);
    return found != topics.end() && found->name == name ? &*found : nullptr;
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
        return fail(ErrorKind::NotFound, QString("'%1' is the name of a partition.").arg(name), {},
                    QString("Name the topic %1, and its partition %2.").arg(name.section("-partition-", 0, 0), number));
    }
    return fail(ErrorKind::NotFound, QString("The topic '%1' does not exist.").arg(name), {},
                namespaceOf(name).isEmpty()
                    ? "A cluster with ACLs also hides a topic that this account may not describe."
                    : "");
}

} // namespace topicscope
