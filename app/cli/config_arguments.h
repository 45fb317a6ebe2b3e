#pragma once

#include "app/options.h"
#include "models/cluster/cluster.h"

namespace topicscope::cli {

/// What `configs` is about, as kafka-configs.sh's options name it.
struct ConfigTarget {
    Scope scope = Scope::Topic;
    /// Of topics, brokers or namespaces. An empty name stands for all brokers, and no name for each subject.
    QStringList names;
    /// For quotas: the entity types that were given, and the parts that were named.
    QStringList quotaTypes;
    QuotaEntity entity;

    /// Absent unless the target is one named user, or every user, and so may have SCRAM credentials. Empty for every
    /// user.
    [[nodiscard]] std::optional<QString> scramUser() const;
};

class EntityArguments {
public:
    void declare(Options& options);
    [[nodiscard]] Result<ConfigTarget> target() const;

private:
    /// For one entity type, such as --broker and --broker-defaults.
    struct Shortcut {
        QStringList names;
        bool isDefault = false;
    };

    QStringList m_types;
    QStringList m_names;
    bool m_default = false;
    std::map<QString, Shortcut> m_shortcuts;
};

/// Parses "a=1,b=[x,y]". A comma in brackets does not end a value, and the value keeps its brackets.
Result<QMap<QString, QString>> parseConfigList(const QString& text);

} // namespace topicscope::cli
