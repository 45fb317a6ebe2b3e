#include "models/rates/map_cells.h"

#include "models/rates/rate_history.h"

#include <set>

namespace topicscope {

std::vector<MapCell> mapCells(const MapSource& source, const MapOptions& options)
{
    const bool byBroker = options.group == MapOptions::Group::Broker;
    const bool everyReplica = byBroker && options.area == MapOptions::Area::Size;
    const Storage& storage = *source.storage;
    std::vector<MapCell> cells;
    cells.reserve(everyReplica ? storage.copies.size() : storage.sizes.size());
    std::set<int> emptyBrokers;
    for (const Broker& broker : byBroker ? source.metadata->brokers : std::vector<Broker>()) {
        emptyBrokers.insert(broker.id);
    }
    const auto add = [&](MapCell cell, int broker, std::int64_t bytes) {
        cell.broker = broker;
        cell.size = bytes < 0 ? unknownRate : static_cast<float>(bytes);
        if (source.moves) {
            const bool moves = source.moves({source.metadata->topics[cell.topic].name, cell.partition}, broker);
            cell.health = moves ? Health::Moving : Health::Healthy;
        }
        cells.push_back(cell);
        emptyBrokers.erase(broker);
    };
    std::array<size_t, 3> hints{};
    for (int index = 0; const Topic& topic : source.metadata->topics) {
        const RateSlice rates{nullptr, source.rates->topic(topic.name, hints[0])};
        const RateSlice byteRates{nullptr, source.byteRates->topic(topic.name, hints[1])};
        const Layout::Entry* stored = storage.layout->find(topic.name, hints[2]);
        for (const Partition& partition : topic.partitions) {
            const int position = stored && partition.id < stored->count ? stored->first + partition.id : -1;
            const MapCell cell{.topic = index,
                               .partition = partition.id,
                               .health = topic.health(partition),
                               .rate = rates.rate(partition.id),
                               .byteRate = byteRates.rate(partition.id)};
            if (!everyReplica || partition.replicas.empty()) {
                add(cell, partition.leader.value_or(-1), storage.sizeAt(position));
                continue;
            }
            for (const int broker : partition.replicas) {
                // A dead broker's copies are as large as the others, as far as anyone knows.
                const StoredCopy* copy = storage.copyAt(position, broker);
                const std::int64_t presumed = contains(partition.adding, broker) ? 0 : storage.sizeAt(position);
                add(cell, broker, copy ? copy->bytes : presumed);
                cells.back().presumed = !copy;
                cells.back().follower = partition.leader.has_value() && partition.leader != broker;
            }
        }
        ++index;
    }
    for (const int broker : emptyBrokers) {
        cells.push_back({.broker = broker, .size = 0, .rate = 0, .byteRate = 0});
    }
    return cells;
}

} // namespace topicscope
