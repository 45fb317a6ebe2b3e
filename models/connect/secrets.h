#pragma once

#include "models/connect/connector.h"

#include <QSet>

namespace topicscope {

/// The secrets of one connector's config. A value is secret if its plugin declares a password, if its key's name
/// suggests one, or if it has a login inside, as a JDBC URL may. A config provider's placeholder is no secret.
class ConnectorSecrets {
public:
    ConnectorSecrets(const ConnectorConfig& config, const QSet<QString>& passwordKeys);

    [[nodiscard]] bool has(const QString& key) const { return m_keys.contains(key); }
    [[nodiscard]] ConnectorConfig hiddenIn(ConnectorConfig config) const;
    /// Hides each secret in a text of the worker's, such as a trace.
    [[nodiscard]] QString hiddenIn(QString text) const;
    [[nodiscard]] Error hiddenIn(Error error) const;

private:
    QSet<QString> m_keys;
    /// The longest first.
    QStringList m_texts;
};

} // namespace topicscope
