#pragma once

#include "models/pulsar/statistics.h"

namespace topicscope::pulsar {

/// Lists tenants, namespaces and topics, without making a broker load any topic. Thread-safe.
class Catalog {
public:
    static constexpr int mostNamespaces = 1000;

    /// `chosen` holds the tenants and namespaces to list. If it is empty, all are listed.
    Catalog(AdminClient& admin, Statistics& statistics, QStringList chosen)
        : m_admin(admin), m_statistics(statistics), m_chosen(std::move(chosen))
    {
    }

    /// `skipped` receives an error for each tenant or namespace that could not be listed while others could.
    Result<Metadata> read(const std::stop_token& stop, std::vector<Error>* skipped = nullptr);
    /// Returns the topic's current partitions, without their owners. Call before opening a socket, which would create a
    /// missing topic.
    Result<Topic> lookUp(const QString& topic, const std::stop_token& stop);
    /// The namespace assumed for a topic name that has none.
    [[nodiscard]] QString homeNamespace() const;

    void pollFirst(const QString& topic);
    [[nodiscard]] QString firstTopic() const;
    /// Drops the cached outline and the topic's partition count. Call after changing the topic.
    void forget(const QString& topic);

private:
    /// The cached part of the metadata: what seldom changes, or is costly for the brokers to report.
    struct Outline {
        QString cluster;
        QStringList namespaces;
        /// Absent if the role may not list the brokers.
        std::optional<QStringList> brokers;
        /// The non-persistent topics, by namespace: the partitioned topics, and all existing topics and partitions.
        QHash<QString, std::pair<QStringList, QStringList>> transient;
        Clock::time_point time;
    };

    struct Count {
        int partitions = 0;
        /// How many partitions were listed when the count was read. Growth changes this number, which triggers a new
        /// read.
        int listed = 0;
    };

    Result<Outline> outline(const std::stop_token& stop, std::vector<Error>& skipped);
    Result<QStringList> listNamespaces(const std::stop_token& stop, std::vector<Error>& skipped);
    Result<std::pair<QStringList, QStringList>> listTopics(const QString& path, const std::stop_token& stop);
    std::vector<Topic> assemble(const QStringList& partitioned, const QStringList& existing,
                                const std::stop_token& stop);
    void addOwners(Metadata& metadata, const std::optional<QStringList>& liveBrokers);
    std::optional<Quorums> quorumsOf(const QString& topic, const std::stop_token& stop);

    AdminClient& m_admin;
    Statistics& m_statistics;
    QStringList m_chosen;
    mutable std::mutex m_mutex;
    std::optional<Outline> m_outline;
    QHash<QString, Count> m_counts;
    QString m_firstTopic;
};

} // namespace topicscope::pulsar
