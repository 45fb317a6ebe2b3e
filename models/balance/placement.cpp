#include "models/balance/placement.h"

namespace topicscope {

Placement::Placement(const Snapshot& snapshot, const std::vector<int>& excluded, int diskPercent) : m_snapshot(snapshot)
{
    std::map<std::pair<QString, int>, int> racks;
    for (const Snapshot::Broker& broker : snapshot.brokers) {
        // Brokers without a rack share one. The rack of a dead broker may merely be unknown, so it shares none.
        const std::pair name(broker.rack, broker.live || !broker.rack.isEmpty() ? -1 : broker.id);
        const int rack = racks.try_emplace(name, static_cast<int>(racks.size())).first->second;
        const bool eligible = broker.live && !contains(excluded, broker.id);
        m_eligibleInRack.resize(racks.size());
        if (eligible) {
            ++m_eligibleInRack[rack];
            m_eligible.push_back(static_cast<int>(m_nodes.size()));
        }
        m_nodes.push_back(
            {.rack = rack, .eligible = eligible, .room = roomOnDisk(broker.totalBytes, broker.freeBytes, diskPercent)});
    }
    m_replicas.resize(snapshot.partitions.size());
    for (int partition = 0; partition < partitionCount(); ++partition) {
        const Snapshot::Partition& source = snapshot.partitions[partition];
        m_anySizeKnown |= source.size > 0;
        for (const int broker : source.replicas) {
            const int node = m_replicas[partition].emplace_back(nodeOf(broker));
            book(partition, node, 1);
            // A move under way has yet to fill its targets.
            m_nodes[node].room -= source.moving && contains(source.outOfSync, broker) ? size(partition) : 0;
        }
    }
}

int Placement::nodeOf(int broker) const
{
    return static_cast<int>(m_snapshot.find(broker) - m_snapshot.brokers.data());
}

std::int64_t Placement::size(int partition) const
{
    return std::max<std::int64_t>(m_snapshot.partitions[partition].size, 0);
}

bool Placement::heldBefore(int partition, int node) const
{
    return contains(m_snapshot.partitions[partition].replicas, m_snapshot.brokers[node].id);
}

bool Placement::changed(int partition) const
{
    return !std::ranges::equal(m_replicas[partition], m_snapshot.partitions[partition].replicas, {},
                               [this](int node) { return m_snapshot.brokers[node].id; });
}

bool Placement::settled(int partition) const
{
    const Snapshot::Partition& source = m_snapshot.partitions[partition];
    return !source.offline && !source.moving && source.outOfSync.empty() && (source.size >= 0 || !m_anySizeKnown) &&
           std::ranges::all_of(m_replicas[partition], [this](int node) { return m_snapshot.brokers[node].live; });
}

int Placement::countInRack(const std::vector<int>& replicas, int rack) const
{
    return static_cast<int>(std::ranges::count(replicas, rack, [this](int node) { return m_nodes[node].rack; }));
}

bool Placement::spreadOverRacks(const std::vector<int>& replicas) const
{
    int most = 0;
    for (const int node : replicas) {
        most = m_snapshot.brokers[node].live ? std::max(most, countInRack(replicas, m_nodes[node].rack)) : most;
    }
    for (int rack = 0; most > 1 && rack < std::ssize(m_eligibleInRack); ++rack) {
        const auto taken = std::ranges::count_if(
            replicas, [&](int node) { return m_nodes[node].rack == rack && m_nodes[node].eligible; });
        if (taken < m_eligibleInRack[rack] && countInRack(replicas, rack) + 2 <= most) {
            return false;
        }
    }
    return true;
}

bool Placement::hasRoom(int partition, int node) const
{
    return size(partition) <= m_nodes[node].room || heldBefore(partition, node);
}

Placement::Veto Placement::veto(int partition, int from, int to) const
{
    const std::vector<int>& replicas = m_replicas[partition];
    if (contains(replicas, to)) {
        return Veto::AlreadyHolds;
    }
    if (!m_nodes[to].eligible) {
        return Veto::Ineligible;
    }
    if (!racksAllow(partition, from, to)) {
        return Veto::Rack;
    }
    return hasRoom(partition, to) ? Veto::None : Veto::Disk;
}

bool Placement::racksAllow(int partition, int from, int to) const
{
    const std::vector<int>& replicas = m_replicas[partition];
    return m_nodes[from].rack == m_nodes[to].rack ||
           countInRack(replicas, m_nodes[to].rack) < countInRack(replicas, m_nodes[from].rack);
}

void Placement::book(int partition, int node, int sign)
{
    const std::int64_t bytes = sign * size(partition);
    m_nodes[node].bytes += bytes;
    m_nodes[node].replicas += sign;
    if (!heldBefore(partition, node)) {
        m_nodes[node].room -= bytes;
        m_copied += bytes;
    }
}

void Placement::assign(int partition, const std::vector<int>& replicas)
{
    for (const int node : std::exchange(m_replicas[partition], replicas)) {
        book(partition, node, -1);
    }
    for (const int node : replicas) {
        book(partition, node, 1);
    }
}

void Placement::move(int partition, int from, int to)
{
    *std::ranges::find(m_replicas[partition], from) = to;
    book(partition, from, -1);
    book(partition, to, 1);
}

std::vector<Move> Placement::moves() const
{
    std::vector<Move> all;
    for (int partition = 0; partition < partitionCount(); ++partition) {
        if (changed(partition)) {
            const Snapshot::Partition& source = m_snapshot.partitions[partition];
            Move& move = all.emplace_back(Move{source.place, source.replicas, {}, source.size, source.bytesRate});
            std::ranges::transform(m_replicas[partition], std::back_inserter(move.after),
                                   [this](int node) { return m_snapshot.brokers[node].id; });
        }
    }
    return all;
}

} // namespace topicscope
