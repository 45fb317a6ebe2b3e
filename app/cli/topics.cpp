#include "app/cli/command.h"
#include "app/cli/counted_topics.h"
#include "models/cluster/limits.h"
#include "models/cluster/task.h"

#include <algorithm>
#include <future>

namespace topicscope::cli {
namespace {

using Selection = std::function<bool(const Topic&)>;

const QStringList actions{"list", "describe", "create", "alter", "delete"};

void addOptions(QCommandLineParser& parser)
{
    parser.setApplicationDescription("topics: list, describe, create, grow and delete topics.");
    addConnectionOptions(parser);
    parser.addOptions({
        {"list", "List the topics' names."},
        {"describe", "Show each partition's leader, replicas and ISR, or on Pulsar its owner, size and backlog."},
        {"create", "Create a topic."},
        {"alter", "Grow a topic to --partitions. This cannot be undone, and moves keys."},
        {"delete", "Delete a topic."},
        {"topic", "The topic. For --list and --describe, a regular expression.", "name"},
        {"partitions", "The partition count.", "n"},
        {"replication-factor", "The replicas of each partition.", "n"},
        {"config", "A config of the new topic. May be repeated.", "key=value"},
        {"if-exists", "Do nothing if the topic is missing."},
        {"if-not-exists", "Do nothing if the topic exists."},
        {"exclude-internal", "Leave out internal topics."},
        {"under-replicated-partitions", "Describe only partitions with a replica out of sync."},
        {"unavailable-partitions", "Describe only partitions without a leader."},
        {"json", "Print JSON Lines."},
    });
}

/// Empty if the flags fit together.
QString misuse(const QCommandLineParser& parser, const QString& action)
{
    const QMap<QString, QStringList> actionsOfFlag{
        {"partitions", {"create", "alter"}},
        {"replication-factor", {"create"}},
        {"config", {"create"}},
        {"if-not-exists", {"create"}},
        {"if-exists", {"describe", "alter", "delete"}},
        {"exclude-internal", {"list", "describe"}},
        {"under-replicated-partitions", {"describe"}},
        {"unavailable-partitions", {"describe"}},
    };
    if (QString problem = misplacedFlag(parser, action, actionsOfFlag); !problem.isEmpty()) {
        return problem;
    }
    if (action != "list" && action != "describe" && parser.values("topic").size() != 1) {
        return QString("--%1 needs exactly one --topic.").arg(action);
    }
    return action == "alter" && !parser.isSet("partitions") ? "--alter needs --partitions." : "";
}

void printPartition(const Topic& topic, const Partition& partition, bool json)
{
    if (json) {
        printJson({{"topic", topic.name},
                   {"partition", partition.id},
                   {"leader", partition.leader ? QJsonValue(*partition.leader) : QJsonValue()},
                   {"replicas", toJson(partition.replicas)},
                   {"isr", toJson(partition.isr)}});
        return;
    }
    // librdkafka cannot read eligible leader replicas; Kafka's tool prints N/A in that case too.
    printLine(QString("\tTopic: %1\tPartition: %2\tLeader: %3\tReplicas: %4\tIsr: %5\tElr: N/A\tLastKnownElr: N/A")
                  .arg(topic.name, QString::number(partition.id),
                       partition.leader ? QString::number(*partition.leader) : "none", joinIds(partition.replicas, ','),
                       joinIds(partition.isr, ',')));
}

void printHeading(const Topic& topic, const Result<Configs>& configs)
{
    QStringList changed;
    if (!configs) {
        printMessage(QString("Warning: the configs of '%1' are unknown. %2").arg(topic.name, configs.error().summary));
    }
    for (const ConfigEntry& entry : configs.value_or(Configs())) {
        if (entry.source != ConfigEntry::Source::Default) {
            changed.append(entry.name + '=' + entry.value.value_or("null"));
        }
    }
    printLine(QString("Topic: %1%2\tPartitionCount: %3\tReplicationFactor: %4\tConfigs: %5")
                  .arg(topic.name, topic.id.isEmpty() ? "" : "\tTopicId: " + topic.id,
                       QString::number(topic.partitionCount()), QString::number(topic.replicationFactor()),
                       changed.join(',')));
}

int list(const QCommandLineParser& parser, const Connection& connection, const Selection& selected)
{
    for (const Topic& topic : connection.metadata.topics) {
        if (selected(topic) && parser.isSet("json")) {
            printJson({{"topic", topic.name}, {"partitions", topic.partitionCount()}, {"internal", topic.internal}});
        } else if (selected(topic)) {
            printLine(topic.name);
        }
    }
    return Success;
}

int describe(const QCommandLineParser& parser, Connection connection, const Selection& selected)
{
    const bool json = parser.isSet("json");
    const bool underReplicated = parser.isSet("under-replicated-partitions");
    const bool unavailable = parser.isSet("unavailable-partitions");
    const bool everyPartition = !underReplicated && !unavailable;
    const bool headings = everyPartition && !json;
    auto& topics = connection.metadata.topics;
    std::erase_if(topics, std::not_fn(selected));
    if (topics.empty() && parser.isSet("topic") && !parser.isSet("if-exists")) {
        return reportFailure(noSuchTopic(parser.value("topic")).value());
    }
    if (connection.cluster->capabilities().counters) {
        return everyPartition
                   ? describeCounted(*connection.cluster, topics, json)
                   : reportWrongUsage(
                         "Pulsar's partitions have no replicas or leaders of their own, so leave that filter out.");
    }
    QStringList names;
    std::ranges::transform(topics, std::back_inserter(names), &Topic::name);
    auto identifying = std::async(std::launch::async, [&] {
        return headings ? connection.cluster->metadata(Cluster::Detail::AllIds, {}) : Metadata();
    });
    const auto configs = connection.cluster->topicConfigs(headings ? names : QStringList(), {});
    const auto identified = identifying.get();
    if (!identified) {
        return reportFailure(identified.error());
    }

    int exitCode = Success;
    for (size_t i = 0; i < topics.size(); ++i) {
        if (auto error = topics[i].error) {
            error->summary = topics[i].name + ": " + error->summary;
            exitCode = reportFailure(*error);
            continue;
        }
        if (headings) {
            const Topic* withId = identified->find(topics[i].name);
            topics[i].id = withId ? withId->id : QString();
            printHeading(topics[i], configs[i]);
        }
        for (const Partition& partition : topics[i].partitions) {
            if (everyPartition || (underReplicated && partition.underReplicated()) ||
                (unavailable && !partition.leader)) {
                printPartition(topics[i], partition, json);
            }
        }
    }
    return exitCode;
}

/// The controller answers before every broker knows, and a script's next command must see the change.
void awaitVisible(Cluster& cluster, const NewTopic& topic, bool exists)
{
    using namespace std::chrono_literals;
    constexpr int agreeingReads = 4;
    const auto deadline = Clock::now() + 3s;
    for (int agreed = 0; agreed < agreeingReads && Clock::now() < deadline; sleepUntil(Clock::now() + 25ms, {})) {
        const auto metadata = cluster.metadata(Cluster::Detail::None, {});
        const Topic* found = metadata ? metadata->find(topic.name) : nullptr;
        const bool visible = exists ? found && found->partitionCount() >= topic.partitions.value_or(1) : !found;
        agreed = visible ? agreed + 1 : 0;
    }
}

int change(const QCommandLineParser& parser, Cluster& cluster, const QString& action, const NewTopic& topic)
{
    const bool creating = action == "create";
    const bool deleting = action == "delete";
    const auto result = creating   ? cluster.createTopic(topic, {})
                        : deleting ? cluster.deleteTopic(topic.name, {})
                                   : cluster.growTopic(topic.name, *topic.partitions, {});
    if (result) {
        awaitVisible(cluster, topic, !deleting);
    } else if (result.error().kind != (creating ? ErrorKind::AlreadyExists : ErrorKind::NotFound) ||
               !parser.isSet(creating ? "if-not-exists" : "if-exists")) {
        Error error = result.error();
        error.summary =
            error.kind == ErrorKind::NotFound && !creating ? noSuchTopic(topic.name).value().summary : error.summary;
        return reportFailure(error);
    }
    if (parser.isSet("json")) {
        printJson({{"topic", topic.name}, {"action", action}, {"changed", result.has_value()}});
    } else if (result && action == "alter") {
        printLine(QString("Topic %1 now has %2 partitions.").arg(topic.name).arg(*topic.partitions));
        printMessage("Keys may now map to other partitions than before.");
    } else if (result) {
        printLine(QString("%1 topic %2.").arg(creating ? "Created" : "Deleted", topic.name));
    }
    return Success;
}

} // namespace

int topics(const QStringList& arguments)
{
    QCommandLineParser parser;
    addOptions(parser);
    if (const auto exitCode = parseArguments(parser, arguments)) {
        return *exitCode;
    }
    const auto chosen = oneOf(parser, actions);
    if (!chosen) {
        return reportWrongUsage(chosen.error().text());
    }
    const QString& action = *chosen;
    if (const QString problem = misuse(parser, action); !problem.isEmpty()) {
        return reportWrongUsage(problem);
    }

    const bool reading = action == "list" || action == "describe";
    const auto selected = reading ? topicSelection(parser) : Selection();
    const auto partitions = numberOption(parser, "partitions", 1, limits::partitions);
    const auto replicas = numberOption(parser, "replication-factor", 1, limits::replicationFactor);
    const auto configs = parseConfigs(parser.values("config"));
    if (const auto error = firstError(selected, partitions, replicas, configs)) {
        return reportWrongUsage(error->text());
    }

    auto connection = openCluster(parser);
    if (!connection) {
        return connection.error();
    }
    if (reading) {
        return action == "list" ? list(parser, *connection, *selected)
                                : describe(parser, std::move(*connection), *selected);
    }
    return change(parser, *connection->cluster, action,
                  {connection->cluster->fullName(parser.value("topic")), *partitions, *replicas, *configs});
}

} // namespace topicscope::cli
