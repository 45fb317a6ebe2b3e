#include "models/cluster/changes.h"

#include "models/base/format.h"

namespace topicscope {

namespace {

QString loggedConfig(const QString& key, const QString& value)
{
    return isSecretKey(key) ? hiddenValue : value;
}

QString configAssignment(const QString& key, const QString& value)
{
    return key + '=' + loggedConfig(key, value).left(200);
}

/// The configs that are set on the topic itself.
std::vector<ValueChange> ownConfigs(Cluster& cluster, const QString& topic, const std::stop_token& stop)
{
    const auto configs = readTopicConfigs(cluster, topic, stop);
    if (!configs) {
        return {{"configs", valueNotRead}};
    }
    std::vector<ValueChange> own;
    for (const ConfigEntry& entry : *configs) {
        if (entry.source == ConfigEntry::Source::Own) {
            own.push_back({entry.name, loggedConfig(entry.name, entry.value.value_or(hiddenValue))});
        }
    }
    std::ranges::sort(own, {}, &ValueChange::item);
    return own;
}

std::optional<Topic> currentTopic(Cluster& cluster, const QString& name, const std::stop_token& stop)
{
    const auto metadata = cluster.metadata(Cluster::Detail::None, stop);
    const Topic* topic = metadata ? metadata->find(name) : nullptr;
    return topic ? std::optional(*topic) : std::nullopt;
}

ChangeReport electionReport(const Topic& topic, const Election& election)
{
    const qint64 moved = std::ssize(election.moved);
    const qint64 unknown = election.unknown();
    const ChangeCounts counts{moved + election.refused.size(), moved, election.refused.size() - unknown, unknown};
    std::vector<ValueChange> leaders;
    for (const int id : election.moved) {
        const Partition& partition = topic.partitions.at(id);
        leaders.push_back({"leader of " + logName({topic.name, id}),
                           partition.leader ? std::optional(QString::number(*partition.leader)) : std::nullopt,
                           QString::number(partition.replicas.empty() ? -1 : partition.replicas.front())});
    }
    return {counts.outcome(), election.summary(), counts, leaders};
}

} // namespace

Result<> checkPossible(const GatedCluster& cluster, const void* optionalInterface, const QString& what,
                       const QString& action)
{
    return optionalInterface ? cluster.gate().checkWritable(action) : unsupported(what);
}

QString logName(const TopicPartition& place)
{
    return shortName(place.topic) + ':' + QString::number(place.partition);
}

Result<> createTopic(const GatedCluster& cluster, const NewTopic& topic, const std::stop_token& stop)
{
    QStringList parts{"Create topic " + topic.name};
    if (topic.partitions) {
        parts.append(format::counted(*topic.partitions, "partition"));
    }
    if (topic.replicationFactor) {
        parts.append(format::counted(*topic.replicationFactor, "replica"));
    }
    for (const auto& [key, value] : topic.configs.asKeyValueRange()) {
        parts.append(configAssignment(key, value));
    }
    TopicAdmin* admin = cluster->topicAdmin();
    if (!admin) {
        return unsupported("create topics");
    }
    return cluster.gate().pass({parts.join(", ")}, stop,
                               [&](const Permit& permit) { return admin->createTopic(permit, topic, stop); });
}

Result<> growTopic(const GatedCluster& cluster, const QString& topic, int partitions, const std::stop_token& stop)
{
    Intent intent{QString("Grow topic %1 to %2").arg(topic, format::counted(partitions, "partition"))};
    TopicAdmin* admin = cluster->topicAdmin();
    if (auto possible = checkPossible(cluster, admin, "add partitions", intent.action); !possible) {
        return possible;
    }
    const auto before = currentTopic(*cluster, topic, stop);
    intent.values = {
        {"partitions", before ? QString::number(before->partitionCount()) : valueNotRead, QString::number(partitions)}};
    return cluster.gate().pass(intent, stop,
                               [&](const Permit& permit) { return admin->growTopic(permit, topic, partitions, stop); });
}

Result<> deleteTopic(const GatedCluster& cluster, const QString& topic, const std::stop_token& stop)
{
    return checkPossible(cluster, cluster->topicAdmin(), "delete topics", "Delete topic " + topic).and_then([&] {
        return deleteKnownTopic(cluster, topic, currentTopic(*cluster, topic, stop), stop);
    });
}

Result<> deleteKnownTopic(const GatedCluster& cluster, const QString& topic, const std::optional<Topic>& before,
                          const std::stop_token& stop)
{
    Intent intent{"Delete topic " + topic};
    TopicAdmin* admin = cluster->topicAdmin();
    if (before) {
        intent.values.push_back({"partitions", QString::number(before->partitionCount())});
        if (before->replicationFactor() > 0) {
            intent.values.push_back({"replication factor", QString::number(before->replicationFactor())});
        }
        std::ranges::copy(ownConfigs(*cluster, topic, stop), std::back_inserter(intent.values));
    } else {
        intent.values = {{"partitions and configs", valueNotRead}};
    }
    return cluster.gate().pass(intent, stop,
                               [&](const Permit& permit) { return admin->deleteTopic(permit, topic, stop); });
}

Result<> setTopicConfig(const GatedCluster& cluster, const QString& topic, const QString& key,
                        const std::optional<QString>& value, const std::stop_token& stop)
{
    Intent intent{(value ? "Set " + configAssignment(key, *value) : "Unset " + key) + " on topic " + topic};
    ConfigEditor* editor = cluster->topicConfigEditor();
    if (auto possible = checkPossible(cluster, editor, "change a topic's configs", intent.action); !possible) {
        return possible;
    }
    const auto configs = readTopicConfigs(*cluster, topic, stop);
    const ConfigEntry* old = configs ? findConfig(*configs, key) : nullptr;
    intent.values = {loggedConfigChange(key, old, value)};
    if (!configs) {
        intent.values.front().before = valueNotRead;
    } else if (const auto edit = configEdit(Scope::Topic, topic, key, old, value)) {
        intent.edits = {*edit};
    }
    return cluster.gate().pass(intent, stop, [&](const Permit& permit) {
        return editor->writeConfigs(permit, {{topic, {{key, value}}}}, stop).front();
    });
}

ValueChange loggedConfigChange(const QString& key, const ConfigEntry* old, const std::optional<QString>& value)
{
    const bool secret = isSecretKey(key) || (old && old->sensitive);
    ValueChange change{key, std::nullopt, value && secret ? hiddenValue : value};
    if (old) {
        const QString text = secret ? hiddenValue : old->value.value_or("");
        change.before = old->source == ConfigEntry::Source::Own ? text : (text + inheritedMark).trimmed();
    }
    return change;
}

std::optional<Edit> configEdit(Scope scope, const QString& name, const QString& key, const ConfigEntry* old,
                               const std::optional<QString>& value)
{
    if (isSecretKey(key) || (old && old->sensitive)) {
        return std::nullopt;
    }
    return Edit{scope, name, key, old && old->source == ConfigEntry::Source::Own ? old->value : std::nullopt, value};
}

Result<Election> electPreferredLeaders(const GatedCluster& cluster, const Topic& topic, const std::stop_token& stop)
{
    ReplicaAdmin* admin = cluster->replicaAdmin();
    if (!admin) {
        return unsupported("elect leaders");
    }
    return cluster.gate().pass(
        {"Elect the preferred leaders of " + topic.name}, stop,
        [&](const Permit& permit) { return admin->electPreferredLeaders(permit, topic, stop); },
        [&](const Result<Election>& election) { return electionReport(topic, *election); });
}

Result<std::int64_t> deleteRecords(const GatedCluster& cluster, const TopicPartition& place, std::int64_t before,
                                   const std::stop_token& stop)
{
    Intent intent{QString("Delete the records of %1 below offset %2").arg(logName(place), QString::number(before))};
    RecordDeletion* deletion = cluster->recordDeletion();
    if (const auto possible = checkPossible(cluster, deletion, "delete records", intent.action); !possible) {
        return Failure(possible.error());
    }
    ValueChange start{"start of " + logName(place), valueNotRead, QString::number(before)};
    if (auto topic = currentTopic(*cluster, place.topic, stop)) {
        std::erase_if(topic->partitions, [&](const Partition& partition) { return partition.id != place.partition; });
        const auto offsets = readOffsets(*cluster, *topic, LogEnd::Start, stop);
        if (!offsets.empty() && offsets.front() != unknownOffset) {
            start.before = QString::number(offsets.front());
        }
    }
    intent.values = {start};
    return cluster.gate().pass(
        intent, stop, [&](const Permit& permit) { return deletion->deleteRecords(permit, place, before, stop); },
        [&](const Result<std::int64_t>& newStart) {
            start.after = QString::number(*newStart);
            return ChangeReport{.values = std::vector{start}};
        });
}

} // namespace topicscope
