#pragma once

#include "models/rates/frame.h"
#include "models/rates/storage.h"

#include <functional>

namespace topicscope {

struct MapOptions {
    enum class Group { Broker, Topic };
    enum class Area { Size, Traffic };
    enum class Colour { ByteRate, MessageRate, Health };

    Group group = Group::Broker;
    Area area = Area::Size;
    Colour colour = Colour::ByteRate;

    bool operator==(const MapOptions&) const = default;
};

/// What the cluster map draws. Each part is immutable, so a worker may read it.
struct MapSource {
    std::shared_ptr<const Metadata> metadata;
    std::shared_ptr<const Storage> storage;
    std::shared_ptr<const Frame> rates;
    std::shared_ptr<const Frame> byteRates;
    /// For the preview of a plan: whether a replica moves. If it is set, it takes the place of health.
    std::function<bool(const TopicPartition& place, int broker)> moves;
};

/// One replica or one partition on the map.
struct MapCell {
    /// An index into the metadata's topics. Negative for the cell that stands in for an empty broker.
    int topic = -1;
    int partition = 0;
    /// Negative if the partition has no leader.
    int broker = -1;
    Health health = Health::Healthy;
    /// True if the broker has not told the size, and the other copies stand in for it.
    bool presumed = false;
    bool follower = false;
    float size = unknownRate;
    float rate = unknownRate;
    float byteRate = unknownRate;
};

/// Grouped by broker with area by size, each replica is a cell. Otherwise each partition is one, on its leader.
std::vector<MapCell> mapCells(const MapSource& source, const MapOptions& options);

} // namespace topicscope
