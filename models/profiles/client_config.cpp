#include "models/profiles/client_config.h"

#include "models/base/bytes.h"
#include "models/base/files.h"
#include "models/profiles/properties.h"

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QUrl>

namespace topicscope {
namespace {

constexpr qint64 mostConfigBytes = 1 << 20;
const QString registryPrefix = "schema.registry.";
const QString exportHeader = "# topicscope-connection, version ";

/// Translates another client's name for a setting into Topicscope's name.
QString ownName(const QString& key)
{
    static const QMap<QString, QString> names{
        {"metadata.broker.list", "bootstrap.servers"},
        {"webserviceurl", "bootstrap.servers"},
        {"tlstrustcertsfilepath", "ssl.ca.location"},
        {"tlscertificatefilepath", "ssl.keystore.location"},
        {"tlskeyfilepath", "ssl.key.location"},
        {"sasl.mechanisms", "sasl.mechanism"},
        {"sasl.oauthbearer.client.credentials.client.id", "sasl.oauthbearer.client.id"},
        {"sasl.oauthbearer.client.credentials.client.secret", "sasl.oauthbearer.client.secret"},
        {"ssl.truststore.location", "ssl.ca.location"},
        {"ssl.truststore.certificates", "ssl.ca.pem"},
        {"ssl.certificate.location", "ssl.keystore.location"},
        {"ssl.keystore.certificate.chain", "ssl.certificate.pem"},
        {"ssl.keystore.key", "ssl.key.pem"},
    };
    const QString prefix = key.startsWith(registryPrefix) ? registryPrefix : "";
    const QString rest = key.sliced(prefix.size());
    return prefix + names.value(rest, rest);
}

/// Parses the text in Java's or kcat's syntax. They differ in what a backslash means, and only the keys tell them
/// apart.
Result<QList<Property>> propertiesOf(const QString& text)
{
    static const QRegularExpression javaKey(
        R"(^(sasl\.jaas\.config|ssl\.truststore\.(location|type|certificates)|ssl\.keystore\.(type|key))\b)",
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression kcatKey(
        R"(^(sasl\.(username|password|mechanisms|oauthbearer\.client\.secret)|ssl\.(ca|certificate|key)\.location|metadata\.broker\.list)$)",
        QRegularExpression::CaseInsensitiveOption);
    const QList<Property> plain = parsePlainProperties(text);
    const auto has = [&](const QRegularExpression& form) {
        return std::ranges::any_of(plain, [&](const Property& each) { return each.key.contains(form); });
    };
    return has(kcatKey) && !has(javaKey) && !text.startsWith(exportHeader) ? plain : parseJavaProperties(text);
}

Result<> applyJaas(ClientConfig& config, const QString& text)
{
    static const QMap<QString, QString> names{{"username", "sasl.username"},
                                              {"password", "sasl.password"},
                                              {"clientid", "sasl.oauthbearer.client.id"},
                                              {"clientsecret", "sasl.oauthbearer.client.secret"},
                                              {"scope", "sasl.oauthbearer.scope"},
                                              {"servicename", "sasl.kerberos.service.name"},
                                              // Strimzi's names.
                                              {"oauth.client.id", "sasl.oauthbearer.client.id"},
                                              {"oauth.client.secret", "sasl.oauthbearer.client.secret"},
                                              {"oauth.scope", "sasl.oauthbearer.scope"},
                                              {"oauth.token.endpoint.uri", "sasl.oauthbearer.token.endpoint.url"}};
    static const QRegularExpression knownOption(
        "^(useKeyTab|keyTab|principal|storeKey|ticketCache|tokenauth|oauth(\\.[a-z]+)+)$");
    static const QRegularExpression extensionName(R"(^(?:extension_|oauth\.sasl\.extension\.)(.+))");
    return parseJaas(text).map([&](const QMap<QString, QString>& options) {
        QStringList extensions;
        for (const auto& [name, value] : options.asKeyValueRange()) {
            if (names.contains(name.toLower())) {
                config.settings.insert(names[name.toLower()], value);
            } else if (const auto extension = extensionName.match(name); extension.hasMatch()) {
                extensions.append(extension.captured(1) + '=' + value);
            } else if (name != "useTicketCache") {
                config.ignored.append((name.contains(knownOption) ? name : "an option") + " in sasl.jaas.config");
            }
        }
        if (!extensions.isEmpty()) {
            config.settings.insert("sasl.oauthbearer.extensions", extensions.join(','));
        }
    });
}

/// Translates the authPlugin and authParams of Pulsar's client.conf into Topicscope's properties.
Result<QList<Property>> pulsarLogin(const QString& plugin, const Property& parameters)
{
    const QString value = parameters.value.trimmed();
    const QJsonObject json = QJsonDocument::fromJson(value.toUtf8()).object();
    const auto entry = [&](const char* key, const QString& text) {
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
    return invalid("Its authPlugin is not supported.", "Use AuthenticationToken or AuthenticationTls.");
}

/// Translates the login of a Pulsar client.conf. Returns any other file's properties unchanged.
Result<QList<Property>> withPulsarLogin(QList<Property> properties)
{
    const auto takeLast = [&](const QString& key) {
        Property found;
        properties.removeIf([&](const Property& each) {
            const bool named = each.key.toLower() == key;
            found = named ? each : found;
            return named;
        });
        return found;
    };
    const Property plugin = takeLast("authplugin");
    const Property parameters = takeLast("authparams");
    if (plugin.key.isEmpty() &&
        std::ranges::none_of(properties, [](const Property& each) { return each.key.toLower() == "webserviceurl"; })) {
        return properties;
    }
    return pulsarLogin(plugin.value.trimmed(), parameters).map([&](const QList<Property>& login) {
        return login + properties;
    });
}

/// The key whose value keeps a setting from having any effect.
QString decidingKey(const SettingKind& setting, ClusterKind cluster, const Settings& settings)
{
    if (cluster == ClusterKind::Pulsar) {
        return "pulsar.authentication";
    }
    return setting.use != SettingKind::Use::Tls && usesSasl(settings) ? "sasl.mechanism" : "security.protocol";
}

/// Moves a login out of the registry's addresses, and takes the login that basic.auth.credentials.source names.
void applyRegistryLogin(ClientConfig& config, const QString& source)
{
    // A password may have an @ of its own, but no slash.
    static const QRegularExpression userInfo(R"((?<=://)([^/:]*)(?::([^/]*))?@)");
    const auto login = userInfo.match(config.schemaRegistry);
    config.schemaRegistry.remove(userInfo);
    const auto setLogin = [&](const QString& user, const QString& password) {
        config.settings.insert({{"schema.registry.username", user}, {"schema.registry.password", password}});
    };
    if (source == "SASL_INHERIT" && config.settings.contains("sasl.username")) {
        setLogin(config.settings["sasl.username"], config.settings.value("sasl.password"));
    } else if (login.hasMatch() && (source == "URL" || !config.settings.contains("schema.registry.username"))) {
        setLogin(QUrl::fromPercentEncoding(login.captured(1).toUtf8()),
                 QUrl::fromPercentEncoding(login.captured(2).toUtf8()));
    }
}

/// A fault in the registry's settings must not keep the user from the brokers.
void dropBadRegistrySettings(ClientConfig& config)
{
    if (const auto urls = parseRegistryUrls(config.schemaRegistry); !urls) {
        config.schemaRegistry.clear();
        config.ignored.append("schema.registry.url (not of the form http://host:port)");
    }
    config.settings.removeIf([&](const auto& setting) {
        const auto checked =
            setting.key().startsWith(registryPrefix) ? checkSettings({{setting.key(), setting.value()}}) : Settings();
        if (!checked) {
            config.ignored.append(QString("%1 (%2)").arg(setting.key(), checked.error().summary.chopped(1)));
        }
        return !checked;
    });
}

Result<> applyProperty(ClientConfig& config, const Property& property, const QDir& folder)
{
    // A malformed line may be a stray password, so only text that looks like a key is shown to the user.
    static const QRegularExpression keyForm(
        R"(\A(acks|debug|retries|partitioner|(tls|broker|use|web|proxy)[a-z]+|[a-z]+(\.[a-z0-9_-]+)+)\z)");
    // These keys are redundant: their values follow from the files and the other settings.
    static const QRegularExpression impliedKey(R"((store\.type|oauthbearer\.method|credentials\.source)$)");
    const QString key = ownName(property.key.toLower());
    const SettingKind* kind = findSettingKind(key);
    // People quote values as in a shell. Only a secret could have quotes of its own.
    static const QRegularExpression quoted(R"(\A(["'])(.*)\1\z)");
    const bool secret = kind && kind->type == SettingKind::Type::Secret;
    const QString value = secret ? property.value : QString(property.value).replace(quoted, "\\2");
    if (key == "sasl.jaas.config") {
        return applyJaas(config, value);
    }
    if (key == "bootstrap.servers" || key == "schema.registry.url") {
        (key == "bootstrap.servers" ? config.bootstrapServers : config.schemaRegistry) = value;
    } else if (key == "topicscope.read.only") {
        config.readOnly = value.toLower() != "false";
    } else if (key == "topicscope.colour" && profileColours.contains(value)) {
        config.colour = value;
    } else if (key.endsWith("basic.auth.user.info")) {
        config.settings.insert("schema.registry.username", value.section(':', 0, 0));
        config.settings.insert("schema.registry.password", value.section(':', 1));
    } else if (key.endsWith("bearer.auth.token")) {
        config.settings.insert("schema.registry.token", value);
    } else if (!kind && !key.contains(impliedKey)) {
        config.ignored.append(key.contains(keyForm) && !value.isEmpty() ? key : QString("line %1").arg(property.line));
    } else if (kind && key.endsWith("identification.algorithm") && value.isEmpty()) {
        config.settings.insert(key, "none");
    } else if (kind && kind->type == SettingKind::Type::File && !value.isEmpty() && value != "probe") {
        config.settings.insert(key, (QFileInfo::exists(value) ? QDir() : folder).absoluteFilePath(value));
    } else if (kind && kind->type != SettingKind::Type::File && (!value.isEmpty() || secret)) {
        config.settings.insert(key, value);
    }
    return {};
}

} // namespace

void ClientConfig::applyTo(Profile& profile) const
{
    profile.kind = kind;
    profile.settings = settings;
    profile.readOnly = profile.readOnly || readOnly;
    profile.colour = colour.isEmpty() ? profile.colour : colour;
    profile.bootstrapServers = profile.bootstrapServers.isEmpty() ? bootstrapServers : profile.bootstrapServers;
    profile.schemaRegistry = profile.schemaRegistry.isEmpty() ? schemaRegistry : profile.schemaRegistry;
}

Result<ClientConfig> parseClientConfig(const QString& text, const QDir& folder)
{
    if (text.startsWith(exportHeader) && text.sliced(exportHeader.size()).section('\n', 0, 0).toInt() > 1) {
        return invalid("It comes from a newer Topicscope.");
    }
    const auto properties = propertiesOf(text).and_then(withPulsarLogin);
    if (!properties) {
        return Failure(properties.error());
    }
    ClientConfig config;
    static const QRegularExpression placeholder(R"(\$\{\w+:)");
    QString registryLoginSource;
    for (const Property& property : *properties) {
        const QString key = ownName(property.key.toLower());
        if (key.endsWith("basic.auth.credentials.source")) {
            registryLoginSource = property.value.trimmed().toUpper();
        }
        if ((key.startsWith(registryPrefix) || key.contains(".auth.")) && property.value.contains(placeholder)) {
            config.ignored.append(QString("line %1 (config providers are not run)").arg(property.line));
            continue;
        }
        if ((key == "sasl.jaas.config" || findSettingKind(key)) && property.value.contains(placeholder)) {
            return invalid(
                QString("Line %1 has a ${…} placeholder, and config providers are not run.").arg(property.line),
                "Write the value itself. An empty secret is asked for, or read from the environment.");
        }
        if (const auto applied = applyProperty(config, property, folder); !applied) {
            return Failure(applied.error());
        }
    }
    applyRegistryLogin(config, registryLoginSource);
    dropBadRegistrySettings(config);
    return checkSettings(config.settings).map([&](const Settings& settings) {
        config.settings = settings;
        config.kind = impliedKind(settings);
        for (const SettingKind& setting : settingKinds()) {
            if (!setting.applies(config.kind, settings) && config.settings.remove(setting.key) > 0) {
                const QString decider = decidingKey(setting, config.kind, settings);
                config.ignored.append(
                    QString("%1 (unused with %2=%3)").arg(setting.key, decider, settingOf(settings, decider)));
            }
        }
        config.ignored.removeDuplicates();
        return config;
    });
}

Result<ClientConfig> readClientConfig(const QString& path, const QString& moreLines)
{
    return readFile(path, mostConfigBytes).and_then([&](const QByteArray& bytes) {
        return decodeText(bytes)
            .and_then([&](const QString& text) {
                return parseClientConfig(moreLines.isEmpty() ? text : text + "\n\n" + moreLines,
                                         QFileInfo(path).absoluteDir());
            })
            .map_error([&](Error error) {
                error.kind = ErrorKind::InvalidConfig;
                error.summary = path + ": " + error.summary;
                return error;
            });
    });
}

QByteArray exportClientConfig(const Profile& profile)
{
    Settings entries = withoutSecrets(profile.settings);
    entries.insert("bootstrap.servers", profile.bootstrapServers);
    if (profile.kind == ClusterKind::Pulsar) {
        // This key is what marks the file as one for Pulsar.
        entries.insert("pulsar.authentication", settingOf(profile.settings, "pulsar.authentication"));
    }
    entries.insert("topicscope.colour", profile.colour);
    entries.insert("topicscope.read.only", profile.readOnly ? "true" : "false");
    if (!profile.schemaRegistry.isEmpty()) {
        entries.insert("schema.registry.url", profile.schemaRegistry);
    }
    QString text = exportHeader + "1\n# Secrets are left empty.\n";
    for (const auto& [key, value] : entries.asKeyValueRange()) {
        text += key + '=' + QString(value).replace('\\', "\\\\").replace('\n', "\\n").replace('\r', "\\r") + '\n';
    }
    return text.toUtf8();
}

} // namespace topicscope
