#pragma once

#include "models/cluster/batch.h"
#include "models/connect/connect_client.h"

/// Each `plan` function reads what a change would replace, changes nothing, and blocks.
namespace topicscope {

/// A Connect cluster and the gate that its changes pass through. A copy keeps both alive.
struct GatedConnect {
    SharedConnect client;
    std::shared_ptr<Gate> gate;
};

/// Such as "Pause", or "Reset the offsets of".
QString actionVerb(ConnectorAction action);

Result<Batch> planConnectorAction(const GatedConnect& connect, const QStringList& names, ConnectorAction action,
                                  const std::stop_token& stop);
Result<Batch> planTaskRestarts(const GatedConnect& connect, const QString& name, const std::vector<int>& tasks,
                               const std::stop_token& stop);

/// Puts the stored secret in the place of each `hiddenValue` of an existing connector's config.
Result<ConnectorConfig> withStoredSecrets(const ConnectClient& client, ConnectorConfig config,
                                          const std::stop_token& stop);
/// Creates the connector that the config names, or else replaces its whole config. Fails with the worker's objections,
/// if it has any.
Result<Batch> planConnectorConfig(const GatedConnect& connect, const ConnectorConfig& typed, bool create,
                                  const std::stop_token& stop);

} // namespace topicscope
