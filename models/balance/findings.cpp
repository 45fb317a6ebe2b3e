#include "models/balance/findings.h"

#include "models/base/format.h"

namespace topicscope {
namespace {

QString largestTopicText(const Storage& storage, int broker)
{
    std::pair<std::int64_t, QString> largest;
    for (const Layout::Entry& entry : storage.layout->topics) {
        std::int64_t bytes = 0;
        for (int position = entry.first; position < entry.first + entry.count; ++position) {
            const StoredCopy* copy = storage.copyAt(position, broker);
            bytes += copy ? copy->bytes : 0;
        }
        largest = bytes > largest.first ? std::pair(bytes, entry.topic) : largest;
    }
    const double share = 1.0 * largest.first / storage.diskOf(broker).bytes;
    return share < 0.25 ? "" : QString(" %1 of that is the topic %2.").arg(format::percent(share), largest.second);
}

} // namespace

QString unevenDisksFinding(const Storage& storage, double evenBelow)
{
    constexpr std::int64_t leastGapWorthMoving = 8 << 20;
    std::vector<std::pair<std::int64_t, int>> sizes;
    Load load;
    for (const auto& [broker, disk] : storage.brokers) {
        if (disk.bytes >= 0) {
            sizes.emplace_back(disk.bytes, broker);
            load.add(disk.bytes);
        }
    }
    if (sizes.empty() || std::ranges::any_of(storage.brokers, [](const auto& entry) { return entry.second.partial; })) {
        return {};
    }
    const auto [emptiest, fullest] = std::ranges::minmax(sizes);
    const double mean = load.sum / load.known;
    if (fullest.first - emptiest.first < leastGapWorthMoving ||
        (load.skew() < evenBelow && emptiest.first > mean / 2)) {
        return {};
    }
    const QString about = storage.refusal ? "about " : "";
    if (load.skew() < evenBelow) {
        return QString("Broker %1 holds only %2. The average per broker is %3.")
            .arg(emptiest.second)
            .arg(about + format::bytes(emptiest.first), format::bytes(mean));
    }
    return QString("Broker %1 holds %2, which is %3 the average.")
               .arg(fullest.second)
               .arg(about + format::bytes(fullest.first), format::skew(load.skew())) +
           largestTopicText(storage, fullest.second);
}

QString misplacedLeadersFinding(const ClusterSummary& summary)
{
    if (summary.misplacedLeaders == 0) {
        return {};
    }
    const BrokerLoad& busiest = *std::ranges::max_element(summary.brokers, {}, &BrokerLoad::leaders);
    return QString("%1 %2 not led by the preferred replica. Broker %3 leads %4 of %5.")
        .arg(format::counted(summary.misplacedLeaders, "partition"), summary.misplacedLeaders == 1 ? "is" : "are",
             QString::number(busiest.broker.id), format::count(busiest.leaders), format::count(summary.partitions));
}

} // namespace topicscope
