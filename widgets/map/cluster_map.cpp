#include "widgets/map/cluster_map.h"

#include "widgets/map/map_canvas.h"
#include "widgets/shared/controls.h"

#include <QButtonGroup>
#include <QPainter>
#include <QPushButton>

namespace topicscope {
namespace {

class MapLegend : public QWidget {
public:
    MapLegend(const MapCanvas* canvas, bool ratesEstimated) : m_canvas(canvas), m_ratesEstimated(ratesEstimated)
    {
        setFixedHeight(fontMetrics().height());
        connect(canvas, &MapCanvas::drawn, this, qOverload<>(&QWidget::update));
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        const Theme& theme = Theme::current();
        const MapPicture& picture = m_canvas->picture();
        QPainter painter(this);
        painter.setPen(theme.muted);
        int left = 0;
        const auto take = [&](int width) { return QRect(std::exchange(left, left + width + 5), 0, width, height()); };
        const auto write = [&](const QString& text) {
            painter.drawText(take(fontMetrics().horizontalAdvance(text) + 1), Qt::AlignVCenter, text);
        };
        const auto key = [&](const QColor& colour, const QString& text) {
            painter.fillRect(take(height() - 6).adjusted(0, 3, 0, -3), colour);
            write(text + "  ");
        };
        if (picture.options.colour == MapOptions::Colour::Health) {
            for (int level = 0; level <= static_cast<int>(Health::Offline); ++level) {
                key(healthColour(theme, static_cast<Health>(level)), healthName(static_cast<Health>(level)));
            }
        } else {
            write("0");
            const QRect bar = take(height() * 7).adjusted(0, 3, 0, -3);
            for (int x = 0; x < bar.width(); ++x) {
                painter.fillRect(bar.left() + x, bar.top(), 1, bar.height(), rateColour(theme, 1.0 * x / bar.width()));
            }
            const bool estimated = m_ratesEstimated && picture.options.colour == MapOptions::Colour::ByteRate;
            write(picture.rateText(std::max(picture.highest, 1.0)) + (estimated ? ", estimated    " : "    "));
            key(theme.unknown(), "unknown");
        }
        const QString hint = "Click a heading or scroll to zoom. Click a partition to open it.";
        if (left + fontMetrics().horizontalAdvance(hint) < width()) {
            painter.drawText(rect(), Qt::AlignVCenter | Qt::AlignRight, hint);
        }
    }

private:
    const MapCanvas* m_canvas;
    bool m_ratesEstimated;
};

} // namespace

ClusterMap::ClusterMap(Workspace& workspace)
    : m_workspace(workspace), m_canvas(new MapCanvas("clusterMap", "Map of every partition"))
{
    const bool hasReplicas = workspace.cluster()->replicaAdmin() != nullptr;
    QPushButton* zoomOut = ui::button("Zoom out", "mapZoomOut", "segment");
    QBoxLayout* tools = ui::row({ui::heading("Cluster map"), zoomOut, {}, ui::mutedLabel("Group by")});
    QButtonGroup* group = ui::addSegments(tools, "mapGroup", {hasReplicas ? "Broker" : "Owner", "Topic"}, this);
    tools->addWidget(ui::mutedLabel("Area by"));
    QButtonGroup* area = ui::addSegments(tools, "mapArea", {"Size", "Traffic"}, this);
    tools->addWidget(ui::mutedLabel("Colour by"));
    QButtonGroup* colour = ui::addSegments(
        tools, "mapColour", QStringList{"Bytes/s", "Messages/s", "Health"}.first(hasReplicas ? 3 : 2), this);
    ui::fill(this,
             ui::column({tools, {m_canvas, 1}, new MapLegend(m_canvas, workspace.cluster()->counters() == nullptr)}),
             0);
    layout()->setSpacing(6);
    zoomOut->hide();

    for (const QButtonGroup* choice : {group, area, colour}) {
        connect(choice, &QButtonGroup::idClicked, this, [this, group, area, colour] {
            m_canvas->setOptions({static_cast<MapOptions::Group>(group->checkedId()),
                                  static_cast<MapOptions::Area>(area->checkedId()),
                                  static_cast<MapOptions::Colour>(colour->checkedId())});
        });
    }
    connect(zoomOut, &QPushButton::clicked, m_canvas, &MapCanvas::zoomOut);
    connect(m_canvas, &MapCanvas::drawn, this, [this, zoomOut] { zoomOut->setVisible(m_canvas->zoomed()); });
}

void ClusterMap::refresh()
{
    // Laying out a very large cluster takes a good part of a core, so its map follows the polls less closely.
    constexpr double partitionsPerSecond = 25'000;
    if (Clock::now() >= m_nextRefresh) {
        const MapSource source = m_workspace.mapSource();
        const double pause = source.storage->sizes.size() / partitionsPerSecond;
        m_nextRefresh = Clock::now() + fromSeconds(pause < 0.5 ? 0 : pause);
        m_canvas->setSource(source);
    }
}

} // namespace topicscope
