#pragma once

#include "models/cluster/permit.h"
#include "models/connect/secrets.h"
#include "models/net/http.h"

#include <QJsonValue>

#include <mutex>

namespace topicscope {

enum class ConnectorAction { Pause, Resume, Stop, Restart, RestartFailed, ResetOffsets, Delete };

/// The REST API of a Kafka Connect cluster. Calls block, and may come from any thread.
class ConnectClient {
public:
    ConnectClient(const QUrl& address, Access access);

    [[nodiscard]] QString address() const { return m_address; }

    /// Asks once whether a worker answers, and takes the login.
    [[nodiscard]] Result<> check(const std::stop_token& stop) const;
    /// Sorted by name.
    Result<std::vector<Connector>> list(const std::stop_token& stop) const;
    Result<Connector> describe(const QString& name, const std::stop_token& stop) const;
    /// The topics that the connector has used since it was created, sorted.
    Result<QStringList> activeTopics(const QString& name, const std::stop_token& stop) const;
    /// Needs Connect 3.5.
    Result<std::vector<ConnectorOffset>> offsets(const QString& name, const std::stop_token& stop) const;
    /// The classes of the installed connector plugins, sorted.
    Result<QStringList> plugins(const std::stop_token& stop) const;
    /// Changes nothing. Keys with errors come first, and then the required keys.
    Result<std::vector<ConfigVerdict>> validate(const ConnectorConfig& config, const std::stop_token& stop) const;

    /// The config with its secrets, which must be neither shown nor logged.
    Result<ConnectorConfig> secretConfig(const QString& name, const std::stop_token& stop) const;
    [[nodiscard]] ConnectorSecrets secretsOf(const ConnectorConfig& config, const std::stop_token& stop) const;

    Result<> act(const Permit& permit, const QString& name, ConnectorAction action, const std::stop_token& stop) const;
    Result<> restartTask(const Permit& permit, const QString& name, int task, const std::stop_token& stop) const;
    /// Fails if a connector of the config's name exists.
    Result<> create(const Permit& permit, const ConnectorConfig& config, const std::stop_token& stop) const;
    Result<> update(const Permit& permit, const ConnectorConfig& config, const std::stop_token& stop) const;

private:
    /// Tries again while the workers rebalance.
    Result<QJsonValue> call(const QByteArray& method, const QString& path, const QJsonValue& body,
                            const std::stop_token& stop) const;
    Result<QJsonValue> callOnce(const HttpRequest& request, const std::stop_token& stop) const;
    Result<> changeConnector(const QByteArray& method, const QString& name, const QString& route,
                             const std::stop_token& stop) const;
    Result<QSet<QString>> passwordKeysOf(const QString& className, const std::stop_token& stop) const;
    [[nodiscard]] Connector connectorOf(const QJsonValue& status, const QJsonValue& config,
                                        const std::stop_token& stop) const;

    QString m_address;
    Access m_access;
    mutable std::mutex m_mutex;
    /// By plugin class, the keys that it declares as passwords.
    mutable QHash<QString, QSet<QString>> m_passwordKeys;
};

using SharedConnect = std::shared_ptr<const ConnectClient>;

} // namespace topicscope
