#include "models/workspace/connection.h"

#include "models/formats/schema_registry.h"
#include "models/kafka/kafka_connector.h"
#include "models/profiles/credential_source.h"
#include "models/pulsar/pulsar_connector.h"

namespace topicscope {

namespace {

Result<Contact> contactBrokers(const Profile& profile, const SharedDialer& dialer, const StepListener& passed,
                               const std::stop_token& stop)
{
    const auto connect = profile.kind == ClusterKind::Pulsar ? pulsar::connect : kafka::connect;
    return profile.firstServer()
        .and_then([&](const QString&) { return loadCredentials(profile, LoginFor::Brokers, stop); })
        .and_then(
            [&](const Credentials& credentials) { return connect(profile, {dialer, credentials}, passed, stop); });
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
            return loadCredentials(profile, LoginFor::SchemaRegistry, stop).map([&](const Credentials& credentials) {
                return std::make_shared<SchemaRegistry>(urls, Access{dialer, credentials});
            });
        });
}

std::shared_ptr<Gate> gateOf(const Profile& profile)
{
    const QString servers = profile.bootstrapServers.isEmpty() ? profile.schemaRegistry : profile.bootstrapServers;
    return std::make_shared<Gate>(Gate::Identity{profile.name, servers, profile.securityText()}, profile.readOnly);
}

Result<Connection> connectTo(const Profile& profile, const std::stop_token& stop, const SharedDialer& dialer,
                             const StepListener& passed)
{
    const auto settings = checkSettings(profile.settings);
    if (!settings) {
        return Failure(settings.error());
    }
    Profile checked = profile;
    checked.settings = *settings;
    return contactBrokers(checked, dialer, passed, stop).map([&](Contact contact) {
        auto registry = registryOf(checked, dialer, stop);
        if (!registry) {
            registry.error().summary.prepend("The schema registry is not used. ");
            contact.warnings.push_back(registry.error());
        } else if (const auto answers = *registry ? (*registry)->client().check(stop) : Result<>(); !answers) {
            contact.warnings.push_back(answers.error());
        } else if (*registry) {
            passed("The schema registry answers.");
        }
        return Connection{profile,
                          {contact.cluster, gateOf(checked)},
                          std::move(contact.metadata),
                          std::move(contact.warnings),
                          registry.value_or(nullptr)};
    });
}

} // namespace topicscope
