#include "models/profiles/credential_source.h"

#include "models/base/files.h"
#include "models/net/logins/issued_tokens.h"
#include "models/net/logins/keytab.h"
#include "models/net/logins/msk_token.h"
#include "models/net/logins/oauth.h"
#include "models/profiles/key_stores.h"

namespace topicscope {

namespace {

Result<SharedTokens> pulsarOAuthTokens(const Settings& settings, const SharedDialer& dialer)
{
    const auto setting = [&](const char* name) { return settings.value(QString("pulsar.oauth2.") + name); };
    const auto keyFile =
        setting("key.location").isEmpty() ? QJsonObject() : readJsonFile(setting("key.location"), 64 << 10);
    return keyFile.and_then([&](const QJsonObject& key) -> Result<SharedTokens> {
        const OAuthClient client{.issuer = settings.value("pulsar.oauth2.issuer.url", key["issuer_url"].toString()),
                                 .id = key["client_id"].toString(setting("client.id")),
                                 .secret = key["client_secret"].toString(setting("client.secret")),
                                 .scope = setting("scope"),
                                 .audience = setting("audience"),
                                 .authoritiesFile = setting("ca.location")};
        if (client.issuer.isEmpty() || client.id.isEmpty() || client.secret.isEmpty()) {
            return fail(ErrorKind::InvalidConfig, "OAuth2 needs an issuer, a client id and a client secret.", {},
                        "A key file can supply the id and the secret, as client_id and client_secret.");
        }
        return oauthTokens(client, dialer);
    });
}

Result<SharedTokens> pulsarTokens(const Settings& settings, const SharedDialer& dialer)
{
    const QString source = settingOf(settings, "pulsar.authentication");
    if (source == "token") {
        return cleanToken(settings.value("pulsar.token")).map(fixedToken);
    }
    if (source == "token-file") {
        return fileTokens(settings.value("pulsar.token.location"));
    }
    return source == "oauth2" ? pulsarOAuthTokens(settings, dialer) : nullptr;
}

Result<SharedTokens> awsTokens(const Settings& settings, const QString& host)
{
    const QString profile = settings.value("aws.profile");
    QString region = settings.value("aws.region");
    region = region.isEmpty() ? regionOfMskHost(host) : region;
    region = region.isEmpty() ? configuredAwsRegion(profile) : region;
    if (region.isEmpty()) {
        return fail(ErrorKind::InvalidConfig,
                    QString("The AWS region cannot be determined from the host name %1.").arg(host), {},
                    "Set aws.region in the security settings, or AWS_REGION.");
    }
    return mskTokens(region, profile);
}

Result<SharedTokens> kafkaTokens(const Profile& profile, const SharedDialer& dialer)
{
    const Settings& settings = profile.settings;
    if (!findSettingKind(tokenSourceKey)->applies(ClusterKind::Kafka, settings)) {
        return nullptr;
    }
    const QString source = settingOf(settings, tokenSourceKey);
    const QString host = profile.firstServer().value_or(QString()).section(':', 0, -2);
    if (source == "aws") {
        return awsTokens(settings, host);
    }
    if (source == "gcloud") {
        return googleTokens();
    }
    if (source == "az") {
        return azureTokens(settings.value("azure.resource", "https://" + host));
    }
    if (source == "file") {
        return fileTokens(settings.value("sasl.oauthbearer.token.location"));
    }
    return oauthTokens({.endpoint = settings.value("sasl.oauthbearer.token.endpoint.url"),
                        .id = settings.value("sasl.oauthbearer.client.id"),
                        .secret = settings.value("sasl.oauthbearer.client.secret"),
                        .scope = settings.value("sasl.oauthbearer.scope"),
                        .authoritiesFile = settings.value("https.ca.location")},
                       dialer);
}

Result<> checkLoginIsComplete(const Settings& settings)
{
    for (const char* key :
         {"sasl.username", "sasl.password", "sasl.oauthbearer.token.endpoint.url", "sasl.oauthbearer.client.id",
          "sasl.oauthbearer.client.secret", "sasl.oauthbearer.token.location"}) {
        const SettingKind& setting = *findSettingKind(key);
        if (setting.applies(ClusterKind::Kafka, settings) && settings.value(key).isEmpty()) {
            return fail(
                ErrorKind::InvalidConfig,
                QString("%1 needs a %2 (%3).").arg(settingOf(settings, "sasl.mechanism"), setting.label.toLower(), key),
                {},
                setting.type == SettingKind::Type::Url ? "Topicscope does not run custom login callback handlers. For "
                                                         "a cloud's login or a token file, set " +
                                                             tokenSourceKey + " to aws, gcloud, az or file."
                                                       : "");
        }
    }
    return {};
}

Result<Credentials> kafkaCredentials(const Profile& profile, const SharedDialer& dialer, const std::stop_token& stop)
{
    const Settings& settings = profile.settings;
    const auto tls = usesTls(settings) ? loadTls(settings, "", stop) : Tls();
    const auto tokens = checkLoginIsComplete(settings).and_then([&] { return kafkaTokens(profile, dialer); });
    if (const auto error = firstError(tls, tokens)) {
        return Failure(*error);
    }
    const auto applicable = [&](const QString& key) {
        return findSettingKind(key)->applies(ClusterKind::Kafka, settings) ? settingOf(settings, key) : QString();
    };
    const QString keytab = applicable("sasl.kerberos.keytab");
    const QString principal = applicable("sasl.kerberos.principal");
    if (!keytab.isEmpty() && principal.isEmpty()) {
        return fail(ErrorKind::InvalidConfig, "A keytab needs a principal (sasl.kerberos.principal).", {},
                    "To list the keytab's principals, run: klist -k " + keytab);
    }
    return Credentials{.tls = *tls,
                       .saslMechanism = applicable("sasl.mechanism"),
                       .user = applicable("sasl.username"),
                       .password = applicable("sasl.password"),
                       .tokens = *tokens,
                       .saslExtensions = applicable("sasl.oauthbearer.extensions"),
                       .kerberosService = applicable("sasl.kerberos.service.name"),
                       .keytab = keytab.isEmpty() ? nullptr : std::make_shared<Keytab>(keytab, principal)};
}

Result<Credentials> pulsarCredentials(const Settings& settings, const SharedDialer& dialer, const std::stop_token& stop)
{
    const auto tokens = pulsarTokens(settings, dialer);
    const auto tls = loadTls(settings, "", stop);
    if (const auto error = firstError(tokens, tls)) {
        return Failure(*error);
    }
    return Credentials{.tls = *tls, .tokens = *tokens};
}

Result<Credentials> httpCredentials(const Settings& settings, const QString& prefix, const std::stop_token& stop)
{
    return loadTls(settings, prefix, stop).map([&](const Tls& tls) {
        return Credentials{.tls = tls,
                           .user = settings.value(prefix + "username"),
                           .password = settings.value(prefix + "password"),
                           .tokens = fixedToken(settings.value(prefix + "token").toUtf8())};
    });
}

} // namespace

Result<Credentials> loadCredentials(const Profile& profile, LoginFor service, const SharedDialer& dialer,
                                    const std::stop_token& stop)
{
    if (service != LoginFor::Brokers) {
        return httpCredentials(profile.settings, service == LoginFor::Connect ? "connect." : "schema.registry.", stop);
    }
    return profile.kind == ClusterKind::Pulsar ? pulsarCredentials(profile.settings, dialer, stop)
                                               : kafkaCredentials(profile, dialer, stop);
}

} // namespace topicscope
