#include "widgets/shared/table_header.h"

#include "widgets/shared/theme.h"

#include <QPainter>

namespace topicscope {

TableHeader::TableHeader() : QHeaderView(Qt::Horizontal)
{
    setSectionsClickable(true);
    setHighlightSections(false);
    setSortIndicator(-1, Qt::AscendingOrder);
}

void TableHeader::setRoomAbove(int height)
{
    m_roomAbove = height;
    emit geometriesChanged();
}

QSize TableHeader::sizeHint() const
{
    return QHeaderView::sizeHint() + QSize(0, m_roomAbove);
}

/// Draws the sort arrow above the title, as the style's own arrow covers a right-aligned title.
void TableHeader::paintSection(QPainter* painter, const QRect& area, int section) const
{
    painter->save();
    QHeaderView::paintSection(painter, area.adjusted(0, m_roomAbove, 0, 0), section);
    painter->restore();
    if (section == sortIndicatorSection()) {
        const bool rising = sortIndicatorOrder() == Qt::AscendingOrder;
        const QPointF tip(area.center().x(), m_roomAbove + (rising ? 1 : 5));
        const double base = rising ? 4 : -4;
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(Qt::NoPen);
        painter->setBrush(Theme::current().accent);
        painter->drawPolygon(QPolygonF({tip, tip + QPointF(-4, base), tip + QPointF(4, base)}));
    }
}

void TableHeader::mousePressEvent(QMouseEvent* event)
{
    m_lengthAtPress = length();
    QHeaderView::mousePressEvent(event);
}

void TableHeader::mouseReleaseEvent(QMouseEvent* event)
{
    const bool resized = length() != m_lengthAtPress;
    QHeaderView::mouseReleaseEvent(event);
    emit arranged(resized);
}

} // namespace topicscope
