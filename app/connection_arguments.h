#pragma once

#include "app/options.h"
#include "models/profiles/profile.h"

namespace topicscope {

/// The options that name a cluster, which both programs take.
struct ConnectionArguments {
    enum class Need { Brokers, Registry, Connect };

    std::optional<QString> bootstrapServers;
    std::optional<QString> pulsarUrl;
    QStringList namespaces;
    QStringList trustedHosts;
    std::optional<QString> schemaRegistry;
    std::optional<QString> connectUrl;
    std::optional<QString> profileName;
    std::optional<QString> configFile;
    /// Lines of a client config, which override those of the file.
    QStringList properties;
    QStringList addressMap;
    std::optional<QString> socks5;
    std::optional<QString> ssh;
    bool readOnly = false;

    /// Returns the options that name a cluster, and --read-only, for a command that has to exclude them. `client` is
    /// "consumer" or "producer" for a command that also takes the config options of that console tool.
    Options::OptionList declare(Options& options, const QString& client = {});

    [[nodiscard]] bool namesCluster() const { return bootstrapServers || pulsarUrl || profileName || configFile; }
    /// The cluster that the options name, if they name one. Wrong usage is an error of the kind InvalidInput.
    [[nodiscard]] Result<std::optional<Profile>> profile(Need need = Need::Brokers) const;
};

} // namespace topicscope
