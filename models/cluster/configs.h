#pragma once

#include "models/cluster/permit.h"

#include <QMap>
#include <QStringList>

#include <stop_token>
#include <vector>

namespace topicscope {

struct ConfigEntry {
    enum class Source { Default, Broker, Topic };

    QString name;
    /// Absent when unset, or when the broker withholds it as sensitive.
    std::optional<QString> value;
    Source source = Source::Default;
    bool readOnly = false;
    bool sensitive = false;
};

using Configs = std::vector<ConfigEntry>;

class TopicConfigReader {
public:
    virtual ~TopicConfigReader() = default;

    /// Returns one result for each topic, in the order given.
    virtual std::vector<Result<Configs>> readTopicConfigs(const QStringList& topics, std::stop_token stop) = 0;
};

class TopicConfigEditor {
public:
    virtual ~TopicConfigEditor() = default;

    /// Leaves every other key alone. Without a value, the key returns to its default.
    virtual Result<> setTopicConfig(const Permit& permit, const QString& topic, const QString& key,
                                    const std::optional<QString>& value, std::stop_token stop) = 0;
};

class BrokerConfigReader {
public:
    virtual ~BrokerConfigReader() = default;

    virtual Result<Configs> readBrokerConfigs(int broker, std::stop_token stop) = 0;
};

/// Parses `key=value` entries, whose values may have units.
Result<QMap<QString, QString>> parseConfigs(const QStringList& entries);

} // namespace topicscope
