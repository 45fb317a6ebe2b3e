#pragma once

#include "models/cluster/metadata.h"
#include "models/cluster/permit.h"

#include <QMap>

#include <stop_token>

namespace topicscope {

struct NewTopic {
    QString name;
    /// Absent values take the broker's default.
    std::optional<int> partitions;
    std::optional<int> replicationFactor;
    QMap<QString, QString> configs;
    /// The brokers of each partition. If given, it takes the place of the count and the factor.
    std::vector<std::vector<int>> assignment;
};

class TopicAdmin {
public:
    virtual ~TopicAdmin() = default;

    virtual Result<> createTopic(const Permit& permit, const NewTopic& topic, std::stop_token stop) = 0;
    virtual Result<> growTopic(const Permit& permit, const QString& topic, int partitions, std::stop_token stop) = 0;
    virtual Result<> deleteTopic(const Permit& permit, const QString& topic, std::stop_token stop) = 0;
};

struct Election {
    /// The partitions whose leader changed.
    std::vector<int> moved;
    QMap<int, Error> refused;

    /// How many leaders of `refused` may have moved all the same.
    [[nodiscard]] qint64 unknown() const;
    /// Such as "2 leaders moved. 1 could not be moved."
    [[nodiscard]] QString summary() const;
};

/// For a cluster that replicates each partition across brokers, with one replica as the leader.
class ReplicaAdmin {
public:
    virtual ~ReplicaAdmin() = default;

    virtual Result<Election> electPreferredLeaders(const Permit& permit, const Topic& topic, std::stop_token stop) = 0;
};

class RecordDeletion {
public:
    virtual ~RecordDeletion() = default;

    /// Deletes the records below the offset, and returns the partition's new start.
    virtual Result<std::int64_t> deleteRecords(const Permit& permit, const TopicPartition& place, std::int64_t before,
                                               std::stop_token stop) = 0;
};

/// For a cluster whose brokers load topics on demand, and keep each subscription's backlog.
class TopicUpkeep {
public:
    virtual ~TopicUpkeep() = default;

    /// Closes the topic and disconnects its clients. The next client has a broker load it again.
    virtual Result<> unloadTopic(const Permit& permit, const QString& topic, std::stop_token stop) = 0;
    /// Acknowledges every message for the subscription, which is named as it is within the topic.
    virtual Result<> clearBacklog(const Permit& permit, const QString& topic, const QString& subscription,
                                  std::stop_token stop) = 0;
};

/// For a cluster whose topics lie in namespaces, which belong to tenants.
class Namespaces {
public:
    virtual ~Namespaces() = default;

    /// Completes a topic's name that lacks its tenant or its namespace. Does not block.
    [[nodiscard]] virtual QString qualify(const QString& topic) const = 0;
};

} // namespace topicscope
