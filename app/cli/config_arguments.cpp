#include "app/cli/config_arguments.h"

#include <QCoreApplication>

namespace topicscope::cli {
namespace {

using EntityName = std::optional<QString>;

const QMap<QString, Scope> scopesOfTypes{{"topics", Scope::Topic},         {"brokers", Scope::Broker},
                                         {"namespaces", Scope::Namespace}, {"users", Scope::Quota},
                                         {"clients", Scope::Quota},        {"ips", Scope::Quota}};

/// The names and the defaults pair up with the entity types by their order, which the parser does not keep.
std::vector<EntityName> entityNamesInOrder(QStringList names)
{
    std::vector<EntityName> ordered;
    for (const QString& argument : QCoreApplication::arguments()) {
        if (argument == "--entity-default") {
            ordered.emplace_back();
        } else if (argument.section('=', 0, 0) == "--entity-name" && !names.isEmpty()) {
            ordered.emplace_back(names.takeFirst());
        }
    }
    return ordered;
}

Result<> addEntity(ConfigTarget& target, const QString& type, const std::vector<EntityName>& names)
{
    if (target.scope == Scope::Quota) {
        const QString part = type == "clients" ? "client-id" : type.chopped(1);
        target.quotaTypes.append(part);
        if (!names.empty()) {
            target.entity.parts[part] = names.front();
        }
        return names.size() > 1 ? invalid("Name one user, one client id or one IP address.") : Result<>();
    }
    for (const EntityName& name : names) {
        bool isId = false;
        const int id = name.value_or("").toInt(&isId);
        if (target.scope == Scope::Broker && name && (!isId || id < 0)) {
            return invalid(QString("'%1' is not a broker's id.").arg(*name));
        }
        if (target.scope != Scope::Broker && name.value_or("").isEmpty()) {
            return invalid(QString("%1 need a name, and have no default entity.").arg(type));
        }
        target.names.append(target.scope == Scope::Broker && name ? QString::number(id) : name.value_or(""));
    }
    return {};
}

} // namespace

std::optional<QString> ConfigTarget::scramUser() const
{
    if (scope != Scope::Quota || quotaTypes != QStringList{"user"}) {
        return std::nullopt;
    }
    return entity.parts.empty() ? QString() : entity.parts.at("user");
}

void EntityArguments::declare(Options& options)
{
    options.list("--entity-type", "type", m_types,
                 "topics, brokers, users, clients or ips, or with Pulsar namespaces. users and clients go together.");
    options.list("--entity-name", "name", m_names, "The entity's name. May be repeated, for many topics at once.");
    options.flag("--entity-default", m_default, "The default of all brokers, users, clients or IP addresses.");
    for (const QString& noun : QStringList{"topic", "broker", "user", "client", "ip"}) {
        Shortcut& shortcut = m_shortcuts[noun + 's'];
        options.list("--" + noun, "name", shortcut.names,
                     QString("Short for --entity-type %1s --entity-name.").arg(noun));
        if (noun != "topic") {
            options.flag("--" + noun + "-defaults", shortcut.isDefault,
                         QString("Short for --entity-type %1s --entity-default.").arg(noun));
        }
    }
    options.refuse("--bootstrap-controller", "Give --bootstrap-server.");
    options.refuse("--broker-logger,--client-metrics,--group",
                   "Use kafka-configs.sh for loggers, client metrics and groups.");
    options.ignore("--force");
}

Result<ConfigTarget> EntityArguments::target() const
{
    std::map<QString, std::vector<EntityName>> byType;
    const std::vector<EntityName> names = entityNamesInOrder(m_names);
    if (std::ssize(names) > m_types.size() && m_types.size() != 1) {
        return invalid("Each --entity-name and --entity-default needs an --entity-type.");
    }
    for (qsizetype i = 0; i < m_types.size(); ++i) {
        std::vector<EntityName>& ofType = byType[m_types[i].toLower()];
        if (m_types.size() == 1) {
            ofType = names;
        } else if (i < std::ssize(names)) {
            ofType.push_back(names[i]);
        }
    }
    for (const auto& [type, shortcut] : m_shortcuts) {
        for (const QString& name : shortcut.names) {
            byType[type].emplace_back(name);
        }
        if (shortcut.isDefault) {
            byType[type].emplace_back();
        }
    }
    if (byType.size() != 1 && !(byType.size() == 2 && byType.contains("users") && byType.contains("clients"))) {
        return invalid("Give one --entity-type, or both users and clients.");
    }
    ConfigTarget target;
    for (const auto& [type, ofType] : byType) {
        if (!scopesOfTypes.contains(type)) {
            return invalid(
                QString("'%1' is not one of the entity types: %2.").arg(type, scopesOfTypes.keys().join(", ")));
        }
        target.scope = scopesOfTypes[type];
        if (const auto added = addEntity(target, type, ofType); !added) {
            return Failure(added.error());
        }
    }
    return target;
}

Result<QMap<QString, QString>> parseConfigList(const QString& text)
{
    QStringList entries{QString()};
    int depth = 0;
    for (const QChar character : text) {
        depth += (character == '[' ? 1 : 0) - (character == ']' && depth > 0 ? 1 : 0);
        if (character == ',' && depth == 0) {
            entries.emplace_back();
        } else {
            entries.back() += character;
        }
    }
    QMap<QString, QString> configs;
    for (const QString& entry : std::as_const(entries)) {
        const QString key = entry.section('=', 0, 0).trimmed();
        // The entry is not quoted, since it may be a part of a password.
        if (!entry.contains('=') || key.isEmpty() || depth > 0) {
            return invalid(
                "Write the configs as key=value,key=value, and a list in brackets: cleanup.policy=[compact,delete].");
        }
        if (configs.contains(key)) {
            return invalid(QString("The config '%1' is given twice.").arg(key));
        }
        configs[key] = entry.section('=', 1).trimmed();
    }
    return configs;
}

} // namespace topicscope::cli
