#pragma once

#include "models/cluster/permit.h"

#include <QMap>
#include <QStringList>

#include <map>
#include <stop_token>
#include <vector>

namespace topicscope {

struct ConfigEntry {
    /// `Own` means that the value is set on the very topic, broker or other subject that was asked about.
    enum class Source { Default, Inherited, Own };

    QString name;
    /// Absent when unset, or when the broker withholds it as sensitive.
    std::optional<QString> value;
    Source source = Source::Default;
    bool readOnly = false;
    bool sensitive = false;
    /// Where the value is set, such as "all brokers". Empty if the back end does not tell.
    QString origin;
    /// For a broker: the other places that give this key a value, in order of precedence.
    QStringList fallbacks;
};

using Configs = std::vector<ConfigEntry>;

class TopicConfigReader {
public:
    virtual ~TopicConfigReader() = default;

    /// Returns one result for each topic, in the order given.
    virtual std::vector<Result<Configs>> readTopicConfigs(const QStringList& topics, std::stop_token stop) = 0;
};

/// By key. A key without a value loses its own value, and inherits again.
using ConfigChanges = std::map<QString, std::optional<QString>>;

/// Changes to one topic, broker, namespace or quota entity. Every other key is left alone.
struct ConfigUpdate {
    QString name;
    ConfigChanges values;
};

/// Reads and changes the configs of one kind of subject. Each call returns a result for each subject, in order.
class ConfigEditor {
public:
    virtual ~ConfigEditor() = default;

    virtual std::vector<Result<Configs>> readConfigs(const QStringList& names, std::stop_token stop) = 0;
    /// Asks whether the updates would be accepted, and changes nothing. A server that cannot be asked passes them all.
    virtual std::vector<Result<>> checkConfigs(const std::vector<ConfigUpdate>& updates, std::stop_token stop);
    virtual std::vector<Result<>> writeConfigs(const Permit& permit, const std::vector<ConfigUpdate>& updates,
                                               std::stop_token stop) = 0;

    // The remaining functions do not block.

    /// Turns a typed value into the form that `readConfigs` gives.
    [[nodiscard]] virtual Result<QString> parseValue(const QString& key, const QString& typed) const;
    /// What the key does and how to write its value. Empty if neither is known.
    [[nodiscard]] virtual QString valueHint(const QString& key) const;
    /// The keys to offer besides those that `readConfigs` gives.
    [[nodiscard]] virtual QStringList commonKeys() const { return {}; }
    /// A sentence on what a change of the key may destroy. Empty for a harmless key.
    [[nodiscard]] virtual QString danger(const QString& /*key*/) const { return {}; }
};

class BrokerConfigReader {
public:
    virtual ~BrokerConfigReader() = default;

    virtual Result<Configs> readBrokerConfigs(int broker, std::stop_token stop) = 0;
};

/// Shown and logged in place of a secret.
inline const QString hiddenValue = "(hidden)";
/// Whether the key's name suggests that its value is a secret.
bool isSecretKey(const QString& key);
/// Null if there is no such key.
const ConfigEntry* findConfig(const Configs& configs, const QString& key);

/// Parses `key=value` entries, whose values may have units.
Result<QMap<QString, QString>> parseConfigs(const QStringList& entries);

} // namespace topicscope
