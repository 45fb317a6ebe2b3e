#include "app/connection_arguments.h"

#include "app/program.h"
#include "models/profiles/client_config.h"
#include "models/profiles/profile_store.h"

namespace topicscope {

namespace {

Result<Profile> withConfig(Profile profile, const QString& path)
{
    return readClientConfig(path).map([&](const ClientConfig& config) {
        if (!config.ignored.isEmpty()) {
            printMessage(QString("Ignored in %1: %2.").arg(path, config.ignored.join(", ")));
        }
        if (!config.bootstrapServers.isEmpty() && !profile.bootstrapServers.isEmpty() &&
            config.bootstrapServers != profile.bootstrapServers) {
            printMessage(QString("Connecting to %1, not to the servers in %2.").arg(profile.bootstrapServers, path));
        }
        config.applyTo(profile);
        return profile;
    });
}

/// Which options fit depends on the kind, which a saved profile or a config file may decide.
Result<Profile> withKindOptions(Profile profile, const ConnectionArguments& given)
{
    const bool pulsar = given.pulsarUrl || profile.kind == ClusterKind::Pulsar;
    if (pulsar && (given.bootstrapServers || given.schemaRegistry)) {
        return invalid("--bootstrap-server and --schema-registry are for Kafka, and this connection is to Pulsar.");
    }
    if (!pulsar && (!given.namespaces.isEmpty() || !given.trustedHosts.isEmpty())) {
        return invalid("--namespace and --trusted-host are for Pulsar.");
    }
    if (pulsar && usesSasl(profile.settings)) {
        return invalid("--command-config holds a Kafka login, and --pulsar-url needs Pulsar's client.conf.");
    }
    profile.switchTo(pulsar ? ClusterKind::Pulsar : ClusterKind::Kafka);
    for (const auto& [values, key] :
         {std::pair{given.namespaces, "pulsar.namespaces"}, {given.trustedHosts, "pulsar.trusted.hosts"}}) {
        if (!values.isEmpty()) {
            profile.settings.insert(key, values.join(", "));
        }
    }
    // Only for an address typed here: a token must not follow the user to a saved connection that has none.
    if (given.pulsarUrl && !given.configFile &&
        !qEnvironmentVariableIsEmpty(qPrintable(findSettingKind("pulsar.token")->variable()))) {
        profile.settings.insert("pulsar.authentication", "token");
    }
    return profile;
}

} // namespace

Options::OptionList ConnectionArguments::declare(Options& options)
{
    Options::OptionList all{options.text("--bootstrap-server,--broker-list", "host:port,...", bootstrapServers,
                                         "The Kafka servers to connect to."),
                            options.text("--pulsar-url", "url", pulsarUrl,
                                         "The web service of a Pulsar cluster, such as http://host:8080."),
                            options.text("--profile", "name", profileName, "A connection saved in the window.")};
    Options::exclusive(all);
    all.push_back(options.text("--command-config", "file", configFile,
                               "A Java client.properties, a kcat config or a Pulsar client.conf."));
    options.list("--namespace", "name", namespaces,
                 "With Pulsar: list only this tenant or tenant/namespace. May be repeated.");
    options.list("--trusted-host", "host", trustedHosts,
                 "With Pulsar: a broker that may get the credentials after a redirect. * is any text.");
    options.text("--schema-registry", "url", schemaRegistry, "The address of a Confluent-compatible schema registry.");
    all.push_back(options.flag("--read-only", readOnly, "Refuse every change to the cluster."));
    return all;
}

Result<std::optional<Profile>> ConnectionArguments::profile() const
{
    if (!namesCluster()) {
        return std::nullopt;
    }
    auto named = profileName ? ProfileStore().find(*profileName)
                             : Profile{.bootstrapServers = pulsarUrl.value_or(bootstrapServers.value_or(""))};
    if (named && configFile) {
        named = withConfig(*named, *configFile);
    }
    named = named.and_then([this](const Profile& found) { return withKindOptions(found, *this); });
    if (!named) {
        return Failure(named.error());
    }
    return named->firstServer().map([&](const QString& server) {
        named->name = named->name.isEmpty() ? server : named->name;
        named->readOnly = named->readOnly || readOnly;
        named->schemaRegistry = schemaRegistry.value_or(named->schemaRegistry);
        for (const SettingKind* setting : missingSecrets(named->kind, named->settings)) {
            named->settings.insert(setting->key, qEnvironmentVariable(qPrintable(setting->variable())));
        }
        return std::optional(*named);
    });
}

} // namespace topicscope
