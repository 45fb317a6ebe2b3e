#include "widgets/overview/cluster_heat_map.h"

#include "widgets/shared/theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <array>

namespace topicscope {

constexpr int smallestTarget = 6;

ClusterHeatMap::ClusterHeatMap()
{
    setObjectName("clusterHeatMap");
    setAccessibleName("Heat map of every partition");
    setMinimumHeight(fontMetrics().height() * 7);
    setMouseTracking(true);
}

void ClusterHeatMap::setRates(Frame rates)
{
    if (rates.layout) {
        m_rates = std::move(rates);
        m_highest = std::max(Load::of(m_rates.rates).most, 1.0);
        update();
    }
}

ClusterHeatMap::Grid ClusterHeatMap::grid() const
{
    const auto& topics = m_rates.layout->topics;
    const int line = fontMetrics().height();
    const QRect area = rect().adjusted(0, 0, 0, -line - 10);
    if (std::ssize(topics) * (line + 2) <= area.height()) {
        int labelWidth = 0;
        int columns = 1;
        for (const Layout::Entry& entry : topics) {
            labelWidth = std::max(labelWidth, fontMetrics().horizontalAdvance(shortName(entry.topic)));
            columns = std::max(columns, entry.count);
        }
        const QRect cells = area.adjusted(std::min(labelWidth, width() / 4) + 14, 0, 0, 0);
        if (columns <= cells.width()) {
            return {
                cells,
                true,
                columns,
                {line * 7.0, std::min(1.0 * cells.height() / std::max<qsizetype>(std::ssize(topics), 1), line * 3.0)}};
        }
    }
    const int count = m_rates.layout->partitionCount;
    int side = line * 2;
    while (side > 1 && (area.width() / side) * (area.height() / side) < count) {
        --side;
    }
    const int columns = std::max(area.width() / side, 1);
    const int rows = std::max((count + columns - 1) / columns, 1);
    return {area, false, columns, {1.0 * side, std::min<double>(side, 1.0 * area.height() / rows)}};
}

ClusterHeatMap::Hit ClusterHeatMap::hit(QPoint point) const
{
    const Grid cells = grid();
    const auto& topics = m_rates.layout->topics;
    const int row = static_cast<int>((point.y() - cells.area.top()) / cells.cell.height());
    const bool onTopic = cells.labelled && row >= 0 && row < std::ssize(topics);
    const double cellWidth = onTopic ? cells.widthFor(topics[row].count) : cells.cell.width();
    const int column = static_cast<int>((point.x() - cells.area.left()) / cellWidth);
    if (!cells.area.contains(point) || column >= cells.columns) {
        return {};
    }
    if (cells.labelled) {
        return row < std::ssize(topics) && column < topics[row].count ? Hit{&topics[row], column} : Hit{};
    }
    int position = row * cells.columns + column;
    if (position >= m_rates.layout->partitionCount) {
        return {};
    }
    // Cells may be too small to aim at, so pick the busiest cell near the pointer.
    const int reach = static_cast<int>((smallestTarget - 1) / cells.cell.width());
    for (int y = std::max(row - reach, 0); y <= row + reach; ++y) {
        for (int x = std::max(column - reach, 0); x <= std::min(column + reach, cells.columns - 1); ++x) {
            const int near = y * cells.columns + x;
            if (near < std::ssize(m_rates.rates) && m_rates.rates[near] > std::fmax(m_rates.rates[position], 0)) {
                position = near;
            }
        }
    }
    const auto& topic = *std::prev(std::ranges::upper_bound(topics, position, {}, &Layout::Entry::first));
    return {&topic, position - topic.first};
}

/// A square root, so that one hot partition does not turn all the others the colour of idle.
double ClusterHeatMap::level(double rate) const
{
    return std::sqrt(rate / m_highest);
}

bool ClusterHeatMap::event(QEvent* event)
{
    if (event->type() == QEvent::MouseMove) {
        const auto* move = static_cast<QMouseEvent*>(event);
        const auto [topic, partition] = hit(move->pos());
        setCursor(topic ? Qt::PointingHandCursor : Qt::ArrowCursor);
        const QString text = topic ? QString("%1\npartition %2 · %3 msg/s")
                                         .arg(topic->topic, QString::number(partition),
                                              format::rate(topic->of(m_rates.rates)[partition]))
                                   : QString();
        QToolTip::showText(move->globalPosition().toPoint(), format::tooltip(text), this);
    }
    return QWidget::event(event);
}

void ClusterHeatMap::mouseReleaseEvent(QMouseEvent* event)
{
    if (const auto [topic, partition] = hit(event->pos()); topic) {
        emit partitionClicked(QString(topic->topic), partition);
    }
}

void ClusterHeatMap::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    if (m_rates.rates.empty()) {
        painter.setPen(Theme::current().muted);
        painter.drawText(rect(), Qt::AlignCenter, "No rates yet.");
        return;
    }
    const Grid cells = grid();
    if (cells.labelled) {
        paintRows(painter, cells);
    } else {
        paintDense(painter, cells);
    }
    paintLegend(painter);
}

void ClusterHeatMap::paintRows(QPainter& painter, const Grid& grid) const
{
    const Theme& theme = Theme::current();
    QRectF cell(grid.area.topLeft(), grid.cell - QSizeF(0, 2));
    for (const Layout::Entry& entry : m_rates.layout->topics) {
        const int labelWidth = grid.area.left() - 10;
        painter.setPen(theme.text);
        painter.drawText(QRectF(0, cell.top(), labelWidth, cell.height()), Qt::AlignVCenter,
                         fontMetrics().elidedText(shortName(entry.topic), Qt::ElideMiddle, labelWidth));
        const double step = grid.widthFor(entry.count);
        cell.setWidth(step > 8 ? step - 2 : step);
        cell.moveLeft(grid.area.left());
        for (const float rate : entry.of(m_rates.rates)) {
            const QColor color = std::isnan(rate) ? theme.unknown() : theme.heat(level(rate));
            painter.fillRect(cell, color);
            if (const QString text = format::rate(rate); fontMetrics().horizontalAdvance(text) + 6 < cell.width()) {
                painter.setPen(qGray(color.rgb()) < 140 ? Qt::white : Qt::black);
                painter.drawText(cell, Qt::AlignCenter, text);
            }
            cell.translate(step, 0);
        }
        cell.translate(0, grid.cell.height());
    }
}

void ClusterHeatMap::paintDense(QPainter& painter, const Grid& grid) const
{
    const Theme& theme = Theme::current();
    std::array<QRgb, 256> colors{};
    for (size_t i = 0; i < colors.size(); ++i) {
        colors[i] = theme.heat(i / 255.0).rgb();
    }
    const int count = m_rates.layout->partitionCount;
    QImage image(grid.columns, (count + grid.columns - 1) / grid.columns, QImage::Format_RGB32);
    image.fill(theme.surface);
    std::ranges::transform(m_rates.rates, reinterpret_cast<QRgb*>(image.bits()), [&](float rate) {
        return std::isnan(rate) ? theme.unknown().rgb() : colors[static_cast<size_t>(level(rate) * 255)];
    });
    const QRectF target(grid.area.topLeft(),
                        QSizeF(image.width() * grid.cell.width(), image.height() * grid.cell.height()));
    painter.drawImage(target, image);
    if (grid.cell.width() < smallestTarget) {
        const auto hottest = std::ranges::find(m_rates.rates, static_cast<float>(m_highest)) - m_rates.rates.begin();
        const auto [row, column] = std::div(static_cast<int>(hottest), grid.columns);
        if (hottest < count) {
            painter.setRenderHint(QPainter::Antialiasing);
            painter.setPen(QPen(theme.text, 1.5));
            painter.drawEllipse(target.topLeft() +
                                    QPointF((column + 0.5) * grid.cell.width(), (row + 0.5) * grid.cell.height()),
                                smallestTarget + 2, smallestTarget + 2);
        }
    } else {
        painter.setPen(theme.surface);
        for (int column = 1; column <= image.width(); ++column) {
            painter.drawLine(QLineF(target.topLeft(), target.bottomLeft()).translated(column * grid.cell.width(), 0));
        }
        for (int row = 1; row <= image.height(); ++row) {
            painter.drawLine(QLineF(target.topLeft(), target.topRight()).translated(0, row * grid.cell.height()));
        }
    }
}

void ClusterHeatMap::paintLegend(QPainter& painter) const
{
    const Theme& theme = Theme::current();
    const int line = fontMetrics().height();
    QRect next(0, height() - line, 0, line);
    const auto take = [&next](int width) {
        return std::exchange(next, next.translated(width + 6, 0)).adjusted(0, 0, width, 0);
    };
    const auto write = [&](const QString& text) {
        painter.drawText(take(fontMetrics().horizontalAdvance(text) + 2), Qt::AlignVCenter, text);
    };
    painter.setPen(theme.muted);
    write("0");
    const QRect bar = take(line * 8).adjusted(0, 3, 0, -3);
    for (int x = 0; x < bar.width(); ++x) {
        painter.fillRect(bar.left() + x, bar.top(), 1, bar.height(), theme.heat(level(m_highest * x / bar.width())));
    }
    write(format::rate(m_highest) + " msg/s    ");
    painter.fillRect(take(line - 6).adjusted(0, 3, 0, -3), theme.unknown());
    write("unknown    One cell a partition, in order. Click one to open it.");
}

} // namespace topicscope
