#include "models/balance/plan_map.h"

namespace topicscope {

MapSource planMap(const Snapshot& snapshot, const std::vector<Move>& moves, bool after)
{
    auto byPlace = std::make_shared<std::map<TopicPartition, Move>>();
    for (const Move& move : moves) {
        byPlace->emplace(move.place, move);
    }
    auto metadata = std::make_shared<Metadata>();
    for (const Snapshot::Broker& broker : snapshot.brokers) {
        (broker.live ? metadata->brokers : metadata->downBrokers).push_back({.id = broker.id, .rack = broker.rack});
    }
    std::vector<std::int64_t> sizes;
    std::vector<float> rates;
    for (const Snapshot::Partition& partition : snapshot.partitions) {
        if (metadata->topics.empty() || metadata->topics.back().name != partition.place.topic) {
            metadata->topics.push_back({partition.place.topic});
        }
        const auto move = after ? byPlace->find(partition.place) : byPlace->end();
        const std::vector<int>& replicas = move == byPlace->end() ? partition.replicas : move->second.after;
        Topic& topic = metadata->topics.back();
        topic.partitions.push_back({.id = topic.partitionCount(), .replicas = replicas});
        sizes.push_back(partition.size);
        rates.push_back(static_cast<float>(partition.bytesRate));
    }
    const auto storage = std::make_shared<Storage>(Storage::ofSizes(*metadata, std::move(sizes)));
    return {metadata, storage, std::make_shared<Frame>(),
            std::make_shared<Frame>(0, 0, storage->layout, std::move(rates)),
            [byPlace](const TopicPartition& place, int broker) {
                const auto move = byPlace->find(place);
                return move != byPlace->end() &&
                       contains(move->second.before, broker) != contains(move->second.after, broker);
            }};
}

} // namespace topicscope
