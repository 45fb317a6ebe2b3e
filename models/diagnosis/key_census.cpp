#include "models/diagnosis/key_census.h"

#include "models/base/load.h"

#include <map>

namespace topicscope {

KeyCensus::KeyCensus(const TopicSample& sample) : m_partitions(sample.partitions)
{
    std::map<std::pair<int, int>, Placement> seen;
    for (const SampledRecord& record : sample.records) {
        m_partitions[record.partition].share += record.weight;
        if (record.key == SampledRecord::nullKey) {
            m_partitions[record.partition].keyless += record.weight;
            m_nullShare += record.weight;
            continue;
        }
        Placement& placement = seen[{record.key, record.partition}];
        placement = {record.key, record.partition, placement.share + record.weight, placement.records + 1};
    }
    const double traffic = sample.traffic();
    m_nullShare = seen.empty() ? 1 : m_nullShare / traffic;
    for (PartitionKeys& partition : m_partitions) {
        partition.share /= traffic;
        partition.keyless /= traffic;
    }
    for (const int partition : sample.unread) {
        m_partitions[partition].share = unknownNumber;
    }
    for (auto& [place, placement] : seen) {
        placement.share /= traffic;
        ++m_partitions[placement.partition].keys;
        if (m_placements.empty() || m_placements.back().key != placement.key) {
            m_firsts.push_back(m_placements.size());
        }
        m_placements.push_back(placement);
    }
    m_firsts.push_back(m_placements.size());
    for (int key = 0; key < keyCount(); ++key) {
        const auto ofKey = std::span(m_placements).subspan(m_firsts[key], m_firsts[key + 1] - m_firsts[key]);
        std::ranges::stable_sort(ofKey, std::greater(), &Placement::share);
        m_split += ofKey.size() > 1 ? 1 : 0;
        m_repeated += ofKey.size() > 1 || ofKey.front().records > 1 ? 1 : 0;
    }
}

std::span<const Placement> KeyCensus::placementsOf(int key) const
{
    return std::span(m_placements).subspan(m_firsts[key], m_firsts[key + 1] - m_firsts[key]);
}

std::vector<int> KeyCensus::partitionsOf(int key) const
{
    std::vector<int> partitions;
    std::ranges::transform(placementsOf(key), std::back_inserter(partitions), &Placement::partition);
    std::ranges::sort(partitions);
    return partitions;
}

double KeyCensus::shareOf(int key) const
{
    double share = 0;
    for (const Placement& placement : placementsOf(key)) {
        share += placement.share;
    }
    return std::min(share, 1.0);
}

std::vector<double> KeyCensus::loads() const
{
    std::vector<double> loads;
    std::ranges::transform(m_partitions, std::back_inserter(loads), &PartitionKeys::share);
    return loads;
}

std::vector<RankedKey> KeyCensus::hottest(size_t most, std::optional<int> partition, bool splitOnly) const
{
    std::vector<RankedKey> ranked;
    for (int key = 0; key < keyCount(); ++key) {
        const auto ofKey = placementsOf(key);
        const auto there = partition ? std::ranges::find(ofKey, *partition, &Placement::partition) : ofKey.begin();
        if (there != ofKey.end() && (!splitOnly || ofKey.size() > 1)) {
            ranked.push_back({key, partition ? there->share : shareOf(key)});
        }
    }
    std::ranges::stable_sort(ranked, std::greater(), &RankedKey::share);
    ranked.resize(std::min(most, ranked.size()));
    return ranked;
}

} // namespace topicscope
