#include "models/workspace/connection.h"

#include "models/connect/connect_client.h"
#include "models/formats/schema_registry.h"
#include "models/kafka/kafka_connector.h"
#include "models/net/routes/route_dialer.h"
#include "models/profiles/credential_source.h"
#include "models/pulsar/pulsar_connector.h"

namespace topicscope {

namespace {

Result<Contact> contactBrokers(const Profile& profile, const SharedDialer& dialer, const ConnectOptions& options,
                               const std::stop_token& stop)
{
    const auto credentials = loadCredentials(profile, LoginFor::Brokers, dialer, stop);
    const auto token = credentials && credentials->tokens ? credentials->tokens->token(stop) : Token();
    if (const auto error = firstError(credentials, token)) {
        return Failure(*error);
    }
    if (credentials->tokens) {
        options.passed(QString("Token: from %1.").arg(credentials->tokens->origin()));
    }
    const Access access{dialer, *credentials};
    return profile.kind == ClusterKind::Pulsar ? pulsar::connect(profile, access, options.passed, stop)
                                               : kafka::connect(profile, access, options.purpose, options.passed, stop);
}

} // namespace

Result<std::shared_ptr<SchemaRegistry>> registryOf(const Profile& profile, const SharedDialer& dialer,
                                                   const std::stop_token& stop)
{
    return parseRegistryUrls(profile.schemaRegistry)
        .and_then([&](const QList<QUrl>& urls) -> Result<std::shared_ptr<SchemaRegistry>> {
            if (urls.isEmpty()) {
                return nullptr;
            }
            return loadCredentials(profile, LoginFor::SchemaRegistry, dialer, stop)
                .map([&](const Credentials& credentials) {
                    return std::make_shared<SchemaRegistry>(urls, Access{dialer, credentials});
                });
        });
}

Result<SharedConnect> kafkaConnectOf(const Profile& profile, const SharedDialer& dialer, const std::stop_token& stop)
{
    if (profile.kind != ClusterKind::Kafka || !profile.settings.contains(connectUrlKey)) {
        return nullptr;
    }
    return loadCredentials(profile, LoginFor::Connect, dialer, stop).map([&](const Credentials& credentials) {
        return std::make_shared<const ConnectClient>(QUrl(profile.settings[connectUrlKey]),
                                                     Access{dialer, credentials});
    });
}

std::shared_ptr<Gate> gateOf(const Profile& profile, const QString& clusterId)
{
    QStringList addresses{profile.bootstrapServers, profile.schemaRegistry, profile.settings.value(connectUrlKey)};
    addresses.removeAll(QString());
    // Pulsar's id is only a name, which many clusters share.
    return std::make_shared<Gate>(Gate::Identity{profile.name, profile.withTunnel(addresses.value(0)),
                                                 profile.securityText(),
                                                 profile.kind == ClusterKind::Kafka ? clusterId : QString()},
                                  profile.readOnly);
}

Result<SharedDialer> dialerOf(const Profile& profile, const std::stop_token& stop, const ConnectOptions& options)
{
    if (profile.route.direct()) {
        return options.dialer;
    }
    return openRoute(profile.route, options.ask, stop).map([&](SharedDialer dialer) {
        if (!profile.route.ssh.isEmpty()) {
            options.passed(QString("SSH: logged in to %1.").arg(profile.route.ssh));
        }
        return dialer;
    });
}

Result<Connection> connectTo(const Profile& profile, const std::stop_token& stop, const ConnectOptions& options)
{
    const auto settings = checkSettings(profile.settings);
    if (const auto error = firstError(settings, profile.firstServer())) {
        return Failure(*error);
    }
    Profile checked = profile;
    checked.settings = *settings;
    const auto dialer = dialerOf(checked, stop, options);
    if (!dialer) {
        return Failure(dialer.error());
    }
    return contactBrokers(checked, *dialer, options, stop).map([&](Contact contact) {
        auto registry = registryOf(checked, *dialer, stop);
        if (!registry) {
            registry.error().summary.prepend("The schema registry is not used. ");
            contact.warnings.push_back(registry.error());
        } else if (const auto answers = *registry ? (*registry)->client().check(stop) : Result<>(); !answers) {
            contact.warnings.push_back(answers.error());
        } else if (*registry) {
            options.passed("The schema registry answers.");
        }
        auto kafkaConnect = kafkaConnectOf(checked, *dialer, stop);
        if (!kafkaConnect) {
            kafkaConnect.error().summary.prepend("Kafka Connect is not used. ");
            contact.warnings.push_back(kafkaConnect.error());
        } else if (const auto answers =
                       *kafkaConnect && options.checksConnect ? (*kafkaConnect)->check(stop) : Result<>();
                   !answers) {
            contact.warnings.push_back(answers.error());
        } else if (*kafkaConnect && options.checksConnect) {
            options.passed("Kafka Connect answers.");
        }
        const auto gate = gateOf(checked, contact.metadata.clusterId);
        return Connection{profile,
                          {contact.cluster, gate},
                          std::move(contact.metadata),
                          std::move(contact.warnings),
                          registry.value_or(nullptr),
                          *dialer,
                          kafkaConnect.value_or(nullptr)};
    });
}

} // namespace topicscope
