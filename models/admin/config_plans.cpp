#include "models/admin/config_plans.h"

#include "models/admin/permissions.h"
#include "models/base/format.h"
#include "models/base/task.h"
#include "models/cluster/changes.h"
#include "models/cluster/config_units.h"
#include "models/groups/data_loss.h"

#include <ranges>

namespace topicscope {
namespace {

/// One subject's changes, and its configs as the preview found them.
struct PlannedUpdate {
    ConfigUpdate update;
    Configs before;
};

bool isOwn(const ConfigEntry* entry)
{
    return entry && entry->source == ConfigEntry::Source::Own;
}

/// A secret cannot be compared, so it counts as held once it is set, if `trustSecrets` is true.
bool holdsValue(const Configs& configs, const QString& key, const std::optional<QString>& value, bool trustSecrets)
{
    const ConfigEntry* entry = findConfig(configs, key);
    if (!value || !isOwn(entry)) {
        return !value && !isOwn(entry);
    }
    return entry->sensitive ? trustSecrets : meanTheSame(entry->value.value_or(""), *value);
}

QStringList namesIn(const std::vector<ConfigUpdate>& updates)
{
    QStringList names;
    std::ranges::transform(updates, std::back_inserter(names), &ConfigUpdate::name);
    return names;
}

std::vector<ConfigUpdate> updatesIn(const std::vector<PlannedUpdate>& planned)
{
    std::vector<ConfigUpdate> updates;
    std::ranges::transform(planned, std::back_inserter(updates), &PlannedUpdate::update);
    return updates;
}

QString configTitle(Scope scope, const std::vector<ConfigUpdate>& updates)
{
    QStringList keys;
    for (const ConfigUpdate& update : updates) {
        std::ranges::transform(update.values, std::back_inserter(keys), [](const auto& each) { return each.first; });
    }
    keys.removeDuplicates();
    const QString noun = scope == Scope::Quota ? "client" : scopeNames[static_cast<int>(scope)];
    return QString("Change %1 on %2")
        .arg(keys.size() > 3 ? format::counted(keys.size(), "config") : keys.join(", "),
             updates.size() == 1 ? subjectText(scope, updates.front().name)
                                 : format::counted(std::ssize(updates), noun));
}

BatchItem configItem(Scope scope, const QString& name, const Configs& configs, const QString& key,
                     const std::optional<QString>& value)
{
    BatchItem item{itemSubject(scope, name), loggedConfigChange(key, findConfig(configs, key), value)};
    item.inherits = scope != Scope::Quota;
    if (item.value.before == inheritedMark.trimmed()) {
        item.value.before.reset();
    }
    return item;
}

/// Reads all subjects back together. `outcomes` has one result for each update.
void readConfigsBack(ConfigEditor& editor, const std::vector<ConfigUpdate>& updates, std::vector<Result<>>& outcomes,
                     const std::stop_token& stop)
{
    const auto read = [&]() -> Result<std::vector<Result<Configs>>> {
        auto all = editor.readConfigs(namesIn(updates), stop);
        if (std::ranges::none_of(all, &Result<Configs>::has_value)) {
            return Failure(all.front().error());
        }
        return all;
    };
    const auto shows = [&](const std::vector<Result<Configs>>& now, size_t i) {
        return now[i] && std::ranges::all_of(updates[i].values, [&](const auto& each) {
                   return holdsValue(*now[i], each.first, each.second, true);
               });
    };
    readBackEach(outcomes, read, shows, stop);
}

/// Returns one result for each update.
std::vector<Result<>> writeLogged(const GatedCluster& cluster, Scope scope, const std::vector<PlannedUpdate>& planned,
                                  const std::stop_token& stop)
{
    const std::vector<ConfigUpdate> updates = updatesIn(planned);
    Intent intent{configTitle(scope, updates)};
    std::vector<std::optional<Edit>> edits;
    std::vector<size_t> firstValues;
    for (const auto& [update, before] : planned) {
        firstValues.push_back(edits.size());
        for (const auto& [key, value] : update.values) {
            BatchItem item = configItem(scope, update.name, before, key, value);
            item.value.item += planned.size() > 1 ? " of " + item.subject : "";
            intent.values.push_back(item.value);
            edits.push_back(configEdit(scope, update.name, key, findConfig(before, key), value));
        }
    }
    ConfigEditor& editor = *cluster->configEditor(scope);
    const auto ofValues = passTogether(cluster.gate(), intent, edits, stop, [&](const Permit& permit) {
        std::vector<Result<>> results;
        size_t next = 0;
        auto written = editor.writeConfigs(permit, updates, stop);
        readConfigsBack(editor, updates, written, stop);
        for (const Result<>& result : written) {
            results.insert(results.end(), updates[next++].values.size(), result);
        }
        return results;
    });
    std::vector<Result<>> outcomes;
    std::ranges::transform(firstValues, std::back_inserter(outcomes), [&](size_t first) { return ofValues[first]; });

    return outcomes;
}

bool isAsPreviewed(const PlannedUpdate& planned, const Configs& now)
{
    return std::ranges::all_of(planned.update.values, [&](const auto& each) {
        const auto edit = [&](const Configs& configs) {
            return loggedConfigChange(each.first, findConfig(configs, each.first), {});
        };
        return edit(now) == edit(planned.before);
    });
}

/// Returns one result for each key of each update.
std::vector<Result<>> applyUpdates(const GatedCluster& cluster, Scope scope, const std::vector<PlannedUpdate>& planned,
                                   const std::stop_token& stop)
{
    const auto now = cluster->configEditor(scope)->readConfigs(namesIn(updatesIn(planned)), stop);
    std::vector<Result<>> checks;
    std::vector<PlannedUpdate> unchanged;
    for (size_t i = 0; i < planned.size(); ++i) {
        checks.push_back(now[i].and_then([&](const Configs& configs) {
            return isAsPreviewed(planned[i], configs) ? Result<>() : changedSincePreview();
        }));
        if (checks.back()) {
            unchanged.push_back(planned[i]);
        }
    }
    const auto written = unchanged.empty() ? std::vector<Result<>>() : writeLogged(cluster, scope, unchanged, stop);
    std::vector<Result<>> results;
    size_t next = 0;
    for (size_t i = 0; i < planned.size(); ++i) {
        results.insert(results.end(), planned[i].update.values.size(), checks[i] ? written[next++] : checks[i]);
    }
    return results;
}

/// For each update, a sentence on the records that it deletes. Empty if it deletes none.
QStringList lossNotes(Cluster& cluster, const std::vector<PlannedUpdate>& planned, const std::stop_token& stop)
{
    const auto mayDelete = [](const PlannedUpdate& each) {
        return std::ranges::any_of(each.update.values, [](const auto& value) { return decidesDeletion(value.first); });
    };
    std::vector<QString> notes(planned.size());
    if (std::ranges::any_of(planned, mayDelete)) {
        const auto metadata = cluster.metadata(Cluster::Detail::None, stop);
        CommitCensus census;
        inParallel(std::ssize(planned), [&](qsizetype i) {
            const ConfigUpdate& update = planned[i].update;
            const auto loss = metadata.and_then([&](const Metadata& all) {
                const Topic* topic = all.find(update.name);
                return topic ? lossByConfigs(cluster, *topic, planned[i].before, update.values, census, stop)
                             : noSuchTopic(update.name);
            });
            notes[i] = loss ? loss->brief() : "Records may be deleted. " + loss.error().summary;
        });
    }
    return {notes.begin(), notes.end()};
}

using BrokerConfigs = std::map<int, Configs>;

/// Leaves out the brokers that do not answer.
BrokerConfigs configsOfLiveBrokers(Cluster& cluster, const std::stop_token& stop)
{
    BrokerConfigs brokers;
    for (const Broker& broker : cluster.metadata(Cluster::Detail::None, stop).value_or(Metadata()).brokers) {
        if (const auto configs =
                cluster.brokerConfigEditor()->readConfigs({QString::number(broker.id)}, stop).front()) {
            brokers[broker.id] = *configs;
        }
    }
    return brokers;
}

/// Why setting the key may have no effect. `name` is empty for all brokers.
QString brokerKeyNote(const BrokerConfigs& brokers, const QString& name, const QString& key)
{
    bool known = brokers.empty() || key.startsWith("listener.name.") || key.contains("throttled.rate");
    std::vector<int> overriding;
    for (const auto& [id, configs] : brokers) {
        const ConfigEntry* entry = findConfig(configs, key);
        // A misspelt key that was stored earlier is listed too, as a secret.
        known |= entry && (!entry->sensitive || isSecretKey(key));
        if (name.isEmpty() && isOwn(entry)) {
            overriding.push_back(id);
        }
    }
    if (!known) {
        return "The brokers do not list this config. Check its spelling, because Kafka stores unknown names without an "
               "error.";
    }
    return overriding.empty()
               ? QString()
               : brokersText(overriding) + " will ignore this default, because a per-broker value overrides it.";
}

/// Takes the keys that need no change, or cannot have one, out of the update.
void sortOutKeys(Batch& leftOut, Scope scope, PlannedUpdate& planned)
{
    std::erase_if(planned.update.values, [&](const auto& each) {
        const BatchItem item = configItem(scope, planned.update.name, planned.before, each.first, each.second);
        const ConfigEntry* entry = findConfig(planned.before, each.first);
        // Setting a key store's path again is how a broker is told to load the file anew.
        const bool reloads = scope == Scope::Broker && each.second && each.first.endsWith("store.location");
        if (!reloads && holdsValue(planned.before, each.first, each.second, false)) {
            leftOut.skipNeedless(item, each.second ? "The config has this value already."
                                                   : "There is no override to remove.");
        } else if (entry && entry->readOnly) {
            leftOut.skip(item, invalid("This config cannot be changed while the broker runs.",
                                       "Set it in server.properties, and restart the broker.")
                                   .value());
        } else {
            return false;
        }
        return true;
    });
}

void skipUpdate(Batch& leftOut, Scope scope, const PlannedUpdate& planned, Error error)
{
    // A broker quotes the value that it refuses.
    for (const auto& [key, value] : planned.update.values) {
        if (isSecretKey(key) && !value.value_or("").isEmpty()) {
            error.detail.replace(*value, hiddenValue);
        }
    }
    for (const auto& [key, value] : planned.update.values) {
        leftOut.skip(configItem(scope, planned.update.name, planned.before, key, value), error);
    }
}

/// Returns the updates that change something and that the server would accept.
std::vector<PlannedUpdate> acceptableUpdates(ConfigEditor& editor, Scope scope,
                                             const std::vector<ConfigUpdate>& updates, Batch& leftOut,
                                             const std::stop_token& stop)
{
    std::vector<PlannedUpdate> changing;
    const auto found = editor.readConfigs(namesIn(updates), stop);
    for (size_t i = 0; i < updates.size(); ++i) {
        PlannedUpdate planned{updates[i]};
        // Every key of 500 topics would be kept for as long as the preview is open.
        std::ranges::copy_if(found[i].value_or(Configs()), std::back_inserter(planned.before),
                             [&](const ConfigEntry& entry) {
                                 return updates[i].values.contains(entry.name) || decidesDeletion(entry.name) ||
                                        entry.name == "remote.storage.enable";
                             });
        if (!found[i]) {
            skipUpdate(leftOut, scope, planned, found[i].error());
            continue;
        }
        sortOutKeys(leftOut, scope, planned);
        if (!planned.update.values.empty()) {
            changing.push_back(std::move(planned));
        }
    }
    std::vector<PlannedUpdate> accepted;
    const auto verdicts = changing.empty() ? std::vector<Result<>>() : editor.checkConfigs(updatesIn(changing), stop);
    for (size_t i = 0; i < changing.size(); ++i) {
        if (verdicts[i]) {
            accepted.push_back(std::move(changing[i]));
        } else {
            skipUpdate(leftOut, scope, changing[i], verdicts[i].error());
        }
    }
    return accepted;
}

} // namespace

bool meanTheSame(const QString& left, const QString& right)
{
    bool leftIsNumber = false;
    bool rightIsNumber = false;
    const bool sameNumber = left.toDouble(&leftIsNumber) == right.toDouble(&rightIsNumber);
    if (leftIsNumber && rightIsNumber && (left + right).contains('.')) {
        return sameNumber;
    }
    const auto plain = [](const QString& text) {
        const QString lower = text.toLower();
        return lower == "true" || lower == "false" ? lower : QString(text).remove(' ');
    };
    return plain(left) == plain(right);
}

std::vector<ConfigUpdate> updatesOf(const std::map<QString, ConfigChanges>& changes)
{
    std::vector<ConfigUpdate> updates;
    std::ranges::transform(changes, std::back_inserter(updates),
                           [](const auto& each) { return ConfigUpdate{each.first, each.second}; });
    return updates;
}

QString itemSubject(Scope scope, const QString& name)
{
    return scope == Scope::Topic ? shortName(name) : subjectText(scope, name);
}

QString subjectText(Scope scope, const QString& name)
{
    if (scope == Scope::Quota) {
        return QuotaEntity::named(name).text();
    }
    return scope == Scope::Broker && name.isEmpty() ? "all brokers"
                                                    : scopeNames[static_cast<int>(scope)] + ' ' + shortName(name);
}

Result<Batch> planConfigChanges(const GatedCluster& cluster, Scope scope, const std::vector<ConfigUpdate>& updates,
                                const std::stop_token& stop)
{
    ConfigEditor* editor = cluster->configEditor(scope);
    if (!editor) {
        return unsupported(QString("change a %1's configs").arg(scopeNames[static_cast<int>(scope)]));
    }
    Batch leftOut;
    const std::vector<PlannedUpdate> planned = acceptableUpdates(*editor, scope, updates, leftOut, stop);
    const QStringList losses = scope == Scope::Topic ? lossNotes(*cluster, planned, stop) : QStringList();
    const BrokerConfigs brokers = scope == Scope::Broker ? configsOfLiveBrokers(*cluster, stop) : BrokerConfigs();
    std::vector<BatchItem> items;
    for (size_t i = 0; i < planned.size(); ++i) {
        const ConfigUpdate& update = planned[i].update;
        const auto deciding = std::ranges::count_if(std::views::keys(update.values), decidesDeletion);
        QString loss = losses.value(i);
        for (const auto& [key, value] : update.values) {
            BatchItem item = configItem(scope, update.name, planned[i].before, key, value);
            item.note = editor->danger(key);
            if (decidesDeletion(key) && !loss.isEmpty()) {
                item.note = std::exchange(loss, {}) +
                            (deciding > 1 ? " This estimate covers all of this topic's changes together." : "");
            }
            item.risky = !item.note.isEmpty();
            if (scope == Scope::Broker && value) {
                item.note += ' ' + brokerKeyNote(brokers, update.name, key);
            } else if (scope == Scope::Quota && value) {
                item.note += whyNoUserName(QuotaEntity::named(update.name).parts["user"].value_or(""));
            }
            item.note = item.note.trimmed();
            items.push_back(std::move(item));
        }
    }
    Batch batch(configTitle(scope, updates));
    batch.add(std::move(items),
              [=](const std::stop_token& stopped) { return applyUpdates(cluster, scope, planned, stopped); });
    batch.append(std::move(leftOut));
    return stop.stop_requested() ? cancelled() : Result<Batch>(std::move(batch));
}

Result<Batch> planTypedConfigs(const GatedCluster& cluster, Scope scope, const QStringList& names, ConfigChanges typed,
                               const std::stop_token& stop)
{
    const ConfigEditor* editor = cluster->configEditor(scope);
    for (auto& [key, value] : typed) {
        if (key.isEmpty()) {
            return invalid("Name the config to change.");
        }
        // A secret is taken exactly as it is, since no preview could show that it was altered.
        if (editor && value && !isSecretKey(key)) {
            const auto parsed = editor->parseValue(key, *value);
            if (!parsed) {
                return Failure(parsed.error());
            }
            value = *parsed;
        }
    }
    QStringList distinct = names;
    distinct.removeDuplicates();
    std::vector<ConfigUpdate> updates;
    std::ranges::transform(distinct, std::back_inserter(updates),
                           [&](const QString& name) { return ConfigUpdate{name, typed}; });
    return planConfigChanges(cluster, scope, updates, stop);
}

} // namespace topicscope
