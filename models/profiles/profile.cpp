#include "models/profiles/profile.h"

#include "models/kafka/kafka_connector.h"
#include "models/messages/formats/schema_registry.h"
#include "models/profiles/guarded_cluster.h"
#include "models/profiles/key_stores.h"
#include "models/pulsar/pulsar_connector.h"

namespace topicscope {
namespace {

Result<std::shared_ptr<SchemaRegistry>> registryOf(const Profile& profile, const std::stop_token& stop)
{
    const QString prefix = "schema.registry.";
    return (profile.schemaRegistry.isEmpty() ? Tls() : loadTls(profile.settings, prefix, stop))
        .and_then([&](const Tls& tls) {
            const auto setting = [&](const char* key) { return profile.settings.value(prefix + key).toUtf8(); };
            return SchemaRegistry::at(profile.schemaRegistry,
                                      {tls, setting("username"), setting("password"), setting("token")});
        });
}

} // namespace

void Profile::setPulsar(bool pulsar)
{
    if (pulsar == forPulsar(settings)) {
        return;
    }
    settings.removeIf([](const auto& entry) { return !entry.key().startsWith("ssl."); });
    if (pulsar) {
        settings.insert("pulsar.authentication", "none");
        schemaRegistry.clear();
    }
}

Result<QString> Profile::firstServer() const
{
    if (forPulsar(settings)) {
        return pulsar::parseServiceUrl(bootstrapServers).map([](const QUrl& url) { return url.authority(); });
    }
    return parseEndpoints(bootstrapServers).map([](const std::vector<Endpoint>& all) { return all.front().text(); });
}

QString Profile::securityText() const
{
    return topicscope::securityText(
        settings, forPulsar(settings) ? bootstrapServers.startsWith("https", Qt::CaseInsensitive) : usesTls(settings));
}

std::vector<const SettingKind*> Profile::secretsToAskFor() const
{
    auto missing = missingSecrets(settings);
    std::erase_if(missing, [this](const auto* kind) {
        return kind->use == SettingKind::Use::Registry && schemaRegistry.isEmpty();
    });
    return missing;
}

Result<Connection> connectTo(Profile profile, const std::stop_token& stop, const Resolver& resolve,
                             const StepListener& passed)
{
    const auto registry = checkSettings(profile.settings).and_then([&](const Settings& checked) {
        profile.settings = checked;
        return registryOf(profile, stop);
    });
    if (!registry) {
        return Failure(registry.error());
    }
    const auto connect = forPulsar(profile.settings) ? pulsar::connect : kafka::connect;
    return connect(profile, resolve, passed, stop).map([&](Connection connection) {
        connection.cluster = guard(connection.cluster, profile);
        connection.registry = *registry;
        if (const auto answers = *registry ? (*registry)->check(stop) : Result<>(); !answers) {
            connection.warnings.push_back(answers.error());
        } else if (*registry) {
            passed("The schema registry answers.");
        }
        return connection;
    });
}

Failure readOnlyRefusal()
{
    return fail(ErrorKind::ReadOnly, "This connection is read-only, so it changes nothing.", {},
                "Connect with the read-only switch off to make changes.");
}

} // namespace topicscope
