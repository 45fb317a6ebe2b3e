#include "app/cli/command.h"
#include "app/cli/group_output.h"
#include "app/cli/group_reset.h"
#include "models/base/bytes.h"
#include "models/groups/group_changes.h"
#include "models/groups/group_lag.h"

namespace topicscope::cli {
namespace {

struct Arguments {
    ConnectionArguments connection;
    bool list = false;
    bool describe = false;
    bool reset = false;
    bool remove = false;
    bool removeOffsets = false;
    QStringList groups;
    bool allGroups = false;
    bool offsets = false;
    bool members = false;
    /// Each is present if its option is given, and then lists the values to keep, if any.
    std::optional<QString> state;
    std::optional<QString> type;
    ResetArguments resetting;
    bool json = false;
};

Result<> checkGroupNames(const Arguments& given)
{
    if (given.removeOffsets && given.groups.size() != 1) {
        return invalid("--delete-offsets takes exactly one --group.");
    }
    if (given.groups.contains("")) {
        return invalid("--group takes a name.");
    }
    if (!given.list && given.groups.isEmpty() && !given.allGroups) {
        return invalid(given.remove ? "--delete needs --group." : "This action needs --group or --all-groups.");
    }
    if (given.describe && !given.state.value_or("").isEmpty()) {
        return invalid("--state takes a value only with --list.");
    }
    return {};
}

/// Ignores letter case and underscores, since Kafka's tool has spelt the states in several ways.
bool isAmong(const QString& value, const std::optional<QString>& wanted)
{
    const auto plain = [](QString text) { return text.remove('_').remove(' ').toLower(); };
    return wanted.value_or("").isEmpty() || plain(*wanted).split(',').contains(plain(value));
}

Result<> checkStates(const std::optional<QString>& states)
{
    const QString known = "Stable, Empty, PreparingRebalance, CompletingRebalance, Assigning, Reconciling, NotReady, "
                          "Dead, Unknown, Active, Idle";
    for (const QString& state : states.value_or("").split(',', Qt::SkipEmptyParts)) {
        if (!isAmong(state, known)) {
            return invalid(QString("'%1' is not a group's state.").arg(state), "The states are " + known + '.');
        }
    }
    return {};
}

/// What --all-groups covers. A share group or a Streams group must be named.
QStringList ordinaryGroups(const GroupList& listed)
{
    QStringList names;
    for (const Group& group : listed.groups) {
        if (group.isOrdinary()) {
            names.append(group.name);
        }
    }
    return names;
}

int list(const Arguments& given, const GroupList& listed)
{
    Table table{{"GROUP", "STATE", "TYPE"}};
    for (const Group& group : listed.groups) {
        if (!isAmong(group.state, given.state) || !isAmong(group.protocol, given.type) ||
            (!group.isOrdinary() && given.type.value_or("").isEmpty())) {
            continue;
        }
        if (given.json) {
            printJson({{"group", group.name}, {"state", group.state}, {"protocol", group.protocol}});
        } else if (given.state || given.type) {
            table.append({group.name, group.state, group.protocol});
        } else {
            printLine(group.name);
        }
    }
    printTable(table);
    return Success;
}

/// A subscription may be named without its topic, if no other topic has one of that name.
Result<QStringList> fullNames(Cluster& cluster, QStringList names)
{
    const auto listed = cluster.groups()->kind() == GroupKind::Subscription && !names.isEmpty()
                            ? cluster.groups()->list({})
                            : GroupList();
    if (!listed) {
        return Failure(listed.error());
    }
    for (QString& name : names) {
        const QString qualified = name.section('@', 0, -2) + '@' + shortName(cluster.fullName(name.section('@', -1)));
        QStringList meant;
        for (const Group& group : listed->groups) {
            if (group.name == name || group.name == qualified || group.localName == name) {
                meant.append(group.name);
            }
        }
        if (meant.size() > 1 && !meant.contains(name)) {
            return invalid(QString("Several topics have a subscription '%1'.").arg(name),
                           "Name one of " + meant.mid(0, 10).join(", ") + '.');
        }
        name = meant.size() == 1 ? meant.front() : name;
    }
    return names;
}

int reportOf(const QString& group, Error error)
{
    error.summary = error.summary.contains('\'' + group + '\'') ? error.summary : group + ": " + error.summary;
    return reportFailure(error);
}

int describe(const Arguments& given, const Connection& connection, const GroupList& listed, QStringList names)
{
    int exitCode = Success;
    names.removeDuplicates();
    const bool subscriptions = connection.cluster->groups()->kind() == GroupKind::Subscription;
    // Asking for a group's coordinator makes a new cluster create its offsets topic, and looking must change nothing.
    names.removeIf([&](const QString& name) {
        const bool absent =
            !subscriptions && !listed.gap && !std::ranges::binary_search(listed.groups, name, {}, &Group::name);
        exitCode = absent ? reportFailure(noSuchGroup(name).value()) : exitCode;
        return absent;
    });
    if (given.allGroups) {
        names += ordinaryGroups(listed);
    }
    const bool json = given.json;
    const auto lags = readLags(*connection.cluster, connection.metadata, names, {});
    for (qsizetype i = 0; i < names.size(); ++i) {
        if (const auto error = lags[i] ? lags[i]->error : lags[i].error()) {
            exitCode = reportOf(names[i], *error);
        }
        if (lags[i] && given.members) {
            printGroupMembers(lags[i]->group, json);
        } else if (lags[i] && given.state) {
            printGroupState(lags[i]->group, json);
        } else if (lags[i]) {
            printGroupOffsets(*lags[i], json);
        }
    }
    return exitCode;
}

int remove(const Arguments& given, const GatedCluster& cluster, const QStringList& names, const std::stop_token& stop)
{
    int exitCode = Success;
    for (const QString& name : names) {
        if (const auto result = deleteGroup(cluster, name, stop); !result) {
            exitCode = reportOf(name, result.error());
        } else if (given.json) {
            printJson({{"group", name}, {"action", "delete"}, {"changed", true}});
        } else {
            printLine(cluster->dialect().text(Phrase::GroupDeleted).arg(name));
        }
    }
    return exitCode;
}

int reset(const Arguments& given, const GatedCluster& cluster, QStringList names, const std::stop_token& stop)
{
    if (given.allGroups) {
        const auto listed = cluster->groups()->list(stop);
        if (!listed || listed->gap) {
            return reportFailure(listed ? *listed->gap : listed.error());
        }
        names += ordinaryGroups(*listed);
    }
    names.removeDuplicates();
    const auto rows = given.resetting.readFile();
    if (!rows) {
        return reportFailure(rows.error());
    }
    const ResetOutput output{given.json, given.resetting.exportCsv, given.allGroups || names.size() > 1,
                             given.allGroups};
    if (output.severalGroups && rows->contains({})) {
        return reportWrongUsage("The file has no group column, so give exactly one --group.");
    }
    int exitCode = Success;
    for (const QString& name : names) {
        const auto request = given.resetting.request(name, *rows);
        if (!request && given.allGroups && request.error().kind == ErrorKind::NotFound) {
            printMessage(request.error().summary + " It is left out.");
            continue;
        }
        exitCode = std::max(exitCode, request ? resetOffsets(cluster, *request, given.resetting.execute, output, stop)
                                              : reportFailure(request.error()));
    }
    return exitCode;
}

int run(const Arguments& given)
{
    const auto request = given.reset && !given.resetting.file ? given.resetting.request({}) : ResetRequest();
    const auto scope = given.resetting.scope();
    if (const auto error = firstError(checkGroupNames(given), checkStates(given.state), request, scope)) {
        return reportWrongUsage(error->text());
    }
    const auto connection = openCluster(given.connection);
    if (!connection) {
        return connection.error();
    }
    if (!connection->cluster->groups()) {
        return reportFailure(unsupported("handle groups").value());
    }
    const auto names = fullNames(*connection->cluster, given.groups);
    if (!names) {
        return reportArgumentError(names.error());
    }
    if (given.reset) {
        return runInterruptibly(
            [&](const std::stop_token& stop) { return reset(given, connection->cluster, *names, stop); });
    }
    if (given.removeOffsets) {
        return runInterruptibly([&](const std::stop_token& stop) {
            return deleteOffsets(connection->cluster, names->front(), *scope, given.json, stop);
        });
    }
    if (given.remove) {
        return runInterruptibly(
            [&](const std::stop_token& stop) { return remove(given, connection->cluster, *names, stop); });
    }
    const auto listed = connection->cluster->groups()->list({});
    if (!listed) {
        return reportFailure(listed.error());
    }
    const int exitCode = given.list ? list(given, *listed) : describe(given, *connection, *listed, *names);
    return listed->gap && given.groups.isEmpty() ? reportFailure(*listed->gap) : exitCode;
}

} // namespace

Run groups(Options& options)
{
    const auto given = std::make_shared<Arguments>();
    Options actions = options.oneOf("Actions");
    auto* list = actions.flag("--list", given->list, "List the groups' names.");
    auto* describe = actions.flag("--describe", given->describe, "Show each partition's commit, end offset and lag.");
    auto* reset =
        actions.flag("--reset-offsets", given->reset,
                     "Move an idle group's commits, or a subscription's cursors. Only a preview without --execute.");
    auto* remove = actions.flag("--delete", given->remove, "Delete an idle group and its commits.");
    auto* removeOffsets =
        actions.flag("--delete-offsets", given->removeOffsets, "Delete a group's commits on the given --topic.");
    const Options::OptionList all{list, describe, reset, remove, removeOffsets};
    given->connection.declare(options);
    auto* group = options.list("--group", "name", given->groups, "The group, or subscription@topic. May be repeated.");
    auto* allGroups = options.flag("--all-groups", given->allGroups, "Describe or reset every group.");
    auto* offsets = options.flag("--offsets", given->offsets, "Describe the offsets, which is the default.");
    auto* members = options.flag("--members", given->members, "Describe the members and their partitions.");
    auto* state =
        options.optionalText("--state", "states", given->state,
                             "Show each group's state. With --list, a value such as Stable,Empty filters by state.");
    Options::needs(options.optionalText(
                       "--type", "types", given->type,
                       "Show each group's protocol. A value filters by protocol: classic, consumer, share or streams."),
                   list);
    Options::exclusive({group, list});
    Options::exclusive({group, allGroups});
    Options::exclusive({offsets, members, state});
    Options::needs(remove, group);
    for (Options::Option option : {offsets, members}) {
        Options::needs(option, describe);
    }
    Options::onlyWith(state, {list, describe}, all);
    Options::onlyWith(allGroups, {describe, reset}, all);
    given->resetting.declare(options, reset, removeOffsets, all);
    // Members are always described with their partitions, and each request has a time limit of its own.
    options.ignore("--verbose,--timeout,--new-consumer");
    options.refuse("--validate-regex", "To see which topics a pattern matches, run topics --list --topic PATTERN.");
    options.flag("--json", given->json, "Print JSON Lines.");
    return [given] { return run(*given); };
}

} // namespace topicscope::cli
