#pragma once

#include "models/cluster/permit.h"

#include <QStringList>

#include <stop_token>
#include <vector>

namespace topicscope {

/// One access control rule. Operations and resource types use Kafka's names.
struct Acl {
    QString principal;
    QString host = "*";
    bool allow = true;
    QString operation;
    QString resourceType;
    QString resource;
    /// If true, the rule covers every name that begins with `resource`.
    bool prefixed = false;

    /// Such as "Allow User:app to Read on Topic orders".
    [[nodiscard]] QString text() const
    {
        return QString("%1 %2%3 to %4 on %5 %6%7")
            .arg(allow ? "Allow" : "Deny", principal, host == "*" ? "" : " from " + host, operation, resourceType,
                 resource, prefixed ? " (prefix)" : "");
    }
    [[nodiscard]] QString key() const { return text(); }
    /// A form from which `decoded` makes the same rule again.
    [[nodiscard]] QString encoded() const;
    static Acl decoded(const QString& text);
    /// Refuses a rule that no broker would take.
    [[nodiscard]] Result<> check() const;
    bool operator==(const Acl&) const = default;
};

/// Both lists are in the order of Kafka's wire codes, which begin at 2.
inline const QStringList aclResourceTypes{"Topic", "Group", "Cluster", "TransactionalId"};
inline const QStringList aclOperations{
    "All",      "Read",          "Write",           "Create",       "Delete",         "Alter",
    "Describe", "ClusterAction", "DescribeConfigs", "AlterConfigs", "IdempotentWrite"};

class AclAdmin {
public:
    virtual ~AclAdmin() = default;

    virtual Result<std::vector<Acl>> listAcls(std::stop_token stop) = 0;
    virtual Result<> addAcl(const Permit& permit, const Acl& acl, std::stop_token stop) = 0;
    /// Deletes exactly this rule, and no rule that it merely covers.
    virtual Result<> deleteAcl(const Permit& permit, const Acl& acl, std::stop_token stop) = 0;
};

} // namespace topicscope
