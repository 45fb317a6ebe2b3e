#pragma once

#include "models/connect/connector.h"

#include <QJsonObject>

namespace topicscope {

namespace limits {
constexpr qint64 connectorConfigBytes = 4 << 20;
} // namespace limits

/// Reads a connector's config from JSON, flat or as {"name": …, "config": {…}}, or from a properties file.
Result<ConnectorConfig> parseConnectorConfig(const QString& text);
QJsonObject configJson(const ConnectorConfig& config);
/// As indented JSON.
QString connectorConfigText(const ConnectorConfig& config);

} // namespace topicscope
