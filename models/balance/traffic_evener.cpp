#include "models/balance/traffic_evener.h"

#include "models/balance/disk_evener.h"
#include "models/balance/leader_evener.h"

namespace topicscope {
namespace {

// As multiples of the mean. Traffic varies from minute to minute, so only a wide gap is worth a copy.
constexpr double worthCopying = 1.5;
constexpr double idle = 0.25;
constexpr double goodEnough = 1.2;
constexpr double leastBusyRate = 10 << 10;

class TrafficEvener {
public:
    TrafficEvener(Placement& placement, const std::vector<int>& partitions, double spareBytes)
        : m_placement(placement), m_traffic(leaderTraffic(placement)), m_shares(fairShares(placement)),
          m_held(m_shares.size()), m_mostCopied(placement.copiedBytes() + spareBytes)
    {
        for (const int partition : partitions) {
            for (const int node : placement.replicas(partition)) {
                m_held[node].push_back(partition);
            }
        }
        const double brokers = placement.eligibleNodes().size();
        m_meanTraffic = Load::of(m_traffic).sum / brokers;
        m_slack = 0.9 * evenTolerance * Load::of(m_shares).sum / brokers;
    }

    void run(std::vector<int> partitions)
    {
        std::vector<bool> tooBusy;
        tooBusy.reserve(m_traffic.size());
        const bool someoneIdles = std::ranges::any_of(
            m_placement.eligibleNodes(), [this](int node) { return m_traffic[node] < idle * m_meanTraffic; });
        for (const double traffic : m_traffic) {
            tooBusy.push_back((someoneIdles || traffic > worthCopying * m_meanTraffic) && traffic > leastBusyRate);
        }
        // The most traffic for the fewest bytes goes first.
        std::ranges::stable_sort(partitions, std::greater(), [this](int partition) {
            return m_placement.rate(partition) / (m_placement.size(partition) + 1);
        });
        for (const int partition : partitions) {
            const int from = m_placement.replicas(partition).front();
            if (tooBusy[from] && m_traffic[from] > goodEnough * m_meanTraffic && m_placement.rate(partition) > 0 &&
                m_searchesLeft > 0) {
                handOver(partition, from);
            }
        }
    }

private:
    /// The bytes that the move adds to the plan. Negative if it undoes a planned copy.
    [[nodiscard]] std::int64_t costOf(int partition, int from, int to) const
    {
        return m_placement.size(partition) *
               ((m_placement.heldBefore(partition, to) ? 0 : 1) - (m_placement.heldBefore(partition, from) ? 0 : 1));
    }

    [[nodiscard]] bool affordable(std::int64_t bytes) const
    {
        return m_placement.copiedBytes() + bytes <= m_mostCopied;
    }

    /// Whether both disks stay even, or at least get no worse, if that many bytes go from one to the other.
    [[nodiscard]] bool staysEven(int from, int to, double bytes) const
    {
        const auto fits = [this](int node, double gain) {
            const double excess = m_placement.nodes()[node].bytes - m_shares[node];
            return std::abs(excess + gain) <= std::max(m_slack, std::abs(excess)) &&
                   excess + gain <= std::max(m_slack, excess);
        };
        return fits(from, -bytes) && fits(to, bytes);
    }

    void handOver(int partition, int from)
    {
        const double rate = m_placement.rate(partition);
        const double size = m_placement.size(partition);
        std::vector<int> quietest = m_placement.eligibleNodes();
        std::ranges::stable_sort(quietest, {}, [this](int node) { return m_traffic[node]; });
        for (const int to : quietest) {
            if (m_traffic[to] + rate > goodEnough * m_meanTraffic) {
                return;
            }
            if (!m_placement.allows(partition, from, to)) {
                continue;
            }
            const bool alone = staysEven(from, to, size) && affordable(costOf(partition, from, to));
            const auto exchanged = alone ? std::nullopt : partitionToSwap(partition, from, to);
            if (alone || exchanged) {
                move(partition, from, to);
                if (exchanged) {
                    move(*exchanged, to, from);
                }
                return;
            }
        }
    }

    /// The cheapest quiet replica on `to` that keeps the disks even by going to `from`.
    std::optional<int> partitionToSwap(int partition, int from, int to)
    {
        std::optional<int> best;
        m_searchesLeft -= std::ssize(m_held[to]);
        for (const int other : m_held[to]) {
            const std::vector<int>& replicas = m_placement.replicas(other);
            const std::int64_t size = m_placement.size(other);
            const bool quiet = replicas.front() != to || m_placement.rate(other) < m_placement.rate(partition) / 2;
            if (quiet && (!best || costOf(other, to, from) < costOf(*best, to, from)) && contains(replicas, to) &&
                staysEven(from, to, m_placement.size(partition) - size) &&
                affordable(costOf(partition, from, to) + costOf(other, to, from)) &&
                m_placement.allows(other, to, from)) {
                best = other;
            }
        }
        return best;
    }

    void move(int partition, int from, int to)
    {
        if (m_placement.replicas(partition).front() == from) {
            m_traffic[from] -= m_placement.rate(partition);
            m_traffic[to] += m_placement.rate(partition);
        }
        m_placement.move(partition, from, to);
    }

    Placement& m_placement;
    std::vector<double> m_traffic;
    const std::vector<double> m_shares;
    /// For each node, the partitions that it held at the start.
    std::vector<std::vector<int>> m_held;
    double m_mostCopied;
    double m_meanTraffic = 0;
    /// How far a disk may be from its share.
    double m_slack = 0;
    /// Bounds the search for replicas to exchange.
    std::ptrdiff_t m_searchesLeft = 20'000'000;
};

} // namespace

void relieveBusyLeaders(Placement& placement, const std::vector<int>& partitions, double spareBytes)
{
    TrafficEvener(placement, partitions, spareBytes).run(partitions);
}

} // namespace topicscope
