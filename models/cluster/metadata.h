#pragma once

#include "models/cluster/error.h"

#include <QString>

#include <optional>
#include <vector>

namespace topicscope {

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

struct Topic {
    QString name;
    /// Changes when the topic is deleted and created again. Empty while unknown.
    QString id;
    bool internal = false;
    std::optional<int> minIsr;
    /// Indexed by partition id.
    std::vector<Partition> partitions;
    std::optional<Error> error;

    [[nodiscard]] int partitionCount() const { return static_cast<int>(partitions.size()); }
    [[nodiscard]] int replicationFactor() const;
    [[nodiscard]] Health health(const Partition& partition) const;
    bool operator==(const Topic&) const = default;
};

struct Metadata {
    QString clusterId;
    /// The live brokers, by id.
    std::vector<Broker> brokers;
    /// Sorted by name.
    std::vector<Topic> topics;

    [[nodiscard]] const Topic* find(const QString& name) const;
    bool operator==(const Metadata&) const = default;
};

QString joinIds(const std::vector<int>& ids, QChar separator);
Failure noSuchTopic(const QString& name);

} // namespace topicscope
