#include "models/connect/connector_changes.h"

#include "models/base/format.h"
#include "models/cluster/configs.h"

namespace topicscope {
namespace {

using Action = ConnectorAction;

/// Empty for an action that leads to no particular state.
QString stateAfter(Action action)
{
    return QStringList{"PAUSED", "RUNNING", "STOPPED"}.value(static_cast<int>(action));
}

QString stateText(const Connector& connector)
{
    const qint64 failed = std::ssize(connector.failedTasks());
    return connector.state.name + (failed > 0 ? ", " + format::counted(failed, "failed task") : "");
}

/// Fails if a restart has ended in another failure.
Result<> awaitRestart(const ConnectClient& client, const QString& name, std::optional<int> onlyTask,
                      const std::stop_token& stop)
{
    using namespace std::chrono_literals;
    // A task counts as running for a moment before its first failure.
    sleepUntil(Clock::now() + 1s, stop);
    QList<ConnectState> states;
    const auto settled = awaitReadBack(
        [&] {
            return client.describe(name, stop).map([&](const Connector& now) {
                states = onlyTask ? QList{now.tasks.value(*onlyTask)} : now.tasks.values() << now.state;
                return std::ranges::none_of(states, [](const ConnectState& state) {
                    return state.name == "RESTARTING" || state.name == "UNASSIGNED";
                });
            });
        },
        stop);
    const auto failed = std::ranges::find_if(states, &ConnectState::failed);
    return settled && failed != states.end()
               ? fail(ErrorKind::Other, "It was restarted, and has failed again.", failed->cause())
               : settled;
}

Result<> confirmAction(const ConnectClient& client, const QString& name, Action action, const std::stop_token& stop)
{
    if (action == Action::Restart || action == Action::RestartFailed) {
        return awaitRestart(client, name, std::nullopt, stop);
    }
    return awaitReadBack(
        [&]() -> Result<bool> {
            if (action == Action::ResetOffsets) {
                return client.offsets(name, stop).map([](const auto& offsets) { return offsets.empty(); });
            }
            const auto now = client.describe(name, stop);
            if (action == Action::Delete && !now && now.error().kind == ErrorKind::NotFound) {
                return true;
            }
            // A stopped connector's offsets can be reset only once its tasks are gone.
            return now.map([&](const Connector& found) {
                return found.state.name == stateAfter(action) && (action != Action::Stop || found.tasks.isEmpty());
            });
        },
        stop);
}

/// What the log keeps of a connector before the action.
Result<std::vector<ValueChange>> replacedBy(const ConnectClient& client, const Connector& connector, Action action,
                                            const std::stop_token& stop)
{
    std::vector<ValueChange> values;
    if (action == Action::ResetOffsets) {
        return client.offsets(connector.name, stop).map([&](const std::vector<ConnectorOffset>& offsets) {
            for (const auto& [partition, offset] : offsets) {
                values.push_back({partition, offset});
            }
            return values;
        });
    }
    if (action == Action::Delete) {
        for (const auto& [key, value] : connector.config.asKeyValueRange()) {
            values.push_back({key, value});
        }
        return values;
    }
    return std::vector<ValueChange>{
        {"state", stateText(connector), stateAfter(action).isEmpty() ? "restarted" : stateAfter(action)}};
}

QString offsetResetNote(const Connector& connector)
{
    if (connector.type != "sink") {
        return "The connector starts from scratch. Most source connectors then send everything again.";
    }
    return connector.config.value("consumer.override.auto.offset.reset") == "latest"
               ? "The connector's auto.offset.reset is latest, so it skips every record that it has not read."
               : "The connector starts where auto.offset.reset says. By default it delivers every record again.";
}

void addAction(Batch& batch, const GatedConnect& connect, const Connector& connector, Action action,
               const std::stop_token& stop)
{
    const auto values = replacedBy(*connect.client, connector, action, stop);
    BatchItem item{connector.name};
    if (!values) {
        batch.skip(item, values.error());
        return;
    }
    if (action == Action::Delete) {
        item = {connector.name,
                {"connector", stateText(connector)},
                "The connector's offsets and topics are kept. Its secrets are not saved in the activity log.",
                true};
    } else if (action == Action::ResetOffsets) {
        item = {connector.name,
                {"offsets", format::counted(std::ssize(*values), "partition")},
                offsetResetNote(connector),
                true};
    } else {
        item.value = values->front();
    }
    const bool nothingFailed = !connector.state.failed() && connector.failedTasks().empty();
    if (action == Action::ResetOffsets && connector.state.name != "STOPPED") {
        batch.skip(item,
                   invalid("A connector's offsets can be reset only while it is stopped.", "Stop it first.").value());
    } else if (connector.state.name == stateAfter(action) || values->empty() ||
               (action == Action::RestartFailed && nothingFailed)) {
        batch.skipNeedless(item);
    } else {
        const Intent intent{actionVerb(action) + " connector " + connector.name, *values};
        batch.addOne(item, [=, name = connector.name](const std::stop_token& stopped) {
            return connect.gate->pass(intent, stopped, [&](const Permit& permit) {
                return connect.client->act(permit, name, action, stopped).and_then([&] {
                    return confirmAction(*connect.client, name, action, stopped);
                });
            });
        });
    }
}

Result<> checkValid(const ConnectClient& client, const ConnectorConfig& config, const std::stop_token& stop)
{
    return client.validate(config, stop).and_then([](const std::vector<ConfigVerdict>& verdicts) -> Result<> {
        QStringList objections;
        for (const ConfigVerdict& verdict : verdicts) {
            for (const QString& error : verdict.errors) {
                objections.append(verdict.name + ": " + error);
            }
        }
        return objections.isEmpty()
                   ? Result<>()
                   : fail(ErrorKind::InvalidConfig, "The worker does not accept this config.", objections.join('\n'));
    });
}

std::vector<ValueChange> configDifferences(const ConnectClient& client, const ConnectorConfig& before,
                                           const ConnectorConfig& after, const std::stop_token& stop)
{
    const ConnectorConfig shownBefore = client.secretsOf(before, stop).hiddenIn(before);
    const ConnectorConfig shownAfter = client.secretsOf(after, stop).hiddenIn(after);
    const auto valueIn = [](const ConnectorConfig& config, const QString& key) {
        return config.contains(key) ? std::optional(config[key]) : std::nullopt;
    };
    ConnectorConfig both = before;
    both.insert(after);
    std::vector<ValueChange> differences;
    for (const QString& key : both.keys()) {
        if (valueIn(before, key) != valueIn(after, key)) {
            differences.push_back({key, valueIn(shownBefore, key), valueIn(shownAfter, key)});
        }
    }
    return differences;
}

/// `before` is empty for a connector that is to be created.
Result<> writeConnector(const GatedConnect& connect, const Intent& intent, const ConnectorConfig& before,
                        const ConnectorConfig& after, const std::stop_token& stop)
{
    const ConnectClient& client = *connect.client;
    const auto stored = [&] { return client.secretConfig(after["name"], stop); };
    if (const auto now = before.isEmpty() ? before : stored(); now != before) {
        return now ? changedSincePreview() : Failure(now.error());
    }
    const auto shows = [&] { return stored().map([&](const ConnectorConfig& now) { return now == after; }); };
    return connect.gate->pass(intent, stop, [&](const Permit& permit) {
        return (before.isEmpty() ? client.create(permit, after, stop) : client.update(permit, after, stop))
            .and_then([&] { return awaitReadBack(shows, stop); });
    });
}

} // namespace

QString actionVerb(ConnectorAction action)
{
    static const QStringList verbs{
        "Pause", "Resume", "Stop", "Restart", "Restart the failed tasks of", "Reset the offsets of", "Delete"};
    return verbs[static_cast<int>(action)];
}

Result<Batch> planConnectorAction(const GatedConnect& connect, const QStringList& names, ConnectorAction action,
                                  const std::stop_token& stop)
{
    Batch batch(actionVerb(action) + ' ' +
                (names.size() == 1 ? "connector " + names.front() : format::counted(names.size(), "connector")));
    for (const QString& name : names) {
        const auto connector = connect.client->describe(name, stop);
        if (connector) {
            addAction(batch, connect, *connector, action, stop);
        } else if (connector.error().kind == ErrorKind::NotFound) {
            batch.skip({name}, connector.error());
        } else {
            return Failure(connector.error());
        }
    }
    return batch;
}

Result<Batch> planTaskRestarts(const GatedConnect& connect, const QString& name, const std::vector<int>& tasks,
                               const std::stop_token& stop)
{
    return connect.client->describe(name, stop).map([&](const Connector& connector) {
        Batch batch("Restart tasks of connector " + name);
        for (const int task : tasks) {
            const BatchItem item{name, {QString("task %1").arg(task), connector.tasks.value(task).name, "restarted"}};
            if (!connector.tasks.contains(task)) {
                batch.skip(item, {ErrorKind::NotFound, "The connector has no such task."});
                continue;
            }
            batch.addOne(item, [=](const std::stop_token& stopped) {
                const Intent intent{"Restart " + item.value.item + " of connector " + name, {item.value}};
                return connect.gate->pass(intent, stopped, [&](const Permit& permit) {
                    return connect.client->restartTask(permit, name, task, stopped).and_then([&] {
                        return awaitRestart(*connect.client, name, task, stopped);
                    });
                });
            });
        }
        return batch;
    });
}

Result<ConnectorConfig> withStoredSecrets(const ConnectClient& client, ConnectorConfig config,
                                          const std::stop_token& stop)
{
    for (const auto& [key, value] : config.asKeyValueRange()) {
        if (value != hiddenValue && value.contains(hiddenValue, Qt::CaseInsensitive)) {
            return invalid(
                QString("The value of %1 contains the placeholder %2, which would overwrite the real secret.")
                    .arg(key, hiddenValue),
                QString("Write only %1 to keep the secret, or write the whole value.").arg(hiddenValue));
        }
    }
    const QStringList hidden = config.keys(hiddenValue);
    auto stored = hidden.isEmpty() ? ConnectorConfig() : client.secretConfig(config.value("name"), stop);
    if (!stored && stored.error().kind != ErrorKind::NotFound) {
        return stored;
    }
    for (const QString& key : hidden) {
        if (!stored || !stored->contains(key)) {
            return invalid(QString("%1 is %2, and the connector has no stored value to keep.").arg(key, hiddenValue),
                           "Write the value itself.");
        }
        config[key] = stored->value(key);
    }
    return config;
}

Result<Batch> planConnectorConfig(const GatedConnect& connect, const ConnectorConfig& typed, bool create,
                                  const std::stop_token& stop)
{
    const ConnectClient& client = *connect.client;
    const QString name = typed.value("name");
    // A worker trims a name. It would create "." and "..", but no URL could name them afterwards.
    if (name.isEmpty() || name != name.trimmed() || name == "." || name == "..") {
        return invalid("The connector needs a name, with no space at either end.");
    }
    auto before = client.secretConfig(name, stop);
    if (create && before) {
        return fail(ErrorKind::AlreadyExists, QString("A connector named '%1' exists.").arg(name));
    }
    if (create && before.error().kind == ErrorKind::NotFound) {
        before = ConnectorConfig();
    }
    const auto after = before.and_then([&](const auto&) { return withStoredSecrets(client, typed, stop); });
    if (const auto valid = after.and_then([&](const auto& config) { return checkValid(client, config, stop); });
        !valid) {
        return Failure(valid.error());
    }
    const Intent intent{(create ? "Create connector " : "Change connector ") + name,
                        configDifferences(client, *before, *after, stop)};
    std::vector<BatchItem> items;
    std::ranges::transform(intent.values, std::back_inserter(items),
                           [&](const ValueChange& value) { return BatchItem{name, value}; });
    Batch batch(intent.action);
    if (!create && !items.empty()) {
        batch.warn("The connector and its tasks restart with the new config.");
    }
    batch.add(items, [=](const std::stop_token& stopped) {
        return std::vector(intent.values.size(), writeConnector(connect, intent, *before, *after, stopped));
    });
    return batch;
}

} // namespace topicscope
