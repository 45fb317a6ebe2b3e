#include "models/profiles/settings.h"

#include "models/base/bytes.h"

#include <QRegularExpression>
#include <QUrl>

namespace topicscope {
namespace {

using Type = SettingKind::Type;
using Use = SettingKind::Use;

void addTlsKinds(std::vector<SettingKind>& kinds, const QString& prefix, Use use)
{
    const auto add = [&](const char* key, const char* label, Type type, const char* hint = "") {
        kinds.push_back({prefix + key, label, type, use, {}, hint});
    };
    add("ssl.ca.location", "Trusted CAs", Type::File, "PEM, PKCS#12 or JKS. Default: system CAs");
    add("ssl.ca.pem", "Trusted CAs, inline", Type::Pem);
    add("ssl.truststore.password", "Trust store password", Type::Secret);
    add("ssl.keystore.location", "Client certificate", Type::File, "For mutual TLS: PEM, PKCS#12 or JKS");
    add("ssl.certificate.pem", "Client certificate, inline", Type::Pem);
    add("ssl.keystore.password", "Key store password", Type::Secret);
    add("ssl.key.location", "Client key", Type::File, "PEM, if the key is in a separate file");
    add("ssl.key.pem", "Client key, inline", Type::Secret);
    add("ssl.key.password", "Key password", Type::Secret);
    kinds.push_back({prefix + "ssl.endpoint.identification.algorithm", "Host name check", Type::Choice, use,
                     QStringList{"https", "none"}});
}

std::vector<SettingKind> everyKind()
{
    std::vector<SettingKind> kinds{
        {"security.protocol",
         "Protocol",
         Type::Choice,
         Use::Always,
         {"PLAINTEXT", "SSL", "SASL_SSL", "SASL_PLAINTEXT"}},
        {"sasl.mechanism",
         "Mechanism",
         Type::Choice,
         Use::Sasl,
         {"GSSAPI", "PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "OAUTHBEARER"}},
        {"sasl.username", "User", Type::Text, Use::Password},
        {"sasl.password", "Password", Type::Secret, Use::Password, {}, "Leave empty to be asked each time"},
        {tokenSourceKey, "Token from", Type::Choice, Use::Bearer, {"endpoint", "aws", "gcloud", "az", "file"}},
        {"aws.region", "Region", Type::Text, Use::Aws, {}, "Default: from the broker names or your AWS config"},
        {"aws.profile", "AWS profile", Type::Text, Use::Aws, {}, "Default: environment keys, or the default profile"},
        {"azure.resource", "Resource", Type::Url, Use::Azure, {}, "Default: https://<first bootstrap host>"},
        {"sasl.oauthbearer.token.location", "Token file", Type::File, Use::TokenFile},
        {"sasl.oauthbearer.token.endpoint.url", "Token endpoint", Type::Url, Use::Oidc, {}, "https://host/path"},
        {"sasl.oauthbearer.client.id", "Client id", Type::Text, Use::Oidc},
        {"sasl.oauthbearer.client.secret",
         "Client secret",
         Type::Secret,
         Use::Oidc,
         {},
         "Leave empty to be asked each time"},
        {"sasl.oauthbearer.scope", "Scope", Type::Text, Use::Oidc},
        {"sasl.oauthbearer.extensions", "Extensions", Type::Text, Use::Bearer, {}, "name=value,name=value"},
        {"https.ca.location", "Endpoint's CAs", Type::File, Use::Oidc, {}, "PEM. Default: system CAs"},
        {"sasl.kerberos.service.name", "Service name", Type::Text, Use::Kerberos, {}, "kafka"},
        {"sasl.kerberos.keytab", "Keytab", Type::File, Use::Kerberos, {}, "Leave empty to use the ticket from kinit"},
        {"sasl.kerberos.principal", "Principal", Type::Text, Use::Kerberos, {}, "With a keytab: name@REALM"},
        {"pulsar.authentication",
         "Authentication",
         Type::Choice,
         Use::Pulsar,
         {"none", "token", "token-file", "oauth2"}},
        {"pulsar.token", "Token", Type::Secret, Use::PulsarToken, {}, "Leave empty to be asked each time"},
        {"pulsar.token.location", "Token file", Type::File, Use::PulsarTokenFile},
        {"pulsar.oauth2.issuer.url", "Issuer", Type::Url, Use::PulsarOAuth, {}, "https://host/path"},
        {"pulsar.oauth2.audience", "Audience", Type::Text, Use::PulsarOAuth},
        {"pulsar.oauth2.scope", "Scope", Type::Text, Use::PulsarOAuth},
        {"pulsar.oauth2.key.location",
         "Key file",
         Type::File,
         Use::PulsarOAuth,
         {},
         "JSON with client_id and client_secret"},
        {"pulsar.oauth2.client.id", "Or a client id", Type::Text, Use::PulsarOAuth},
        {"pulsar.oauth2.client.secret", "Client secret", Type::Secret, Use::PulsarOAuth},
        {"pulsar.oauth2.ca.location", "Issuer's CAs", Type::File, Use::PulsarOAuth, {}, "PEM. Default: system CAs"},
        {"pulsar.trusted.hosts",
         "Trusted brokers",
         Type::Text,
         Use::Pulsar,
         {},
         "Other hosts to send credentials to, e.g. *.example.com"},
        {"pulsar.namespaces",
         "Namespaces",
         Type::Text,
         Use::Pulsar,
         {},
         "tenant or tenant/namespace, comma-separated. Default: all"},
    };
    addTlsKinds(kinds, "", Use::Tls);
    kinds.push_back({connectUrlKey, "URL", Type::Url, Use::Connect, {}, "Optional: http://host:8083"});
    for (const auto& [prefix, use] :
         {std::pair<QString, Use>{"schema.registry.", Use::Registry}, {"connect.", Use::Connect}}) {
        kinds.push_back({prefix + "username", "User", Type::Text, use});
        kinds.push_back({prefix + "password", "Password", Type::Secret, use});
        kinds.push_back({prefix + "token", "Or a bearer token", Type::Secret, use});
        addTlsKinds(kinds, prefix, use);
    }
    return kinds;
}

/// Errors quote the value only for a choice: any other value may be a misplaced secret.
Result<QString> checkValue(const SettingKind& kind, const QString& value)
{
    static const QRegularExpression controls(R"([\x00-\x1f])");
    static const QRegularExpression serviceName(R"(\A[\w.-]*\z)");
    if (kind.type == Type::Choice) {
        const auto found =
            std::ranges::find(kind.choices, value.toUpper(), [](const QString& each) { return each.toUpper(); });
        if (found == kind.choices.end()) {
            return invalid(QString("%1 cannot be '%2'.")
                               .arg(kind.key, value.section(QRegularExpression("[^\\w-]"), 0, 0).left(30)),
                           "Supported: " + kind.choices.join(", ") + '.');
        }
        return *found;
    }
    if (!kind.key.endsWith(".pem") && value.contains(controls)) {
        return invalid(kind.key + " holds a line break or another control character.");
    }
    const QUrl url(value, QUrl::StrictMode);
    if (kind.type == Type::Url &&
        (url.host().isEmpty() || !url.userInfo().isEmpty() || (url.scheme() != "https" && url.scheme() != "http"))) {
        return invalid(kind.key + " must be an http or https address, without a user or a password.");
    }
    if (kind.key == "aws.profile" && value.startsWith('-')) {
        return invalid("aws.profile may not begin with '-'.");
    }
    if ((kind.key == "sasl.kerberos.service.name" || kind.key == "aws.region") && !value.contains(serviceName)) {
        return invalid(kind.key + " may hold only letters, digits, '.', '_' and '-'.");
    }
    if (kind.type == Type::Pem && value.contains("PRIVATE KEY")) {
        return invalid(kind.key + " holds a private key, which would be saved unencrypted.",
                       "Put the key in ssl.key.pem.");
    }
    return value;
}

} // namespace

bool SettingKind::applies(ClusterKind cluster, const Settings& settings) const
{
    if (cluster == ClusterKind::Pulsar) {
        const QString authentication = settingOf(settings, "pulsar.authentication");
        return use == Use::Pulsar || use == Use::Tls || (use == Use::PulsarToken && authentication == "token") ||
               (use == Use::PulsarTokenFile && authentication == "token-file") ||
               (use == Use::PulsarOAuth && authentication == "oauth2");
    }
    const QString mechanism = usesSasl(settings) ? settingOf(settings, "sasl.mechanism") : "";
    const QString tokenSource = mechanism == "OAUTHBEARER" ? settingOf(settings, tokenSourceKey) : "";
    switch (use) {
    case Use::Sasl:
        return usesSasl(settings);
    case Use::Password:
        return mechanism == "PLAIN" || mechanism.startsWith("SCRAM");
    case Use::Bearer:
        return mechanism == "OAUTHBEARER";
    case Use::Oidc:
        return tokenSource == "endpoint";
    case Use::Aws:
        return tokenSource == "aws";
    case Use::Azure:
        return tokenSource == "az";
    case Use::TokenFile:
        return tokenSource == "file";
    case Use::Kerberos:
        return mechanism == "GSSAPI";
    case Use::Tls:
        return usesTls(settings);
    default:
        return use == Use::Always || use == Use::Registry || use == Use::Connect;
    }
}

QString SettingKind::variable() const
{
    return "TOPICSCOPE_" + key.toUpper().replace('.', '_');
}

std::span<const SettingKind> settingKinds()
{
    static const std::vector<SettingKind> kinds = everyKind();
    return kinds;
}

const SettingKind* findSettingKind(const QString& key)
{
    const auto found = std::ranges::find(settingKinds(), key, &SettingKind::key);
    return found == settingKinds().end() ? nullptr : &*found;
}

QString settingOf(const Settings& settings, const QString& key)
{
    return settings.value(key, findSettingKind(key)->choices.value(0));
}

ClusterKind impliedKind(const Settings& settings)
{
    return settings.contains("pulsar.authentication") ? ClusterKind::Pulsar : ClusterKind::Kafka;
}

bool usesTls(const Settings& settings)
{
    return settingOf(settings, "security.protocol").endsWith("SSL");
}

bool usesSasl(const Settings& settings)
{
    return settingOf(settings, "security.protocol").startsWith("SASL");
}

QString loginProgram(const Settings& settings)
{
    const QString source = settingOf(settings, tokenSourceKey);
    const bool applies = findSettingKind(tokenSourceKey)->applies(ClusterKind::Kafka, settings);
    return applies && source != "endpoint" && source != "file" ? source : QString();
}

QString securityText(ClusterKind cluster, const Settings& settings, bool encrypted)
{
    QStringList parts{encrypted ? "TLS" : "Not encrypted"};
    if (encrypted && (settings.contains("ssl.keystore.location") || settings.contains("ssl.certificate.pem"))) {
        parts.append("client certificate");
    }
    if (encrypted && settingOf(settings, "ssl.endpoint.identification.algorithm") == "none") {
        parts.append("host name not checked");
    }
    if (usesSasl(settings)) {
        const bool named =
            findSettingKind("sasl.username")->applies(cluster, settings) && settings.contains("sasl.username");
        parts.append(settingOf(settings, "sasl.mechanism") + (named ? " as " + settings["sasl.username"] : ""));
    }
    if (const QString program = loginProgram(settings); !program.isEmpty()) {
        parts.back() += " from " + program;
    }
    if (const QString login = settingOf(settings, "pulsar.authentication"); login != "none") {
        parts.append(login == "oauth2" ? "OAuth2" : "token");
    }
    return parts.join(", ");
}

Result<Settings> checkSettings(Settings settings)
{
    for (auto&& [key, value] : settings.asKeyValueRange()) {
        const SettingKind* kind = findSettingKind(key);
        const auto checked =
            kind ? checkValue(*kind, value) : invalid(QString("The setting '%1' is not allowed.").arg(key));
        if (!checked) {
            return Failure(checked.error());
        }
        value = *checked;
    }
    return settings;
}

Settings secretsOf(const Settings& settings)
{
    Settings secrets;
    for (const SettingKind& kind : settingKinds()) {
        if (kind.type == Type::Secret && !settings.value(kind.key).isEmpty()) {
            secrets.insert(kind.key, settings[kind.key]);
        }
    }
    return secrets;
}

Settings withoutSecrets(Settings settings)
{
    for (const QString& key : secretsOf(settings).keys()) {
        settings[key].clear();
    }
    return settings;
}

std::vector<const SettingKind*> missingSecrets(ClusterKind cluster, const Settings& settings)
{
    std::vector<const SettingKind*> missing;
    for (const SettingKind& kind : settingKinds()) {
        const bool needed = settings.contains(kind.key) || kind.use == Use::Password ||
                            (kind.use == Use::Oidc && settings.contains("sasl.oauthbearer.token.endpoint.url")) ||
                            kind.use == Use::PulsarToken ||
                            (kind.use == Use::PulsarOAuth && !settings.contains("pulsar.oauth2.key.location")) ||
                            (kind.key == "schema.registry.password" && settings.contains("schema.registry.username")) ||
                            (kind.key == "connect.password" && settings.contains("connect.username"));
        if (kind.type == Type::Secret && needed && kind.applies(cluster, settings) &&
            settings.value(kind.key).isEmpty()) {
            missing.push_back(&kind);
        }
    }
    return missing;
}

} // namespace topicscope
