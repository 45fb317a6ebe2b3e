#include "widgets/map/map_picture.h"

#include "models/tables/topic_tables.h"

namespace topicscope {

const MapTile* MapPicture::tileAt(const QPointF& point) const
{
    const auto found =
        std::find_if(tiles.rbegin(), tiles.rend(), [&](const MapTile& tile) { return tile.area.contains(point); });
    return found == tiles.rend() ? nullptr : &*found;
}

QString MapPicture::brokerTitle(int broker) const
{
    if (broker < 0) {
        return "On no broker";
    }
    return QString(source.metadata->isDown(broker) ? "✖ Broker %1, down" : "Broker %1").arg(broker);
}

QString MapPicture::rateText(double rate) const
{
    return options.colour == MapOptions::Colour::MessageRate ? format::rate(rate) + " msg/s" : format::byteRate(rate);
}

QString MapPicture::sizeOf(const MapTile& tile) const
{
    const QString estimate = (source.storage->refusal || tile.total.presumed) && tile.total.size > 0 ? "≈ " : "";
    return (tile.sizePartial && tile.total.size >= 0 ? "≥ " : estimate) + format::bytes(tile.total.size);
}

QString MapPicture::figureOf(const MapTile& tile) const
{
    if (options.area == MapOptions::Area::Size) {
        return sizeOf(tile);
    }
    const double rate = options.colour == MapOptions::Colour::MessageRate ? tile.total.rate : tile.total.byteRate;
    return (tile.ratesPartial && rate >= 0 ? "≥ " : "") + rateText(rate);
}

QString MapPicture::describe(const MapTile& tile) const
{
    const MapCell& total = tile.total;
    const bool byBroker = options.group == MapOptions::Group::Broker;
    const QString noun = byBroker && options.area == MapOptions::Area::Size ? "replica" : "partition";
    QStringList lines;
    switch (tile.kind) {
    case MapTile::Kind::Broker:
        lines = {brokerTitle(total.broker), format::counted(total.topic < 0 ? 0 : tile.cells, noun)};
        break;
    case MapTile::Kind::Topic:
        lines = {topicOf(tile), format::counted(tile.cells, noun) + (byBroker ? " here" : "")};
        break;
    case MapTile::Kind::Cell:
        lines = {topicOf(tile), QString("Partition %1  ·  %2").arg(total.partition).arg(brokerTitle(total.broker))};
        break;
    case MapTile::Kind::Merged:
        lines = {format::counted(tile.cells, noun),
                 QString("The busiest is %1:%2.").arg(topicOf(tile), QString::number(total.partition))};
        break;
    }
    lines.append(sizeOf(tile) + "  ·  " + (tile.ratesPartial && total.byteRate >= 0 ? "≥ " : "") +
                 format::byteRate(total.byteRate) +
                 (source.moves ? "" : "  ·  " + format::rate(total.rate) + " msg/s"));
    if (total.health != Health::Healthy) {
        lines.append((tile.cells > 1 ? "Worst health: " : "") + markOf(total.health) + healthName(total.health));
    }
    return lines.join('\n');
}

/// A square root, so that one hot partition does not turn all the others the colour of idle.
QColor rateColour(const Theme& theme, double share)
{
    return std::isnan(share) ? theme.unknown() : theme.heat(0.04 + 0.96 * std::sqrt(share));
}

QColor healthColour(const Theme& theme, Health health)
{
    switch (health) {
    case Health::Healthy:
        return blend(theme.surface, theme.good, 0.22);
    case Health::NonPreferredLeader:
        return blend(theme.surface, theme.series(7), 0.45);
    case Health::Moving:
        return theme.accent;
    case Health::UnderReplicated:
        return theme.series(1);
    case Health::BelowMinIsr:
        return blend(theme.surface, theme.bad, 0.65);
    case Health::Offline:
        break;
    }
    return theme.bad;
}

} // namespace topicscope
