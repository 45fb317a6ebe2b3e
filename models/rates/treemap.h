#pragma once

#include "models/rates/map_cells.h"

#include <QRectF>

namespace topicscope {

/// A rectangle of the map: a broker, a topic, one cell, or several cells that are too small to draw apart.
struct MapTile {
    enum class Kind { Broker, Topic, Cell, Merged };
    /// A topic that is too small for a heading has its name written across its cells.
    enum class Naming { None, Heading, Across };

    Kind kind = Kind::Cell;
    QRectF area;
    /// For a broker or a topic: where its own name stands. For cells: where their topic's does.
    Naming naming = Naming::None;
    /// The figures are sums over the tile's cells, and the health is the worst. The topic and the partition are those
    /// of the busiest cell.
    MapCell total;
    int cells = 0;
    /// Whether the sum of sizes, or the sums of rates, leave out unknown figures.
    bool sizePartial = false;
    bool ratesPartial = false;
    /// The rate of the busiest cell, in the unit of the map's colours.
    float highest = unknownRate;
};

/// The tile of the busiest partition, on its leader if that is among the tiles. Null if there is no traffic.
const MapTile* busiestTile(const std::vector<MapTile>& tiles);

/// The part of the map that is on screen.
struct MapView {
    QSizeF size;
    double headingHeight = 16;
    double zoom = 1;
    /// The top left corner of the view, as shares of the whole map.
    QPointF origin;
    /// If set, this broker or this topic fills the map.
    std::optional<int> broker;
    QString topic;
};

/// Lays cells out as nested rectangles. The order and the cuts are decided on earlier weights, and only the proportions
/// follow the present ones. So tiles keep their neighbours until the weights have drifted far.
class Treemap {
public:
    /// Returns the tiles in view, each group before its members.
    std::vector<MapTile> layOut(const MapSource& source, const MapOptions& options, const MapView& view);

private:
    class Cutter;

    /// Each cell's share in the last arrangement, unless the cell is new or has outgrown its tile. The present shares
    /// if the whole has drifted far.
    [[nodiscard]] std::vector<double> basisFor(const std::vector<quint32>& ids,
                                               const std::vector<double>& shares) const;
    [[nodiscard]] bool fits(const std::vector<double>& shares) const;
    void arrange(const std::vector<MapCell>& cells, const std::vector<double>& shares);

    MapOptions m_options;
    /// The broker or the topic that fills the map.
    std::pair<std::optional<int>, QString> m_focus;
    /// A hash of each cell's place, which tells the cells that are still there.
    std::vector<quint32> m_ids;
    /// The indexes of the cells, in the order of the map.
    std::vector<int> m_order;
    /// The running sum of the shares on which the cuts were decided, in the order of the map.
    std::vector<double> m_basis;
    /// For each level of groups, where each group starts in `m_order`, and then the end.
    std::vector<std::vector<int>> m_levels;
};

} // namespace topicscope
