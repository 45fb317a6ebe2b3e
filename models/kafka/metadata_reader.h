#pragma once

#include "models/cluster/cluster.h"
#include "models/kafka/admin_call.h"
#include "models/kafka/lazy_client.h"
#include "models/kafka/wire/client.h"

#include <QHash>

#include <atomic>
#include <mutex>

namespace topicscope::kafka {

/// Reads the cluster's layout, and keeps the details that a plain metadata reply lacks. Thread-safe.
class MetadataReader {
public:
    /// If `wire` is null, librdkafka reads the layout too, and needs further requests for ids and racks.
    /// `client` must outlive this object.
    MetadataReader(LazyClient& client, wire::SharedWire wire) : m_client(client), m_wire(std::move(wire)) {}

    Result<Metadata> read(Cluster::Detail detail, const std::stop_token& stop);
    /// Returns a call aimed at the broker that answered last. That broker is known to be alive, unlike the reported
    /// controller.
    [[nodiscard]] AdminCall lookup(std::chrono::milliseconds timeout, const std::stop_token& stop) const;
    /// Drops the topic's cached details. Call after changing the topic.
    void forget(const QString& topic);
    /// Brings librdkafka's own view of the topic's leaders up to date. Call before a request that it sends to a leader.
    void refreshLeaders(const QString& topic, const std::stop_token& stop) const;

private:
    struct Details {
        QString id;
        std::optional<int> minIsr;
        std::optional<Retention> retention;
        Clock::time_point idRead;
        Clock::time_point configRead;

        /// Forgets what was known of an earlier topic of the same name.
        void setId(const QString& current)
        {
            if (current != id) {
                *this = {.id = current, .idRead = idRead};
            }
        }
    };

    Result<Metadata> readLayout(const std::stop_token& stop);
    Result<Metadata> requestLayout(std::chrono::milliseconds timeout, const std::stop_token& stop);
    void readRacks(const AdminCall& call, const Metadata& metadata);
    void noteIds(const Metadata& metadata);
    void readIds(const AdminCall& call, const QStringList& topics);
    void readConfigs(const AdminCall& call, const QStringList& topics);
    void addMoves(Metadata& metadata, const std::stop_token& stop);
    void addDownBrokers(Metadata& metadata, const std::stop_token& stop);
    QStringList takeStalest(const Metadata& metadata, Clock::time_point Details::* read, Clock::duration maxAge,
                            qsizetype most);
    void addDetails(Metadata& metadata);

    LazyClient& m_client;
    wire::SharedWire m_wire;
    std::atomic<int> m_answeringBroker = -1;
    std::atomic<int> m_timeoutMs = 0;
    std::mutex m_mutex;
    QHash<QString, Details> m_details;
    QHash<int, QString> m_racks;
    QString m_clusterId;
    OngoingMoves m_lastMoves;
    /// Brokers log each refusal, so a refused listing of moves is not repeated before this time.
    Clock::time_point m_listMovesAt;
    /// The live brokers when the others were last asked for, and those others.
    std::vector<Broker> m_liveBrokers;
    std::vector<Broker> m_downBrokers;
};

} // namespace topicscope::kafka
