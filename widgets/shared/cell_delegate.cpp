#include "widgets/shared/cell_delegate.h"

#include "widgets/shared/theme.h"

#include <QPainter>

namespace topicscope {
namespace {

/// The scale starts at zero, so a steady rate looks steady. An unknown value breaks the line.
void paintSparkline(QPainter& painter, const QRectF& area, const QList<float>& values)
{
    const QColor color = Theme::current().accent;
    const double top = std::max(Load::of(values).most, 1e-9);
    const double step = area.width() / std::max<qsizetype>(values.size() - 1, 1);
    painter.setRenderHint(QPainter::Antialiasing);
    QPolygonF line;
    for (qsizetype i = 0; i <= values.size(); ++i) {
        if (i < values.size() && !std::isnan(values[i])) {
            line.append({area.left() + i * step, area.bottom() - area.height() * values[i] / top});
        } else if (!line.isEmpty()) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(QColor(color.red(), color.green(), color.blue(), 35));
            painter.drawPolygon(QPolygonF(line)
                                << QPointF(line.last().x(), area.bottom()) << QPointF(line.first().x(), area.bottom()));
            painter.setPen(QPen(color, 1));
            painter.drawPolyline(line);
            line.clear();
        }
    }
}

} // namespace

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    const Theme& theme = Theme::current();
    painter->save();
    if (option.state & QStyle::State_Selected) {
        painter->fillRect(option.rect, theme.selection);
    }
    const QRect area = option.rect.adjusted(8, 0, -8, 0);
    if (const double bar = index.data(BarRole).toDouble(); bar > 0) {
        QRectF filled = QRectF(area).adjusted(0, 4, 4, -4);
        filled.setWidth(std::max(1.0, filled.width() * std::min(bar, 1.0)));
        painter->fillRect(filled, QColor(theme.accent.red(), theme.accent.green(), theme.accent.blue(), 55));
    }
    if (const QVariant sparkline = index.data(SparklineRole); sparkline.isValid()) {
        paintSparkline(*painter, QRectF(area).adjusted(0, 5, 0, -4), sparkline.value<QList<float>>());
    }
    painter->setPen(theme.of(static_cast<Tone>(index.data(ToneRole).toInt())));
    const QVariant elide = index.data(ElideRole);
    painter->drawText(
        area, index.data(Qt::TextAlignmentRole).toInt() | Qt::TextSingleLine,
        option.fontMetrics.elidedText(index.data().toString(),
                                      elide.isValid() ? static_cast<Qt::TextElideMode>(elide.toInt()) : Qt::ElideMiddle,
                                      area.width()));
    painter->restore();
}

} // namespace topicscope
