#include "models/balance/leader_evener.h"

#include "models/balance/disk_evener.h"

#include <ranges>

namespace topicscope {
namespace {

class LeaderEvener {
public:
    explicit LeaderEvener(Placement& placement)
        : m_placement(placement), m_traffic(leaderTraffic(placement)), m_counts(placement.nodes().size())
    {
        const double brokers = std::max<size_t>(placement.eligibleNodes().size(), 1);
        for (int partition = 0; partition < placement.partitionCount(); ++partition) {

            ++m_counts[leaderOf(partition)];
            m_meanTraffic += m_placement.rate(partition) / brokers;
        }
        m_meanCount = placement.partitionCount() / brokers;
    }

    void run(std::vector<int> partitions)
    {
        std::ranges::stable_sort(partitions, std::greater(),
                                 [this](int partition) { return m_placement.rate(partition); });
        repeat(partitions, m_traffic, [this](int from, int to, double rate) {
            const bool uneven = m_traffic[from] > highTraffic() || m_traffic[to] < lowTraffic();
            return uneven && rate > 0 && m_traffic[to] + rate < m_traffic[from] - 0.02 * m_meanTraffic;
        });
        std::ranges::reverse(partitions);
        const double slack = std::max(evenTolerance * m_meanCount, 1.0);
        repeat(partitions, m_counts, [&](int from, int to, double rate) {
            const bool uneven = m_counts[from] >= m_meanCount + slack || m_counts[to] <= m_meanCount - slack;
            const bool trafficStaysEven =
                rate == 0 || (m_traffic[to] + rate <= highTraffic() && m_traffic[from] - rate >= lowTraffic());
            return uneven && m_counts[from] - m_counts[to] > 1 && trafficStaysEven;
        });
    }

private:
    [[nodiscard]] int leaderOf(int partition) const { return m_placement.replicas(partition).front(); }
    [[nodiscard]] double highTraffic() const { return (1 + 0.95 * evenTolerance) * m_meanTraffic; }
    [[nodiscard]] double lowTraffic() const { return (1 - evenTolerance) * m_meanTraffic; }

    /// Hands each partition to its least loaded replica for which `helps(from, to, rate)` holds, until nothing changes.
    template <class Helps>
    void repeat(const std::vector<int>& partitions, const std::vector<double>& loads, const Helps& helps)
    {
        bool changed = true;
        for (int round = 0; round < 20 && std::exchange(changed, false); ++round) {
            for (const int partition : partitions) {
                int best = -1;
                for (const int node : m_placement.replicas(partition) | std::views::drop(1)) {
                    if ((best < 0 || loads[node] < loads[best]) &&
                        helps(leaderOf(partition), node, m_placement.rate(partition))) {
                        best = node;
                    }
                }
                if (best >= 0) {
                    lead(partition, best);
                    changed = true;
                }
            }
        }
    }

    void lead(int partition, int node)
    {
        std::vector<int> replicas = m_placement.replicas(partition);
        m_traffic[replicas.front()] -= m_placement.rate(partition);
        --m_counts[replicas.front()];
        m_traffic[node] += m_placement.rate(partition);
        ++m_counts[node];
        std::iter_swap(replicas.begin(), std::ranges::find(replicas, node));
        m_placement.assign(partition, replicas);
    }

    Placement& m_placement;
    std::vector<double> m_traffic;
    std::vector<double> m_counts;
    double m_meanTraffic = 0;
    double m_meanCount = 0;
};

} // namespace

std::vector<double> leaderTraffic(const Placement& placement)
{
    std::vector<double> traffic(placement.nodes().size());
    for (int partition = 0; partition < placement.partitionCount(); ++partition) {
        traffic[placement.replicas(partition).front()] += placement.rate(partition);
    }
    return traffic;
}

void evenOutLeaders(Placement& placement, std::vector<int> partitions)
{
    LeaderEvener(placement).run(std::move(partitions));
}

} // namespace topicscope
