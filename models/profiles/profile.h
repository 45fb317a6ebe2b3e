#pragma once

#include "models/cluster/connection.h"
#include "models/profiles/settings.h"

namespace topicscope {

/// In the order in which they are offered. The first is no colour.
inline const QStringList profileColours{"none", "red", "orange", "green", "blue", "purple"};

/// How to reach one cluster.
struct Profile {
    QString name;
    /// Kafka's servers, or the URL of Pulsar's web service.
    QString bootstrapServers;
    /// Its address; empty if there is none.
    QString schemaRegistry;
    Settings settings;
    QString colour = "none";
    bool readOnly = false;

    /// Makes it one for Pulsar or for Kafka, and drops the settings of the other.
    void setPulsar(bool pulsar);
    /// Checks the address, and gives its first host and port.
    [[nodiscard]] Result<QString> firstServer() const;
    /// Such as "TLS, SCRAM-SHA-512 as alice".
    [[nodiscard]] QString securityText() const;
    /// The secrets that connecting needs and lacks.
    [[nodiscard]] std::vector<const SettingKind*> secretsToAskFor() const;
    bool operator==(const Profile&) const = default;
};

/// Is told of each step of connecting that has worked, on the connecting thread.
using StepListener = std::function<void(const QString&)>;

/// The one place that picks a back end. Blocks.
Result<Connection> connectTo(
    Profile profile, const std::stop_token& stop, const Resolver& resolve = systemResolver,
    const StepListener& passed = [](const QString&) {});

Failure readOnlyRefusal();

} // namespace topicscope
