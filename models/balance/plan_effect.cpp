#include "models/balance/plan_effect.h"

#include "models/base/format.h"
#include "models/cluster/changes.h"
#include "models/cluster/config_units.h"

#include <QRegularExpression>

namespace topicscope {

QString BrokerShare::bytesText() const
{
    return unknownSizes > 0 && unknownSizes == replicas ? format::unknown
                                                        : (unknownSizes > 0 ? "≥ " : "") + format::bytes(bytes);
}

QString BrokerShare::leaderRateText() const
{
    return unknownRates > 0 && unknownRates == leaders ? format::unknown
                                                       : (unknownRates > 0 ? "≥ " : "") + format::byteRate(leaderRate);
}

double BrokerEffect::fullnessAfter() const
{
    const bool known = broker.totalBytes > 0 && broker.freeBytes >= 0;
    return known ? 1 - 1.0 * (broker.freeBytes + before.bytes - after.bytes) / broker.totalBytes : unknownNumber;
}

std::vector<BrokerEffect> effectOf(const Snapshot& snapshot, const std::vector<Move>& moves)
{
    std::vector<BrokerEffect> effects;
    std::ranges::transform(snapshot.brokers, std::back_inserter(effects),
                           [](const Snapshot::Broker& broker) { return BrokerEffect{broker}; });
    const auto book = [&](BrokerShare BrokerEffect::* when, const Snapshot::Partition& partition, const Move* move,
                          int sign) {
        const std::vector<int>& replicas = move ? move->after : partition.replicas;
        const int leader = move ? replicas.front() : partition.actingLeader.value_or(replicas.front());
        for (const int id : replicas) {
            BrokerShare& share = effects[snapshot.find(id) - snapshot.brokers.data()].*when;
            share.bytes += sign * std::max<std::int64_t>(partition.size, 0);
            share.replicas += sign;
            share.unknownSizes += partition.size < 0 ? sign : 0;
            if (id == leader && !partition.offline) {
                share.leaders += sign;
                share.unknownRates += std::isnan(partition.bytesRate) ? sign : 0;
                share.leaderRate = std::max(share.leaderRate + sign * std::fmax(partition.bytesRate, 0), 0.0);
            }
        }
    };
    for (const Snapshot::Partition& partition : snapshot.partitions) {
        book(&BrokerEffect::before, partition, nullptr, 1);
    }
    for (BrokerEffect& effect : effects) {
        effect.after = effect.before;
    }
    for (const Move& move : moves) {
        const Snapshot::Partition& partition = *snapshot.find(move.place);
        book(&BrokerEffect::after, partition, nullptr, -1);
        book(&BrokerEffect::after, partition, &move, 1);
    }
    return effects;
}

double inflowOf(const Move& move)
{
    const size_t added = move.added().size();
    return added == 0 ? 0 : std::fmax(move.bytesRate, 0) * (move.before.size() + added - 1);
}

CopyCost::CopyCost(const std::vector<Move>& moves)
{
    for (const Move& move : moves) {
        add(move);
    }
}

void CopyCost::add(const Move& move, double shareLeft)
{
    const auto flow = [this](int broker, bool sends, double bytes, double inflow) {
        Flow& total = m_flows[{broker, sends}];
        total = {total.bytes + bytes, total.inflow + inflow, std::max(total.largestInflow, inflow), total.copies + 1};
    };
    const std::vector<int> added = move.added();
    ++m_moves;
    if (added.empty()) {
        ++m_freeMoves;
        return;
    }
    const double bytes = move.bytesToCopy() * shareLeft;
    m_bytes += std::llround(bytes);
    m_unknownSizes += move.size < 0 ? 1 : 0;
    flow(move.before.front(), true, bytes, inflowOf(move));
    for (const int broker : added) {
        flow(broker, false, bytes / added.size(), std::fmax(move.bytesRate, 0));
    }
    if (inflowOf(move) > m_largestInflow) {
        m_largestInflow = inflowOf(move);
        m_busiest = move.place;
    }
}

std::int64_t CopyCost::proposedThrottle() const
{
    constexpr std::int64_t mebibyte = 1 << 20;
    double wanted = 10 * mebibyte;
    for (const auto& [broker, flow] : m_flows) {
        // Only so many moves run on a broker at once.
        wanted = std::max(wanted, 2 * std::min(flow.inflow, copiesPerBroker * flow.largestInflow));
    }
    return std::min(static_cast<std::int64_t>(std::ceil(wanted / mebibyte)) * mebibyte, limits::mostThrottle);
}

double CopyCost::seconds(std::int64_t throttle) const
{
    if (m_largestInflow >= throttle) {
        return std::numeric_limits<double>::infinity();
    }
    double longest = 0;
    for (const auto& [broker, flow] : m_flows) {
        // The job starts no further move on a broker once inflow takes half of its throttle.
        const double inflow = std::max(flow.largestInflow, std::min(flow.inflow, throttle / 2.0));
        // Even a batch of empty partitions takes about a second.
        longest = std::max({longest, flow.bytes / (throttle - inflow), 1.0 * flow.copies / copiesPerBroker});
    }
    return m_unknownSizes > 0 ? unknownNumber : longest;
}

QString CopyCost::text(std::int64_t throttle) const
{
    const QString moves = format::counted(m_moves, "move");
    if (m_freeMoves == m_moves) {
        return m_moves == 0 ? "No moves." : moves + ", with nothing to copy.";
    }
    if (m_unknownSizes > 0) {
        return QString("%1, with %2 to copy at %3.")
            .arg(moves, m_bytes > 0 ? "at least " + format::bytes(m_bytes) : "an unknown amount",
                 format::byteRate(throttle));
    }
    const double time = seconds(throttle);
    return QString("%1, with %2 to copy%3 at %4.")
        .arg(moves, format::bytes(m_bytes),
             std::isinf(time) ? "" : " in about " + format::duration(std::max(time, 1.0)), format::byteRate(throttle));
}

QString CopyCost::throttleWarning(std::int64_t throttle) const
{
    if (m_largestInflow < throttle) {
        return {};
    }
    return QString("At this throttle, the move of %1 will never finish: replicating its incoming records alone needs "
                   "%2. Use %3 or more.")
        .arg(logName(m_busiest), format::byteRate(m_largestInflow), format::byteRate(2 * m_largestInflow));
}

Result<std::int64_t> parseThrottle(const QString& text)
{
    const auto bytes = parseConfigValue("throttle.bytes", QString(text).remove(QRegularExpression(R"(/s\s*$)")));
    const std::int64_t throttle = bytes.value_or(QString()).toLongLong();
    if (throttle < 1 || throttle > limits::mostThrottle) {
        return invalid(QString("'%1' is not a throttle.").arg(text.left(40)),
                       "Give a rate in bytes per second, from 1 B to 1 TiB, such as 50 MiB.");
    }
    return throttle;
}

QString throttleText(std::int64_t throttle)
{
    return configInUnits("throttle.bytes", QString::number(throttle)) + "/s";
}

} // namespace topicscope
