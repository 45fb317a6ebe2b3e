#include "models/admin/topic_plans.h"

#include "models/admin/config_plans.h"
#include "models/base/format.h"
#include "models/base/task.h"
#include "models/cluster/changes.h"
#include "models/groups/data_loss.h"

#include <ranges>

namespace topicscope {
namespace {

/// What a topic holds at the preview.
struct TopicContents {
    Topic topic;
    std::vector<std::int64_t> starts;
    std::vector<std::int64_t> ends;
    DataLoss loss;
    /// Those that commit on it.
    QStringList groups;
};

QString topicsTitle(const QString& verb, const QStringList& topics)
{
    return verb + ' ' +
           (topics.size() == 1 ? "topic " + shortName(topics.front()) : format::counted(topics.size(), "topic"));
}

Result<std::vector<Result<TopicContents>>> surveyTopics(Cluster& cluster, const QStringList& names,
                                                        const std::stop_token& stop)
{
    return cluster.metadata(Cluster::Detail::None, stop).map([&](const Metadata& metadata) {
        std::vector<Result<TopicContents>> surveys(names.size());
        CommitCensus census;
        inParallel(names.size(), [&](qsizetype i) {
            const Topic* topic = metadata.find(names[i]);
            if (!topic || topic->internal) {
                surveys[i] = topic ? invalid("The cluster itself depends on this topic.") : noSuchTopic(names[i]);
                return;
            }
            TopicContents contents{*topic, readOffsets(cluster, *topic, LogEnd::Start, stop),
                                   readOffsets(cluster, *topic, LogEnd::End, stop)};
            std::map<int, std::int64_t> firstKept;
            for (int partition = 0; partition < topic->partitionCount(); ++partition) {
                firstKept[partition] = contents.ends[partition];
            }
            contents.loss = lossBelow(cluster, *topic, firstKept, stop, &census);
            if (cluster.groups()) {
                std::ranges::copy(std::views::keys(census.commitsOn(cluster, topic->name, stop)),
                                  std::back_inserter(contents.groups));
            }
            surveys[i] = std::move(contents);
        });
        return surveys;
    });
}

/// Reads the metadata until `holds` is true of the topic, which is null while it is not listed.
Result<> awaitListing(Cluster& cluster, const QString& name, const std::function<bool(const Topic*)>& holds,
                      const std::stop_token& stop)
{
    return awaitReadBack(
        [&] {
            return cluster.metadata(Cluster::Detail::None, stop).map([&](const Metadata& now) {
                return holds(now.find(name));
            });
        },
        stop);
}

Result<> emptyTopic(const GatedCluster& cluster, const TopicContents& contents, const std::stop_token& stop)
{
    const QString& name = contents.topic.name;
    Intent intent{"Empty topic " + name};
    std::vector<int> partitions;
    for (int partition = 0; partition < contents.topic.partitionCount(); ++partition) {
        if (contents.starts[partition] < contents.ends[partition]) {
            partitions.push_back(partition);
            intent.values.push_back({"start of " + logName({name, partition}),
                                     QString::number(contents.starts[partition]),
                                     QString::number(contents.ends[partition])});
        }
    }
    const auto deleteEach = [&](const Permit& permit) {
        std::vector<Result<>> results;
        for (const int partition : partitions) {
            const std::int64_t end = contents.ends[partition];
            // The reply is the read-back: it has the lowest start among the partition's live replicas.
            results.push_back(cluster->recordDeletion()
                                  ->deleteRecords(permit, {name, partition}, end, stop)
                                  .and_then([&](std::int64_t start) {
                                      return start >= end ? Result<>()
                                                          : fail(ErrorKind::OutcomeUnknown,
                                                                 "Some replicas still hold the records.");
                                  }));
        }
        return results;
    };
    const auto outcomes =
        passTogether(cluster.gate(), intent, std::vector<std::optional<Edit>>(partitions.size()), stop, deleteEach);
    const auto failed = std::ranges::find_if(outcomes, std::logical_not());
    if (failed == outcomes.end()) {
        return {};
    }
    Error error = failed->error();
    if (const qint64 emptied = std::ranges::count_if(outcomes, &Result<>::has_value); emptied > 0) {
        error.kind = ErrorKind::Other;
        error.summary.prepend(QString("Only %1 of %2 partitions were emptied. ").arg(emptied).arg(outcomes.size()));
    }
    return Failure(error);
}

std::vector<Result<>> deleteAndConfirm(const GatedCluster& cluster, const std::vector<Topic>& topics,
                                       const std::stop_token& stop)
{
    std::vector<Result<>> outcomes;
    std::ranges::transform(topics, std::back_inserter(outcomes),
                           [&](const Topic& topic) { return deleteKnownTopic(cluster, topic.name, topic, stop); });
    // What was deleted before a stop is still worth reading back once.
    const auto read = [&] { return cluster->metadata(Cluster::Detail::None, {}); };
    readBackEach(outcomes, read, [&](const Metadata& now, size_t i) { return !now.find(topics[i].name); }, stop);
    return outcomes;
}

QString deletionNote(const TopicContents& contents, const Configs& configs)
{
    QString note = contents.loss.brief();
    if (const QStringList& groups = contents.groups; !groups.isEmpty() && contents.loss.unread.size() < groups.size()) {
        note += QString(" The topic has offsets committed by %1.")
                    .arg(groups.size() > 3 ? format::counted(groups.size(), "group") : groups.join(", "));
    }
    if (const ConfigEntry* policy = findConfig(configs, "cleanup.policy");
        policy && policy->value.value_or("").contains("compact")) {
        note += " The topic is compacted, so it may hold an application's state.";
    }
    return note.trimmed();
}

Result<> checkEmptiable(const Result<TopicContents>& contents, const Result<Configs>& configs)
{
    if (!contents) {
        return Failure(contents.error());
    }
    const ConfigEntry* policy = configs ? findConfig(*configs, "cleanup.policy") : nullptr;
    if (policy && !policy->value.value_or("").contains("delete")) {
        return invalid("Records cannot be deleted from a topic whose cleanup.policy is only compact.");
    }
    if (std::ranges::count(contents->starts, unknownOffset) + std::ranges::count(contents->ends, unknownOffset) > 0) {
        return fail(ErrorKind::Unreachable, "The offsets of some partitions cannot be read.");
    }
    return {};
}

} // namespace

Result<Batch> planEmptying(const GatedCluster& cluster, const QStringList& topics, const std::stop_token& stop)
{
    if (!cluster->recordDeletion() || !cluster->topicConfigReader()) {
        return unsupported("delete records");
    }
    const auto configs = cluster->topicConfigReader()->readTopicConfigs(topics, stop);
    return surveyTopics(*cluster, topics, stop).map([&](const std::vector<Result<TopicContents>>& surveys) {
        Batch batch(topicsTitle("Empty", topics));
        batch.warn("This cannot be undone. Records that arrive after this preview stay.");
        for (qsizetype i = 0; i < topics.size(); ++i) {
            const Result<TopicContents>& contents = surveys[i];
            if (const auto possible = checkEmptiable(contents, configs[i]); !possible) {
                batch.skip({topics[i], {"records"}}, possible.error());
            } else if (contents->starts == contents->ends) {
                batch.skipNeedless({topics[i], {"records", "0", "0"}}, "The topic is already empty.");
            } else {
                batch.addOne(
                    {topics[i], {"records", format::count(contents->loss.records), "0"}, contents->loss.brief(), true},
                    [cluster, found = *contents](const std::stop_token& stopped) {
                        return emptyTopic(cluster, found, stopped);
                    });
            }
        }
        return batch;
    });
}

Result<Batch> planTopicDeletion(const GatedCluster& cluster, const QStringList& topics, const std::stop_token& stop)
{
    if (!cluster->topicAdmin()) {
        return unsupported("delete topics");
    }
    ConfigEditor* editor = cluster->topicConfigEditor();
    const auto configs = editor ? editor->readConfigs(topics, stop) : std::vector<Result<Configs>>();
    return surveyTopics(*cluster, topics, stop).map([&](const std::vector<Result<TopicContents>>& surveys) {
        Batch batch(topicsTitle("Delete", topics));
        batch.warn("This cannot be undone. The activity log keeps each topic's partition count and configs.");
        std::vector<BatchItem> items;
        std::vector<Topic> doomed;
        for (qsizetype i = 0; i < topics.size(); ++i) {
            if (const Result<TopicContents>& contents = surveys[i]) {
                items.push_back({shortName(topics[i]),
                                 {"topic", format::counted(contents->topic.partitionCount(), "partition")},
                                 deletionNote(*contents, configs.empty() ? Configs() : configs[i].value_or(Configs())),
                                 true});
                doomed.push_back(contents->topic);
            } else {
                batch.skip({shortName(topics[i]), {"topic"}}, contents.error());
            }
        }
        // Each share reads the whole cluster's metadata, so their number is bounded. Each also reports progress.
        constexpr size_t mostShares = 50;
        const size_t perShare = doomed.size() / mostShares + 1;
        for (size_t first = 0; first < doomed.size(); first += perShare) {
            const size_t last = std::min(first + perShare, doomed.size());
            batch.add(
                {items.begin() + first, items.begin() + last},
                std::bind_front(deleteAndConfirm, cluster, std::vector(doomed.begin() + first, doomed.begin() + last)));
        }
        return batch;
    });
}

Result<Batch> planUnloading(const GatedCluster& cluster, const QStringList& topics)
{
    if (!cluster->topicUpkeep()) {
        return unsupported("unload topics");
    }
    Batch batch(topicsTitle("Unload", topics));
    batch.warn("Clients are disconnected for a moment, and reconnect by themselves. No message is lost.");
    for (const QString& name : topics) {
        batch.addOne({shortName(name), {"topic", "loaded", "unloaded"}}, [cluster, name](const std::stop_token& stop) {
            // Nothing is read back, since asking about a topic loads it again.
            return cluster.gate().pass({"Unload topic " + name}, stop, [&](const Permit& permit) {
                return cluster->topicUpkeep()->unloadTopic(permit, name, stop);
            });
        });
    }
    return batch;
}

bool isThrottleList(const QString& key)
{
    return key.endsWith(".replication.throttled.replicas");
}

NewTopic settingsOf(const Topic& topic, const Configs& configs, const QString& newName)
{
    NewTopic settings{newName, topic.partitionCount()};
    if (topic.replicationFactor() > 0) {
        settings.replicationFactor = topic.replicationFactor();
    }
    for (const ConfigEntry& entry : configs) {
        if (entry.source == ConfigEntry::Source::Own && entry.value && !isThrottleList(entry.name)) {
            settings.configs[entry.name] = *entry.value;
        }
    }
    return settings;
}

void addCreation(Batch& batch, const GatedCluster& cluster, const NewTopic& topic)
{
    const QString name = shortName(topic.name);
    std::vector<BatchItem> items{{name, {"partitions", std::nullopt, QString::number(topic.partitions.value_or(1))}}};
    if (topic.replicationFactor) {
        items.push_back({name, {"replication factor", std::nullopt, QString::number(*topic.replicationFactor)}});
    }
    for (const auto& [key, value] : topic.configs.asKeyValueRange()) {
        items.push_back({name, loggedConfigChange(key, nullptr, value)});
    }
    batch.add(items, [cluster, topic, count = items.size()](const std::stop_token& stop) {
        // Pulsar takes a topic's policies only once the topic exists.
        NewTopic bare = topic;
        ConfigUpdate policies{topic.name};
        if (!cluster->topicConfigEditor()) {
            for (const auto& [key, value] : topic.configs.asKeyValueRange()) {
                policies.values[key] = value;
            }
            bare.configs.clear();
        }
        auto created = createTopic(cluster, bare, stop).and_then([&] {
            return awaitListing(*cluster, topic.name, [](const Topic* found) { return found != nullptr; }, stop);
        });
        std::vector outcomes(count, created);
        if (created && !policies.values.empty()) {
            const auto set = planConfigChanges(cluster, Scope::Topic, {policies}, stop).and_then([&](Batch setting) {
                return setting.applyWhole(cluster.gate(), stop);
            });
            std::fill(outcomes.end() - std::ssize(policies.values), outcomes.end(), set);
        }
        return outcomes;
    });
}

void addGrowth(Batch& batch, const GatedCluster& cluster, const QString& topic, int from, int to)
{
    const BatchItem item{shortName(topic),
                         {"partitions", QString::number(from), QString::number(to)},
                         "Keys will map to different partitions, and the partition count can never be reduced.",
                         true};
    if (to < from) {
        batch.skip(item, {ErrorKind::InvalidPartitions, "A partition count cannot go down."});
        return;
    }
    batch.addOne(item, [=](const std::stop_token& stop) {
        return growTopic(cluster, topic, to, stop).and_then([&] {
            return awaitListing(
                *cluster, topic, [&](const Topic* found) { return found && found->partitionCount() == to; }, stop);
        });
    });
}

Result<Batch> planClone(const GatedCluster& cluster, const QString& topic, const QString& newName,
                        const std::stop_token& stop)
{
    ConfigEditor* editor = cluster->configEditor(Scope::Topic);
    if (!editor || !cluster->topicAdmin()) {
        return unsupported("clone topics");
    }
    if (newName.isEmpty()) {
        return invalid("Name the new topic.");
    }
    const auto metadata = cluster->metadata(Cluster::Detail::None, stop);
    const auto configs = editor->readConfigs({topic}, stop).front();
    if (const auto error = firstError(metadata, configs)) {
        return Failure(*error);
    }
    const Topic* source = metadata->find(topic);
    const bool besideSource = cluster->namespaces() && !newName.contains('/');
    const QString name = besideSource ? topic.section('/', 0, -2) + '/' + newName : cluster->fullName(newName);
    if (!source || metadata->find(name)) {
        return source ? fail(ErrorKind::AlreadyExists, "That topic name is taken.") : noSuchTopic(topic);
    }
    const auto alike = [](QString text) { return text.replace('.', '_'); };
    if (const auto twin =
            std::ranges::find(metadata->topics, alike(name), [&](const Topic& each) { return alike(each.name); });
        twin != metadata->topics.end() && !cluster->namespaces()) {
        return invalid(QString("The name collides with %1, because Kafka's metric names treat '.' and '_' as the same.")
                           .arg(twin->name));
    }
    Batch batch(QString("Create topic %1 like %2").arg(shortName(name), shortName(topic)));
    addCreation(batch, cluster, settingsOf(*source, *configs, name));
    return batch;
}

} // namespace topicscope
