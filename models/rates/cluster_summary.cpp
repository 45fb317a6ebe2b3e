#include "models/rates/cluster_summary.h"

#include <functional>
#include <map>

namespace topicscope {

ClusterSummary summarise(const Metadata& metadata, const Frame& rates, int hottestCount, const Frame& byteRates)
{
    ClusterSummary summary;
    std::map<int, BrokerLoad> brokers;
    for (const Broker& broker : metadata.brokers) {
        brokers[broker.id].broker = broker;
    }
    for (const Broker& broker : metadata.downBrokers) {
        brokers[broker.id] = {.broker = broker, .live = false};
    }
    const auto broker = [&](int id) -> BrokerLoad& {
        const auto found = brokers.find(id);
        return found != brokers.end() ? found->second
                                      : brokers[id] = {.broker = {.id = id}, .live = !metadata.isDown(id)};
    };
    auto& hottest = summary.hottest;
    size_t hint = 0;
    size_t byteHint = 0;
    for (const Topic& topic : metadata.topics) {
        const auto topicRates = rates.topic(topic.name, hint);
        const auto topicBytes = byteRates.topic(topic.name, byteHint);
        const Load topicLoad = Load::of(topicRates);
        for (const Partition& partition : topic.partitions) {
            const double rate = partition.id < std::ssize(topicRates) ? topicRates[partition.id] : unknownNumber;
            const double bytes = partition.id < std::ssize(topicBytes) ? topicBytes[partition.id] : unknownNumber;
            ++summary.partitions;
            summary.offline += topic.health(partition) == Health::Offline ? 1 : 0;
            summary.underReplicated += partition.underReplicated() ? 1 : 0;
            summary.moving += partition.moving() ? 1 : 0;
            summary.misplacedLeaders += partition.electable() ? 1 : 0;
            summary.load.add(rate);
            summary.byteLoad.add(bytes);
            if (partition.leader) {
                BrokerLoad& leader = broker(*partition.leader);
                ++leader.leaders;
                leader.led.add(rate);
                leader.ledBytes.add(bytes);
            }
            for (const int replica : partition.replicas) {
                ++broker(replica).replicas;
            }
            if (rate > 0 && (std::ssize(hottest) < hottestCount || rate > hottest.back().rate)) {
                hottest.insert(std::ranges::upper_bound(hottest, rate, std::greater(), &HotPartition::rate),
                               {topic.name, partition.id, partition.leader, rate, topicLoad});
                hottest.resize(std::min<size_t>(hottest.size(), hottestCount));
            }
        }
    }
    for (auto& [id, load] : brokers) {
        load.silent = load.live && load.leaders > 0 && load.led.known == 0 && summary.load.known > 0;
        summary.brokers.push_back(std::move(load));
    }
    return summary;
}

} // namespace topicscope
