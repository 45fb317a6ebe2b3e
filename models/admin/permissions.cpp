#include "models/admin/permissions.h"

#include <QHash>

#include <map>

namespace topicscope {
namespace {

QStringList operationsOn(const QString& resourceType)
{
    static const QHash<QString, QStringList> operations{
        {"Topic", {"Read", "Write", "Create", "Delete", "Alter", "Describe", "DescribeConfigs", "AlterConfigs"}},
        {"Group", {"Read", "Delete", "Describe", "DescribeConfigs", "AlterConfigs"}},
        {"Cluster",
         {"Create", "Alter", "Describe", "ClusterAction", "DescribeConfigs", "AlterConfigs", "IdempotentWrite"}},
        {"TransactionalId", {"Write", "Describe"}}};
    return operations.value(resourceType);
}

/// Whether the rule applies to every resource and host that the row stands for.
bool ruleCovers(const Acl& rule, const Permission& row)
{
    const bool everyName = !row.resource.prefixed && row.resource.name == "*";
    const bool byName = rule.prefixed
                            ? !everyName && row.resource.name.startsWith(rule.resource)
                            : rule.resource == "*" || (!row.resource.prefixed && rule.resource == row.resource.name);
    return byName && rule.resourceType == row.resourceType && (rule.host == "*" || rule.host == row.host);
}

/// Only an allowing rule implies other operations.
bool ruleDecides(const Acl& rule, const QString& operation)
{
    static const QStringList implyingDescribe{"Read", "Write", "Delete", "Alter"};
    const bool implied = (operation == "Describe" && implyingDescribe.contains(rule.operation)) ||
                         (operation == "DescribeConfigs" && rule.operation == "AlterConfigs");
    return rule.operation == operation || rule.operation == "All" || (rule.allow && implied);
}

void addAllowing(std::vector<Acl>& acls, const Acl& model, const QString& type, const NamePattern& pattern,
                 const QStringList& operations)
{
    for (const QString& operation : operations) {
        acls.push_back({model.principal, model.host, true, operation, type, pattern.name, pattern.prefixed});
    }
}

} // namespace

NamePattern NamePattern::typed(const QString& text)
{
    const QString name = text.trimmed();
    return name.size() > 1 && name.endsWith('*') ? NamePattern{name.chopped(1), true} : NamePattern{name};
}

QString asPrincipal(const QString& typed)
{
    const QString name = typed.trimmed();
    return name.isEmpty() || name.contains(':') ? name : "User:" + name;
}

QString whyFutile(const Acl& acl)
{
    if (acl.resource.contains('*') && (acl.prefixed || acl.resource != "*")) {
        return "Kafka takes this * literally, and not as a wildcard.";
    }
    const bool applies = acl.operation == "All" || operationsOn(acl.resourceType).contains(acl.operation);
    return applies ? QString() : QString("%1 has no effect on a %2.").arg(acl.operation, acl.resourceType);
}

QString whyNoUserName(const QString& name)
{
    return name.startsWith("User:")
               ? "Give the user name without the User: prefix. Here the prefix would become part of the name."
               : "";
}

std::vector<Acl> producerAcls(const QString& principal, const QString& host, const NamePattern& topic,
                              const NamePattern& transactionalId)
{
    std::vector<Acl> acls;
    addAllowing(acls, {principal, host}, "Topic", topic, {"Write", "Describe", "Create"});
    if (!transactionalId.name.isEmpty()) {
        addAllowing(acls, {principal, host}, "TransactionalId", transactionalId, {"Write", "Describe"});
    }
    return acls;
}

std::vector<Acl> consumerAcls(const QString& principal, const QString& host, const NamePattern& topic,
                              const NamePattern& group)
{
    std::vector<Acl> acls;
    addAllowing(acls, {principal, host}, "Topic", topic, {"Read", "Describe"});
    addAllowing(acls, {principal, host}, "Group", group, {"Read"});
    return acls;
}

QString Permission::key() const
{
    return QStringList{resourceType, resource.name, resource.prefixed ? "prefix" : "literal", host}.join('\n');
}

QString Permission::resourceText() const
{
    if (resource.prefixed) {
        return "names that begin with " + resource.name;
    }
    return resource.name == "*" ? "all" : resource.name;
}

QString Permission::meaning() const
{
    static const QHash<QString, QString> meanings{{"Topic Write", "produce"},
                                                  {"Topic Read", "consume"},
                                                  {"Topic Create", "create"},
                                                  {"Topic Delete", "delete"},
                                                  {"Topic Alter", "add partitions"},
                                                  {"Topic AlterConfigs", "change configs"},
                                                  {"Group Read", "join and commit"},
                                                  {"Group Delete", "delete"},
                                                  {"Cluster Create", "create any topic"},
                                                  {"Cluster Alter", "change ACLs and users, move replicas"},
                                                  {"Cluster AlterConfigs", "change broker configs and quotas"},
                                                  {"Cluster ClusterAction", "act as a broker"},
                                                  {"Cluster IdempotentWrite", "produce idempotently"},
                                                  {"TransactionalId Write", "use transactions"}};
    QStringList words;
    for (const QString& operation : allowed) {
        words.append(meanings.value(resourceType + ' ' + operation));
    }
    words.removeAll(QString());
    if (words.isEmpty()) {
        return allowed.isEmpty() ? "nothing" : "view only";
    }
    return words.join(", ");
}

std::vector<Permission> permissionsOf(const std::vector<Acl>& acls, const QString& principal)
{
    QMultiHash<QString, const Acl*> rulesByName;
    std::map<QString, Permission> rows;
    for (const Acl& acl : acls) {
        if ((acl.principal == principal || acl.principal == "User:*") && !operationsOn(acl.resourceType).isEmpty()) {
            rulesByName.insert(acl.resource, &acl);
            const Permission row{acl.resourceType, {acl.resource, acl.prefixed}, acl.host};
            rows.try_emplace(row.key(), row);
        }
    }
    std::vector<Permission> permissions;
    for (auto& [key, row] : rows) {
        QList<const Acl*> rules = rulesByName.values("*");
        for (qsizetype length = 1; length <= row.resource.name.size(); ++length) {
            rules += rulesByName.values(row.resource.name.left(length));
        }
        rules.removeIf([&](const Acl* rule) { return !ruleCovers(*rule, row); });
        for (const QString& operation : operationsOn(row.resourceType)) {
            const auto anyRule = [&](bool allow) {
                return std::ranges::any_of(
                    rules, [&](const Acl* rule) { return rule->allow == allow && ruleDecides(*rule, operation); });
            };
            if (anyRule(false)) {
                row.denied.append(operation);
            } else if (anyRule(true)) {
                row.allowed.append(operation);
            }
        }
        permissions.push_back(row);
    }
    return permissions;
}

} // namespace topicscope
