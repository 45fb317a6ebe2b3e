#include "models/balance/replica_chooser.h"

namespace topicscope {
namespace {

class ReplicaChooser {
public:
    ReplicaChooser(const Placement& placement, int partition)
        : m_placement(placement), m_partition(partition), m_replicas(placement.replicas(partition))
    {
        for (const int node : placement.eligibleNodes()) {
            m_allBytes += placement.nodes()[node].bytes;
            m_allReplicas += placement.nodes()[node].replicas;
        }
    }

    std::optional<std::vector<int>> choose(int factor, const std::vector<int>& drained)
    {
        std::erase_if(m_replicas, [&](int node) { return contains(drained, brokerOf(node).id); });
        while (std::ssize(m_replicas) > factor) {
            dropOne(false);
        }
        while (std::ssize(m_replicas) < factor || !m_placement.spreadOverRacks(m_replicas)) {
            if (std::ssize(m_replicas) == factor) {
                dropOne(true);
            }
            if (!addOne()) {
                return std::nullopt;
            }
        }
        return inEarlierOrder();
    }

private:
    [[nodiscard]] const Snapshot::Broker& brokerOf(int node) const { return m_placement.snapshot().brokers[node]; }
    [[nodiscard]] int inSameRack(int node) const
    {
        return m_placement.countInRack(m_replicas, m_placement.nodes()[node].rack);
    }

    /// Bytes decide where a large partition goes, and the count of replicas where a small one does.
    [[nodiscard]] double burdenOn(int node) const
    {
        const double size = m_placement.size(m_partition);
        const double weight = size / (size + 0.1 * m_allBytes / m_allReplicas);
        const Placement::Node& load = m_placement.nodes()[node];
        return weight * load.bytes / m_allBytes + (1 - weight) * load.replicas / m_allReplicas;
    }

    /// To lower the factor, replicas that are down or behind go first. To spread racks, a crowded rack must give.
    void dropOne(bool forRacks)
    {
        const std::vector<int>& behind = m_placement.snapshot().partitions[m_partition].outOfSync;
        const int leader = m_placement.replicas(m_partition).front();
        m_replicas.erase(std::ranges::max_element(m_replicas, {}, [&](int node) {
            const bool useless = !brokerOf(node).live || contains(behind, brokerOf(node).id);
            return std::tuple(forRacks ? brokerOf(node).live : useless, inSameRack(node), useless, node != leader,
                              burdenOn(node));
        }));
    }

    /// A copy in sync is free, and one that is behind is worse than a new one.
    [[nodiscard]] int costOf(int node) const
    {
        if (!m_placement.heldBefore(m_partition, node)) {
            return 1;
        }
        return contains(m_placement.snapshot().partitions[m_partition].outOfSync, brokerOf(node).id) ? 2 : 0;
    }

    bool addOne()
    {
        std::optional<std::tuple<int, bool, int, double, int>> best;
        for (const int node : m_placement.eligibleNodes()) {
            if (!contains(m_replicas, node)) {
                const std::tuple rank(inSameRack(node), !m_placement.hasRoom(m_partition, node), costOf(node),
                                      burdenOn(node), node);
                best = best ? std::min(*best, rank) : rank;
            }
        }
        if (!best || std::get<1>(*best)) {
            return false;
        }
        m_replicas.push_back(std::get<4>(*best));
        return true;
    }

    /// A new replica takes the place of one that leaves, so each broker that stays keeps its role.
    [[nodiscard]] std::vector<int> inEarlierOrder() const
    {
        const std::vector<int>& earlier = m_placement.replicas(m_partition);
        std::vector<int> added = m_replicas;
        std::erase_if(added, [&](int node) { return contains(earlier, node); });
        std::vector<int> ordered;
        auto next = added.begin();
        for (const int node : earlier) {
            if (contains(m_replicas, node)) {
                ordered.push_back(node);
            } else if (next != added.end()) {
                ordered.push_back(*next++);
            }
        }
        ordered.insert(ordered.end(), next, added.end());
        return ordered;
    }

    const Placement& m_placement;
    int m_partition;
    std::vector<int> m_replicas;
    /// Both start at 1, so that an empty cluster divides by something.
    double m_allBytes = 1;
    double m_allReplicas = 1;
};

} // namespace

Choice chooseReplicas(Placement& placement, int partition, int factor, const std::vector<int>& drained)
{
    const auto replicas = ReplicaChooser(placement, partition).choose(factor, drained);
    if (!replicas) {
        return Choice::NoRoom;
    }
    const Snapshot& snapshot = placement.snapshot();
    std::vector<int> brokers;
    std::ranges::transform(*replicas, std::back_inserter(brokers), [&](int node) { return snapshot.brokers[node].id; });
    if (!keepsEnoughInSync(snapshot, snapshot.partitions[partition], brokers)) {
        return Choice::TooFewInSync;
    }
    placement.assign(partition, *replicas);
    return Choice::Made;
}

} // namespace topicscope
