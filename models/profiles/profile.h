#pragma once

#include "models/net/route.h"
#include "models/profiles/settings.h"

#include <QUrl>

namespace topicscope {

/// The colours in the order in which they are offered. The first means no colour.
inline const QStringList profileColours{"none", "red", "orange", "green", "blue", "purple"};

/// How to reach one cluster.
struct Profile {
    QString name;
    /// Kafka's servers, or the URL of Pulsar's web service.
    QString bootstrapServers;
    /// The schema registry's addresses, with commas. Empty if the connection has no registry.
    QString schemaRegistry;
    Settings settings;
    QString colour = "none";
    bool readOnly = false;
    ClusterKind kind = ClusterKind::Kafka;
    NetworkRoute route;

    /// Changes the kind, and drops the settings that belong to the old kind.
    void switchTo(ClusterKind newKind);
    /// Checks the address, and returns its first host and port.
    [[nodiscard]] Result<QString> firstServer() const;
    /// Appends the tunnel to an address, since one address behind two tunnels stands for two clusters.
    [[nodiscard]] QString withTunnel(const QString& address) const;
    [[nodiscard]] QString serversWithTunnel() const { return withTunnel(bootstrapServers); }
    /// Whether the connections to the brokers use TLS.
    [[nodiscard]] bool encrypted() const;
    /// Such as "TLS, SCRAM-SHA-512 as alice".
    [[nodiscard]] QString securityText() const;
    /// The secrets that connecting needs and the profile lacks.
    [[nodiscard]] std::vector<const SettingKind*> secretsToAskFor() const;
    /// Copies each secret that the profile lacks from `secrets`.
    void fillSecrets(const Settings& secrets);
    bool operator==(const Profile&) const = default;
};

/// Parses the address of a Pulsar broker's or proxy's web service. There is no default host.
Result<QUrl> parseServiceUrl(const QString& text);
/// Parses a schema registry's addresses, which commas separate. An empty text gives none.
Result<QList<QUrl>> parseRegistryUrls(const QString& text);

} // namespace topicscope
