#include "widgets/map/map_canvas.h"

#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

namespace topicscope {

MapCanvas::MapCanvas(const QString& name, const QString& accessibleName)
{
    setObjectName(name);
    setAccessibleName(accessibleName);
    setMinimumSize(fontMetrics().height() * 10, fontMetrics().height() * 7);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
}

/// Drawing text needs the application, so no worker may still be at it once the window has gone.
MapCanvas::~MapCanvas()
{
    m_task.cancel();
    const std::scoped_lock lock(m_drawing->painting);
}

void MapCanvas::setSource(MapSource source)
{
    m_source = std::move(source);
    redraw();
}

void MapCanvas::setOptions(const MapOptions& options)
{
    if (std::exchange(m_options, options).group != options.group) {
        m_view = {};
    }
    redraw();
}

void MapCanvas::zoomOut()
{
    m_view = {};
    redraw();
}

void MapCanvas::redraw()
{
    m_outdated = true;
    if (m_task.running() || !m_source.metadata || !isVisible()) {
        return;
    }
    m_outdated = false;
    m_view.size = size();
    m_view.headingHeight = fontMetrics().height() + 3;
    m_task.run(
        [drawing = m_drawing, wanted = MapPicture{m_source, m_options, m_view},
         style = MapStyle{Theme::current(), font(), devicePixelRatioF(), logicalDpiY()}](const std::stop_token& stop) {
            MapPicture picture = wanted;
            picture.tiles = drawing->treemap.layOut(picture.source, picture.options, picture.view);
            if (const std::scoped_lock lock(drawing->painting); !stop.stop_requested()) {
                paintMap(picture, style);
            }
            return picture;
        },
        [this](MapPicture picture) {
            std::swap(m_picture, picture);
            // The old picture may hold the last reference to a large cluster's metadata.
            runInBackground([gone = std::move(picture.source)] {});
            update();
            emit drawn();
            if (m_outdated) {
                redraw();
            }
        });
}

bool MapCanvas::event(QEvent* event)
{
    switch (event->type()) {
    case QEvent::Resize:
    case QEvent::Show:
    case QEvent::PaletteChange:
    case QEvent::StyleChange:
        redraw();
        break;
    case QEvent::Leave:
    case QEvent::FocusOut:
        pointAt(std::nullopt);
        break;
    default:
        break;
    }
    return QWidget::event(event);
}

void MapCanvas::paintEvent(QPaintEvent* /*event*/)
{
    const Theme& theme = Theme::current();
    QPainter painter(this);
    if (m_picture.tiles.empty()) {
        painter.fillRect(rect(), theme.surface);
        painter.setPen(theme.muted);
        painter.drawText(rect(), Qt::AlignCenter, m_picture.source.metadata ? "No partitions to show." : "Loading…");
    } else {
        painter.drawImage(rect(), m_picture.image);
    }
    if (const MapTile* tile = pointedTile()) {
        painter.setPen(QPen(theme.text, 2));
        painter.drawRect((tile->area & QRectF(rect())).adjusted(0.5, 0.5, -1, -1));
    }
    if (hasFocus()) {
        painter.setPen(theme.accent);
        painter.drawRect(rect().adjusted(0, 0, -1, -1));
    }
}

void MapCanvas::pointAt(const std::optional<QPointF>& point)
{
    const MapTile* before = pointedTile();
    m_pointer = point;
    const MapTile* tile = pointedTile();
    if (tile != before) {
        update();
    }
    setCursor(tile ? Qt::PointingHandCursor : Qt::ArrowCursor);
    const QString text = tile ? m_picture.describe(*tile) : QString();
    setAccessibleDescription(text);
    QToolTip::showText(mapToGlobal(point.value_or(QPointF()).toPoint()), format::tooltip(text), this);
}

void MapCanvas::zoomBy(double factor, const QPointF& around)
{
    constexpr double closest = 500;
    if (factor < 1 && m_view.zoom == 1) {
        zoomOut();
        return;
    }
    const double before = std::exchange(m_view.zoom, std::clamp(m_view.zoom * factor, 1.0, closest));
    panBy(around * (m_view.zoom / before - 1));
}

void MapCanvas::panBy(const QPointF& pixels)
{
    const auto moved = [this](double origin, double share) {
        return std::clamp(origin + share / m_view.zoom, 0.0, 1 - 1 / m_view.zoom);
    };
    m_view.origin = {moved(m_view.origin.x(), pixels.x() / width()), moved(m_view.origin.y(), pixels.y() / height())};
    redraw();
}

/// A heading first fills the map with its group, and then opens the group's page.
void MapCanvas::activate(const MapTile& tile)
{
    const int broker = tile.total.broker;
    if (tile.kind == MapTile::Kind::Merged) {
        zoomBy(3, m_pointer.value_or(tile.area.center()));
    } else if (tile.kind == MapTile::Kind::Cell) {
        emit partitionChosen(m_picture.topicOf(tile), tile.total.partition);
    } else if (tile.kind == MapTile::Kind::Topic && m_view.topic == m_picture.topicOf(tile)) {
        emit partitionChosen(m_picture.topicOf(tile), -1);
    } else if (tile.kind == MapTile::Kind::Topic) {
        m_view = {.broker = m_options.group == MapOptions::Group::Broker ? std::optional(broker) : std::nullopt,
                  .topic = m_picture.topicOf(tile)};
        redraw();
    } else if (broker >= 0 && ((m_view.broker && m_view.topic.isEmpty()) || tile.total.topic < 0)) {
        emit brokerChosen(broker);
    } else {
        m_view = {.broker = broker};
        redraw();
    }
}

void MapCanvas::mousePressEvent(QMouseEvent* event)
{
    m_dragFrom = event->position();
    m_dragged = false;
    // The side buttons go back and forward.
    event->setAccepted(event->button() == Qt::LeftButton || event->button() == Qt::RightButton);
}

void MapCanvas::mouseMoveEvent(QMouseEvent* event)
{
    if (event->buttons() & Qt::LeftButton && (m_dragged || (event->position() - m_dragFrom).manhattanLength() > 4)) {
        m_dragged = true;
        panBy(std::exchange(m_dragFrom, event->position()) - event->position());
    }
    pointAt(event->position());
}

void MapCanvas::mouseReleaseEvent(QMouseEvent* event)
{
    m_pointer = event->position();
    if (event->button() == Qt::RightButton) {
        zoomOut();
    } else if (const MapTile* tile = pointedTile(); tile && !m_dragged && event->button() == Qt::LeftButton) {
        activate(MapTile(*tile));
    }
}

void MapCanvas::wheelEvent(QWheelEvent* event)
{
    zoomBy(std::pow(1.4, event->angleDelta().y() / 120.0), event->position());
}

void MapCanvas::step(const QPointF& direction)
{
    const MapTile* from = pointedTile();
    QPointF point = m_pointer.value_or(QPointF(6, 6));
    for (; m_pointer && rect().contains(point.toPoint()); point += direction) {
        if (const MapTile* next = m_picture.tileAt(point + 2 * direction);
            next && next != from && next == m_picture.tileAt(point)) {
            break;
        }
    }
    if (rect().contains(point.toPoint())) {
        pointAt(point);
    } else {
        panBy({direction.x() * width() / 4, direction.y() * height() / 4});
    }
}

void MapCanvas::keyPressEvent(QKeyEvent* event)
{
    static const QHash<int, QPointF> directions{
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}};
    const int key = event->key();
    if (directions.contains(key)) {
        step(directions[key]);
    } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        zoomBy(key == Qt::Key_Minus ? 1 / 1.6 : 1.6, m_pointer.value_or(rect().center()));
    } else if (key == Qt::Key_Home) {
        zoomOut();
    } else if (const MapTile* tile = pointedTile(); tile && (key == Qt::Key_Return || key == Qt::Key_Enter)) {
        activate(MapTile(*tile));
    } else {
        event->ignore();
    }
}

} // namespace topicscope
