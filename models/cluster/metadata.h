#pragma once

#include "models/base/error.h"

#include <QStringList>

#include <optional>
#include <tuple>
#include <vector>

namespace topicscope {

struct TopicPartition {
    QString topic;
    int partition = 0;

    bool operator==(const TopicPartition&) const = default;
    bool operator<(const TopicPartition& other) const
    {
        return std::tie(topic, partition) < std::tie(other.topic, other.partition);
    }
};

struct Broker {
    int id = 0;
    QString host;
    int port = 0;
    QString rack;

    [[nodiscard]] QString address() const;
    bool operator==(const Broker&) const = default;
};

struct Partition {
    int id = 0;
    std::optional<int> leader;
    std::vector<int> replicas;
    std::vector<int> isr;

    [[nodiscard]] bool underReplicated() const { return isr.size() < replicas.size(); }
    bool operator==(const Partition&) const = default;
};

/// Ordered from best to worst.
enum class Health { Healthy, NonPreferredLeader, UnderReplicated, BelowMinIsr, Offline };

QString healthName(Health health);

/// A ledger is striped over `ensemble` bookies. Each entry is written to `write` of them, and is confirmed once `ack`
/// have answered.
struct Quorums {
    int ensemble = 0;
    int write = 0;
    int ack = 0;

    bool operator==(const Quorums&) const = default;
};

struct Topic {
    QString name;
    /// Changes when the topic is deleted and created again. Empty while unknown.
    QString id;
    bool internal = false;
    std::optional<int> minIsr;
    /// Indexed by partition id.
    std::vector<Partition> partitions;
    std::optional<Error> error;
    /// False for Pulsar's non-partitioned topics, which are shown as one partition and cannot grow.
    bool partitioned = true;
    /// True if a partition gets its leader on first use, so that having no leader does not mean offline.
    bool loadsOnDemand = false;
    /// True if the topic stores no messages (Pulsar's non-persistent topics).
    bool transient = false;
    std::optional<Quorums> quorums;

    [[nodiscard]] int partitionCount() const { return static_cast<int>(partitions.size()); }
    [[nodiscard]] int replicationFactor() const;
    [[nodiscard]] Health health(const Partition& partition) const;
    bool operator==(const Topic&) const = default;
};

struct Metadata {
    QString clusterId;
    /// The live brokers, sorted by id.
    std::vector<Broker> brokers;
    /// Sorted by name.
    std::vector<Topic> topics;
    /// Each as tenant/namespace, sorted.
    QStringList namespaces;

    [[nodiscard]] const Topic* find(const QString& name) const;
    /// Returns the broker's address, or an empty string if the broker is not live.
    [[nodiscard]] QString addressOf(std::optional<int> broker) const;
    bool operator==(const Metadata&) const = default;
};

inline const QString defaultNamespace = "public/default";
/// Returns tenant/namespace, or an empty string if the topic has no namespace.
QString namespaceOf(const QString& topic);
/// Drops the implied parts of a full topic name: the domain "persistent", and the default namespace.
QString shortName(const QString& topic);

QString joinIds(const std::vector<int>& ids, QChar separator);
Failure noSuchTopic(const QString& name);

} // namespace topicscope
