#pragma once

#include "models/balance/plan.h"
#include "models/balance/snapshot.h"

namespace topicscope {

namespace limits {
constexpr std::int64_t mostThrottle = 1LL << 40;
} // namespace limits

/// How many partitions a broker sends at once, and how many it receives.
constexpr int copiesPerBroker = 10;

/// What a broker holds, and what it leads.
struct BrokerShare {
    std::int64_t bytes = 0;
    int replicas = 0;
    int leaders = 0;
    double leaderRate = 0;
    /// How many of the replicas and of the leaders the two sums leave out.
    int unknownSizes = 0;
    int unknownRates = 0;

    /// Each is marked as a lower bound, or is a dash, where it leaves something out.
    [[nodiscard]] QString bytesText() const;
    [[nodiscard]] QString leaderRateText() const;
};

struct BrokerEffect {
    Snapshot::Broker broker;
    BrokerShare before;
    BrokerShare after;

    /// How full the disk is afterwards, from 0 to 1.
    [[nodiscard]] double fullnessAfter() const;
};

/// For each broker of the snapshot, which must have every partition that the moves name.
std::vector<BrokerEffect> effectOf(const Snapshot& snapshot, const std::vector<Move>& moves);

/// The throttled traffic that new records alone cause while a partition moves. Its leader sends them to every other
/// replica, and all of that counts against the leader's throttle.
double inflowOf(const Move& move);

/// What a set of moves costs.
class CopyCost {
public:
    CopyCost() = default;
    explicit CopyCost(const std::vector<Move>& moves);
    /// `shareLeft` is the part of the move that has yet to be copied.
    void add(const Move& move, double shareLeft = 1);

    [[nodiscard]] qint64 moves() const { return m_moves; }
    [[nodiscard]] std::int64_t bytes() const { return m_bytes; }
    /// Leaves room for twice the inflow of the moves on the busiest broker, and is at least 10 MiB a second.
    [[nodiscard]] std::int64_t proposedThrottle() const;
    /// Infinite if a partition's inflow alone takes the whole throttle, and unknown if a size is.
    [[nodiscard]] double seconds(std::int64_t throttle) const;
    /// Such as "12 moves copy 1.2 GiB, in about 2 min at 10 MiB/s."
    [[nodiscard]] QString text(std::int64_t throttle) const;
    /// Empty unless the throttle is too low for some move to end.
    [[nodiscard]] QString throttleWarning(std::int64_t throttle) const;

private:
    struct Flow {
        double bytes = 0;
        double inflow = 0;
        double largestInflow = 0;
        int copies = 0;
    };

    /// By broker, and by whether it sends. Each direction has the whole throttle.
    std::map<std::pair<int, bool>, Flow> m_flows;
    std::int64_t m_bytes = 0;
    qint64 m_moves = 0;
    qint64 m_freeMoves = 0;
    qint64 m_unknownSizes = 0;
    double m_largestInflow = 0;
    TopicPartition m_busiest;
};

/// Parses bytes a second, such as "50 MiB", "50MB/s" or "1000000".
Result<std::int64_t> parseThrottle(const QString& text);
/// The exact value, in a form that `parseThrottle` takes.
QString throttleText(std::int64_t throttle);

} // namespace topicscope
