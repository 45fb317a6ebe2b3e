#pragma once

#include "models/profiles/profile.h"

class QDir;

namespace topicscope {

/// What a Java client.properties or a kcat config says of a connection.
struct ClientConfig {
    /// Both may be empty.
    QString bootstrapServers;
    QString schemaRegistry;
    ClusterKind kind = ClusterKind::Kafka;
    Settings settings;
    /// Only from an exported connection.
    QString colour;
    bool readOnly = false;
    /// The keys that have no effect here.
    QStringList ignored;

    /// Replaces the profile's security, and fills in the addresses that it lacks. It never lifts read-only.
    void applyTo(Profile& profile) const;
};

Result<ClientConfig> readClientConfig(const QString& path);
/// A relative path that is not found from the working folder is taken from `folder`.
Result<ClientConfig> parseClientConfig(const QString& text, const QDir& folder);
/// A file that `readClientConfig` reads back, with each secret left empty.
QByteArray exportClientConfig(const Profile& profile);

} // namespace topicscope
