#pragma once

#include "models/profiles/profile.h"

class QDir;

namespace topicscope {

/// The connection settings in a Java client.properties or a kcat config.
struct ClientConfig {
    /// Either address may be empty.
    QString bootstrapServers;
    QString schemaRegistry;
    ClusterKind kind = ClusterKind::Kafka;
    Settings settings;
    /// `route`, `colour` and `readOnly` appear only in a connection that Topicscope exported.
    NetworkRoute route;
    QString colour;
    bool readOnly = false;
    /// The file's keys that have no effect in Topicscope.
    QStringList ignored;

    /// Replaces the profile's security settings, and fills in the addresses and the route that the profile lacks. Never
    /// turns read-only off.
    void applyTo(Profile& profile) const;
};

/// `moreLines` are read as if the file ended in them.
Result<ClientConfig> readClientConfig(const QString& path, const QString& moreLines = {});
/// A relative path that does not exist under the working folder is resolved against `folder`.
Result<ClientConfig> parseClientConfig(const QString& text, const QDir& folder);
/// Returns a file that `readClientConfig` can read back, with each secret left empty.
QByteArray exportClientConfig(const Profile& profile);

} // namespace topicscope
