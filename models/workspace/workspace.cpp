#include "models/workspace/workspace.h"

#include "models/base/files.h"
#include "models/base/format.h"
#include "models/formats/schema_registry.h"

#include <QCryptographicHash>
#include <QStandardPaths>

namespace topicscope {

using namespace std::chrono_literals;

namespace {

/// Names a cluster's files. Kafka's id is unique, and survives a change of address. Pulsar's is only a name.
QString fileStemOf(const Profile& profile, const Metadata& metadata)
{
    // The same address by another route may be another cluster.
    const bool unique = profile.kind == ClusterKind::Kafka && !metadata.clusterId.isEmpty();
    const QString identity =
        unique ? metadata.clusterId : profile.serversWithTunnel() + profile.route.mapEntries().join(',');
    return QCryptographicHash::hash(identity.toUtf8(), QCryptographicHash::Sha256).toHex().left(16);
}

QString clusterSettingsPath(const QString& folder, const QString& stem)
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) +
           QString("/topicscope/%1/%2.json").arg(folder, stem);
}

} // namespace

Workspace::Workspace(Connection connection, const PollOptions& options)
    : m_profile(std::move(connection.profile)), m_cluster(std::move(connection.cluster)),
      m_registry(std::move(connection.registry)), m_dialer(std::move(connection.dialer)),
      m_kafkaConnect{std::move(connection.kafkaConnect), m_cluster.sharedGate()},
      m_metadata(m_cluster, std::move(connection.metadata)), m_rates(m_cluster, m_metadata, options),
      m_storage(m_cluster, m_metadata, m_rates), m_lastWrites(m_cluster, m_metadata, m_rates),
      m_groups(m_cluster, m_metadata),
      m_acls(5s,
             [cluster = m_cluster](const std::stop_token& stop) {
                 return cluster->aclAdmin() ? cluster->aclAdmin()->listAcls(stop) : unsupported("list ACLs");
             }),
      m_subjects(10s,
                 [registry = m_registry](const std::stop_token& stop) {
                     return registry ? listSubjects(registry->client(), stop) : unsupported("list subjects");
                 }),
      m_topicConfigs(3s), m_brokerConfigs(5s), m_startOffsets(m_cluster, m_metadata),
      m_activity(m_cluster.gate().log()), m_rebalancer(m_cluster, metadata().clusterId, m_jobs),
      m_blockages(m_cluster, m_metadata), m_transactions(4s),
      m_problems(*this, clusterSettingsPath("watch", fileStemOf(m_profile, metadata()))), m_history(*this),
      m_workbench(clusterSettingsPath("workbench", fileStemOf(m_profile, metadata()))), m_adaptive(options.adaptive)
{
    setAdministrationReads();
    if (m_adaptive) {
        m_storage.pollInBackground();
    }
    if (m_adaptive && m_cluster->replicaMover()) {
        m_rebalancer.addViewer();
    }
    m_transactions.prepareEachRead([this] {
        return [cluster = m_cluster, metadata = m_metadata.metadata()](const std::stop_token& stop) {
            return readTransactions(*cluster, stop).map([&](TransactionList listed) {
                return TransactionOverview{std::move(listed), findOpenTransactions(*cluster, *metadata, stop)};
            });
        };
    });
    connect(&m_metadata, &Poller::updated, this, &Workspace::noticeRecreatedTopic);
    connect(&m_metadata, &MetadataPoller::polled, this, &Workspace::judgeOutage);
    connect(&m_rebalancer, &Rebalancer::jobEnded, this, &Workspace::refresh);
    connect(&m_rates, &Poller::updated, this, [this] {
        if (m_rates.lastSample().answered) {
            m_lastAnswer = Clock::now();
        } else if (m_dialer->outage()) {
            judgeOutage();
        }
        // Brokers that are slow to give offsets are spared metadata requests too.
        if (m_adaptive && m_metadata.chosenInterval() != m_rates.interval()) {
            m_metadata.setChosenInterval(m_rates.interval());
        }
    });
}

void Workspace::setAdministrationReads()
{
    if (m_cluster->scramAdmin()) {
        m_users.setRead([cluster = m_cluster](const std::stop_token& stop) {
            return cluster->scramAdmin()->listCredentials(stop);
        });
    }
    if (m_cluster->quotaAdmin()) {
        m_quotas.setRead(
            [cluster = m_cluster](const std::stop_token& stop) { return cluster->quotaAdmin()->listQuotas(stop); });
    }
    if (m_cluster->quorumReader()) {
        m_quorum.setRead(
            [cluster = m_cluster](const std::stop_token& stop) { return cluster->quorumReader()->readQuorum(stop); });
        m_features.setRead(
            [cluster = m_cluster](const std::stop_token& stop) { return cluster->quorumReader()->readFeatures(stop); });
    }
    if (m_kafkaConnect.client) {
        m_connectors.setRead(
            [client = m_kafkaConnect.client](const std::stop_token& stop) { return client->list(stop); });
    }
}

void Workspace::focusOnConnector(const QString& name)
{
    m_connectorDetails.setRead([client = m_kafkaConnect.client, name](const std::stop_token& stop) {
        return ConnectorDetails{client->activeTopics(name, stop), client->offsets(name, stop)};
    });
}

void Workspace::focusOnNamespace(const QString& name)
{
    m_namespacePolicies.setRead([cluster = m_cluster, name](const std::stop_token& stop) {
        ConfigEditor* editor = cluster->namespacePolicyEditor();
        return editor ? editor->readConfigs({name}, stop).front() : unsupported("read a namespace's policies");
    });
}

void Workspace::focusOnTopic(const QString& topic)
{
    if (std::exchange(m_topicInFocus, topic) != topic) {
        m_cluster->pollFirst(topic);
        turnPollersToTopic();
    }
}

void Workspace::focusOnBroker(int broker)
{
    m_brokerConfigs.setRead([cluster = m_cluster, broker](const std::stop_token& stop) {
        // Only the editor tells where each value comes from.
        if (ConfigEditor* editor = cluster->brokerConfigEditor()) {
            return editor->readConfigs({QString::number(broker)}, stop).front();
        }
        BrokerConfigReader* reader = cluster->brokerConfigReader();
        return reader ? reader->readBrokerConfigs(broker, stop) : unsupported("read a broker's configs");
    });
}

MapSource Workspace::mapSource() const
{
    return {m_metadata.metadata(), m_storage.storage(), std::make_shared<Frame>(m_rates.history().current()),
            m_storage.byteRates()};
}

QString Workspace::usualHistoryPath() const
{
    return stateFolder() + "/history/" + fileStemOf(m_profile, metadata()) + ".sqlite";
}

ReportSource Workspace::reportSource(const ReportRequest& request) const
{
    ReportSource source{.connection = m_profile.name,
                        .servers = m_profile.bootstrapServers,
                        .metadata = m_metadata.metadata(),
                        .rates = m_rates.history().current(),
                        .events = m_history.events(),
                        .historyPath = m_history.path(),
                        .masks = m_workbench.masks()};
    if (m_problems.started()) {
        source.problems = m_problems.problems();
        source.notes = m_problems.blindSpots();
        if (const double watched = toSeconds(m_problems.watchedFor());
            m_problems.warmingUp() || (watched < 120 && !m_problems.resumed())) {
            source.notes.append(QString("The cluster was watched for only %1. Detecting a stuck partition takes 30 s. "
                                        "Detecting growing lag or stopped traffic takes a minute or two.")
                                    .arg(format::duration(watched)));
        }
    }
    if (m_history.error()) {
        source.notes.append(m_history.error()->summary);
    }
    if (const WatchedGroup* group = m_groups.find(request.group)) {
        source.group = *group;
    }
    return source;
}

void Workspace::turnPollersToTopic()
{
    const Topic* found = metadata().find(m_topicInFocus);
    m_topicIdInFocus = found ? std::optional(found->id) : std::nullopt;
    m_startOffsets.setTopic(m_topicInFocus);
    m_topicConfigs.setRead([cluster = m_cluster, topic = m_topicInFocus](const std::stop_token& stop) {
        return readTopicConfigs(*cluster, topic, stop);
    });
}

void Workspace::noticeRecreatedTopic()
{
    const Topic* topic = metadata().find(m_topicInFocus);
    const auto earlierId = std::exchange(m_topicIdInFocus, topic ? std::optional(topic->id) : std::nullopt);
    if (topic && (!earlierId || !sameTopicId(*earlierId, topic->id))) {
        turnPollersToTopic();
    }
}

std::vector<Poller*> Workspace::pollersOnDemand()
{
    return {&m_groups,  &m_groups.listing(), &m_acls,          &m_subjects,  &m_topicConfigs, &m_startOffsets,
            &m_storage, &m_lastWrites,       &m_brokerConfigs, &m_blockages, &m_transactions, &m_namespacePolicies,
            &m_users,   &m_quotas,           &m_quorum,        &m_features,  &m_connectors,   &m_connectorDetails};
}

void Workspace::setInterval(Clock::duration interval)
{
    m_rates.setChosenInterval(interval);
    m_metadata.setChosenInterval(interval);
    for (Poller* poller : pollersOnDemand()) {
        poller->setChosenInterval(interval);
    }
}

void Workspace::refresh()
{
    m_metadata.refreshAfterChange();
    // The broker that answers may hear of a change a moment after the one that made it.
    for (const Clock::duration delay : {200ms, 2000ms}) {
        callAt(Clock::now() + delay, this, [this] { refreshViewed(); });
    }
}

void Workspace::refreshViewed()
{
    for (Poller* poller : pollersOnDemand()) {
        if (poller->viewed()) {
            poller->refresh();
        } else {
            poller->refreshWhenViewed();
        }
    }
    emit refreshed();
}

void Workspace::judgeOutage()
{
    std::optional<Error> outage;
    if (const auto down = m_dialer->outage(); down && (m_metadata.error() || !m_rates.lastSample().answered)) {
        outage = down;
    } else if (!m_metadata.error()) {
        m_lastAnswer = Clock::now();
    } else if (Clock::now() - m_lastAnswer > 2s + std::min<Clock::duration>(m_rates.interval(), 30s)) {
        // One frozen broker fails a metadata read too, but the others keep answering for offsets.
        outage = m_metadata.error();
    }
    if (std::exchange(m_outage, outage) != outage) {
        emit outageChanged();
    }
}

} // namespace topicscope
