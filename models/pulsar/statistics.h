#pragma once

#include "models/cluster/metadata.h"
#include "models/cluster/offsets.h"
#include "models/pulsar/admin_client.h"

#include <QHash>

#include <map>

namespace topicscope::pulsar {

/// The broker's reply for each partition that it told of.
using PartitionReplies = std::map<int, QJsonObject>;

/// Asks for "stats" or "internalStats" of all of a topic's partitions at once.
Result<PartitionReplies> askPartitions(AdminClient& admin, const Topic& topic, const QString& route,
                                       const std::stop_token& stop);

/// Not a reader's, which goes with its connection, nor the one that the broker keeps for compaction.
bool isUsersSubscription(const QString& name, const QJsonValue& stats);

/// Reads topics' statistics, and remembers what they said last. Thread-safe.
class Statistics {
public:
    struct Snapshot {
        /// By partition.
        std::vector<OffsetReading> readings;
        QString topicId;
        Clock::time_point time;
    };

    explicit Statistics(AdminClient& admin) : m_admin(admin) {}

    /// Loads a topic that is idle, as any request about it does.
    Result<PartitionReplies> read(const Topic& topic, bool withConsumers, const std::stop_token& stop);
    /// Without readings if it was never asked for.
    [[nodiscard]] Snapshot last(const QString& topic) const;
    void forgetAllBut(const Metadata& metadata);
    /// Pulsar knows brokers by "host:port" alone, so they are numbered as they are met.
    Broker brokerAt(const QString& address);
    [[nodiscard]] std::vector<Broker> brokersMet() const;

private:
    OffsetReading readingOf(const QJsonObject& stats);

    AdminClient& m_admin;
    mutable std::mutex m_mutex;
    QHash<QString, Snapshot> m_last;
    QHash<QString, Broker> m_brokers;
};

} // namespace topicscope::pulsar
