#pragma once

#include <QStringList>

#include <optional>

namespace topicscope {

/// The kinds of things that hold values which can be changed and restored.
enum class Scope { Topic, Broker, Namespace, Quota, Acl, Group, ShareGroup };

/// Indexed by Scope. The activity log stores these names.
inline const QStringList scopeNames{"topic", "broker", "namespace", "quota", "acl", "group", "share group"};

/// One replaced value in the exact form that restoring it needs. It never holds a secret.
struct Edit {
    Scope scope = Scope::Topic;
    /// A broker's id, or empty for all brokers. For a quota, see `QuotaEntity::name`. For an ACL, see `Acl::encoded`.
    QString name;
    /// A config's key. For a group, "topic:partition". Empty for an ACL.
    QString key;
    /// A side is absent if the subject had no value of its own.
    std::optional<QString> before;
    std::optional<QString> after;

    bool operator==(const Edit&) const = default;
};

} // namespace topicscope
