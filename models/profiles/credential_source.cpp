#include "models/profiles/credential_source.h"

#include "models/base/files.h"
#include "models/profiles/key_stores.h"

#include <QRegularExpression>

namespace topicscope {

namespace {

Result<QByteArray> pulsarToken(const Settings& settings)
{
    const QString source = settingOf(settings, "pulsar.authentication");
    if (source == "none") {
        return QByteArray();
    }
    const auto text = source == "token"
                          ? settings.value("pulsar.token")
                          : readFile(settings.value("pulsar.token.location"), 64 << 10).and_then(decodeText);
    return text.and_then([](const QString& given) -> Result<QByteArray> {
        const QString token = given.trimmed().remove(QRegularExpression("\\A(token:|Bearer )"));
        if (!token.contains(QRegularExpression("\\A[!-~]+\\z"))) {
            return invalid("The token is empty, or holds white space or a character that no token has.");
        }
        return token.toLatin1();
    });
}

Result<> checkLoginIsComplete(const Settings& settings)
{
    for (const char* key : {"sasl.username", "sasl.password", "sasl.oauthbearer.token.endpoint.url",
                            "sasl.oauthbearer.client.id", "sasl.oauthbearer.client.secret"}) {
        const SettingKind& setting = *findSettingKind(key);
        if (setting.applies(ClusterKind::Kafka, settings) && settings.value(key).isEmpty()) {
            return fail(ErrorKind::InvalidConfig,
                        QString("%1 needs a %2 (%3).")
                            .arg(settingOf(settings, "sasl.mechanism"), setting.label.toLower(), key));
        }
    }
    return {};
}

Result<Credentials> kafkaCredentials(const Settings& settings, const std::stop_token& stop)
{
    const auto tls = usesTls(settings) ? loadTls(settings, "", stop) : Tls();
    if (const auto error = firstError(tls, checkLoginIsComplete(settings))) {
        return Failure(*error);
    }
    const auto applicable = [&](const QString& key) {
        return findSettingKind(key)->applies(ClusterKind::Kafka, settings) ? settingOf(settings, key) : QString();
    };
    return Credentials{.tls = *tls,
                       .saslMechanism = applicable("sasl.mechanism"),
                       .user = applicable("sasl.username"),
                       .password = applicable("sasl.password"),
                       .oauth = {.endpoint = applicable("sasl.oauthbearer.token.endpoint.url"),
                                 .id = applicable("sasl.oauthbearer.client.id"),
                                 .secret = applicable("sasl.oauthbearer.client.secret"),
                                 .scope = applicable("sasl.oauthbearer.scope"),
                                 .extensions = applicable("sasl.oauthbearer.extensions"),
                                 .authoritiesFile = applicable("https.ca.location")},
                       .kerberosService = applicable("sasl.kerberos.service.name")};
}

Result<Credentials> pulsarCredentials(const Settings& settings, const std::stop_token& stop)
{
    const auto token = pulsarToken(settings);
    const auto tls = loadTls(settings, "", stop);
    if (const auto error = firstError(token, tls)) {
        return Failure(*error);
    }
    return Credentials{.tls = *tls, .bearerToken = *token};
}

Result<Credentials> registryCredentials(const Settings& settings, const std::stop_token& stop)
{
    const QString prefix = "schema.registry.";
    return loadTls(settings, prefix, stop).map([&](const Tls& tls) {
        return Credentials{.tls = tls,
                           .user = settings.value(prefix + "username"),
                           .password = settings.value(prefix + "password"),
                           .bearerToken = settings.value(prefix + "token").toUtf8()};
    });
}

} // namespace

Result<Credentials> loadCredentials(const Profile& profile, LoginFor service, const std::stop_token& stop)
{
    if (service == LoginFor::SchemaRegistry) {
        return registryCredentials(profile.settings, stop);
    }
    return profile.kind == ClusterKind::Pulsar ? pulsarCredentials(profile.settings, stop)
                                               : kafkaCredentials(profile.settings, stop);
}

} // namespace topicscope
