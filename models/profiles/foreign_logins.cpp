#include "models/profiles/foreign_logins.h"

#include "models/profiles/settings.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QUrl>

namespace topicscope {
namespace {

/// `privateKey` is a path, a file: URL, or a data: URL that holds the key file itself.
Result<Settings> pulsarOAuthSettings(const QJsonObject& parameters)
{
    const QString key = parameters["privateKey"].toString();
    if (key.isEmpty()) {
        return invalid("authParams must be a JSON object with a privateKey.");
    }
    Settings settings{{"pulsar.authentication", "oauth2"},
                      {"pulsar.oauth2.issuer.url", parameters["issuerUrl"].toString()},
                      {"pulsar.oauth2.audience", parameters["audience"].toString()},
                      {"pulsar.oauth2.scope", parameters["scope"].toString()},
                      {"pulsar.oauth2.ca.location", parameters["trustCertsFilePath"].toString()}};
    if (key.startsWith("data:")) {
        const QByteArray content = key.section(',', 1).toUtf8();
        const bool encoded = key.section(',', 0, 0).endsWith("base64");
        const QJsonDocument client = QJsonDocument::fromJson(encoded ? QByteArray::fromBase64(content) : content);
        settings.insert({{"pulsar.oauth2.client.id", client["client_id"].toString()},
                         {"pulsar.oauth2.client.secret", client["client_secret"].toString()}});
    } else {
        settings.insert("pulsar.oauth2.key.location", key.startsWith("file:") ? QUrl(key).toLocalFile() : key);
    }
    return settings;
}

/// The token source that does the work of a Java login handler. Empty for any other class.
QString tokenSourceOfHandler(const QString& className)
{
    if (className.contains("amazon.msk.auth.iam")) {
        return "aws";
    }
    if (className.contains("GcpLoginCallbackHandler")) {
        return "gcloud";
    }
    return className.contains("azure", Qt::CaseInsensitive) ? "az" : "";
}

/// Translates the authPlugin and authParams of Pulsar's client.conf into Topicscope's properties.
Result<QList<Property>> pulsarLogin(const QString& plugin, const Property& parameters)
{
    const QString value = parameters.value.trimmed();
    const QJsonObject json = QJsonDocument::fromJson(value.toUtf8()).object();
    const auto entry = [&](const QString& key, const QString& text) {
        Property property = parameters;
        property.key = key;
        property.value = text;
        return property;
    };
    if (plugin.isEmpty()) {
        return QList{entry("pulsar.authentication", "none")};
    }
    if (plugin.endsWith("AuthenticationToken") && value.startsWith("file:")) {
        return QList{entry("pulsar.authentication", "token-file"),
                     entry("pulsar.token.location", QUrl(value).toLocalFile())};
    }
    if (plugin.endsWith("AuthenticationToken")) {
        const QString token = json["token"].toString(value.startsWith("token:") ? value.section(':', 1) : value);
        return QList{entry("pulsar.authentication", "token"), entry("pulsar.token", token)};
    }
    if (plugin.endsWith("AuthenticationTls")) {
        const auto file = [&](const QString& name) {
            return json[name].toString(QRegularExpression(name + ":([^,]*)").match(value).captured(1).trimmed());
        };
        return QList{entry("pulsar.authentication", "none"), entry("ssl.keystore.location", file("tlsCertFile")),
                     entry("ssl.key.location", file("tlsKeyFile"))};
    }
    if (plugin.endsWith("AuthenticationOAuth2")) {
        return pulsarOAuthSettings(json).map([&](const QMap<QString, QString>& settings) {
            QList<Property> entries;
            for (const auto& [key, text] : settings.asKeyValueRange()) {
                entries.append(entry(key, text));
            }
            return entries;
        });
    }
    return invalid("That authPlugin is not supported.",
                   "Use AuthenticationToken, AuthenticationTls or AuthenticationOAuth2.");
}

} // namespace

Result<QList<Property>> withPulsarLogin(QList<Property> properties)
{
    const Property plugin = takeLast(properties, "authplugin");
    const Property parameters = takeLast(properties, "authparams");
    if (plugin.key.isEmpty() &&
        std::ranges::none_of(properties, [](const Property& each) { return each.key.toLower() == "webserviceurl"; })) {
        return properties;
    }
    return pulsarLogin(plugin.value.trimmed(), parameters).map([&](const QList<Property>& login) {
        return login + properties;
    });
}

Result<QList<Property>> withCloudLogin(const QList<Property>& properties)
{
    QList<Property> translated;
    for (const Property& property : properties) {
        const QString key = property.key.toLower();
        const auto add = [&](const QString& name, const QString& value) {
            translated.append({name, value, property.line});
        };
        const QString source = key.endsWith("callback.handler.class") ? tokenSourceOfHandler(property.value) : "";
        if (!source.isEmpty()) {
            add(tokenSourceKey, source);
        } else if (key.startsWith("sasl.mechanism") && property.value.toUpper() == "AWS_MSK_IAM") {
            // The same listener takes the same signature under both mechanisms.
            add(key, "OAUTHBEARER");
            add(tokenSourceKey, "aws");
        } else if (key == "sasl.oauthbearer.token.endpoint.url" && property.value.startsWith("file:")) {
            add(tokenSourceKey, "file");
            add("sasl.oauthbearer.token.location", QUrl(property.value).toLocalFile());
        } else {
            translated.append(property);
        }
    }
    return translated;
}

} // namespace topicscope
