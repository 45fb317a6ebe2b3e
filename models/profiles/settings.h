#pragma once

#include "models/base/error.h"

#include <QMap>
#include <QStringList>

#include <span>

namespace topicscope {

/// How a connection is secured, by the keys of `settingKinds`. A secret that is present but empty has yet to be given.
using Settings = QMap<QString, QString>;

enum class ClusterKind { Kafka, Pulsar };

/// As files spell them, in the order of the values.
inline const QStringList clusterKindNames{"kafka", "pulsar"};

struct SettingKind {
    enum class Type { Text, Choice, File, Url, Pem, Secret };
    /// When it has any effect.
    enum class Use { Always, Sasl, Password, Oidc, Kerberos, Tls, Registry, Pulsar, PulsarToken, PulsarTokenFile };

    QString key;
    QString label;
    Type type = Type::Text;
    Use use = Use::Always;
    /// The first is the default.
    QStringList choices;
    QString hint;

    [[nodiscard]] bool applies(ClusterKind cluster, const Settings& settings) const;
    /// Where the command line looks for a secret.
    [[nodiscard]] QString variable() const;
};

/// The allow-list. Nothing else is saved, imported or handed to a client, and none of these loads or runs anything.
std::span<const SettingKind> settingKinds();
/// Null for a key that is not allowed.
const SettingKind* findSettingKind(const QString& key);

/// With a choice's default filled in.
QString settingOf(const Settings& settings, const QString& key);
/// For a file that does not name its kind: only Pulsar's settings have the key pulsar.authentication.
ClusterKind impliedKind(const Settings& settings);
bool usesTls(const Settings& settings);
bool usesSasl(const Settings& settings);
QString securityText(ClusterKind cluster, const Settings& settings, bool encrypted);

/// Refuses unknown keys and bad values, and spells each choice as its list does.
Result<Settings> checkSettings(Settings settings);
/// The secrets that have a value.
Settings secretsOf(const Settings& settings);
/// Leaves each secret present, but empty.
Settings withoutSecrets(Settings settings);
/// The secrets that the settings call for and lack.
std::vector<const SettingKind*> missingSecrets(ClusterKind cluster, const Settings& settings);

} // namespace topicscope
