#include "app/connection_arguments.h"

#include "app/program.h"
#include "models/profiles/client_config.h"
#include "models/profiles/profile_store.h"

#include <QDir>

namespace topicscope {

namespace {

QString escapedLines(QStringList properties)
{
    return properties.replaceInStrings("\\", "\\\\").replaceInStrings("\n", "\\n").join('\n');
}

/// Without a file, the properties add to the profile's settings instead of replacing them.
Result<Profile> withProperties(Profile profile, const QStringList& properties)
{
    return parseClientConfig(escapedLines(properties), QDir()).map([&](const ClientConfig& config) {
        if (!config.ignored.isEmpty()) {
            printMessage(QString("Ignored these properties: %1.").arg(config.ignored.join(", ")));
        }
        profile.settings.insert(config.settings);
        profile.schemaRegistry = config.schemaRegistry.isEmpty() ? profile.schemaRegistry : config.schemaRegistry;
        return profile;
    });
}

Result<Profile> withConfig(Profile profile, const ConnectionArguments& given)
{
    const QString& path = *given.configFile;
    return readClientConfig(path, escapedLines(given.properties))
        .and_then([&](const ClientConfig& config) -> Result<Profile> {
            // A file may come from someone else, so it opens no tunnel by itself.
            const NetworkRoute& route = config.route;
            if ((route.socks5 || !route.ssh.isEmpty()) && !given.socks5 && !given.ssh && profile.route.direct()) {
                return invalid(
                    QString("%1 specifies a tunnel, but Topicscope does not open tunnels from a config file alone.")
                        .arg(path),
                    "To use it, add " + (route.socks5 ? "--socks5 " + route.socks5Text() : "--ssh " + route.ssh));
            }
            if (!config.ignored.isEmpty()) {
                printMessage(QString("Ignored in %1: %2.").arg(path, config.ignored.join(", ")));
            }
            if (!config.bootstrapServers.isEmpty() && !profile.bootstrapServers.isEmpty() &&
                config.bootstrapServers != profile.bootstrapServers) {
                printMessage(
                    QString("Connecting to %1, not to the servers in %2.").arg(profile.bootstrapServers, path));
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
    if (pulsar && given.connectUrl) {
        return invalid("--connect-url is for Kafka, and this connection is to Pulsar.");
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

/// The options replace the profile's map or its tunnel, and leave the other.
Result<Profile> withRouteOptions(Profile profile, const ConnectionArguments& given)
{
    const NetworkRoute& saved = profile.route;
    const bool ownTunnel = given.socks5 || given.ssh;
    if ((ownTunnel && given.socks5.value_or(given.ssh.value_or("")).trimmed().isEmpty()) ||
        given.addressMap.contains("")) {
        return invalid("--address-map, --socks5 and --ssh each need a value that is not empty.");
    }
    return NetworkRoute::parse((given.addressMap.isEmpty() ? saved.mapEntries() : given.addressMap).join(','),
                               ownTunnel ? given.socks5.value_or("") : saved.socks5Text(),
                               ownTunnel ? given.ssh.value_or("") : saved.ssh)
        .map([&](NetworkRoute route) {
            profile.route = std::move(route);
            return profile;
        });
}

/// Checks the address of the service that the command needs, and returns its first host and port.
Result<QString> firstAddress(const Profile& profile, ConnectionArguments::Need need)
{
    if (need == ConnectionArguments::Need::Brokers) {
        return profile.firstServer();
    }
    if (need == ConnectionArguments::Need::Registry) {
        return parseRegistryUrls(profile.schemaRegistry).and_then([](const QList<QUrl>& urls) -> Result<QString> {
            return urls.isEmpty() ? invalid("The connection has no schema registry.", "Give --schema-registry.")
                                  : Result<QString>(urls.front().authority());
        });
    }
    if (!profile.settings.contains(connectUrlKey)) {
        return invalid("The connection has no Kafka Connect.", "Give --connect-url.");
    }
    return checkSettings(profile.settings).map([](const Settings& settings) {
        return QUrl(settings[connectUrlKey]).authority();
    });
}

} // namespace

Options::OptionList ConnectionArguments::declare(Options& options, const QString& client)
{
    Options::OptionList all{options.text("--bootstrap-server,--broker-list", "host:port,...", bootstrapServers,
                                         "The Kafka servers to connect to."),
                            options.text("--pulsar-url", "url", pulsarUrl,
                                         "The web service of a Pulsar cluster, such as http://host:8080."),
                            options.text("--profile", "name", profileName, "A connection saved in the window.")};
    Options::exclusive(all);
    all.push_back(options.text("--command-config" + (client.isEmpty() ? "" : ",--" + client + ".config"), "file",
                               configFile, "A Java client.properties, a kcat config or a Pulsar client.conf."));
    if (!client.isEmpty()) {
        options.list("--command-property,--" + client + "-property", "name=value", properties,
                     "An extra client property, as in --command-config. Keep secrets in that file.");
    }
    options.list("--namespace", "name", namespaces,
                 "With Pulsar: list only this tenant or tenant/namespace. May be repeated.");
    options.list("--trusted-host", "host", trustedHosts,
                 "With Pulsar: a broker that may receive the credentials after a redirect. * is a wildcard.");
    options.text("--schema-registry", "url", schemaRegistry,
                 "A Confluent-compatible schema registry. Commas separate several addresses.");
    options.text("--connect-url", "url", connectUrl, "The REST API of a Kafka Connect worker.");
    all.push_back(options.list(
        "--address-map", "advertised=host:port", addressMap,
        "Connect to another address, such as a port-forward, in place of an advertised host:port. May be repeated."));
    const Options::OptionList tunnels{
        options.text("--socks5", "host:port", socks5,
                     "Connect through this SOCKS5 proxy, which also resolves host names."),
        options.text("--ssh", "destination", ssh, "Connect through this SSH host, with your own ssh and its config.")};
    Options::exclusive(tunnels);
    all.insert(all.end(), tunnels.begin(), tunnels.end());
    all.push_back(options.flag("--read-only", readOnly, "Refuse every change to the cluster."));
    return all;
}

Result<std::optional<Profile>> ConnectionArguments::profile(Need need) const
{
    if (!namesCluster() && !(need == Need::Registry && schemaRegistry) && !(need == Need::Connect && connectUrl)) {
        return std::nullopt;
    }
    auto named = profileName ? ProfileStore().find(*profileName)
                             : Profile{.bootstrapServers = pulsarUrl.value_or(bootstrapServers.value_or(""))};
    if (named && configFile) {
        named = withConfig(*named, *this);
    } else if (named && !properties.isEmpty()) {
        named = withProperties(*named, properties);
    }
    named = named.and_then([this](const Profile& found) { return withKindOptions(found, *this); })
                .and_then([this](const Profile& found) { return withRouteOptions(found, *this); });
    if (!named) {
        return Failure(named.error());
    }
    named->schemaRegistry = schemaRegistry.value_or(named->schemaRegistry);
    if (connectUrl) {
        named->settings.insert(connectUrlKey, *connectUrl);
    }
    return firstAddress(*named, need).map([&](const QString& server) {
        named->name = named->name.isEmpty() ? named->withTunnel(server) : named->name;
        named->readOnly = named->readOnly || readOnly;
        for (const SettingKind* setting : missingSecrets(named->kind, named->settings)) {
            named->settings.insert(setting->key, qEnvironmentVariable(qPrintable(setting->variable())));
        }
        return std::optional(*named);
    });
}

} // namespace topicscope
