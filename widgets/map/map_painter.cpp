#include "models/tables/topic_tables.h"
#include "widgets/map/map_picture.h"

#include <QPainter>

#include <ranges>

namespace topicscope {
namespace {

class MapPainter {
public:
    MapPainter(MapPicture& picture, const MapStyle& style)
        : m_picture(picture), m_theme(style.theme), m_painter(&picture.image), m_small(style.font), m_bold(style.font),
          m_view({}, picture.view.size)
    {
        m_small.setPointSizeF(m_small.pointSizeF() * 0.92);
        m_bold.setBold(true);
    }

    void paint()
    {
        for (const MapTile& tile : m_picture.tiles) {
            if (tile.kind == MapTile::Kind::Broker || tile.kind == MapTile::Kind::Topic) {
                paintGroup(tile);
            } else {
                paintCell(tile);
            }
        }
        for (const MapTile& tile : m_picture.tiles) {
            if (tile.kind == MapTile::Kind::Topic && tile.naming == MapTile::Naming::Across) {
                writeAcross(tile);
            }
        }
        const MapTile* hottest = busiestTile(m_picture.tiles);
        if (hottest && m_picture.options.colour != MapOptions::Colour::Health && !hasRoomForLabel(*hottest)) {
            pointOut(*hottest);
        }
    }

private:
    [[nodiscard]] bool hasRoomForLabel(const MapTile& tile) const
    {
        const QRectF shown = tile.area & m_view;
        const double line = m_picture.view.headingHeight;
        return tile.kind == MapTile::Kind::Cell && tile.naming != MapTile::Naming::Across &&
               shown.height() >= line - 3 &&
               shown.width() >= line * (tile.naming == MapTile::Naming::Heading ? 1.3 : 3);
    }

    /// The topic's name, or where that is too wide, the parts of it that most other topics lack.
    [[nodiscard]] QString nameOf(const MapTile& tile, double width)
    {
        QString name = shortName(m_picture.topicOf(tile));
        const std::vector<Topic>& topics = m_picture.source.metadata->topics;
        if (m_painter.fontMetrics().horizontalAdvance(name) <= width) {
            return name;
        }
        for (size_t i = m_partCounts.isEmpty() ? 0 : topics.size(); i < topics.size(); ++i) {
            for (const QString& part : shortName(topics[i].name).split('.')) {
                ++m_partCounts[part];
            }
        }
        QStringList parts = name.split('.');
        const int rarest = m_partCounts.value(
            std::ranges::min(parts, {}, [this](const QString& part) { return m_partCounts.value(part); }));
        parts.removeIf([&](const QString& part) {
            return m_partCounts.value(part) > std::max<qsizetype>(rarest, topics.size() / 2);
        });
        return parts.join('.');
    }

    /// A few letters say most from the start of a name. With more room, its end tells it from its siblings.
    [[nodiscard]] QString cutToFit(const QString& name, int width) const
    {
        const QFontMetrics metrics = m_painter.fontMetrics();
        const bool tiny = width < 14 * metrics.averageCharWidth() && !name.contains(':');
        return metrics.elidedText(name, tiny ? Qt::ElideRight : Qt::ElideMiddle, width);
    }

    /// Writes the name, and the figure at the right if both fit.
    void writeLine(const QRectF& line, const QString& name, const QString& figure)
    {
        const QFontMetrics metrics = m_painter.fontMetrics();
        const int figureWidth = metrics.horizontalAdvance(figure) + 8;
        const bool both = !figure.isEmpty() &&
                          line.width() - figureWidth >= std::min(metrics.horizontalAdvance(name), 8 * metrics.height());
        m_painter.drawText(line, Qt::AlignVCenter, cutToFit(name, qRound(line.width()) - (both ? figureWidth : 0)));
        if (both) {
            m_painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, figure);
        }
    }

    void paintGroup(const MapTile& tile)
    {
        const bool broker = tile.kind == MapTile::Kind::Broker;
        m_painter.fillRect((tile.area & m_view).toRect(), broker ? m_theme.border : m_theme.hover);
        const QRectF line =
            QRectF(tile.area.topLeft(), QSizeF(tile.area.width(), m_picture.view.headingHeight)) & m_view;
        if (tile.naming != MapTile::Naming::Heading || line.height() < m_picture.view.headingHeight * 0.7) {
            return;
        }
        const int id = tile.total.broker;
        m_painter.setFont(broker ? m_bold : m_small);
        m_painter.setPen(broker && id >= 0 && m_picture.source.metadata->isDown(id) ? m_theme.bad : m_theme.text);
        const QRectF inner = line.adjusted(4, 0, -4, 0);
        if (!broker) {
            writeLine(inner, nameOf(tile, inner.width()), m_picture.figureOf(tile));
            return;
        }
        const QString title = m_picture.brokerTitle(id);
        const bool fits = m_painter.fontMetrics().horizontalAdvance(title) <= inner.width();
        writeLine(inner, fits || id < 0 ? title : QString::number(id), m_picture.figureOf(tile));
        if (tile.total.topic < 0) {
            m_painter.setFont(m_small);
            m_painter.setPen(m_theme.muted);
            m_painter.drawText(tile.area.adjusted(0, line.height(), 0, 0), Qt::AlignCenter, "empty");
        }
    }

    void paintCell(const MapTile& tile)
    {
        const bool byHealth = m_picture.options.colour == MapOptions::Colour::Health;
        QColor colour = byHealth ? healthColour(m_theme, tile.total.health)
                                 : rateColour(m_theme, tile.highest / std::max(m_picture.highest, 1.0));
        if (m_picture.source.moves && tile.total.health == Health::Healthy) {
            colour = m_theme.window;
        }
        const QRectF shown = tile.area & m_view;
        QRect pixels(QPoint(qRound(shown.left()), qRound(shown.top())),
                     QPoint(qRound(shown.right()) - 1, qRound(shown.bottom()) - 1));
        m_painter.fillRect(pixels, m_theme.border);
        pixels.adjust(0, 0, pixels.width() > 3 ? -1 : 0, pixels.height() > 3 ? -1 : 0);
        m_painter.fillRect(pixels, colour);

        m_painter.setFont(m_small);
        m_painter.setPen(qGray(colour.rgb()) < 145 ? Qt::white : Qt::black);
        const QString mark = tile.total.health >= Health::Moving ? markOf(tile.total.health) : QString();
        const double line = m_picture.view.headingHeight - 3;
        if (!hasRoomForLabel(tile)) {
            if (!mark.isEmpty() && shown.width() >= line && shown.height() >= line) {
                m_painter.drawText(shown, Qt::AlignCenter, mark.trimmed());
            }
            return;
        }
        const QString number = QString::number(tile.total.partition);
        const QString name =
            mark + (tile.naming == MapTile::Naming::Heading ? 'P' + number
                                                            : nameOf(tile, shown.width() - 2 * line) + ':' + number);
        const QRectF first(shown.left() + 3, shown.top(), shown.width() - 5, line);
        if (tile.naming == MapTile::Naming::Heading &&
            m_painter.fontMetrics().horizontalAdvance(name) > first.width()) {
            return;
        }
        const QString figure = m_picture.figureOf(tile);
        const bool twoLines =
            shown.height() >= 2 * line && m_painter.fontMetrics().horizontalAdvance(figure) <= first.width();
        writeLine(first, name, twoLines ? QString() : figure);
        if (twoLines) {
            m_painter.drawText(first.translated(0, line - 1), Qt::AlignVCenter, figure);
        }
    }

    void writeAcross(const MapTile& topic)
    {
        m_painter.setFont(m_small);
        const QFontMetrics metrics = m_painter.fontMetrics();
        const QString name = cutToFit(nameOf(topic, topic.area.width() - 5), qRound(topic.area.width()) - 5);
        const QRectF label(topic.area.topLeft(), QSizeF(metrics.horizontalAdvance(name) + 4, metrics.height() - 1));
        QColor backing = m_theme.surface;
        backing.setAlphaF(0.7F);
        m_painter.fillRect(label, backing);
        m_painter.setPen(m_theme.text);
        m_painter.drawText(label, Qt::AlignCenter, name);
    }

    /// The busiest partition is named even where it is only a speck.
    void pointOut(const MapTile& tile)
    {
        constexpr double radius = 8;
        const QPointF centre = (tile.area & m_view).center();
        m_painter.setFont(m_small);
        const QFontMetrics metrics = m_painter.fontMetrics();
        const QString name = shortName(m_picture.topicOf(tile)) + ':' + QString::number(tile.total.partition);
        const QString text = "Busiest: " + metrics.elidedText(name, Qt::ElideMiddle, qRound(m_view.width() / 4)) +
                             ", " + m_picture.rateText(tile.highest);
        QRectF box(0, 0, metrics.horizontalAdvance(text) + 12, metrics.height() + 4);
        box.moveTop(std::max(0.0, std::min(centre.y() - box.height() / 2, m_view.height() - box.height() - 1)));
        box.moveLeft(centre.x() < m_view.width() / 2 ? centre.x() + radius + 2 : centre.x() - radius - 2 - box.width());
        m_painter.setRenderHint(QPainter::Antialiasing);
        m_painter.setPen(QPen(m_theme.text, 1.5));
        m_painter.drawEllipse(centre, radius, radius);
        m_painter.setPen(m_theme.text);
        m_painter.setBrush(m_theme.surface);
        m_painter.drawRoundedRect(box, 3, 3);
        m_painter.drawText(box, Qt::AlignCenter, text);
    }

    const MapPicture& m_picture;
    const Theme& m_theme;
    QPainter m_painter;
    QFont m_small;
    QFont m_bold;
    const QRectF m_view;
    /// How many topics have each dotted part in their names. Counted when first needed.
    QHash<QString, int> m_partCounts;
};

} // namespace

void paintMap(MapPicture& picture, const MapStyle& style)
{
    picture.highest = Load::of(picture.tiles | std::views::transform(&MapTile::highest)).most;
    picture.image = QImage((picture.view.size * style.pixelRatio).toSize(), QImage::Format_RGB32);
    picture.image.setDevicePixelRatio(style.pixelRatio);
    picture.image.setDotsPerMeterX(qRound(style.dotsPerInch / 0.0254));
    picture.image.setDotsPerMeterY(picture.image.dotsPerMeterX());
    picture.image.fill(style.theme.surface);
    MapPainter(picture, style).paint();
}

} // namespace topicscope
