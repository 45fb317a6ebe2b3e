#include "app/cli/command.h"
#include "app/cli/counted_topics.h"
#include "app/cli/sizes.h"
#include "models/base/task.h"
#include "models/cluster/changes.h"
#include "models/cluster/limits.h"

#include <QJsonDocument>

#include <algorithm>
#include <cstdio>
#include <future>

namespace topicscope::cli {
namespace {

const QString configAdvice = "Change a topic's configs on its Config tab in the window.";

struct Arguments {
    ConnectionArguments connection;
    bool list = false;
    bool describe = false;
    bool create = false;
    bool alter = false;
    bool remove = false;
    QStringList topics;
    std::optional<int> partitions;
    std::optional<int> replicas;
    QStringList configs;
    bool ifExists = false;
    bool ifNotExists = false;
    bool excludeInternal = false;
    bool underReplicated = false;
    bool unavailable = false;
    bool underMinIsr = false;
    bool atMinIsr = false;
    bool withOverrides = false;
    bool sizes = false;
    bool json = false;
};

/// The size of the leader's copy, which is an estimate if the storage has a refusal.
std::int64_t leaderSize(const Storage& storage, const Topic& topic, const Partition& partition)
{
    const StoredCopy* copy =
        storage.copyAt(storage.positionOf({topic.name, partition.id}), partition.leader.value_or(-1));
    return copy ? copy->bytes : unknownSize;
}

/// The fields that only --sizes and a move bring, each followed by a comma.
QByteArray furtherJson(const Topic& topic, const Partition& partition, const std::optional<Storage>& storage,
                       const TierStarts& tiers)
{
    QJsonObject fields;
    if (partition.moving()) {
        fields = {{"adding_replicas", toJson(partition.adding)}, {"removing_replicas", toJson(partition.removing)}};
    }
    if (storage) {
        const std::int64_t size = leaderSize(*storage, topic, partition);
        fields["size_bytes"] = knownOrNull(storage->refusal ? unknownSize : size);
        fields["estimated_size_bytes"] = knownOrNull(storage->refusal ? size : unknownSize);
        fields["replica_sizes"] = toJson(partition.replicas, [&](int broker) {
            const StoredCopy* copy = storage->copyAt(storage->positionOf({topic.name, partition.id}), broker);
            return knownOrNull(copy && !storage->refusal ? copy->bytes : unknownSize);
        });
    }
    if (const auto found = tiers.find({topic.name, partition.id}); found != tiers.end()) {
        fields["start_offset"] = qint64{found->second.remote};
        fields["local_start_offset"] = qint64{found->second.local};
    }
    return fields.isEmpty() ? "" : QJsonDocument(fields).toJson(QJsonDocument::Compact).sliced(1).chopped(1) + ',';
}

/// Writes the JSON by hand, since a large cluster has 100,000 of these lines. `quotedTopic` is a JSON string.
void printPartitionJson(const QByteArray& quotedTopic, const Partition& partition, const QByteArray& further)
{
    std::printf(R"({"isr":[%s],"leader":%s,"partition":%d,"replicas":[%s],%s"topic":%s})"
                "\n",
                qPrintable(joinIds(partition.isr, ',')),
                partition.leader ? std::to_string(*partition.leader).c_str() : "null", partition.id,
                qPrintable(joinIds(partition.replicas, ',')), further.constData(), quotedTopic.constData());
}

void printPartition(const Topic& topic, const Partition& partition, const std::optional<Storage>& storage,
                    const TierStarts& tiers)
{
    const auto tiered = tiers.find({topic.name, partition.id});
    const QString starts =
        tiered == tiers.end()
            ? ""
            : QString("\tStart: %1\tLocalStart: %2").arg(tiered->second.remote).arg(tiered->second.local);
    const QString move = partition.moving() ? QString("\tAdding Replicas: %1\tRemoving Replicas: %2")
                                                  .arg(joinIds(partition.adding, ','), joinIds(partition.removing, ','))
                                            : "";
    const QString size = storage ? (storage->refusal ? "\tEstimatedSize: " : "\tSize: ") +
                                       knownOrUnknown(leaderSize(*storage, topic, partition))
                                 : "";
    // Kafka's tool also prints N/A when it has not read the eligible leader replicas.
    printLine(QString("\tTopic: %1\tPartition: %2\tLeader: %3\tReplicas: %4\tIsr: %5%6\tElr: N/A\tLastKnownElr: N/A%7")
                  .arg(topic.name, QString::number(partition.id),
                       partition.leader ? QString::number(*partition.leader) : "none", joinIds(partition.replicas, ','),
                       joinIds(partition.isr, ','), move, size + starts));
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

int list(const Arguments& given, const Connection& connection, const TopicFilter& selected)
{
    for (const Topic& topic : connection.metadata.topics) {
        if (selected(topic) && given.json) {
            printJson({{"topic", topic.name}, {"partitions", topic.partitionCount()}, {"internal", topic.internal}});
        } else if (selected(topic)) {
            printLine(topic.name);
        }
    }
    return Success;
}

bool isSelected(const Arguments& given, const Partition& partition, const Result<Configs>& configs)
{
    const Configs& entries = configs.value_or(Configs());
    const auto entry = std::ranges::find(entries, "min.insync.replicas", &ConfigEntry::name);
    const qsizetype minIsr = entry == entries.end() ? -1 : entry->value.value_or("").toInt();
    return (given.underReplicated && partition.underReplicated()) || (given.unavailable && !partition.leader) ||
           (given.underMinIsr && (!partition.leader || std::ssize(partition.isr) < minIsr)) ||
           (given.atMinIsr && std::ssize(partition.isr) == minIsr);
}

bool hasOverrides(const Result<Configs>& configs)
{
    return configs && std::ranges::any_of(*configs, [](const ConfigEntry& entry) {
               return entry.source != ConfigEntry::Source::Default;
           });
}

int describe(const Arguments& given, Connection connection, const TopicFilter& selected)
{
    const bool json = given.json;
    const bool needsConfigs = given.underMinIsr || given.atMinIsr || given.withOverrides;
    const bool everyPartition = !given.underReplicated && !given.unavailable && !needsConfigs;
    const bool headings = (everyPartition || given.withOverrides) && !json;
    auto& topics = connection.metadata.topics;
    std::erase_if(topics, std::not_fn(selected));
    if (topics.empty() && !given.topics.isEmpty() && !given.ifExists) {
        return reportFailure(noSuchTopic(given.topics.last()).value());
    }
    if (!everyPartition && !connection.cluster->replicaAdmin()) {
        return reportWrongUsage(
            "This cluster's partitions have no replicas or leaders of their own, so leave that filter out.");
    }
    if (connection.cluster->counters()) {
        return describeCounted(*connection.cluster, topics, json);
    }
    if (ReplicaMover* mover = connection.cluster->replicaMover(); mover && mayHaveMoves(connection.metadata)) {
        // Like Kafka's tool, it describes the topics even if the account may not list moves.
        markMoves(connection.metadata, mover->listMoves({}).value_or(OngoingMoves()));
    }
    const auto storage =
        given.sizes ? std::optional(readSizes(*connection.cluster, connection.metadata)) : std::nullopt;
    const TierStarts tiers = given.sizes ? readTierStarts(*connection.cluster, connection.metadata) : TierStarts();
    QStringList names;
    std::ranges::transform(topics, std::back_inserter(names), &Topic::name);
    auto identifying = std::async(std::launch::async, [&] {
        return headings ? connection.cluster->metadata(Cluster::Detail::AllIds, {}) : Metadata();
    });
    TopicConfigReader* reader = connection.cluster->topicConfigReader();
    const auto configs = reader && (headings || needsConfigs) ? reader->readTopicConfigs(names, {})
                                                              : std::vector<Result<Configs>>(names.size());
    const auto identified = identifying.get();
    if (!identified) {
        return reportFailure(identified.error());
    }

    int exitCode = Success;
    for (size_t i = 0; i < topics.size(); ++i) {
        if (auto error = needsConfigs && !configs[i] ? configs[i].error() : topics[i].error) {
            error->summary = topics[i].name + ": " + error->summary;
            exitCode = reportFailure(*error);
            continue;
        }
        if (given.withOverrides && !hasOverrides(configs[i])) {
            continue;
        }
        if (headings) {
            const Topic* withId = identified->find(topics[i].name);
            topics[i].id = withId ? withId->id : QString();
            printHeading(topics[i], configs[i]);
        }
        const QByteArray quotedTopic =
            QJsonDocument(QJsonArray{topics[i].name}).toJson(QJsonDocument::Compact).sliced(1).chopped(1);
        for (const Partition& partition : topics[i].partitions) {
            if (everyPartition || (given.withOverrides && json) || isSelected(given, partition, configs[i])) {
                json ? printPartitionJson(quotedTopic, partition, furtherJson(topics[i], partition, storage, tiers))
                     : printPartition(topics[i], partition, storage, tiers);
            }
        }
    }
    return exitCode;
}

/// The controller answers before every broker knows, and a script's next command must see the change.
void awaitVisible(Cluster& cluster, const NewTopic& topic, bool exists, const std::stop_token& stop)
{
    using namespace std::chrono_literals;
    constexpr int agreeingReads = 4;
    const auto deadline = Clock::now() + 3s;
    for (int agreed = 0; agreed < agreeingReads && Clock::now() < deadline && !stop.stop_requested();
         sleepUntil(Clock::now() + 25ms, stop)) {
        const auto metadata = cluster.metadata(Cluster::Detail::None, stop);
        const Topic* found = metadata ? metadata->find(topic.name) : nullptr;
        const bool visible = exists ? found && found->partitionCount() >= topic.partitions.value_or(1) : !found;
        agreed = visible ? agreed + 1 : 0;
    }
}

/// Returns the action's name, as in the JSON, and its result.
std::pair<QString, Result<>> apply(const Arguments& given, const GatedCluster& cluster, const NewTopic& topic,
                                   const std::stop_token& stop)
{
    if (given.create) {
        return {"create", createTopic(cluster, topic, stop)};
    }
    if (given.remove) {
        return {"delete", deleteTopic(cluster, topic.name, stop)};
    }
    return {"alter", growTopic(cluster, topic.name, *topic.partitions, stop)};
}

int change(const Arguments& given, const GatedCluster& cluster, const NewTopic& topic, const std::stop_token& stop)
{
    const auto [action, result] = apply(given, cluster, topic, stop);
    if (result) {
        awaitVisible(*cluster, topic, !given.remove, stop);
    } else if (Error error = result.error(); error.kind == ErrorKind::NotFound && !given.create) {
        error.summary = noSuchTopic(topic.name).value().summary;
        if (!given.ifExists) {
            return reportFailure(error);
        }
    } else if (error.kind != ErrorKind::AlreadyExists || !given.ifNotExists) {
        return reportFailure(error);
    }
    if (given.json) {
        printJson({{"topic", topic.name}, {"action", action}, {"changed", result.has_value()}});
    } else if (result && given.alter) {
        printLine(QString("Topic %1 now has %2 partitions.").arg(topic.name).arg(*topic.partitions));
        printMessage("Keys may now map to other partitions than before.");
    } else if (result) {
        printLine(QString("%1 topic %2.").arg(given.create ? "Created" : "Deleted", topic.name));
    }
    return Success;
}

int run(const Arguments& given)
{
    const bool reading = given.list || given.describe;
    if (!reading && given.topics.size() != 1) {
        return reportWrongUsage("A change takes exactly one --topic.");
    }
    if (given.alter && !given.configs.isEmpty()) {
        return reportWrongUsage("--config goes with --create. " + configAdvice);
    }
    if (given.alter && !given.partitions) {
        return reportWrongUsage("--alter requires --partitions.");
    }
    const auto selected = reading ? topicFilterOf(given.topics, given.excludeInternal) : TopicFilter();
    const auto configs = parseConfigs(given.configs);
    if (const auto error = firstError(selected, configs)) {
        return reportArgumentError(*error);
    }

    auto connection = openCluster(given.connection, {.listsOnly = given.list});
    if (!connection) {
        return connection.error();
    }
    if (reading) {
        return given.list ? list(given, *connection, *selected) : describe(given, std::move(*connection), *selected);
    }
    const NewTopic topic{connection->cluster->fullName(given.topics.front()), given.partitions, given.replicas,
                         *configs};
    return runInterruptibly(
        [&](const std::stop_token& stop) { return change(given, connection->cluster, topic, stop); });
}

} // namespace

Run topics(Options& options)
{
    const auto given = std::make_shared<Arguments>();
    Options actions = options.oneOf("Actions");
    auto* list = actions.flag("--list", given->list, "List the topics' names.");
    auto* describe =
        actions.flag("--describe", given->describe,
                     "Show each partition's leader, replicas and ISR, or on Pulsar its owner, size and backlog.");
    auto* create = actions.flag("--create", given->create, "Create a topic.");
    auto* alter =
        actions.flag("--alter", given->alter, "Grow a topic to --partitions. This cannot be undone, and moves keys.");
    auto* remove = actions.flag("--delete", given->remove, "Delete a topic.");
    const auto only = [&](const Options::OptionList& allowed, Options::Option option) {
        Options::onlyWith(option, allowed, {list, describe, create, alter, remove});
        return option;
    };
    given->connection.declare(options);
    options.list("--topic", "name", given->topics, "The topic. For --list and --describe, a regular expression.");
    only({create, alter},
         options.number("--partitions", "n", given->partitions, 1, limits::partitions, "The partition count."));
    only({create}, options.number("--replication-factor", "n", given->replicas, 1, limits::replicationFactor,
                                  "The replicas of each partition."));
    // Old guides give it with --alter, which `run` answers with advice.
    only({create, alter}, options.list("--config", "key=value", given->configs,
                                       "A config of the new topic, such as retention.ms=3d. May be repeated."));
    only({describe, alter, remove},
         options.flag("--if-exists", given->ifExists, "Do nothing if the topic is missing."));
    only({create}, options.flag("--if-not-exists", given->ifNotExists, "Do nothing if the topic exists."));
    only({list, describe}, options.flag("--exclude-internal", given->excludeInternal, "Leave out internal topics."));
    only({describe}, options.flag("--under-replicated-partitions", given->underReplicated,
                                  "Describe only partitions with a replica out of sync."));
    only({describe},
         options.flag("--unavailable-partitions", given->unavailable, "Describe only partitions without a leader."));
    only({describe}, options.flag("--under-min-isr-partitions", given->underMinIsr,
                                  "Describe only partitions with fewer replicas in sync than min.insync.replicas."));
    only({describe}, options.flag("--at-min-isr-partitions", given->atMinIsr,
                                  "Describe only partitions with exactly min.insync.replicas replicas in sync."));
    only({describe}, options.flag("--topics-with-overrides", given->withOverrides,
                                  "Describe only topics that have configs which are not the defaults."));
    only({describe}, options.flag("--sizes", given->sizes, "Also show each partition's bytes on disk."));
    options.ignore("--force,--partition-size-limit-per-response");
    options.refuse("--replica-assignment,--disable-rack-aware",
                   "The controller places the replicas. Give --partitions and --replication-factor.");
    options.refuse("--delete-config", configAdvice);
    options.refuse("--topic-id", "Name the topic with --topic. --describe prints each topic's id.");
    options.flag("--json", given->json, "Print JSON Lines.");
    return [given] { return run(*given); };
}

} // namespace topicscope::cli
