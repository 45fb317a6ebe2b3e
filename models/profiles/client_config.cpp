#include "models/profiles/client_config.h"

#include "models/base/bytes.h"
#include "models/base/files.h"
#include "models/profiles/foreign_logins.h"

#include <QDir>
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
    const QString prefix =
        key.startsWith(registryPrefix) ? registryPrefix : QString(key.startsWith("connect.") ? "connect." : "");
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

QString absolutePath(const QString& path, const QDir& folder)
{
    return (QFileInfo::exists(path) ? QDir() : folder).absoluteFilePath(path);
}

Result<> applyJaas(ClientConfig& config, const QString& text, const QDir& folder)
{
    static const QMap<QString, QString> names{{"username", "sasl.username"},
                                              {"password", "sasl.password"},
                                              {"clientid", "sasl.oauthbearer.client.id"},
                                              {"clientsecret", "sasl.oauthbearer.client.secret"},
                                              {"scope", "sasl.oauthbearer.scope"},
                                              {"servicename", "sasl.kerberos.service.name"},
                                              {"keytab", "sasl.kerberos.keytab"},
                                              {"principal", "sasl.kerberos.principal"},
                                              {"awsprofilename", "aws.profile"},
                                              // Strimzi's names.
                                              {"oauth.access.token.location", "sasl.oauthbearer.token.location"},
                                              {"oauth.client.id", "sasl.oauthbearer.client.id"},
                                              {"oauth.client.secret", "sasl.oauthbearer.client.secret"},
                                              {"oauth.scope", "sasl.oauthbearer.scope"},
                                              {"oauth.token.endpoint.uri", "sasl.oauthbearer.token.endpoint.url"}};
    static const QRegularExpression knownOption("^(ticketCache|tokenauth|aws[A-Za-z]+|oauth(\\.[a-z]+)+)$");
    static const QRegularExpression extensionName(R"(^(?:extension_|oauth\.sasl\.extension\.)(.+))");
    static const QStringList impliedOptions{"useTicketCache", "useKeyTab", "storeKey"};
    return parseJaas(text).and_then([&](QMap<QString, QString> options) -> Result<> {
        // Ignoring the role would log in as someone else.
        if (options.contains("awsRoleArn")) {
            return invalid("Topicscope does not assume the role in awsRoleArn itself.",
                           "Make a profile with that role_arn in ~/.aws/config, and name it as awsProfileName.");
        }
        if (options.value("useKeyTab").toLower() == "false") {
            options.remove("keyTab");
        }
        if (options.contains("oauth.access.token.location")) {
            config.settings.insert(tokenSourceKey, "file");
        }
        QStringList extensions;
        for (const auto& [name, value] : options.asKeyValueRange()) {
            if (const SettingKind* kind = findSettingKind(names.value(name.toLower()))) {
                config.settings.insert(kind->key,
                                       kind->type == SettingKind::Type::File ? absolutePath(value, folder) : value);
            } else if (const auto extension = extensionName.match(name); extension.hasMatch()) {
                extensions.append(extension.captured(1) + '=' + value);
            } else if (!impliedOptions.contains(name)) {
                config.ignored.append((name.contains(knownOption) ? name : "an option") + " in sasl.jaas.config");
            }
        }
        if (!extensions.isEmpty()) {
            config.settings.insert("sasl.oauthbearer.extensions", extensions.join(','));
        }
        return {};
    });
}

/// The key whose value keeps a setting from having any effect.
QString decidingKey(const SettingKind& setting, ClusterKind cluster, const Settings& settings)
{
    if (cluster == ClusterKind::Pulsar) {
        return "pulsar.authentication";
    }
    using Use = SettingKind::Use;
    const bool ofOneSource = QList{Use::Oidc, Use::Aws, Use::Azure, Use::TokenFile}.contains(setting.use);
    if (ofOneSource && findSettingKind(tokenSourceKey)->applies(cluster, settings)) {
        return tokenSourceKey;
    }
    return setting.use != SettingKind::Use::Tls && usesSasl(settings) ? "sasl.mechanism" : "security.protocol";
}

/// Takes the keys of an exported route out of the properties.
Result<NetworkRoute> takeRoute(QList<Property>& properties)
{
    return NetworkRoute::parse(takeLast(properties, "topicscope.address.map").value,
                               takeLast(properties, "topicscope.socks5").value,
                               takeLast(properties, "topicscope.ssh").value);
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
        return applyJaas(config, value, folder);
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
        config.settings.insert(key, absolutePath(value, folder));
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
    profile.route = profile.route.direct() ? route : profile.route;
    profile.colour = colour.isEmpty() ? profile.colour : colour;
    profile.bootstrapServers = profile.bootstrapServers.isEmpty() ? bootstrapServers : profile.bootstrapServers;
    profile.schemaRegistry = profile.schemaRegistry.isEmpty() ? schemaRegistry : profile.schemaRegistry;
}

Result<ClientConfig> parseClientConfig(const QString& text, const QDir& folder)
{
    if (text.startsWith(exportHeader) && text.sliced(exportHeader.size()).section('\n', 0, 0).toInt() > 2) {
        return invalid("The file was exported by a newer version of Topicscope.");
    }
    auto properties = propertiesOf(text).and_then(withPulsarLogin).and_then(withCloudLogin);
    const auto route = properties.and_then(takeRoute);
    if (!route) {
        return Failure(route.error());
    }
    ClientConfig config{.route = *route};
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
                "Replace the placeholder with the value. If you leave a secret empty, Topicscope asks for it or reads "
                "it from the environment.");
        }
        if (const auto applied = applyProperty(config, property, folder); !applied) {
            return Failure(applied.error());
        }
    }
    // Entra's scope is the resource and this ending.
    if (const QString scope = config.settings.value("sasl.oauthbearer.scope");
        config.settings.value(tokenSourceKey) == "az" && scope.startsWith("https://") && scope.endsWith("/.default")) {
        config.settings.insert("azure.resource", config.settings.take("sasl.oauthbearer.scope").section('/', 0, -2));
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
    for (const auto& [key, value] : {std::pair{"topicscope.address.map", profile.route.mapEntries().join(',')},
                                     {"topicscope.socks5", profile.route.socks5Text()},
                                     {"topicscope.ssh", profile.route.ssh}}) {
        if (!value.isEmpty()) {
            entries.insert(key, value);
        }
    }
    // An older Topicscope must refuse a file with a route, and can still read one without.
    QString text = exportHeader + (profile.route.direct() ? '1' : '2') + "\n# Secrets are left empty.\n";
    for (const auto& [key, value] : entries.asKeyValueRange()) {
        text += key + '=' + QString(value).replace('\\', "\\\\").replace('\n', "\\n").replace('\r', "\\r") + '\n';
    }
    return text.toUtf8();
}

} // namespace topicscope
