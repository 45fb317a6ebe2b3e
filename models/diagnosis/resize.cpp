#include "models/diagnosis/resize.h"

#include "models/base/format.h"
#include "models/cluster/limits.h"

#include <numeric>
#include <set>

namespace topicscope {

ResizeModel::ResizeModel(const Diagnosis& diagnosis, const Partitioner* chosen)
    : m_partitions(diagnosis.sample.partitions), m_partitioner(chosen), m_unplaced(m_partitions)
{
    const Authorship& authorship = diagnosis.authorship;
    if (!chosen && !authorship.possible.empty()) {
        m_partitioner = &typicalUser(*authorship.possible.front());
        m_assumptions.append(QString("The sample is not enough to identify the partitioner. The preview assumes %1, "
                                     "which is consistent with the sample.")
                                 .arg(rulesName({m_partitioner->keyRule})));
    }
    m_pinned = chosen ? chosen->cachesPartitions : looksPinned(diagnosis.sample, diagnosis.census, authorship);
    if (m_partitioner) {
        follow(diagnosis, *m_partitioner);
    } else {
        followWriters(diagnosis);
    }
    if (m_flows.empty() && diagnosis.census.keyCount() > 0) {
        m_assumptions.append(
            chosen ? "This partitioner ignores keys, so they have no partition to move from."
                   : "No known partitioner matches these keys, so the number that would move is unknown.");
    }
    if (const double loose = std::min(1.0, std::reduce(m_unplaced.begin(), m_unplaced.end())); loose > 0.001) {
        m_assumptions.append(QString("For %1 of the traffic, the partition cannot be predicted from a key. %2")
                                 .arg(format::percent(loose),
                                      m_pinned
                                          ? "The preview assumes that this traffic stays on its current partitions."
                                          : "The preview spreads this traffic over all partitions, but leaves any "
                                            "excess on the busy partitions that have it now."));
    }
    if (chosen) {
        m_assumptions.append("The load before the change is also calculated with this partitioner.");
    } else if (!authorship.growths.empty()) {
        m_assumptions.append("Some records were written with an earlier partition count. The load before the change is "
                             "shown as if all had been written with the current count.");
    }
}

void ResizeModel::follow(const Diagnosis& diagnosis, const Partitioner& partitioner)
{
    const KeyCensus& census = diagnosis.census;
    for (int key = 0; key < census.keyCount(); ++key) {
        const std::string& bytes = diagnosis.sample.keys[key];
        if (partitioner.place(bytes, 1)) {
            m_flows.push_back(
                {partitioner.keyRule, partitioner.keyRule->hash(bytes), census.shareOf(key), 1.0 / census.keyCount()});
            continue;
        }
        for (const Placement& placement : census.placementsOf(key)) {
            m_unplaced[placement.partition] += placement.share;
        }
    }
    if (census.nullShare() > 0 && partitioner.place(std::nullopt, 1)) {
        m_flows.push_back({partitioner.keyRule, partitioner.keyRule->hash(""), census.nullShare()});
        return;
    }
    for (int partition = 0; partition < m_partitions; ++partition) {
        m_unplaced[partition] += census.partitions()[partition].keyless;
    }
}

void ResizeModel::followWriters(const Diagnosis& diagnosis)
{
    const KeyCensus& census = diagnosis.census;
    const std::vector<Writer>& writers = diagnosis.authorship.writers;
    for (const auto& [key, partition, share, records] : census.placements()) {
        const std::string& bytes = diagnosis.sample.keys[key];
        const std::vector<double> parts = diagnosis.authorship.attribute(bytes, partition);
        for (size_t i = 0; i < writers.size(); ++i) {
            if (const KeyRule* rule = writers[i].likeliest; parts[i] > 0) {
                const double traffic = share * parts[i];
                m_flows.push_back(
                    {rule, rule->hash(bytes), traffic, traffic / census.shareOf(key) / census.keyCount()});
            }
        }
        m_unplaced[partition] += share * std::max(0.0, 1 - std::reduce(parts.begin(), parts.end()));
    }
    for (int partition = 0; partition < m_partitions; ++partition) {
        m_unplaced[partition] += census.partitions()[partition].keyless;
    }
}

Resize ResizeModel::at(int partitions) const
{
    Resize resize{.partitions = partitions, .loads = m_unplaced};
    resize.loads.resize(std::max(partitions, m_partitions));
    if (partitions > m_partitions && !m_pinned) {
        // More partitions may not cure skew of unknown cause, so only the even part of this traffic spreads.
        std::vector<double> sorted = m_unplaced;
        std::ranges::sort(sorted);
        const double level = 1.3 * sorted[(sorted.size() - 1) / 2];
        double even = 0;
        for (double& load : resize.loads) {
            even += std::min(load, level);
            load -= std::min(load, level);
        }
        for (double& load : resize.loads) {
            load += even / partitions;
        }
    }
    double movedKeys = 0;
    double movedRecords = 0;
    for (const auto& [rule, hash, ofTraffic, ofKeys] : m_flows) {
        const int partition = rule->reduce(hash, partitions);
        resize.loads[partition] += ofTraffic;
        if (partition != rule->reduce(hash, m_partitions)) {
            movedKeys += ofKeys;
            movedRecords += ofTraffic;
        }
    }
    if (!m_flows.empty()) {
        resize.movedKeys = std::min(movedKeys, 1.0);
        resize.movedRecords = std::min(movedRecords, 1.0);
    }
    return resize;
}

std::vector<ResizeModel::Candidate> ResizeModel::candidates(int wanted, const std::stop_token& stop) const
{
    const int highest = std::min(limits::partitions, std::max({4 * m_partitions, m_partitions + 15, wanted * 5 / 4}));
    std::set<int> counts{std::max(wanted, m_partitions)};
    for (int count = m_partitions; count <= highest; count += 1 + (highest - m_partitions) / 100) {
        counts.insert(count);
    }
    // Multiples of the current count move the fewest keys, so they are always included.
    for (int count = m_partitions; count <= std::min(highest, 8 * m_partitions); count += m_partitions) {
        counts.insert(count);
    }
    std::vector<Candidate> candidates;
    for (auto count = counts.begin(); count != counts.end() && !stop.stop_requested(); ++count) {
        const Resize resize = at(*count);
        candidates.push_back({*count, resize.load().skew(), resize.movedKeys, resize.movedRecords});
    }
    return candidates;
}

QStringList ResizeRisks::warnings(bool pinned) const
{
    QStringList warnings;
    if (!compacted) {
        warnings.append("Could not check whether the topic is compacted.");
    } else if (*compacted) {
        warnings.append("The topic is compacted: a key that moves leaves its old value behind, where no newer record "
                        "or tombstone will replace it.");
    }
    if (groupKind == GroupKind::Subscription) {
        warnings.append("Each subscription is extended to the new partitions, from their first message. Clients with "
                        "autoUpdatePartitions off do not read or write them until they restart.");
        if (groups && !groups->isEmpty()) {
            warnings.append(QString("Active subscriptions: %1%2.")
                                .arg(groups->mid(0, 5).join(", "), groups->size() > 5 ? " and more" : ""));
        }
        return warnings;
    }
    if (!groups) {
        warnings.append("Could not find out which groups read this topic. Any group that does will rebalance.");
    } else if (!groups->isEmpty()) {
        warnings.append(
            QString("%1 will rebalance: %2%3. With auto.offset.reset=latest, records that reach a new partition "
                    "before the rebalance are skipped.")
                .arg(format::counted(groups->size(), "group"), groups->mid(0, 5).join(", "),
                     groups->size() > 5 ? " and more" : ""));
    }
    warnings.append(
        QString(pinned ? "The producer looks like a Flink sink with the fixed partitioner. The sink will use"
                       : "If a Flink sink with the fixed partitioner writes to this topic, the sink will use") +
        " no new partition until it restarts, and never more partitions than it has subtasks.");
    return warnings;
}

QStringList ResizeRisks::warningsForAnotherKey() const
{
    if (!compacted.value_or(false)) {
        return {};
    }
    return {"The topic is compacted, so its key also decides which records are kept. Records that share the new key "
            "would replace each other. Records written with the current key would never be replaced."};
}

ResizeRisks readResizeRisks(Cluster& cluster, const QString& topic, const std::stop_token& stop)
{
    ResizeRisks risks;
    if (const auto configs = readTopicConfigs(cluster, topic, stop)) {
        risks.compacted = std::ranges::any_of(*configs, [](const ConfigEntry& entry) {
            const QString value = entry.value.value_or("");
            return entry.name == "cleanup.policy" ? value.contains("compact")
                                                  : entry.name == "compactionThreshold" && value.toLongLong() > 0;
        });
    }
    if (!cluster.groups()) {
        return risks;
    }
    risks.groupKind = cluster.groups()->kind();
    const auto listed = cluster.groups()->list(stop);
    if (!listed) {
        return risks;
    }
    QStringList active;
    for (const Group& group : listed->groups) {
        if (group.active &&
            (group.kind == GroupKind::ConsumerGroup || group.name == group.localName + '@' + shortName(topic))) {
            active.append(group.name);
        }
    }
    QStringList readers;
    bool known = !listed->gap;
    for (const auto& group : cluster.groups()->describe(active, stop)) {
        known = known && group;
        if (group && group->reads(topic)) {
            readers.append(group->name);
            const auto members = std::ranges::count_if(group->members, [&](const GroupMember& member) {
                return std::ranges::count(member.assignment, topic, &TopicPartition::topic) > 0;
            });
            risks.consumers = std::max(risks.consumers, static_cast<int>(members));
        }
    }
    if (known || !readers.isEmpty()) {
        risks.groups = readers;
    }
    return risks;
}

} // namespace topicscope
