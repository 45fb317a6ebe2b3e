#include "models/pulsar/topic_admin.h"

#include "models/base/format.h"
#include "models/base/task.h"
#include "models/pulsar/names.h"

#include <QRegularExpression>

namespace topicscope::pulsar {

namespace {

const QString tenantAdmin = "an admin role for the topic's tenant";
const QStringList policies{"backlogQuotaMap", "compactionThreshold", "deduplicationEnabled",
                           "messageTTL",      "persistence",         "retention"};

void flatten(const QString& name, const QJsonValue& value, ConfigEntry::Source source, Configs& configs)
{
    if (!value.isObject()) {
        configs.push_back(
            {name, value.isNull() ? std::nullopt : std::optional(value.toVariant().toString()), source, true});
    }
    const QJsonObject parts = value.toObject();
    for (const QString& part : parts.keys()) {
        flatten(name + '.' + part, parts[part], source, configs);
    }
}

Result<> checkName(const QString& topic)
{
    static const QRegularExpression form(R"(\A(non-)?persistent://[^/]+/[^/]+/[^/]+\z)");
    if (!topic.contains(form) || topic.endsWith("/.") || topic.endsWith("/..")) {
        return fail(ErrorKind::InvalidName, QString("'%1' is not a valid topic name.").arg(topic), {},
                    "Write topic, tenant/namespace/topic or persistent://tenant/namespace/topic.");
    }
    if (topic.contains("-partition-")) {
        return fail(ErrorKind::InvalidName, "A topic name may not contain '-partition-'.", {},
                    "Pulsar names partitions that way.");
    }
    return {};
}

/// Fails if the owner of any partition is away. Other errors count as no clients, or a topic whose statistics are
/// broken could never be deleted.
Result<qsizetype> countClients(AdminClient& admin, const Topic& topic, const std::stop_token& stop)
{
    const QString route = "stats?perPartition=true&subscriptionBacklogSize=false";
    auto replies = askPartitions(admin, topic, route, stop);
    if (!replies) {
        return replies.error().isRetriable() ? Failure(replies.error()) : Result<qsizetype>(0);
    }
    if (const auto error = absentOwner(askMissingPartitions(admin, topic, route, *replies, stop))) {
        return Failure(*error);
    }
    qsizetype clients = 0;
    for (const auto& [partition, stats] : *replies) {
        clients += stats["publishers"].toArray().size();
        for (const QJsonValue subscription : stats["subscriptions"].toObject()) {
            clients += subscription["consumers"].toArray().size();
        }
    }
    return clients;
}

} // namespace

Result<> createTopic(Client& client, const NewTopic& topic, const std::stop_token& stop)
{
    if (topic.replicationFactor || !topic.configs.isEmpty()) {
        return fail(ErrorKind::InvalidInput, "A Pulsar topic takes no replication factor and no configs.", {},
                    "Its quorums and other policies come from its namespace.");
    }
    const auto created = checkName(topic.name).and_then([&] {
        return client.admin.change("PUT", pathOf(topic.name) + "/partitions",
                                   QByteArray::number(topic.partitions.value_or(1)), stop);
    });
    return withMissingPermission(tenantAdmin, created).map_error([&](Error error) {
        if (error.kind == ErrorKind::AlreadyExists) {
            error.summary = QString("The topic '%1' already exists.").arg(topic.name);
        } else if (error.kind == ErrorKind::NotFound) {
            error.summary = QString("The namespace %1 does not exist.").arg(namespaceOf(topic.name));
        }
        return error;
    });
}

Result<> growTopic(Client& client, const QString& topic, int partitions, const std::stop_token& stop)
{
    return client.catalog.lookUp(topic, stop).map_error(unsent).and_then([&](const Topic& found) -> Result<> {
        if (!found.partitioned) {
            return fail(ErrorKind::InvalidPartitions,
                        QString("'%1' is not a partitioned topic, and Pulsar cannot make it one.").arg(topic), {},
                        "Create a partitioned topic, and move the clients to it.");
        }
        if (partitions <= found.partitionCount()) {
            return fail(ErrorKind::InvalidPartitions,
                        QString("'%1' has %2, and the count can only be increased.")
                            .arg(topic, format::counted(found.partitionCount(), "partition")),
                        "Each partition is a topic with its own messages and cursors, and Pulsar cannot merge them.",
                        "For fewer partitions, create a new topic and move the clients to it.");
        }
        return withMissingPermission(tenantAdmin, client.admin.change("POST", pathOf(topic) + "/partitions",
                                                                      QByteArray::number(partitions), stop));
    });
}

Result<> deleteTopic(Client& client, const QString& topic, const std::stop_token& stop)
{
    using namespace std::chrono_literals;
    return client.catalog.lookUp(topic, stop).map_error(unsent).and_then([&](const Topic& found) -> Result<> {
        // The broker would delete the partitions that happen to have no client, and then fail.
        auto clients = countClients(client.admin, found, stop);
        // Topicscope's own sockets may take a moment to close, and a moving topic to get its new owner.
        const auto deadline = Clock::now() + handoverTime;
        while ((clients ? *clients > 0 : clients.error().temporary) && Clock::now() < deadline &&
               sleepUntil(Clock::now() + 200ms, stop)) {
            clients = countClients(client.admin, found, stop);
        }
        if (!clients) {
            Error error = unsent(clients.error());
            error.summary.prepend(
                QString("'%1' was not deleted, because its clients could not be counted. ").arg(topic));
            return Failure(error);
        }
        if (*clients > 0) {
            return fail(ErrorKind::GroupActive, QString("'%1' is in use, so it was not deleted.").arg(topic),
                        QString("Its partitions have %1 from producers, consumers or readers.")
                            .arg(format::counted(*clients, "connection")),
                        "Stop those clients first: a client that reconnects may create the topic again.");
        }
        return withMissingPermission(
            tenantAdmin,
            client.admin.change("DELETE", pathOf(topic) + (found.partitioned ? "/partitions" : ""), {}, stop));
    });
}

Result<Configs> readPolicies(Client& client, const QString& topic, const std::stop_token& stop)
{
    std::vector<Result<QJsonValue>> replies(policies.size() * 2);
    inParallel(std::ssize(replies), [&](qsizetype i) {
        replies[i] =
            client.admin.get(pathOf(topic) + '/' + policies[i / 2] + (i % 2 == 0 ? "?applied=true" : ""), stop);
    });
    // Part of the policies would pass for all of them.
    for (const auto& reply : replies) {
        if (!reply && reply.error().isRetriable()) {
            return Failure(reply.error());
        }
    }
    Configs configs;
    for (qsizetype i = 0; i < policies.size(); ++i) {
        const QJsonValue own = replies[2 * i + 1].value_or(QJsonValue());
        if (const auto& applied = replies[2 * i]) {
            flatten(policies[i], *applied,
                    own.isNull() || own == QJsonObject() ? ConfigEntry::Source::Inherited : ConfigEntry::Source::Own,
                    configs);
        }
    }
    if (const auto schema = client.admin.get("schemas/" + pathOf(topic).section('/', 1) + "/schema", stop);
        schema && (*schema)["type"].isString()) {
        configs.push_back({"schema.type", (*schema)["type"].toString(), ConfigEntry::Source::Own, true});
    }
    return configs.empty()
               ? withMissingPermission(tenantAdmin, replies.front()).map([](const QJsonValue&) { return Configs(); })
               : configs;
}

} // namespace topicscope::pulsar
