#include "widgets/shared/cell_delegate.h"

#include "models/messages/match_marks.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/theme.h"

#include <QPainter>
#include <QtMath>

namespace topicscope {
namespace {

/// The scale starts at zero, so a steady rate looks steady. An unknown value breaks the line.
void paintSparkline(QPainter& painter, const QRectF& area, const QList<float>& values)
{
    const QColor color = Theme::current().accent;
    const double top = std::max(Load::of(values).most, 1e-9);
    const double step = area.width() / std::max<qsizetype>(values.size() - 1, 1);

    QPolygonF line;
    for (qsizetype i = 0; i <= values.size(); ++i) {
        if (i < values.size() && !std::isnan(values[i])) {
            // A level stretch needs only its two ends.
            if (line.size() > 1 && values[i] == values[i - 1] && values[i] == values[i - 2]) {
                line.removeLast();
            }
            line.append({area.left() + i * step, area.bottom() - area.height() * values[i] / top});
        } else if (!line.isEmpty()) {
            // The line covers the edge, and smoothing a fill is slow.
            painter.setRenderHint(QPainter::Antialiasing, false);
            painter.setPen(Qt::NoPen);
            painter.setBrush(QColor(color.red(), color.green(), color.blue(), 35));
            painter.drawPolygon(QPolygonF(line)
                                << QPointF(line.last().x(), area.bottom()) << QPointF(line.first().x(), area.bottom()));
            painter.setRenderHint(QPainter::Antialiasing);
            painter.setPen(QPen(color, 1));
            painter.drawPolyline(line);
            line.clear();
        }
    }
}

} // namespace

QRect CellDelegate::paintLead(QPainter& painter, QRect area, const QModelIndex& index) const
{
    constexpr int iconSize = 16;
    constexpr int indent = 10;
    const QVariant depth = index.data(DepthRole);
    if (!depth.isValid()) {
        return area;
    }
    area.setLeft(area.left() + depth.toInt() * indent);
    if (const QString name = index.data(IconRole).toString(); !name.isEmpty()) {
        ui::icon(name).paint(&painter, area.left() - 4, area.center().y() - iconSize / 2 + 1, iconSize, iconSize);
        area.setLeft(area.left() + iconSize);
    } else if (depth.toInt() > 0) {
        area.setLeft(area.left() + iconSize - indent);
    }
    return area;
}

const QStaticText& CellDelegate::shaped(const QString& text, const QString& prefix, Qt::TextElideMode elide, int width,
                                        const QStyleOptionViewItem& option) const
{
    if (std::exchange(m_font, option.font) != option.font) {
        m_texts.clear();
    }
    const qsizetype dispensable = text.startsWith(prefix) ? prefix.size() : 0;
    const std::pair key(text, (dispensable << 20) + qsizetype{width} * 4 + static_cast<int>(elide));
    if (!m_texts.contains(key)) {
        QString line = QString(text).replace('\n', ' ');
        if (dispensable > 0 && option.fontMetrics.horizontalAdvance(line) > width) {
            line.replace(0, dispensable, "…");
        }
        auto* made = new QStaticText(option.fontMetrics.elidedText(line, elide, width));
        made->setTextFormat(Qt::PlainText);
        made->prepare({}, option.font);
        m_texts.insert(key, made);
    }
    return *m_texts[key];
}

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    const Theme& theme = Theme::current();
    painter->save();
    if (option.state & QStyle::State_Selected) {
        painter->fillRect(option.rect, theme.selection);
    }
    painter->setClipRect(option.rect, Qt::IntersectClip);
    const QRect area = paintLead(*painter, option.rect.adjusted(8, 0, -8, 0), index);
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
    if (const QString whole = index.data().toString(); !whole.isEmpty()) {
        const QString text = format::withoutPiledMarks(whole);
        // Only cells that keep their beginning have marks.
        for (const auto& [start, length] :
             text == whole ? index.data(MarkRole).value<QList<TextSpan>>() : QList<TextSpan>()) {
            const QRect marked(area.left() + option.fontMetrics.horizontalAdvance(text.left(start)), area.top() + 3,
                               option.fontMetrics.horizontalAdvance(text.mid(start, length)), area.height() - 6);
            painter->fillRect(marked & area, theme.highlight());
        }
        const QStaticText& line = shaped(
            text, m_prefixes.value(index.column()),
            elide.isValid() ? static_cast<Qt::TextElideMode>(elide.toInt()) : Qt::ElideMiddle, area.width(), option);
        const auto alignment = Qt::Alignment::fromInt(index.data(Qt::TextAlignmentRole).toInt());
        const QSize size(qCeil(line.size().width()), option.fontMetrics.height());
        painter->drawStaticText(QStyle::alignedRect(Qt::LeftToRight, alignment, size, area).topLeft(), line);
    }
    painter->restore();
}

} // namespace topicscope
