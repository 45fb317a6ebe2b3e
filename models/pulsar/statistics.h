#pragma once

#include "models/cluster/metadata.h"
#include "models/cluster/offsets.h"
#include "models/pulsar/admin_client.h"

#include <QHash>

#include <map>

namespace topicscope::pulsar {

/// The broker's reply for each partition that it reported on.
using PartitionReplies = std::map<int, QJsonObject>;

/// Asks for "stats" or "internalStats" of all of a topic's partitions at once.
Result<PartitionReplies> askPartitions(AdminClient& admin, const Topic& topic, const QString& route,
                                       const std::stop_token& stop);

/// Why a partition could not be read, by its number.
using Gaps = std::map<int, Error>;

/// The error of the first partition whose owner is away.
std::optional<Error> absentOwner(const Gaps& gaps);

/// A reply for all partitions leaves out those that failed, and gives no cause. This asks for each of them alone, and
/// adds the answers to `replies`. Returns the errors of the rest, except of those that do not exist yet.
Gaps askMissingPartitions(AdminClient& admin, const Topic& topic, const QString& route, PartitionReplies& replies,
                          const std::stop_token& stop);

/// The route to a topic's statistics, without its producers.
QString statisticsRoute(bool withConsumers);

/// False for a reader's temporary subscription, and for the subscription that the broker keeps for compaction.
bool isUsersSubscription(const QString& name, const QJsonValue& stats);

/// Reads topics' statistics, and caches the latest for each topic. Thread-safe.
class Statistics {
public:
    struct Snapshot {
        /// By partition.
        std::vector<OffsetReading> readings;
        QString topicId;
        Clock::time_point time;
    };

    explicit Statistics(AdminClient& admin) : m_admin(admin) {}

    /// Makes the broker load the topic if it is idle, as any request about the topic does.
    Result<PartitionReplies> read(const Topic& topic, bool withConsumers, const std::stop_token& stop);
    /// Returns the topic's latest snapshot, which has no readings if the topic was never read.
    [[nodiscard]] Snapshot last(const QString& topic) const;
    void forgetAllBut(const Metadata& metadata);
    /// Pulsar identifies brokers only by "host:port", so ids are assigned in the order in which brokers are first seen.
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
