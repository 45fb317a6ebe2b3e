#pragma once

#include "models/base/task.h"
#include "widgets/map/map_picture.h"

#include <QWidget>

namespace topicscope {

/// The treemap itself. A worker lays it out and draws it, so the window only copies an image.
class MapCanvas : public QWidget {
    Q_OBJECT

public:
    MapCanvas(const QString& name, const QString& accessibleName);
    ~MapCanvas() override;

    void setSource(MapSource source);
    void setOptions(const MapOptions& options);
    /// Returns to the whole cluster.
    void zoomOut();
    [[nodiscard]] bool zoomed() const { return m_view.zoom > 1 || m_view.broker || !m_view.topic.isEmpty(); }
    /// Has no tiles until the first drawing has arrived.
    [[nodiscard]] const MapPicture& picture() const { return m_picture; }

signals:
    void drawn();
    void brokerChosen(int broker);
    /// `partition` is negative for a whole topic.
    void partitionChosen(const QString& topic, int partition);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// What the worker keeps between drawings.
    struct Drawing {
        Treemap treemap;
        std::mutex painting;
    };

    void redraw();
    void zoomBy(double factor, const QPointF& around);
    void panBy(const QPointF& pixels);
    void activate(const MapTile& tile);
    /// Moves the keyboard's pointer to the next tile in that direction.
    void step(const QPointF& direction);
    void pointAt(const std::optional<QPointF>& point);
    [[nodiscard]] const MapTile* pointedTile() const { return m_pointer ? m_picture.tileAt(*m_pointer) : nullptr; }

    MapSource m_source;
    MapOptions m_options;
    MapView m_view;
    MapPicture m_picture;
    std::optional<QPointF> m_pointer;
    QPointF m_dragFrom;
    bool m_dragged = false;
    /// Whether something has changed since the drawing in progress began.
    bool m_outdated = false;
    std::shared_ptr<Drawing> m_drawing = std::make_shared<Drawing>();
    Task m_task;
};

} // namespace topicscope
