#pragma once

#include "models/base/error.h"

#include <QMap>
#include <QStringList>

#include <span>

namespace topicscope {

/// A connection's security settings, keyed as in `settingKinds`. A secret that is present but empty has yet to be
/// entered.
using Settings = QMap<QString, QString>;

enum class ClusterKind { Kafka, Pulsar };

/// The names used in files, indexed by ClusterKind.
inline const QStringList clusterKindNames{"kafka", "pulsar"};

inline const QString connectUrlKey = "connect.url";
inline const QString tokenSourceKey = "sasl.oauthbearer.token.source";

struct SettingKind {
    enum class Type { Text, Choice, File, Url, Pem, Secret };
    /// The condition under which a setting has any effect.
    enum class Use {
        Always,
        Sasl,
        Password,
        Bearer,
        Oidc,
        Aws,
        Azure,
        TokenFile,
        Kerberos,
        Tls,
        Registry,
        Connect,
        Pulsar,
        PulsarToken,
        PulsarTokenFile,
        PulsarOAuth,
    };

    QString key;
    QString label;
    Type type = Type::Text;
    Use use = Use::Always;
    /// The first choice is the default.
    QStringList choices;
    QString hint;

    [[nodiscard]] bool applies(ClusterKind cluster, const Settings& settings) const;
    /// The environment variable from which the command line reads this secret.
    [[nodiscard]] QString variable() const;
};

/// The allow-list of settings. No other setting is saved, imported or passed to a client, and no listed setting names
/// code to load or run.
std::span<const SettingKind> settingKinds();
/// Null for a key that is not allowed.
const SettingKind* findSettingKind(const QString& key);

/// Returns the setting's value, or the default choice if the key is absent.
QString settingOf(const Settings& settings, const QString& key);
/// Infers the kind for a file that does not name it: only Pulsar's settings have the key pulsar.authentication.
ClusterKind impliedKind(const Settings& settings);
bool usesTls(const Settings& settings);
bool usesSasl(const Settings& settings);
/// The user's program that the login may run: aws, gcloud or az. Empty if it runs none.
QString loginProgram(const Settings& settings);
QString securityText(ClusterKind cluster, const Settings& settings, bool encrypted);

/// Refuses unknown keys and bad values, and normalizes the letter case of each choice.
Result<Settings> checkSettings(Settings settings);
/// The secrets that have a value.
Settings secretsOf(const Settings& settings);
/// Leaves each secret present, but empty.
Settings withoutSecrets(Settings settings);
/// The secrets that the settings call for and lack.
std::vector<const SettingKind*> missingSecrets(ClusterKind cluster, const Settings& settings);

} // namespace topicscope
