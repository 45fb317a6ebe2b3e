#pragma once

#include "models/cluster/acls.h"

/// What ACLs mean for a client, by the rules of Kafka's standard authorizer.
namespace topicscope {

/// A name, "*" for all, or a prefix.
struct NamePattern {
    QString name;
    bool prefixed = false;

    /// A typed name that ends in * is a prefix, unless it is only that.
    static NamePattern typed(const QString& text);
};

/// "alice" becomes "User:alice".
QString asPrincipal(const QString& typed);

/// A sentence on why a rule is unlikely to match anything, though Kafka stores it. Empty for a sound rule.
QString whyFutile(const Acl& acl);
/// The same for the name of a SCRAM user or of a quota's user.
QString whyNoUserName(const QString& name);

/// The same rules as kafka-acls.sh makes for --producer and --consumer. An empty transactional id needs no rule.
std::vector<Acl> producerAcls(const QString& principal, const QString& host, const NamePattern& topic,
                              const NamePattern& transactionalId = {});
std::vector<Acl> consumerAcls(const QString& principal, const QString& host, const NamePattern& topic,
                              const NamePattern& group);

/// What a principal may do to the resources of one pattern, from one host.
struct Permission {
    QString resourceType;
    NamePattern resource;
    QString host;
    QStringList allowed;
    QStringList denied;

    [[nodiscard]] QString key() const;
    /// Such as "orders", "all" or "names that begin with billing-".
    [[nodiscard]] QString resourceText() const;
    /// Such as "produce, consume".
    [[nodiscard]] QString meaning() const;
};

/// A row for each resource pattern and host that a rule for the principal, or for all users, names. Each row takes the
/// wider rules into account: a denial wins, and some operations imply Describe.
std::vector<Permission> permissionsOf(const std::vector<Acl>& acls, const QString& principal);

inline const QString permissionCaveat = "This is based only on the ACLs. A super user may do everything, and "
                                        "allow.everyone.if.no.acl.found=true opens each "
                                        "resource that has no ACL.";

} // namespace topicscope
