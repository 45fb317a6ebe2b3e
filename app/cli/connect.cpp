#include "app/cli/batch_output.h"
#include "models/base/files.h"
#include "models/connect/config_text.h"
#include "models/connect/connector_changes.h"

#include <QJsonDocument>

namespace topicscope::cli {
namespace {

struct Arguments {
    ConnectionArguments connection;
    BatchArguments batch;
    bool list = false;
    bool describe = false;
    bool plugins = false;
    bool offsets = false;
    bool validate = false;
    bool create = false;
    bool update = false;
    std::map<ConnectorAction, bool> actions;
    bool onlyFailed = false;
    std::optional<int> task;
    QStringList names;
    QString file;
};

QJsonObject stateJson(const ConnectState& state)
{
    return {{"state", state.name}, {"worker", textOrNull(state.worker)}, {"trace", textOrNull(state.trace)}};
}

QJsonObject connectorJson(const Connector& connector)
{
    QJsonObject json = stateJson(connector.state);
    QJsonArray tasks;
    for (const auto& [id, task] : connector.tasks.asKeyValueRange()) {
        QJsonObject each = stateJson(task);
        each["task"] = id;
        tasks.append(each);
    }
    json["connector"] = connector.name;
    json["type"] = connector.type;
    json["class"] = connector.className();
    json["group"] = textOrNull(connector.group());
    json["tasks"] = tasks;
    return json;
}

void printConnectors(const Arguments& given, const std::vector<Connector>& connectors)
{
    Table table{{"CONNECTOR", "TYPE", "STATE", "TASKS", "FAILED", "CLASS"}};
    for (const Connector& each : connectors) {
        if (given.batch.json) {
            printJson(connectorJson(each));
        } else {
            table.append({each.name, each.type, each.state.name, QString::number(each.tasks.size()),
                          QString::number(each.failedTasks().size()), each.className()});
        }
    }
    printTable(table);
}

void printConnector(const Arguments& given, const Connector& connector, const Result<QStringList>& topics)
{
    if (given.batch.json) {
        QJsonObject json = connectorJson(connector);
        json["config"] = QJsonDocument::fromJson(connectorConfigText(connector.config).toUtf8()).object();
        json["topics"] = topics ? QJsonValue(toJson(*topics)) : QJsonValue();
        printJson(json);
        return;
    }
    const auto printState = [](const QString& subject, const ConnectState& state) {
        printLine(QString("%1: %2%3").arg(subject, state.name, state.worker.isEmpty() ? "" : " on " + state.worker));
        for (const QString& line : state.trace.split('\n', Qt::SkipEmptyParts)) {
            printLine("    " + line.trimmed());
        }
    };
    printState("Connector " + connector.name, connector.state);
    for (const auto& [id, task] : connector.tasks.asKeyValueRange()) {
        printState(QString("Task %1").arg(id), task);
    }
    printLine("Topics: " + (topics ? topics->join(", ") : "unknown. " + topics.error().summary));
    if (!connector.group().isEmpty()) {
        printLine("Group: " + connector.group());
    }
    Table table{{"KEY", "VALUE"}};
    for (const auto& [key, value] : connector.config.asKeyValueRange()) {
        table.append({key, value});
    }
    printTable(table);
}

void printOffsets(const Arguments& given, const QString& name, const std::vector<ConnectorOffset>& offsets)
{
    const auto parsed = [](const QString& text) { return QJsonDocument::fromJson(text.toUtf8()).object(); };
    Table table{{"CONNECTOR", "PARTITION", "OFFSET"}};
    for (const auto& [partition, offset] : offsets) {
        if (given.batch.json) {
            printJson({{"connector", name}, {"partition", parsed(partition)}, {"offset", parsed(offset)}});
        } else {
            table.append({name, partition, offset});
        }
    }
    printTable(table);
}

int printVerdicts(const Arguments& given, const std::vector<ConfigVerdict>& verdicts)
{
    int exitCode = Success;
    for (const ConfigVerdict& verdict : verdicts) {
        for (const QString& error : verdict.errors) {
            given.batch.json ? printJson({{"key", verdict.name}, {"error", error}})
                             : printLine(verdict.name + ": " + error);
            exitCode = Failed;
        }
    }
    if (exitCode == Success) {
        printMessage("The worker accepts this config.");
    }
    return exitCode;
}

Result<> look(const Arguments& given, const ConnectClient& client, const std::stop_token& stop)
{
    if (given.list) {
        return client.list(stop).map([&](const auto& connectors) { printConnectors(given, connectors); });
    }
    if (given.plugins) {
        return client.plugins(stop).map([&](const QStringList& classes) {
            for (const QString& name : classes) {
                given.batch.json ? printJson({{"class", name}}) : printLine(name);
            }
        });
    }
    for (const QString& name : given.names) {
        const auto printed =
            given.offsets
                ? client.offsets(name, stop).map([&](const auto& offsets) { printOffsets(given, name, offsets); })
                : client.describe(name, stop).map([&](const Connector& found) {
                      printConnector(given, found, client.activeTopics(name, stop));
                  });
        if (!printed) {
            return printed;
        }
    }
    return {};
}

Result<ConnectorConfig> givenConfig(const Arguments& given)
{
    if (given.file.isEmpty() || given.names.size() > 1) {
        return invalid("Give --config-file, and one --connector at most.");
    }
    return (given.file == "-" ? readStandardInput(limits::connectorConfigBytes)
                              : readFile(given.file, limits::connectorConfigBytes))
        .and_then(decodeText)
        .and_then(parseConnectorConfig)
        .map([&](ConnectorConfig config) {
            if (!given.names.isEmpty()) {
                config["name"] = given.names.front();
            }
            return config;
        });
}

int act(const Arguments& given, const GatedConnect& connect, const ConnectorConfig& config, const std::stop_token& stop)
{
    const auto make = [&](Result<Batch> batch) { return given.batch.run(std::move(batch), *connect.gate, stop); };
    if (given.create || given.update) {
        return make(planConnectorConfig(connect, config, given.create, stop));
    }
    if (given.task) {
        return make(planTaskRestarts(connect, given.names.front(), {*given.task}, stop));
    }
    for (const auto& [action, asked] : given.actions) {
        if (asked) {
            return make(planConnectorAction(connect, given.names,
                                            given.onlyFailed ? ConnectorAction::RestartFailed : action, stop));
        }
    }
    if (given.validate) {
        const auto verdicts =
            withStoredSecrets(*connect.client, config, stop).and_then([&](const ConnectorConfig& whole) {
                return connect.client->validate(whole, stop);
            });
        return verdicts ? printVerdicts(given, *verdicts) : reportFailure(verdicts.error());
    }
    const auto looked = look(given, *connect.client, stop);
    return looked ? Success : reportFailure(looked.error());
}

int run(const Arguments& given)
{
    const bool needsConfig = given.validate || given.create || given.update;
    if (!needsConfig && !given.list && !given.plugins &&
        (given.names.isEmpty() || (given.task && given.names.size() > 1))) {
        return reportWrongUsage(given.task ? "--task needs exactly one --connector."
                                           : "Name a connector with --connector.");
    }
    const auto config = needsConfig ? givenConfig(given) : ConnectorConfig();
    if (!config) {
        return reportArgumentError(config.error());
    }
    const auto profile = openProfile(given.connection, ConnectionArguments::Need::Connect);
    if (!profile) {
        return profile.error();
    }
    const auto client = dialerOf(*profile, {}).and_then([&](const SharedDialer& dialer) {
        return kafkaConnectOf(*profile, dialer, {});
    });
    if (!client) {
        return reportArgumentError(client.error());
    }
    return runInterruptibly(
        [&](const std::stop_token& stop) { return act(given, {*client, gateOf(*profile)}, *config, stop); });
}

} // namespace

Run connect(Options& options)
{
    using Action = ConnectorAction;
    const auto given = std::make_shared<Arguments>();
    given->connection.declare(options);
    Options actions = options.oneOf("Action");
    actions.flag("--list", given->list, "List the connectors with their state.");
    actions.flag("--describe", given->describe, "Print tasks, traces, topics and the config, without its secrets.");
    actions.flag("--plugins", given->plugins, "List the installed connector classes.");
    actions.flag("--offsets", given->offsets, "Print a connector's offsets.");
    actions.flag("--validate", given->validate, "Have the worker check --config-file.");
    actions.flag("--create", given->create, "Create a connector from --config-file.");
    actions.flag("--update", given->update, "Replace a connector's config. A value of (hidden) keeps its secret.");
    actions.flag("--pause", given->actions[Action::Pause], "Pause connectors.");
    actions.flag("--resume", given->actions[Action::Resume], "Resume paused or stopped connectors.");
    actions.flag("--stop", given->actions[Action::Stop], "Stop connectors, and shut their tasks down.");
    auto* restart = actions.flag("--restart", given->actions[Action::Restart], "Restart connectors and their tasks.");
    actions.flag("--reset-offsets", given->actions[Action::ResetOffsets], "Delete a stopped connector's offsets.");
    actions.flag("--delete", given->actions[Action::Delete], "Delete connectors.");
    options.list("--connector", "name", given->names, "The connector. May be repeated.");
    options.text("--config-file", "file", given->file,
                 "A connector's config, as JSON or properties. - is standard input.");
    const Options::OptionList narrowing{
        options.flag("--only-failed", given->onlyFailed, "Restart only what has failed."),
        options.number("--task", "id", given->task, 0, INT32_MAX, "Restart only this task.")};
    Options::exclusive(narrowing);
    for (auto* option : narrowing) {
        Options::needs(option, restart);
    }
    given->batch.declare(options);
    return [given] { return run(*given); };
}

} // namespace topicscope::cli
