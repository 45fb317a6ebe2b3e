#pragma once

#include "models/base/error.h"

#include <QStringList>

#include <algorithm>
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
    /// While the partition moves: the replicas that are being filled, and those that go afterwards. `replicas` has
    /// both.
    std::vector<int> adding;
    std::vector<int> removing;

    [[nodiscard]] bool moving() const { return !adding.empty() || !removing.empty(); }
    /// A replica that a move is still filling does not count.
    [[nodiscard]] bool underReplicated() const;
    /// True if another broker than the first replica leads, and no move is about to change that.
    [[nodiscard]] bool leaderMisplaced() const;
    /// True if the leader is misplaced, and the first replica is in sync and so could take over.
    [[nodiscard]] bool electable() const;
    bool operator==(const Partition&) const = default;
};

/// Ordered from best to worst.
enum class Health { Healthy, NonPreferredLeader, Moving, UnderReplicated, BelowMinIsr, Offline };

QString healthName(Health health);

/// A ledger is striped over `ensemble` bookies. Each entry is written to `write` of them, and is confirmed once `ack`
/// have answered.
struct Quorums {
    int ensemble = 0;
    int write = 0;
    int ack = 0;

    bool operator==(const Quorums&) const = default;
};

/// The configs that decide when a topic's records go. A negative limit is no limit.
struct Retention {
    QString cleanupPolicy;
    std::int64_t ms = -1;
    std::int64_t bytes = -1;
    /// Whether older records move to remote storage first.
    bool tiered = false;

    bool operator==(const Retention&) const = default;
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
    /// Absent until the topic's configs have been read.
    std::optional<Retention> retention;

    [[nodiscard]] int partitionCount() const { return static_cast<int>(partitions.size()); }
    /// Leaves out the replicas that a move is still filling.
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
    /// The brokers that are down, as far as their addresses are known. Sorted by id.
    std::vector<Broker> downBrokers;
    /// The ids of brokers that hold replicas in sync but are not listed, as some providers have it. Sorted.
    std::vector<int> hiddenBrokers;

    [[nodiscard]] const Topic* find(const QString& name) const;
    /// Null if the topic or the partition does not exist.
    [[nodiscard]] const Partition* find(const TopicPartition& place) const;
    [[nodiscard]] bool isLive(int broker) const;
    /// True for a broker that is neither live nor merely hidden.
    [[nodiscard]] bool isDown(int broker) const;
    /// Returns the broker's address, or an empty string if the broker is not live.
    [[nodiscard]] QString addressOf(std::optional<int> broker) const;
    bool operator==(const Metadata&) const = default;
};

inline const QString defaultNamespace = "public/default";
/// Returns tenant/namespace, or an empty string if the topic has no namespace.
QString namespaceOf(const QString& topic);
/// Drops the implied parts of a full topic name: the domain "persistent", and the default namespace.
QString shortName(const QString& topic);

inline bool contains(const std::vector<int>& ids, int id)
{
    return std::ranges::find(ids, id) != ids.end();
}

/// "Broker 2" or "Brokers 2, 4".
QString brokersText(const std::vector<int>& ids);
QString joinIds(const std::vector<int>& ids, QChar separator);
Failure noSuchTopic(const QString& name);

} // namespace topicscope
