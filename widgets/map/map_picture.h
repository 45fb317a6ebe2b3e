#pragma once

#include "models/rates/treemap.h"
#include "widgets/shared/theme.h"

#include <QFont>
#include <QImage>

namespace topicscope {

/// The map as it has been drawn, with what is needed to tell what lies under the pointer.
struct MapPicture {
    MapSource source;
    MapOptions options;
    MapView view;
    std::vector<MapTile> tiles;
    /// The rate that has the strongest colour.
    double highest = 0;
    QImage image;

    /// The innermost tile at the point. Null if there is none.
    [[nodiscard]] const MapTile* tileAt(const QPointF& point) const;
    [[nodiscard]] QString topicOf(const MapTile& tile) const { return source.metadata->topics[tile.total.topic].name; }
    /// The tile's name and figures, a line each.
    [[nodiscard]] QString describe(const MapTile& tile) const;
    [[nodiscard]] QString brokerTitle(int broker) const;
    [[nodiscard]] QString sizeOf(const MapTile& tile) const;
    /// The figure that the tile's area stands for.
    [[nodiscard]] QString figureOf(const MapTile& tile) const;
    [[nodiscard]] QString rateText(double rate) const;
};

struct MapStyle {
    Theme theme;
    QFont font;
    qreal pixelRatio = 1;
    int dotsPerInch = 96;
};

/// `share` is a rate as a share of the highest.
QColor rateColour(const Theme& theme, double share);
QColor healthColour(const Theme& theme, Health health);

/// Draws the picture's tiles into its image. For a worker thread.
void paintMap(MapPicture& picture, const MapStyle& style);

} // namespace topicscope
