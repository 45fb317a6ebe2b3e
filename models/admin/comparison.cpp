#include "models/admin/comparison.h"

#include "models/admin/access_plans.h"
#include "models/admin/config_plans.h"
#include "models/admin/topic_plans.h"
#include "models/base/format.h"
#include "models/cluster/changes.h"

#include <QSet>

namespace topicscope {
namespace {

using Kind = Difference::Kind;

/// Some topics of one cluster, with their configs.
struct ComparedSide {
    std::map<QString, std::pair<Topic, Result<Configs>>> topics;

    static Result<ComparedSide> read(Cluster& cluster, const std::function<bool(const Topic&)>& wanted,
                                     const std::stop_token& stop)
    {
        return cluster.metadata(Cluster::Detail::None, stop).map([&](Metadata metadata) {
            std::erase_if(metadata.topics, std::not_fn(wanted));
            QStringList names;
            std::ranges::transform(metadata.topics, std::back_inserter(names), &Topic::name);
            auto configs = cluster.configEditor(Scope::Topic)->readConfigs(names, stop);
            ComparedSide side;
            for (qsizetype i = 0; i < names.size(); ++i) {
                side.topics[names[i]] = {std::move(metadata.topics[i]), std::move(configs[i])};
            }
            return side;
        });
    }
};

Result<> checkComparable(Cluster& here, Cluster& there)
{
    if (&here.dialect() != &there.dialect()) {
        return invalid("A Kafka cluster and a Pulsar cluster cannot be compared.");
    }
    return here.configEditor(Scope::Topic) && there.configEditor(Scope::Topic) ? Result<>()
                                                                               : unsupported("compare topics");
}

struct ComparisonRules {
    /// Whether a key that neither topic sets itself is compared as well.
    bool inheritedToo = false;
    /// Only within one cluster is removing a value sure to give the value that the other topic inherits.
    bool sameDefaults = false;
};

void compareConfigs(const QString& topic, const Configs& here, const Configs& there, const ComparisonRules& rules,
                    Comparison& comparison)
{
    std::map<QString, std::pair<const ConfigEntry*, const ConfigEntry*>> entries;
    for (const ConfigEntry& entry : here) {
        entries[entry.name].first = &entry;
    }
    for (const ConfigEntry& entry : there) {
        entries[entry.name].second = &entry;
    }
    const auto owns = [](const ConfigEntry* entry) { return entry && entry->source == ConfigEntry::Source::Own; };
    const auto valueOf = [](const ConfigEntry* entry) { return entry ? entry->value : std::nullopt; };
    for (const auto& [key, sides] : entries) {
        const auto [ours, theirs] = sides;
        if (valueOf(ours) == valueOf(theirs) || isThrottleList(key) ||
            !(rules.inheritedToo || owns(ours) || owns(theirs))) {
            continue;
        }
        comparison.differences.push_back(
            {.kind = Kind::Config,
             .subject = topic,
             .aspect = key,
             .here = loggedConfigChange(key, ours, {}).before,
             .there = loggedConfigChange(key, theirs, {}).before,
             .valueToSet = owns(ours) && !owns(theirs) && rules.sameDefaults ? std::nullopt : valueOf(theirs)});
    }
}

/// Returns why the configs could not be compared, if they could not.
std::optional<Error> comparePair(const std::pair<Topic, Result<Configs>>& here,
                                 const std::pair<Topic, Result<Configs>>& there, const ComparisonRules& rules,
                                 Comparison& comparison)
{
    const auto compareCounts = [&](Kind kind, const char* aspect, int ours, int theirs) {
        if (ours != theirs) {
            comparison.differences.push_back(
                {kind, here.first.name, aspect, QString::number(ours), QString::number(theirs)});
        }
    };
    compareCounts(Kind::Partitions, "partitions", here.first.partitionCount(), there.first.partitionCount());
    compareCounts(Kind::ReplicationFactor, "replication factor", here.first.replicationFactor(),
                  there.first.replicationFactor());
    if (here.second && there.second) {
        compareConfigs(here.first.name, *here.second, *there.second, rules, comparison);
    }
    return firstError(here.second, there.second);
}

/// Without topics, compares all ACLs. Otherwise only those that name each side's topic.
void compareAcls(Cluster& here, const QString& topicHere, Cluster& there, const QString& topicThere,
                 Comparison& comparison, const std::stop_token& stop)
{
    if (!here.aclAdmin() || !there.aclAdmin()) {
        return;
    }
    const auto ours = here.aclAdmin()->listAcls(stop);
    const auto theirs = there.aclAdmin()->listAcls(stop);
    if (const auto error = firstError(ours, theirs)) {
        const auto lacksAuthorizer = [](const auto& acls) { return !acls && acls.error().kind == ErrorKind::NotFound; };
        if (!lacksAuthorizer(ours) || !lacksAuthorizer(theirs)) {
            comparison.gaps.append(QString("ACLs are not compared. %1: %2")
                                       .arg(ours ? "The other cluster" : "This cluster", error->summary));
        }
        return;
    }
    std::map<QString, Difference> rules;
    const auto add = [&](const std::vector<Acl>& acls, const QString& topic,
                         std::optional<QString> Difference::* side) {
        for (Acl acl : acls) {
            if (topic.isEmpty() || (acl.resourceType == "Topic" && !acl.prefixed && acl.resource == topic)) {
                acl.resource = topic.isEmpty() ? acl.resource : topicHere;
                const Difference rule{.kind = Kind::Acl, .subject = acl.principal, .aspect = acl.text(), .acl = acl};
                rules.try_emplace(acl.encoded(), rule).first->second.*side = aclPresent;
            }
        }
    };
    add(*ours, topicHere, &Difference::here);
    add(*theirs, topicThere, &Difference::there);
    for (const auto& [encoded, rule] : rules) {
        if (rule.here != rule.there) {
            comparison.differences.push_back(rule);
        }
    }
}

/// A topic cannot have more replicas than this cluster has brokers.
void addMissingTopic(Batch& batch, const GatedCluster& here, const Metadata& metadata, const Difference& difference)
{
    const BatchItem item{shortName(difference.subject), {"topic", difference.here, difference.there}};
    if (!difference.topicThere) {
        batch.skip(item, invalid(difference.there ? "Its configs could not be read on the other cluster."
                                                  : "Copying never deletes a topic. Delete it on the Topics page.")
                             .value());
        return;
    }
    NewTopic topic = *difference.topicThere;
    if (const auto brokers = static_cast<int>(metadata.brokers.size() + metadata.downBrokers.size());
        topic.replicationFactor > brokers) {
        topic.replicationFactor = brokers;
        batch.warn(
            QString("This cluster has only %1, so the replication factor of new topics is capped at that number.")
                .arg(format::counted(brokers, "broker")));
    }
    addCreation(batch, here, topic);
}

} // namespace

Result<Comparison> compareTopics(Cluster& here, const QString& topicHere, Cluster& there, const QString& topicThere,
                                 const std::stop_token& stop)
{
    const auto readOne = [&](Cluster& cluster, const QString& name) {
        return checkComparable(here, there)
            .and_then([&] {
                return ComparedSide::read(cluster, [&](const Topic& topic) { return topic.name == name; }, stop);
            })
            .and_then([&](const ComparedSide& side) -> Result<std::pair<Topic, Result<Configs>>> {
                if (side.topics.empty()) {
                    return noSuchTopic(name);
                }
                return side.topics.begin()->second;
            });
    };
    const auto ours = readOne(here, topicHere);
    const auto theirs = readOne(there, topicThere);
    if (const auto error = firstError(ours, theirs)) {
        return Failure(*error);
    }
    Comparison comparison;
    if (const auto error = comparePair(*ours, *theirs, {true, &here == &there && !here.namespaces()}, comparison)) {
        comparison.gaps.append("Configs are not compared. " + error->summary);
    }
    compareAcls(here, topicHere, there, topicThere, comparison, stop);
    return comparison;
}

Result<Comparison> compareClusters(Cluster& here, Cluster& there, const std::stop_token& stop)
{
    const auto readAll = [&](Cluster& cluster) {
        return checkComparable(here, there).and_then([&] {
            return ComparedSide::read(cluster, [](const Topic& topic) { return !topic.internal; }, stop);
        });
    };
    const auto ours = readAll(here);
    const auto theirs = readAll(there);
    if (const auto error = firstError(ours, theirs)) {
        return Failure(*error);
    }
    Comparison comparison;
    const auto sizeOf = [](const Topic& topic) { return format::counted(topic.partitionCount(), "partition"); };
    std::vector<Error> unread;
    for (const auto& [name, other] : theirs->topics) {
        const auto own = ours->topics.find(name);
        if (own == ours->topics.end()) {
            comparison.differences.push_back(
                {Kind::Topic, name, "topic", std::nullopt, sizeOf(other.first),
                 other.second ? std::optional(settingsOf(other.first, *other.second, name)) : std::nullopt});
        } else if (const auto error = comparePair(own->second, other, {}, comparison)) {
            unread.push_back(*error);
        }
    }
    for (const auto& [name, own] : ours->topics) {
        if (!theirs->topics.contains(name)) {
            comparison.differences.push_back({Kind::Topic, name, "topic", sizeOf(own.first)});
        }
    }
    std::ranges::stable_sort(comparison.differences, {}, &Difference::subject);
    if (!unread.empty()) {
        comparison.gaps.append(QString("The configs of %1 are not compared. %2")
                                   .arg(format::counted(std::ssize(unread), "topic"), unread.front().summary));
    }
    compareAcls(here, {}, there, {}, comparison, stop);
    return comparison;
}

Result<Batch> planCopying(const GatedCluster& here, const std::vector<Difference>& differences,
                          const std::stop_token& stop)
{
    const auto metadata = here->metadata(Cluster::Detail::None, stop);
    if (!metadata) {
        return Failure(metadata.error());
    }
    Batch batch("Copy " + format::counted(std::ssize(differences), "difference"));
    std::map<QString, ConfigChanges> configs;
    std::vector<Acl> toAdd;
    std::vector<Acl> toDelete;
    for (const Difference& each : differences) {
        switch (each.kind) {
        case Kind::Topic:
            addMissingTopic(batch, here, *metadata, each);
            break;
        case Kind::Partitions:
            addGrowth(batch, here, each.subject, each.here->toInt(), each.there->toInt());
            break;
        case Kind::ReplicationFactor:
            batch.skip(
                {each.subject, {each.aspect, each.here, each.there}},
                invalid("Changing the replication factor needs replica moves. Plan them on the Balance page.").value());
            break;
        case Kind::Config:
            configs[each.subject][each.aspect] = each.valueToSet;
            break;
        case Kind::Acl:
            (each.there ? toAdd : toDelete).push_back(each.acl);
            break;
        }
    }
    const auto configBatch =
        configs.empty() ? Batch() : planConfigChanges(here, Scope::Topic, updatesOf(configs), stop);
    const auto aclBatch = toAdd.empty() && toDelete.empty() ? Batch() : planAclChanges(here, toAdd, toDelete, stop);
    if (const auto error = firstError(configBatch, aclBatch)) {
        return Failure(*error);
    }
    batch.append(*configBatch);
    batch.append(*aclBatch);
    return batch;
}

} // namespace topicscope
