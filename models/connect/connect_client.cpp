#include "models/connect/connect_client.h"

#include "models/base/bytes.h"
#include "models/base/clock.h"
#include "models/connect/config_text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace topicscope {
namespace {

using namespace std::chrono_literals;

constexpr auto rebalanceTime = 15s;
/// A worker checks a config before it answers, which may mean connecting to a database.
constexpr auto slowReplyTime = 60s;

QString connectorPath(const QString& name)
{
    return "/connectors/" + QUrl::toPercentEncoding(name);
}

QString pluginPath(const QString& className)
{
    return "/connector-plugins/" + QUrl::toPercentEncoding(className) + "/config";
}

QString compactJson(const QJsonValue& value)
{
    return value.isObject() ? QJsonDocument(value.toObject()).toJson(QJsonDocument::Compact) : "null";
}

ConnectorConfig configIn(const QJsonValue& object)
{
    ConnectorConfig config;
    const QJsonObject entries = object.toObject();
    for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
        if (!entry->isNull()) {
            config[entry.key()] = entry->toString();
        }
    }
    return config;
}

Error connectError(const HttpReply& reply, const QJsonDocument& json, const QString& address)
{
    const QString message = json["message"].toString();
    Error error{.summary = "Kafka Connect refuses the request.",
                .detail = QString("HTTP %1 %2").arg(reply.status).arg(message).trimmed()};
    if (reply.status == 401 || reply.status == 403) {
        error.kind = ErrorKind::NotAuthorized;
        error.summary = reply.status == 401 ? "Kafka Connect needs valid credentials."
                                            : "This login lacks the permission for that on Kafka Connect.";
        error.advice = "Check connect.username and connect.password, or connect.token, in the security settings.";
    } else if (reply.status == 409 && message.endsWith("already exists")) {
        error.kind = ErrorKind::AlreadyExists;
        error.summary = "A connector of that name exists.";
    } else if (reply.status == 409 || (reply.status == 500 && message.contains("because a rebalance is expected"))) {
        error.summary = "Kafka Connect's workers are rebalancing.";
        error.temporary = true;
    } else if (reply.status >= 500) {
        error.summary = "Kafka Connect failed while it handled the request.";
        error.inconclusive = true;
    } else if (reply.status == 400 && json.isNull()) {
        error.kind = ErrorKind::InvalidConfig;
        error.advice = "Check whether the address needs https. Kafka Connect 4 also rejects requests for a connector "
                       "whose name contains / or %.";
    } else if (!json["error_code"].isDouble()) {
        error.kind = ErrorKind::WrongProtocol;
        error.summary = QString("%1 does not seem to be Kafka Connect.").arg(address);
        error.advice = "Check the address, and its path.";
    } else if (reply.status == 404) {
        error.kind = ErrorKind::NotFound;
        error.summary = "Kafka Connect has no such connector, or is too old for the request.";
    } else {
        error.kind = ErrorKind::InvalidConfig;
    }
    return error;
}

Result<> withoutReply(const Result<QJsonValue>& reply)
{
    return reply.map([](const QJsonValue&) {});
}

} // namespace

ConnectClient::ConnectClient(const QUrl& address, Access access)
    : m_address(address.toString(QUrl::FullyEncoded | QUrl::RemoveQuery | QUrl::RemoveFragment)
                    .remove(QRegularExpression("(/connectors)?/*$"))),
      m_access(std::move(access))
{
}

Result<QJsonValue> ConnectClient::callOnce(const HttpRequest& request, const std::stop_token& stop) const
{
    thread_local HttpClient http;
    auto reply = http.send(request, m_access, stop);
    if (!reply) {
        reply.error().summary.prepend(stop.stop_requested() ? "" : "Kafka Connect cannot be reached. ");
        return Failure(reply.error());
    }
    const QJsonDocument json = QJsonDocument::fromJson(borrowed(reply->body));
    if (reply->status / 100 != 2 || (json.isNull() && request.method == "GET")) {
        return Failure(connectError(*reply, json, m_address));
    }
    return json.isArray() ? QJsonValue(json.array()) : QJsonValue(json.object());
}

Result<QJsonValue> ConnectClient::call(const QByteArray& method, const QString& path, const QJsonValue& body,
                                       const std::stop_token& stop) const
{
    const HttpRequest request{.url = QUrl::fromEncoded((m_address + path).toUtf8()),
                              .method = method,
                              .body = body.isObject() ? compactJson(body).toUtf8() : QByteArray(),
                              .timeout = method == "GET" ? 10s : slowReplyTime,
                              .mostMebibytes = 64};
    const auto deadline = Clock::now() + rebalanceTime;
    auto answer = callOnce(request, stop);
    while (!answer && answer.error().temporary && Clock::now() < deadline && sleepUntil(Clock::now() + 300ms, stop)) {
        answer = callOnce(request, stop);
    }
    return answer;
}

Result<> ConnectClient::check(const std::stop_token& stop) const
{
    return withoutReply(callOnce({.url = QUrl::fromEncoded(m_address.toUtf8() + "/connectors"), .timeout = 3s}, stop));
}

Result<QSet<QString>> ConnectClient::passwordKeysOf(const QString& className, const std::stop_token& stop) const
{
    std::unique_lock lock(m_mutex);
    if (m_passwordKeys.contains(className)) {
        return m_passwordKeys[className];
    }
    lock.unlock();
    const auto definitions = call("GET", pluginPath(className), {}, stop);
    // A worker that lacks the plugin or the request will never tell.
    static const QList lasting{ErrorKind::NotFound, ErrorKind::InvalidConfig, ErrorKind::WrongProtocol};
    if (!definitions && !lasting.contains(definitions.error().kind)) {
        return Failure(definitions.error());
    }
    QSet<QString> keys;
    for (const QJsonValue definition : definitions.value_or(QJsonValue()).toArray()) {
        if (definition["type"] == "PASSWORD") {
            keys.insert(definition["name"].toString());
        }
    }
    lock.lock();
    return m_passwordKeys[className] = keys;
}

ConnectorSecrets ConnectClient::secretsOf(const ConnectorConfig& config, const std::stop_token& stop) const
{
    // The first part that is captured begins the keys of that plugin.
    static const QRegularExpression pluginKey(
        R"(\A(?:connector\.class|(\w+\.converter)|((?:transforms|predicates)\.[^.]+)\.type)\z)");
    static const QSet<QString> harmless{"name", "connector.class", "topic", "topics"};
    QSet<QString> secret;
    for (const auto& [key, className] : config.asKeyValueRange()) {
        const auto plugin = pluginKey.match(key);
        if (!plugin.hasMatch() || className.isEmpty()) {
            continue;
        }
        const auto declared = passwordKeysOf(className, stop);
        if (!declared) {
            // Until the worker has said which keys are passwords, any may be.
            return {config, QSet<QString>(config.keyBegin(), config.keyEnd()) - harmless};
        }
        const QString prefix = plugin.lastCapturedIndex() == 0 ? "" : plugin.captured(plugin.lastCapturedIndex()) + '.';
        for (const QString& name : *declared) {
            secret.insert(prefix + name);
        }
    }
    return {config, secret};
}

Connector ConnectClient::connectorOf(const QJsonValue& status, const QJsonValue& config,
                                     const std::stop_token& stop) const
{
    const ConnectorSecrets secrets = secretsOf(configIn(config), stop);
    const auto stateOf = [&](const QJsonValue& state) {
        return ConnectState{state["state"].toString("UNASSIGNED"), state["worker_id"].toString(),
                            secrets.hiddenIn(state["trace"].toString())};
    };
    Connector connector{.name = status["name"].toString(),
                        .type = status["type"].toString(),
                        .state = stateOf(status["connector"]),
                        .config = secrets.hiddenIn(configIn(config))};
    for (const QJsonValue task : status["tasks"].toArray()) {
        connector.tasks[task["id"].toInt()] = stateOf(task);
    }
    return connector;
}

Result<std::vector<Connector>> ConnectClient::list(const std::stop_token& stop) const
{
    return call("GET", "/connectors?expand=status&expand=info", {}, stop)
        .and_then([&](const QJsonValue& reply) -> Result<std::vector<Connector>> {
            if (!reply.isObject()) {
                return fail(ErrorKind::Unsupported, "Topicscope needs Kafka Connect 2.3 or later.");
            }
            std::vector<Connector> connectors;
            for (const QJsonValue each : reply.toObject()) {
                connectors.push_back(connectorOf(each["status"], each["info"]["config"], stop));
            }
            std::ranges::sort(connectors, {}, &Connector::name);
            return connectors;
        });
}

Result<Connector> ConnectClient::describe(const QString& name, const std::stop_token& stop) const
{
    return call("GET", connectorPath(name) + "/config", {}, stop).and_then([&](const QJsonValue& config) {
        auto status = call("GET", connectorPath(name) + "/status", {}, stop);
        // A new connector has no status until a worker has taken it.
        if (!status && status.error().kind == ErrorKind::NotFound) {
            status = QJsonObject{{"name", name}};
        }
        return status.map([&](const QJsonValue& found) { return connectorOf(found, config, stop); });
    });
}

Result<ConnectorConfig> ConnectClient::secretConfig(const QString& name, const std::stop_token& stop) const
{
    return call("GET", connectorPath(name) + "/config", {}, stop).map(configIn);
}

Result<QStringList> ConnectClient::activeTopics(const QString& name, const std::stop_token& stop) const
{
    return call("GET", connectorPath(name) + "/topics", {}, stop).map([&](const QJsonValue& reply) {
        QStringList topics = reply[name]["topics"].toVariant().toStringList();
        topics.sort();
        return topics;
    });
}

Result<std::vector<ConnectorOffset>> ConnectClient::offsets(const QString& name, const std::stop_token& stop) const
{
    const auto config = secretConfig(name, stop);
    if (!config) {
        return Failure(config.error());
    }
    // A source may name its partition by a URL that has a login inside.
    const ConnectorSecrets secrets = secretsOf(*config, stop);
    return call("GET", connectorPath(name) + "/offsets", {}, stop).map([&](const QJsonValue& reply) {
        std::vector<ConnectorOffset> offsets;
        for (const QJsonValue each : reply["offsets"].toArray()) {
            offsets.push_back(
                {secrets.hiddenIn(compactJson(each["partition"])), secrets.hiddenIn(compactJson(each["offset"]))});
        }
        std::ranges::sort(offsets, {}, &ConnectorOffset::partition);
        return offsets;
    });
}

Result<QStringList> ConnectClient::plugins(const std::stop_token& stop) const
{
    return call("GET", "/connector-plugins", {}, stop).map([](const QJsonValue& reply) {
        QStringList classes;
        for (const QJsonValue plugin : reply.toArray()) {
            classes.append(plugin["class"].toString());
        }
        classes.sort();
        classes.removeDuplicates();
        return classes;
    });
}

Result<std::vector<ConfigVerdict>> ConnectClient::validate(const ConnectorConfig& config,
                                                           const std::stop_token& stop) const
{
    if (config.value("connector.class").isEmpty()) {
        return invalid("The config needs a connector.class.");
    }
    const ConnectorSecrets secrets = secretsOf(config, stop);
    const auto reply = call("PUT", pluginPath(config["connector.class"]) + "/validate", configJson(config), stop);
    if (!reply) {
        Error error = secrets.hiddenIn(reply.error());
        // The worker goes on to print every field of every plugin.
        error.detail = error.detail.section(", available connectors are", 0, 0);
        return Failure(error);
    }
    std::vector<ConfigVerdict> verdicts;
    for (const QJsonValue each : (*reply)["configs"].toArray()) {
        const QJsonValue definition = each["definition"];
        ConfigVerdict verdict{each["value"]["name"].toString(definition["name"].toString()),
                              definition["required"].toBool(), definition["default_value"].toString(),
                              definition["documentation"].toString()};
        for (const QJsonValue error : each["value"]["errors"].toArray()) {
            verdict.errors.append(secrets.hiddenIn(error.toString()));
        }
        verdicts.push_back(std::move(verdict));
    }
    std::ranges::stable_sort(
        verdicts, {}, [](const ConfigVerdict& each) { return std::pair(each.errors.isEmpty(), !each.required); });
    return verdicts;
}

Result<> ConnectClient::changeConnector(const QByteArray& method, const QString& name, const QString& route,
                                        const std::stop_token& stop) const
{
    return secretConfig(name, stop).map_error(unsent).and_then([&](const ConnectorConfig& config) {
        return withoutReply(call(method, connectorPath(name) + route, {}, stop)).map_error([&](const Error& error) {
            return secretsOf(config, stop).hiddenIn(error);
        });
    });
}

Result<> ConnectClient::act(const Permit& /*permit*/, const QString& name, ConnectorAction action,
                            const std::stop_token& stop) const
{
    static constexpr auto routes =
        std::to_array<std::pair<const char*, const char*>>({{"PUT", "/pause"},
                                                            {"PUT", "/resume"},
                                                            {"PUT", "/stop"},
                                                            {"POST", "/restart?includeTasks=true"},
                                                            {"POST", "/restart?includeTasks=true&onlyFailed=true"},
                                                            {"DELETE", "/offsets"},
                                                            {"DELETE", ""}});
    const auto& [method, route] = routes.at(static_cast<size_t>(action));
    return changeConnector(method, name, route, stop);
}

Result<> ConnectClient::restartTask(const Permit& /*permit*/, const QString& name, int task,
                                    const std::stop_token& stop) const
{
    return changeConnector("POST", name, QString("/tasks/%1/restart").arg(task), stop);
}

Result<> ConnectClient::create(const Permit& /*permit*/, const ConnectorConfig& config,
                               const std::stop_token& stop) const
{
    const QJsonObject body{{"name", config["name"]}, {"config", configJson(config)}};
    return withoutReply(call("POST", "/connectors", body, stop)).map_error([&](const Error& error) {
        return secretsOf(config, stop).hiddenIn(error);
    });
}

Result<> ConnectClient::update(const Permit& /*permit*/, const ConnectorConfig& config,
                               const std::stop_token& stop) const
{
    return withoutReply(call("PUT", connectorPath(config["name"]) + "/config", configJson(config), stop))
        .map_error([&](const Error& error) { return secretsOf(config, stop).hiddenIn(error); });
}

} // namespace topicscope
