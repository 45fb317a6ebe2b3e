#pragma once

#include "models/pulsar/statistics.h"

namespace topicscope::pulsar {

/// Lists tenants, namespaces and topics, none of which loads a topic. Thread-safe.
class Catalog {
public:
    static constexpr int mostNamespaces = 1000;

    /// `chosen` holds tenants and namespaces. Without any, all are listed.
    Catalog(AdminClient& admin, Statistics& statistics, QStringList chosen)
        : m_admin(admin), m_statistics(statistics), m_chosen(std::move(chosen))
    {
    }

    /// `skipped` is told of the tenants and namespaces that could not be listed, while others could.
    Result<Metadata> read(const std::stop_token& stop, std::vector<Error>* skipped = nullptr);
    /// Its partitions as of now, without their owners. A socket opened on a missing topic would create it.
    Result<Topic> lookUp(const QString& topic, const std::stop_token& stop);
    /// Where a topic lies that is named without a namespace.
    [[nodiscard]] QString homeNamespace() const;

    void pollFirst(const QString& topic);
    [[nodiscard]] QString firstTopic() const;
    /// Has the slow-changing parts read again, after a change to the topic.
    void forget(const QString& topic);

private:
    /// What seldom changes, or costs the brokers more to tell.
    struct Outline {
        QString cluster;
        QStringList namespaces;
        /// Absent if the role may not list them.
        std::optional<QStringList> brokers;
        /// By namespace: the partitioned ones, and all that exist.
        QHash<QString, std::pair<QStringList, QStringList>> transient;
        Clock::time_point time;
    };

    struct Count {
        int partitions = 0;
        /// How many of them were listed then. Growth adds to the list, which is when to ask again.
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
