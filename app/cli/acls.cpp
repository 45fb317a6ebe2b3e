#include "app/cli/batch_output.h"
#include "models/admin/access_plans.h"
#include "models/admin/permissions.h"

namespace topicscope::cli {
namespace {

struct Arguments {
    ConnectionArguments connection;
    BatchArguments batch;
    bool list = false;
    bool add = false;
    bool remove = false;
    std::optional<QString> permissionsOf;
    QStringList principals;
    QStringList allowed;
    QStringList denied;
    QStringList allowedHosts;
    QStringList deniedHosts;
    QStringList operations;
    bool producer = false;
    bool consumer = false;
    bool idempotent = false;
    QStringList topics;
    QStringList groups;
    QStringList transactionalIds;
    bool cluster = false;
    std::optional<int> patternType;

    // The pattern types are literal, prefixed, any and match.
    [[nodiscard]] bool prefixed() const { return patternType == 1; }
    [[nodiscard]] bool exactPattern() const { return patternType == 0 || prefixed(); }
    [[nodiscard]] bool matchesWidely() const { return patternType == 3; }

    /// Pairs of a resource type and a name.
    [[nodiscard]] QList<std::pair<QString, QString>> resources() const
    {
        QList<std::pair<QString, QString>> all;
        for (const auto& [type, names] : {std::pair{"Topic", topics},
                                          {"Group", groups},
                                          {"TransactionalId", transactionalIds},
                                          {"Cluster", cluster ? QStringList("kafka-cluster") : QStringList()}}) {
            for (const QString& name : names) {
                all.emplace_back(type, name);
            }
        }
        return all;
    }
};

void addRoleAcls(const Arguments& given, const QString& principal, const QString& host, std::vector<Acl>& acls)
{
    const auto pattern = [&](const QString& name) { return NamePattern{name, given.prefixed()}; };
    const QStringList ids = given.transactionalIds.isEmpty() ? QStringList{QString()} : given.transactionalIds;
    if (given.producer && given.idempotent) {
        acls.push_back({principal, host, true, "IdempotentWrite", "Cluster", "kafka-cluster"});
    }
    for (const QString& topic : given.topics) {
        for (const QString& id : given.producer ? ids : QStringList()) {
            std::ranges::copy(producerAcls(principal, host, pattern(topic), pattern(id)), std::back_inserter(acls));
        }
        for (const QString& group : given.consumer ? given.groups : QStringList()) {
            std::ranges::copy(consumerAcls(principal, host, pattern(topic), pattern(group)), std::back_inserter(acls));
        }
    }
}

Result<QStringList> namedOperations(const Arguments& given)
{
    QStringList operations;
    for (const QString& typed : given.operations) {
        const auto known = std::ranges::find(aclOperations, typed.toLower().remove('_'),
                                             [](const QString& each) { return each.toLower(); });
        if (known == aclOperations.end()) {
            return invalid(QString("'%1' is not an operation.").arg(typed),
                           "The operations are " + aclOperations.join(", ") + '.');
        }
        operations.append(*known);
    }
    return operations;
}

/// The rules that --add or --remove is about.
Result<std::vector<Acl>> askedAcls(const Arguments& given)
{
    const bool byRole = given.producer || given.consumer;
    if ((given.allowed + given.denied).isEmpty() || given.resources().isEmpty()) {
        return invalid(
            "Give --allow-principal or --deny-principal, and --topic, --group, --transactional-id or --cluster.");
    }
    if (!given.exactPattern() && given.patternType) {
        return invalid("A change takes --resource-pattern-type literal or prefixed.");
    }
    if (byRole == !given.operations.isEmpty()) {
        return invalid("Give either --operation, or --producer or --consumer.");
    }
    if (byRole && (given.topics.isEmpty() || given.consumer == given.groups.isEmpty() || !given.denied.isEmpty() ||
                   given.cluster)) {
        return invalid("--producer and --consumer need --allow-principal and --topic, and cannot take --deny-principal "
                       "or --cluster. Give --group with --consumer, and only then.");
    }
    return namedOperations(given).map([&](const QStringList& operations) {
        std::vector<Acl> acls;
        for (const bool allow : {true, false}) {
            const QStringList& hosts = allow ? given.allowedHosts : given.deniedHosts;
            for (const QString& typed : allow ? given.allowed : given.denied) {
                for (const QString& host : hosts.isEmpty() ? QStringList("*") : hosts) {
                    addRoleAcls(given, asPrincipal(typed), host, acls);
                    for (const auto& [type, name] : given.resources()) {
                        for (const QString& operation : operations) {
                            acls.push_back({asPrincipal(typed), host, allow, operation, type, name,
                                            given.prefixed() && type != "Cluster"});
                        }
                    }
                }
            }
        }
        std::ranges::stable_sort(acls, {}, &Acl::encoded);
        acls.erase(std::ranges::unique(acls).begin(), acls.end());
        return acls;
    });
}

void printAcls(const Arguments& given, const std::vector<Acl>& acls)
{
    QStringList principals;
    std::ranges::transform(given.principals, std::back_inserter(principals), asPrincipal);
    const auto resources = given.resources();
    Table table{{"PRINCIPAL", "PERMISSION", "OPERATION", "TYPE", "NAME", "PATTERN", "HOST"}};
    for (const Acl& acl : acls) {
        const auto covers = [&](const std::pair<QString, QString>& asked) {
            const bool widely = acl.prefixed ? asked.second.startsWith(acl.resource) : acl.resource == "*";
            return acl.resourceType == asked.first &&
                   (acl.resource == asked.second || (given.matchesWidely() && widely));
        };
        if ((!principals.isEmpty() && !principals.contains(acl.principal)) ||
            (given.exactPattern() && acl.prefixed != given.prefixed()) ||
            (!resources.isEmpty() && std::ranges::none_of(resources, covers))) {
            continue;
        }
        const QString permission = acl.allow ? "allow" : "deny";
        const QString pattern = acl.prefixed ? "prefixed" : "literal";
        if (given.batch.json) {
            printJson({{"principal", acl.principal},
                       {"permission", permission},
                       {"operation", acl.operation},
                       {"resource_type", acl.resourceType},
                       {"resource", acl.resource},
                       {"pattern_type", pattern},
                       {"host", acl.host}});
        } else {
            table.append({acl.principal, permission, acl.operation, acl.resourceType, acl.resource, pattern, acl.host});
        }
    }
    printTable(table);
}

void printPermissions(const Arguments& given, const std::vector<Acl>& acls)
{
    const QString principal = asPrincipal(*given.permissionsOf);
    const std::vector<Permission> permissions = permissionsOf(acls, principal);
    Table table{{"TYPE", "NAME", "HOST", "MAY", "ALLOWED", "DENIED"}};
    for (const Permission& each : permissions) {
        if (given.batch.json) {
            printJson({{"resource_type", each.resourceType},
                       {"resource", each.resource.name},
                       {"pattern_type", each.resource.prefixed ? "prefixed" : "literal"},
                       {"host", each.host},
                       {"allowed", toJson(each.allowed)},
                       {"denied", toJson(each.denied)}});
        } else {
            table.append({each.resourceType, each.resourceText(), each.host, each.meaning(), each.allowed.join(','),
                          each.denied.join(',')});
        }
    }
    printTable(table);
    std::fflush(stdout);
    printMessage((permissions.empty() ? QString("No ACL applies to %1. ").arg(principal) : "") + permissionCaveat);
}

int run(const Arguments& given)
{
    const auto asked = given.add || given.remove ? askedAcls(given) : std::vector<Acl>();
    if (!asked) {
        return reportArgumentError(asked.error());
    }
    const auto connection = openCluster(given.connection);
    if (!connection) {
        return connection.error();
    }
    const GatedCluster& cluster = connection->cluster;
    if (!cluster->aclAdmin()) {
        return reportFailure(unsupported("handle ACLs").value());
    }
    return runInterruptibly([&](const std::stop_token& stop) -> int {
        if (given.add || given.remove) {
            const std::vector<Acl> none;
            return given.batch.run(planAclChanges(cluster, given.add ? *asked : none, given.add ? none : *asked, stop),
                                   cluster.gate(), stop);
        }
        const auto acls = cluster->aclAdmin()->listAcls(stop);
        if (!acls) {
            return reportFailure(acls.error());
        }
        given.list ? printAcls(given, *acls) : printPermissions(given, *acls);
        return Success;
    });
}

} // namespace

Run acls(Options& options)
{
    const auto given = std::make_shared<Arguments>();
    given->connection.declare(options);
    Options actions = options.oneOf("Action");
    auto* list = actions.flag("--list", given->list, "List the ACLs, or those of some principals or resources.");
    auto* add = actions.flag("--add", given->add, "Add ACLs, and read them back.");
    auto* remove = actions.flag("--remove", given->remove, "Remove exactly the ACLs that --add would make.");
    auto* permissions =
        actions.text("--permissions-of", "user", given->permissionsOf, "Say what the ACLs let a user do.");
    const Options::OptionList all{list, add, remove, permissions};
    Options::onlyWith(options.list("--principal", "name", given->principals, "List only this principal's ACLs."),
                      {list}, all);
    for (auto* option :
         {options.list("--allow-principal", "name", given->allowed,
                       "A principal to allow, such as User:billing. A name without a prefix is a user."),
          options.list("--deny-principal", "name", given->denied, "A principal to deny."),
          options.list("--allow-host", "address", given->allowedHosts,
                       "Where the allowed principals connect from. Default: anywhere."),
          options.list("--deny-host", "address", given->deniedHosts,
                       "Where the denied principals connect from. Default: anywhere."),
          options.list("--operation", "name", given->operations, "One of " + aclOperations.join(", ") + '.'),
          options.flag("--producer", given->producer, "The ACLs needed to produce to --topic."),
          options.flag("--idempotent", given->idempotent,
                       "With --producer: also IdempotentWrite, which Kafka before 2.8 needs."),
          options.flag("--consumer", given->consumer, "The ACLs needed to consume from --topic as --group.")}) {
        Options::onlyWith(option, {add, remove}, all);
    }
    for (auto* option :
         {options.list("--topic", "name", given->topics, "A topic, or * for all. May be repeated, like the others."),
          options.list("--group", "name", given->groups, "A group, or * for all."),
          options.list("--transactional-id", "name", given->transactionalIds, "A transactional id, or * for all."),
          options.flag("--cluster", given->cluster, "The cluster itself."),
          options.choice("--resource-pattern-type", "type", given->patternType, {"literal", "prefixed", "any", "match"},
                         "literal, or prefixed for every name that begins with the given one. With --list also any, or "
                         "match for every rule that covers the name.")}) {
        Options::onlyWith(option, {list, add, remove}, all);
    }
    options.ignore("--force");
    given->batch.declare(options);
    return [given] { return run(*given); };
}

} // namespace topicscope::cli
