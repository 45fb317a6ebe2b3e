#include "app/cli/batch_output.h"
#include "app/cli/config_arguments.h"
#include "models/admin/access_plans.h"
#include "models/admin/config_plans.h"
#include "models/base/files.h"
#include "models/profiles/properties.h"

#include <QRegularExpression>

namespace topicscope::cli {
namespace {

constexpr const char* newPasswordVariable = "TOPICSCOPE_NEW_PASSWORD";

struct Arguments {
    ConnectionArguments connection;
    EntityArguments entity;
    BatchArguments batch;
    bool describe = false;
    bool alter = false;
    bool all = false;
    QStringList added;
    QString addedFile;
    QStringList deleted;
};

struct DescribedConfig {
    QString type;
    /// Absent for the default of all brokers.
    std::optional<QString> name;
    ConfigEntry entry;
};

using Described = std::vector<DescribedConfig>;

void printDescribed(const Described& rows, bool json)
{
    Table table{{"TYPE", "NAME", "KEY", "VALUE", "SOURCE"}};
    for (const auto& [type, name, entry] : rows) {
        const bool hidden = entry.sensitive;
        const QString source = entry.origin.isEmpty()
                                   ? QStringList{"default", "inherited", "own"}[static_cast<int>(entry.source)]
                                   : entry.origin;
        if (json) {
            printJson({{"entity_type", type},
                       {"entity_name", name ? QJsonValue(*name) : QJsonValue()},
                       {"key", entry.name},
                       {"value", entry.value && !hidden ? QJsonValue(*entry.value) : QJsonValue()},
                       {"own", entry.source == ConfigEntry::Source::Own},
                       {"source", source},
                       {"sensitive", hidden}});
        } else {
            table.append({type, name.value_or("(default)"), entry.name, hidden ? hiddenValue : entry.value.value_or(""),
                          source});
        }
    }
    printTable(table);
    if (rows.empty() && !json) {
        printMessage("Nothing is set.");
    }
}

bool isAmongTargets(const QuotaEntity& entity, const ConfigTarget& target)
{
    return std::ssize(entity.parts) == target.quotaTypes.size() &&
           std::ranges::all_of(entity.parts, [&](const auto& part) {
               const auto named = target.entity.parts.find(part.first);
               return target.quotaTypes.contains(part.first) &&
                      (named == target.entity.parts.end() || named->second == part.second);
           });
}

int describeClients(const Arguments& given, Cluster& cluster, const ConfigTarget& target, const std::stop_token& stop)
{
    Described rows;
    const auto quotas = cluster.quotaAdmin() ? cluster.quotaAdmin()->listQuotas(stop) : unsupported("list quotas");
    for (const auto& [name, configs] : quotas.value_or(std::map<QString, Configs>())) {
        const QuotaEntity entity = QuotaEntity::named(name);
        for (const ConfigEntry& entry : isAmongTargets(entity, target) ? configs : Configs()) {
            rows.push_back(entity.parts.size() == 1
                               ? DescribedConfig{target.quotaTypes.front(), entity.parts.begin()->second, entry}
                               : DescribedConfig{"user and client-id", entity.text(), entry});
        }
    }
    const auto user = target.scramUser();
    const auto credentials =
        user && cluster.scramAdmin() ? cluster.scramAdmin()->listCredentials(stop) : std::vector<ScramCredential>();
    for (const ScramCredential& each : credentials.value_or(std::vector<ScramCredential>())) {
        if (user->isEmpty() || each.user == *user) {
            rows.push_back({"user",
                            each.user,
                            {each.mechanism, QString("iterations=%1").arg(each.iterations), ConfigEntry::Source::Own}});
        }
    }
    const auto error = firstError(quotas, credentials);
    if (!error || !rows.empty()) {
        printDescribed(rows, given.batch.json);
    }
    return error ? reportFailure(*error) : Success;
}

QStringList everySubject(Scope scope, const Metadata& metadata)
{
    QStringList names = scope == Scope::Namespace ? metadata.namespaces : QStringList();
    if (scope == Scope::Topic) {
        std::ranges::transform(metadata.topics, std::back_inserter(names), &Topic::name);
    } else if (scope == Scope::Broker) {
        std::ranges::transform(metadata.brokers, std::back_inserter(names),
                               [](const Broker& broker) { return QString::number(broker.id); });
        names.append(QString());
    }
    return names;
}

int describeConfigs(const Arguments& given, const Connection& connection, const ConfigTarget& target,
                    const std::stop_token& stop)
{
    const QString& type = scopeNames[static_cast<int>(target.scope)];
    ConfigEditor* editor = connection.cluster->configEditor(target.scope);
    if (!editor) {
        return reportFailure(unsupported(QString("read a %1's configs").arg(type)).value());
    }
    const QStringList names = target.names.isEmpty() ? everySubject(target.scope, connection.metadata) : target.names;
    if (names.isEmpty()) {
        printMessage(QString("This account can see no %1 on the cluster.").arg(type));
        return Success;
    }
    auto found = editor->readConfigs(names, stop);
    int exitCode = Success;
    Described rows;
    for (qsizetype i = 0; i < names.size(); ++i) {
        if (!found[i]) {
            found[i].error().summary.prepend(subjectText(target.scope, names[i]) + ": ");
            exitCode = reportFailure(found[i].error());
            continue;
        }
        std::ranges::sort(*found[i], {}, &ConfigEntry::name);
        for (const ConfigEntry& entry : *found[i]) {
            if (given.all || entry.source == ConfigEntry::Source::Own) {
                rows.push_back({type, names[i].isEmpty() ? std::nullopt : std::optional(names[i]), entry});
            }
        }
    }
    if (exitCode == Success || !rows.empty()) {
        printDescribed(rows, given.batch.json);
    }
    return exitCode;
}

Result<ConfigChanges> askedChanges(const Arguments& given)
{
    constexpr qint64 mostFileBytes = 1 << 20;
    const auto listed = given.added.isEmpty() ? QMap<QString, QString>() : parseConfigList(given.added.join(','));
    const auto filed =
        given.addedFile.isEmpty()
            ? QList<Property>()
            : readFile(given.addedFile, mostFileBytes).and_then(decodeText).and_then(parseJavaProperties);
    if (const auto error = firstError(listed, filed)) {
        return Failure(*error);
    }
    ConfigChanges changes;
    for (const Property& property : *filed) {
        changes[property.key] = property.value;
    }
    for (const auto& [key, value] : listed->asKeyValueRange()) {
        changes[key] = value;
        if (isSecretKey(key) || value.contains("password=")) {
            printMessage(
                "Warning: other users of this machine can read a command line. Give secrets in --add-config-file.");
        }
    }
    for (const QString& key : given.deleted.join(',').split(',', Qt::SkipEmptyParts)) {
        if (!changes.emplace(key.trimmed(), std::nullopt).second) {
            return invalid(QString("The config '%1' is given twice.").arg(key));
        }
    }
    return changes.empty() ? invalid("--alter needs --add-config, --add-config-file or --delete-config.")
                           : Result<ConfigChanges>(changes);
}

/// The value is such as "[iterations=8192,password=secret]". Without one, the credential is deleted.
Result<Batch> planScramChange(const GatedCluster& cluster, ScramCredential credential,
                              const std::optional<QString>& value, const std::stop_token& stop)
{
    if (!value) {
        return planCredentialDeletion(cluster, {credential}, stop);
    }
    static const QRegularExpression form(
        R"(\A(?:iterations=(\d{1,9}),?)?(?:password=(.*?))?(?:,iterations=(\d{1,9}))?\z)");
    const auto match =
        form.match(value->startsWith('[') && value->endsWith(']') ? value->sliced(1).chopped(1) : *value);
    const QString password = match.hasCaptured(2) ? match.captured(2) : qEnvironmentVariable(newPasswordVariable);
    if (!match.hasMatch() || password.isEmpty()) {
        return invalid(QString("Write %1=[iterations=N,password=TEXT], or %1=[] with the password in %2.")
                           .arg(credential.mechanism, newPasswordVariable));
    }
    if (const QString iterations = match.captured(match.hasCaptured(1) ? 1 : 3); !iterations.isEmpty()) {
        credential.iterations = iterations.toInt();
    }
    return planPassword(cluster, credential, password, stop);
}

Result<Batch> planAltering(const GatedCluster& cluster, const ConfigTarget& target, ConfigChanges changes,
                           const std::stop_token& stop)
{
    std::vector<Result<Batch>> parts;
    for (const QString& mechanism : scramMechanisms) {
        if (const auto change = changes.extract(changes.contains(mechanism) ? mechanism : mechanism.toLower())) {
            const QString user = target.scramUser().value_or("");
            parts.push_back(user.isEmpty() ? invalid("A SCRAM password belongs to one named user.")
                                           : planScramChange(cluster, {user, mechanism}, change.mapped(), stop));
        }
    }
    if (!changes.empty()) {
        const QStringList names = target.scope == Scope::Quota ? QStringList(target.entity.name()) : target.names;
        parts.push_back(planTypedConfigs(cluster, target.scope, names, changes, stop));
    }
    Batch batch(parts.back() ? parts.back()->title() : QString());
    for (Result<Batch>& part : parts) {
        if (!part) {
            return part;
        }
        batch.append(std::move(*part));
    }
    return batch;
}

int run(const Arguments& given)
{
    auto target = given.entity.target();
    const auto changes = given.alter ? askedChanges(given) : ConfigChanges();
    if (const auto error = firstError(target, changes)) {
        return reportArgumentError(*error);
    }
    const bool named = target->scope == Scope::Quota ? std::ssize(target->entity.parts) == target->quotaTypes.size()
                                                     : !target->names.isEmpty();
    if (given.alter && !named) {
        return reportWrongUsage("--alter needs --entity-name or --entity-default for each entity type.");
    }
    const auto connection = openCluster(given.connection);
    if (!connection) {
        return connection.error();
    }
    const GatedCluster& cluster = connection->cluster;
    for (QString& name : target->names) {
        if (target->scope == Scope::Broker && !name.isEmpty() && !connection->metadata.isLive(name.toInt())) {
            return reportFailure({ErrorKind::NotFound, QString("The cluster lists no live broker %1.").arg(name)});
        }
        name = target->scope == Scope::Topic ? cluster->fullName(name) : name;
    }
    return runInterruptibly([&](const std::stop_token& stop) {
        if (given.alter) {
            return given.batch.run(planAltering(cluster, *target, *changes, stop), cluster.gate(), stop);
        }
        return target->scope == Scope::Quota ? describeClients(given, *cluster, *target, stop)
                                             : describeConfigs(given, *connection, *target, stop);
    });
}

} // namespace

Run configs(Options& options)
{
    const auto given = std::make_shared<Arguments>();
    given->connection.declare(options);
    Options actions = options.oneOf("Action");
    auto* describe = actions.flag("--describe", given->describe, "Print the configs that are set on the entities.");
    auto* alter = actions.flag("--alter", given->alter, "Change configs, and read them back.");
    given->entity.declare(options);
    Options::needs(options.flag("--all", given->all, "Print inherited configs too."), describe);
    Options::needs(options.list("--add-config", "key=value,...", given->added,
                                "The configs to set. Values may have units, such as 3d."),
                   alter);
    Options::needs(options.text("--add-config-file", "file", given->addedFile, "A properties file of configs to set."),
                   alter);
    Options::needs(options.list("--delete-config", "key,...", given->deleted, "The configs to remove."), alter);
    given->batch.declare(options);
    return [given] { return run(*given); };
}

} // namespace topicscope::cli
