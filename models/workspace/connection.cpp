#include "models/workspace/connection.h"

#include "models/formats/schema_registry.h"
#include "models/kafka/kafka_connector.h"
#include "models/profiles/credential_source.h"
#include "models/pulsar/pulsar_connector.h"

namespace topicscope {

namespace {

Result<std::shared_ptr<SchemaRegistry>> registryOf(const Profile& profile, const SharedDialer& dialer,
                                                   const std::stop_token& stop)
{
    if (profile.schemaRegistry.isEmpty()) {
        return nullptr;
    }
    return loadCredentials(profile, LoginFor::SchemaRegistry, stop).and_then([&](const Credentials& credentials) {
        return parseRegistryUrl(profile.schemaRegistry).map([&](const QUrl& url) {
            return std::make_shared<SchemaRegistry>(url, Access{dialer, credentials});
        });
    });
}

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

Result<Connection> connectTo(const Profile& profile, const std::stop_token& stop, const SharedDialer& dialer,
                             const StepListener& passed)
{
    Profile checked = profile;
    const auto registry = checkSettings(profile.settings).and_then([&](const Settings& settings) {
        checked.settings = settings;
        return registryOf(checked, dialer, stop);
    });
    if (!registry) {
        return Failure(registry.error());
    }
    return contactBrokers(checked, dialer, passed, stop).map([&](Contact contact) {
        if (const auto answers = *registry ? (*registry)->check(stop) : Result<>(); !answers) {
            contact.warnings.push_back(answers.error());
        } else if (*registry) {
            passed("The schema registry answers.");
        }
        auto gate = std::make_shared<Gate>(
            Gate::Identity{profile.name, profile.bootstrapServers, checked.securityText()}, profile.readOnly);
        return Connection{profile,
                          {contact.cluster, std::move(gate)},
                          std::move(contact.metadata),
                          std::move(contact.warnings),
                          *registry};
    });
}

} // namespace topicscope
