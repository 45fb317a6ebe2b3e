#pragma once

#include "models/connect/connector_changes.h"
#include "models/formats/codec.h"
#include "models/rates/map_cells.h"
#include "models/report/report_builder.h"
#include "models/workspace/activity_poller.h"
#include "models/workspace/blockage_poller.h"
#include "models/workspace/connection.h"
#include "models/workspace/group_poller.h"
#include "models/workspace/history_recorder.h"
#include "models/workspace/jobs.h"
#include "models/workspace/last_write_poller.h"
#include "models/workspace/problem_watcher.h"
#include "models/workspace/rate_poller.h"
#include "models/workspace/rebalancer.h"
#include "models/workspace/start_offset_poller.h"
#include "models/workspace/storage_poller.h"
#include "models/workspace/workbench.h"

namespace topicscope {

/// The coordinators' transactions, and those that are open in the partitions.
struct TransactionOverview {
    TransactionList listed;
    OpenTransactions open;
};

/// What a worker tells of one connector only when it is asked about that connector.
struct ConnectorDetails {
    Result<QStringList> topics;
    Result<std::vector<ConnectorOffset>> offsets;
};

/// One open connection, and all that a page is given: the back end with its gate, the services, a poller for each
/// subject, and the jobs. For the GUI thread.
class Workspace : public QObject {
    Q_OBJECT

public:
    explicit Workspace(Connection connection, const PollOptions& options = {});

    [[nodiscard]] const Profile& profile() const { return m_profile; }
    [[nodiscard]] const GatedCluster& cluster() const { return m_cluster; }
    [[nodiscard]] const Dialect& dialect() const { return m_cluster->dialect(); }
    /// Null if the connection has no schema registry.
    [[nodiscard]] const std::shared_ptr<SchemaRegistry>& registry() const { return m_registry; }
    /// Its client is null if the connection has no Kafka Connect.
    [[nodiscard]] const GatedConnect& kafkaConnect() const { return m_kafkaConnect; }
    [[nodiscard]] SchemaSources schemaSources() const { return {m_registry, m_cluster->topicSchemas()}; }
    [[nodiscard]] const Metadata& metadata() const { return *m_metadata.metadata(); }

    [[nodiscard]] MetadataPoller& metadataPoller() { return m_metadata; }
    [[nodiscard]] RatePoller& rates() { return m_rates; }
    [[nodiscard]] StoragePoller& storage() { return m_storage; }
    [[nodiscard]] LastWritePoller& lastWrites() { return m_lastWrites; }
    [[nodiscard]] GroupPoller& groups() { return m_groups; }
    [[nodiscard]] ValuePoller<std::vector<Acl>>& acls() { return m_acls; }
    [[nodiscard]] ValuePoller<std::vector<ScramCredential>>& users() { return m_users; }
    [[nodiscard]] ValuePoller<std::map<QString, Configs>>& quotas() { return m_quotas; }
    [[nodiscard]] ValuePoller<std::vector<QuorumNode>>& quorum() { return m_quorum; }
    [[nodiscard]] ValuePoller<std::vector<FeatureLevel>>& features() { return m_features; }
    [[nodiscard]] ValuePoller<std::vector<Connector>>& connectors() { return m_connectors; }
    /// Polls the connector in focus.
    [[nodiscard]] ValuePoller<ConnectorDetails>& connectorDetails() { return m_connectorDetails; }
    void focusOnConnector(const QString& name);
    /// Polls the namespace in focus.
    [[nodiscard]] ValuePoller<Configs>& namespacePolicies() { return m_namespacePolicies; }
    void focusOnNamespace(const QString& name);
    /// The names of the registry's subjects.
    [[nodiscard]] ValuePoller<QStringList>& subjects() { return m_subjects; }
    [[nodiscard]] ActivityPoller& activity() { return m_activity; }
    /// Polls the topic in focus.
    [[nodiscard]] ValuePoller<Configs>& topicConfigs() { return m_topicConfigs; }
    /// Polls the topic in focus.
    [[nodiscard]] StartOffsetPoller& startOffsets() { return m_startOffsets; }
    [[nodiscard]] Jobs& jobs() { return m_jobs; }
    [[nodiscard]] Workbench& workbench() { return m_workbench; }
    [[nodiscard]] Rebalancer& rebalancer() { return m_rebalancer; }
    [[nodiscard]] BlockagePoller& blockages() { return m_blockages; }
    [[nodiscard]] ValuePoller<TransactionOverview>& transactions() { return m_transactions; }
    /// These two do nothing until they are started.
    [[nodiscard]] ProblemWatcher& problems() { return m_problems; }
    [[nodiscard]] HistoryRecorder& history() { return m_history; }
    /// Where this cluster's history is kept, whichever connection or program records it.
    [[nodiscard]] QString usualHistoryPath() const;
    [[nodiscard]] ReportSource reportSource(const ReportRequest& request) const;
    /// Polls the broker in focus.
    [[nodiscard]] ValuePoller<Configs>& brokerConfigs() { return m_brokerConfigs; }
    void focusOnBroker(int broker);
    /// The metadata, the sizes and the rates as they are now, for a worker to draw.
    [[nodiscard]] MapSource mapSource() const;

    /// Names the topic on screen. Its rates are polled first, and the pollers for one topic turn to it.
    void focusOnTopic(const QString& topic);
    /// No poller that asks the cluster reads more often than this.
    void setInterval(Clock::duration interval);
    /// Reads the metadata and every viewed subject again now, as after a change.
    void refresh();

    /// When a broker last answered.
    [[nodiscard]] Clock::time_point lastAnswer() const { return m_lastAnswer; }
    /// Why the whole cluster does not answer, while that is so.
    [[nodiscard]] const std::optional<Error>& outage() const { return m_outage; }
    /// True if the error only repeats the outage, which the window already shows above every page.
    [[nodiscard]] bool outageExplains(const Error& error) const { return m_outage && error.isSilence(); }

signals:
    void outageChanged();
    /// When `refresh` has the subjects read again.
    void refreshed();

private:
    /// The pollers that read only while a page views them, or more often then.
    [[nodiscard]] std::vector<Poller*> pollersOnDemand();
    void setAdministrationReads();
    void turnPollersToTopic();
    void noticeRecreatedTopic();
    void refreshViewed();
    void judgeOutage();

    Profile m_profile;
    GatedCluster m_cluster;
    std::shared_ptr<SchemaRegistry> m_registry;
    SharedDialer m_dialer;
    GatedConnect m_kafkaConnect;
    MetadataPoller m_metadata;
    RatePoller m_rates;
    StoragePoller m_storage;
    LastWritePoller m_lastWrites;
    GroupPoller m_groups;
    ValuePoller<std::vector<Acl>> m_acls;
    ValuePoller<QStringList> m_subjects;
    ValuePoller<Configs> m_topicConfigs;
    ValuePoller<Configs> m_brokerConfigs;
    ValuePoller<Configs> m_namespacePolicies{std::chrono::seconds(5)};
    ValuePoller<std::vector<ScramCredential>> m_users{std::chrono::seconds(5)};
    ValuePoller<std::map<QString, Configs>> m_quotas{std::chrono::seconds(5)};
    ValuePoller<std::vector<QuorumNode>> m_quorum{std::chrono::seconds(2)};
    ValuePoller<std::vector<FeatureLevel>> m_features{std::chrono::seconds(10)};
    ValuePoller<std::vector<Connector>> m_connectors{std::chrono::seconds(3)};
    ValuePoller<ConnectorDetails> m_connectorDetails{std::chrono::seconds(5)};
    StartOffsetPoller m_startOffsets;
    ActivityPoller m_activity;
    Jobs m_jobs;
    Rebalancer m_rebalancer;
    BlockagePoller m_blockages;
    ValuePoller<TransactionOverview> m_transactions;
    ProblemWatcher m_problems;
    /// After the pollers, whose figures it writes once more when it is destroyed.
    HistoryRecorder m_history;
    Workbench m_workbench;
    bool m_adaptive;
    QString m_topicInFocus;
    /// Absent while the topic is not listed.
    std::optional<QString> m_topicIdInFocus;
    Clock::time_point m_lastAnswer = Clock::now();
    std::optional<Error> m_outage;
};

} // namespace topicscope
