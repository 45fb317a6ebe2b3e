#include "models/balance/disk_evener.h"

#include <ranges>
#include <set>

namespace topicscope {
namespace {

// As shares of the mean. The aim is well inside the tolerance, so that a cluster stays even for a while.
constexpr double aimedDeviation = 0.05;
constexpr double highestDeviation = 0.095;
constexpr double leastGain = 0.01;
/// What may be copied, as a multiple of the surplus, before only a broker that is still too full justifies more.
constexpr double copyBudget = 1.15;

class DiskEvener {
public:
    DiskEvener(Placement& placement, const std::vector<int>& receivers, bool onlyFilling)
        : m_placement(placement), m_receivers(receivers), m_onlyFilling(onlyFilling), m_shares(fairShares(placement)),
          m_held(m_shares.size()), m_reach(m_shares.size())
    {
        for (int partition = 0; partition < placement.partitionCount(); ++partition) {
            if (placement.settled(partition) && placement.spreadOverRacks(placement.replicas(partition))) {
                for (const int node : placement.replicas(partition)) {
                    m_held[node].emplace(placement.size(partition), partition);
                }
            }
        }
        for (const int node : nodes()) {
            m_mean += m_shares[node] / nodes().size();
            m_meanCount += 1.0 * countOn(node) / nodes().size();
        }
    }

    double run()
    {
        m_mostCopied = m_placement.copiedBytes();
        const bool uneven =
            m_onlyFilling || std::ranges::any_of(nodes(), [this](int node) { return tooFull(node) || tooEmpty(node); });
        if (uneven) {
            for (const int node : nodes()) {
                m_mostCopied += copyBudget * std::max(excess(node), 0.0);
            }
            shedSurplus();
            smooth();
            for (int round = 0; round < 8 && relieveThroughOthers(); ++round) {
                smooth();
            }
        }
        evenOutCounts();
        return uneven ? budget() : std::numeric_limits<double>::infinity();
    }

private:
    /// A replica's size and its partition.
    using Item = std::pair<std::int64_t, int>;

    struct Step {
        int partition = 0;
        int from = 0;
        int to = 0;
    };

    [[nodiscard]] const std::vector<int>& nodes() const { return m_placement.eligibleNodes(); }
    [[nodiscard]] int countOn(int node) const { return m_placement.nodes()[node].replicas; }
    [[nodiscard]] double excess(int node) const { return m_placement.nodes()[node].bytes - m_shares[node]; }
    [[nodiscard]] bool tooFull(int node) const { return !m_onlyFilling && excess(node) > highestDeviation * m_mean; }
    [[nodiscard]] bool tooEmpty(int node) const { return excess(node) < -evenTolerance * m_mean; }
    [[nodiscard]] double budget() const { return std::max(m_mostCopied - m_placement.copiedBytes(), 0.0); }

    /// False if the racks bar every one of the node's replicas from the other's rack. It spares a search for each
    /// broker there.
    bool canReach(int from, int to)
    {
        const auto [known, fresh] = m_reach[from].try_emplace(m_placement.nodes()[to].rack);
        if (fresh) {
            known->second = std::ranges::any_of(
                m_held[from], [&](const Item& item) { return m_placement.racksAllow(item.second, from, to); });
        }
        return known->second;
    }

    [[nodiscard]] std::vector<int> emptiestFirst(std::vector<int> some) const
    {
        std::ranges::sort(some, {}, [this](int node) { return std::pair(excess(node), node); });
        return some;
    }

    void move(int partition, int from, int to)
    {
        m_held[to].insert(m_held[from].extract({m_placement.size(partition), partition}));
        m_placement.move(partition, from, to);
        for (const int node : m_placement.replicas(partition)) {
            if (m_placement.nodes()[from].rack != m_placement.nodes()[to].rack) {
                m_reach[node].clear();
            }
        }
        m_steps.push_back({partition, from, to});
    }

    void undoSteps()
    {
        for (const auto steps = std::exchange(m_steps, {}); const Step& step : std::views::reverse(steps)) {
            move(step.partition, step.to, step.from);
        }
        m_steps.clear();
    }

    /// The main pass: largest replica first, from brokers above their share straight to brokers below it.
    void shedSurplus()
    {
        std::vector<std::pair<Item, int>> items;
        for (const int node : nodes()) {
            for (auto item = m_held[node].lower_bound({1, 0}); excess(node) > 0 && item != m_held[node].end(); ++item) {
                items.emplace_back(*item, node);
            }
        }
        std::ranges::sort(items, std::greater());
        // At first a broker with too many replicas sheds them at about the size that evens out its count as well.
        for (const bool mindingCounts : {true, false}) {
            for (const auto& [item, from] : items) {
                const auto [size, partition] = item;
                const bool ofFittingSize =
                    size > aimedDeviation * m_mean || size * (countOn(from) - m_meanCount) <= 2 * excess(from);
                if (size <= copyBudget * excess(from) && (ofFittingSize || !mindingCounts) &&
                    contains(m_placement.replicas(partition), from)) {
                    offer(item, from);
                }
            }
        }
    }

    void offer(const Item& item, int from)
    {
        const double aim = aimedDeviation * m_mean;
        int best = -1;
        double bestExcess = std::min(aim - item.first, excess(from) > aim ? 0 : -aim);
        for (const int to : m_receivers) {
            if (excess(to) < bestExcess && m_placement.allows(item.second, from, to)) {
                best = to;
                bestExcess = excess(to);
            }
        }
        if (best >= 0) {
            move(item.second, from, best);
        }
    }

    /// Moves up to `wanted` bytes, largest replica first. If none is that small, moves the smallest below `most`.
    bool shift(int from, int to, double wanted, double most)
    {
        const std::set<Item>& held = m_held[from];
        const auto firstAbove = [&](double bytes) {
            return held.upper_bound({static_cast<std::int64_t>(bytes), INT_MAX});
        };
        double left = std::min(wanted, most);
        bool moved = false;
        for (auto next = firstAbove(left); next != held.begin() && left > 0.1 * wanted;) {
            const auto [size, partition] = *--next;
            if (size == 0) {
                break;
            }
            if (m_placement.allows(partition, from, to)) {
                move(partition, from, to);
                moved = true;
                left -= size;
                next =
                    held.lower_bound(std::min(Item{size, partition}, Item{static_cast<std::int64_t>(left), INT_MAX}));
            }
        }
        for (auto next = firstAbove(wanted); !moved && next != held.end() && next->first <= most; ++next) {
            if (m_placement.allows(next->second, from, to)) {
                move(next->second, from, to);
                return true;
            }
        }
        return moved;
    }

    /// Narrows the gaps that racks or large replicas have left, between any two brokers.
    void smooth()
    {
        std::set<std::pair<int, int>> stuck;
        bool progressed = true;
        for (int round = 0; round < 100 && std::exchange(progressed, false); ++round) {
            for (const auto order = emptiestFirst(nodes()); const int from : std::views::reverse(order)) {
                for (const int to : emptiestFirst(m_receivers)) {
                    const double gap = excess(from) - excess(to);
                    if (!(tooFull(from) && gap > 2 * leastGain * m_mean) &&
                        !(tooEmpty(to) && gap > evenTolerance * m_mean)) {
                        break;
                    }
                    if (!canReach(from, to) || stuck.contains({from, to})) {
                        continue;
                    }
                    const double need =
                        (tooFull(from) ? excess(from) : -excess(to)) - (highestDeviation - leastGain) * m_mean;
                    const double most = gap - leastGain * m_mean;
                    if (shift(from, to, std::min(need, gap / 3), tooFull(from) ? most : std::min(most, budget()))) {
                        progressed = true;
                        break;
                    }
                    stuck.emplace(from, to);
                }
            }
        }
    }

    /// For a broker whose replicas are all too large to fit elsewhere: the receiver makes room by passing smaller ones
    /// on.
    bool relieveThroughOthers()
    {
        bool relieved = false;
        for (const auto order = emptiestFirst(nodes()); const int from : std::views::reverse(order)) {
            if (const auto best = tooFull(from) && m_chainsLeft > 0 ? bestChain(from) : std::nullopt) {
                runChain(*best);
                relieved = true;
            }
        }
        return relieved;
    }

    /// The cheapest chain that ends within the tolerance, or else the chain that ends lowest.
    std::optional<Step> bestChain(int from)
    {
        constexpr size_t mostTried = 8;
        const double worst = excess(from) - leastGain * m_mean;
        std::optional<Step> best;
        std::pair<double, std::int64_t> bestOutcome(worst, 0);
        const std::vector<Item> items(m_held[from].lower_bound({static_cast<std::int64_t>(leastGain * m_mean) + 1, 0}),
                                      m_held[from].end());
        for (const auto order = emptiestFirst(m_receivers); const int to : order | std::views::take(2 * mostTried)) {
            size_t tried = canReach(from, to) ? 0 : mostTried;
            for (const auto& [size, partition] : items) {
                if (tried >= mostTried || to == from || size - m_shares[to] > worst ||
                    !m_placement.allows(partition, from, to)) {
                    continue;
                }
                ++tried;
                --m_chainsLeft;
                const double highest = runChain({partition, from, to});
                const std::pair outcome(std::max(highest, std::min(worst, highestDeviation * m_mean) - 1),
                                        m_placement.copiedBytes());
                undoSteps();
                if (outcome < bestOutcome) {
                    best = {partition, from, to};
                    bestOutcome = outcome;
                }
            }
        }
        return best;
    }

    /// Returns the highest excess among the brokers that the chain has touched.
    double runChain(const Step& first)
    {
        m_steps.clear();
        const double before = excess(first.from);
        move(first.partition, first.from, first.to);
        // The replica that has just arrived must not be passed on.
        auto arrived = m_held[first.to].extract({m_placement.size(first.partition), first.partition});
        for (const double ceiling : {highestDeviation * m_mean, before - 2 * leastGain * m_mean}) {
            for (const int to : emptiestFirst(m_receivers)) {
                while (excess(first.to) > ceiling && excess(to) < ceiling &&
                       shift(first.to, to, excess(first.to) - ceiling + leastGain * m_mean / 2, ceiling - excess(to))) {
                }
            }
        }
        m_held[first.to].insert(std::move(arrived));
        double highest = excess(first.from);
        for (const Step& step : m_steps) {
            highest = std::max(highest, excess(step.to));
        }
        return highest;
    }

    /// Moves the smallest replicas, while that leaves the bytes even and fits the budget. Empty replicas cost nothing.
    void evenOutCounts()
    {
        const double slack = std::max(evenTolerance * m_meanCount, 1.0);
        const auto fewestFirst = [this](std::vector<int> some) {
            std::ranges::sort(some, {}, [this](int node) { return std::pair(countOn(node), node); });
            return some;
        };
        for (const int to : fewestFirst(m_receivers)) {
            for (const auto order = fewestFirst(nodes()); const int from : std::views::reverse(order)) {
                const auto wanted = [&] {
                    return countOn(from) > m_meanCount && countOn(to) < m_meanCount &&
                           countOn(from) - countOn(to) > 1 &&
                           (countOn(from) >= m_meanCount + slack || countOn(to) <= m_meanCount - slack);
                };
                for (auto next = m_held[from].begin(); next != m_held[from].end() && wanted() && canReach(from, to);) {
                    const auto [size, partition] = *next++;
                    const double headroom = std::min({budget(), (highestDeviation - leastGain) * m_mean - excess(to),
                                                      (highestDeviation - leastGain) * m_mean + excess(from)});
                    if (size > std::max(headroom, 0.0)) {
                        break;
                    }
                    if (m_placement.allows(partition, from, to)) {
                        move(partition, from, to);
                    }
                }
            }
        }
    }

    Placement& m_placement;
    const std::vector<int>& m_receivers;
    bool m_onlyFilling;
    const std::vector<double> m_shares;
    /// For each node, the replicas that may move.
    std::vector<std::set<Item>> m_held;
    /// For each node, the answers of `canReach` by rack.
    std::vector<std::map<int, bool>> m_reach;
    double m_mean = 0;
    double m_meanCount = 0;
    double m_mostCopied = 0;
    /// The moves since the start of the chain that is being tried.
    std::vector<Step> m_steps;
    /// Bounds the search on a cluster that cannot be evened out.
    int m_chainsLeft = 4000;
};

} // namespace

std::vector<double> fairShares(const Placement& placement)
{
    const auto capacityOf = [&](int node) {
        return std::max(1.0 * placement.nodes()[node].bytes + placement.nodes()[node].room, 0.0);
    };
    std::vector<int> nodes = placement.eligibleNodes();
    std::ranges::stable_sort(nodes, {}, capacityOf);
    double left = 0;
    double capacity = 0;
    for (const int node : nodes) {
        left += placement.nodes()[node].bytes;
        capacity += capacityOf(node);
    }
    const bool fits = left <= capacity;
    std::vector<double> shares(placement.nodes().size());
    for (size_t i = 0; i < nodes.size(); ++i) {
        const double even = left / (nodes.size() - i);
        shares[nodes[i]] = fits ? std::min(even, capacityOf(nodes[i])) : even;
        left -= shares[nodes[i]];
    }
    return shares;
}

double evenOutDisks(Placement& placement, const std::vector<int>& receivers, bool onlyFilling)
{
    return DiskEvener(placement, receivers, onlyFilling).run();
}

} // namespace topicscope
