#include "models/connect/config_text.h"

#include "models/profiles/properties.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace topicscope {
namespace {

Result<ConnectorConfig> configOfJson(const QString& text)
{
    const QByteArray bytes = text.toUtf8();
    QJsonParseError error;
    const QJsonObject whole = QJsonDocument::fromJson(bytes, &error).object();
    if (error.error != QJsonParseError::NoError) {
        return invalid(QString("The JSON is not valid on line %1: %2.")
                           .arg(bytes.left(error.offset).count('\n') + 1)
                           .arg(error.errorString()));
    }
    QJsonObject entries = whole["config"].isObject() ? whole["config"].toObject() : whole;
    if (whole.contains("name")) {
        if (entries.contains("name") && entries.value("name") != whole["name"]) {
            return invalid("The config gives the connector two different names.");
        }
        entries["name"] = whole["name"];
    }
    ConnectorConfig config;
    for (const QString& key : entries.keys()) {
        const QJsonValue value = entries.value(key);
        if (value.isArray() || value.isObject() || value.isNull()) {
            return invalid(QString("The value of %1 must be a string, a number or a boolean.").arg(key),
                           "Write a list as one comma-separated string.");
        }
        config[key] = value.toVariant().toString();
    }
    return config;
}

} // namespace

Result<ConnectorConfig> parseConnectorConfig(const QString& text)
{
    if (text.size() > limits::connectorConfigBytes) {
        return invalid("A connector's config may have 4 MiB at most.");
    }
    if (text.trimmed().startsWith('[')) {
        return invalid("Give one connector's config as a JSON object, and not a list.");
    }
    if (text.trimmed().startsWith('{')) {
        return configOfJson(text);
    }
    return parseJavaProperties(text).and_then([](const QList<Property>& properties) -> Result<ConnectorConfig> {
        ConnectorConfig config;
        for (const Property& property : properties) {
            if (property.key.startsWith('{')) {
                return invalid("There is other text before the JSON, such as a comment. Remove it.");
            }
            config[property.key] = property.value;
        }
        return config;
    });
}

QJsonObject configJson(const ConnectorConfig& config)
{
    QJsonObject object;
    for (const auto& [key, value] : config.asKeyValueRange()) {
        object[key] = value;
    }
    return object;
}

QString connectorConfigText(const ConnectorConfig& config)
{
    return QJsonDocument(configJson(config)).toJson();
}

} // namespace topicscope
