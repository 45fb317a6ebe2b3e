#include "widgets/shared/stat_tile.h"

#include "widgets/shared/theme.h"

#include <QKeyEvent>
#include <QPainter>

namespace topicscope {

StatTile::StatTile(const QString& caption, const QString& tip) : m_tip(tip)
{
    setObjectName("card");
    setAccessibleName(caption);
    setToolTip(format::tooltip(tip));
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

void StatTile::setValue(const QString& value, Tone tone)
{
    const char* mark = "";
    if (tone == Tone::Bad) {
        mark = "✖ ";
    } else if (tone == Tone::Warning) {
        mark = "▲ ";
    }
    m_value = mark + value;
    m_tone = tone;
    setAccessibleDescription(value);
    update();
}

void StatTile::leadTo(const QString& effect, std::function<void()> open)
{
    m_open = std::move(open);
    setToolTip(format::tooltip((m_tip + '\n' + effect).trimmed()));
    setProperty("leads", true);
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::TabFocus);
}

void StatTile::mouseReleaseEvent(QMouseEvent* event)
{
    if (m_open && event->button() == Qt::LeftButton && rect().contains(event->position().toPoint())) {
        m_open();
    }
}

void StatTile::keyPressEvent(QKeyEvent* event)
{
    if (m_open && (event->key() == Qt::Key_Space || event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
        m_open();
    } else {
        QFrame::keyPressEvent(event);
    }
}

QSize StatTile::sizeHint() const
{
    return {fontMetrics().horizontalAdvance(accessibleName()) + 26, fontMetrics().height() * 3 + 16};
}

void StatTile::paintEvent(QPaintEvent* event)
{
    QFrame::paintEvent(event);
    QPainter painter(this);
    const QRect area = rect().adjusted(12, 9, -8, -7);
    painter.setPen(Theme::current().muted);
    painter.drawText(area, Qt::AlignTop, accessibleName());
    QFont large = font();
    large.setBold(true);
    large.setPointSizeF(large.pointSizeF() * 1.55);
    const double overflow = QFontMetricsF(large).horizontalAdvance(m_value) / area.width();
    large.setPointSizeF(large.pointSizeF() / std::max(1.0, overflow * 1.05));
    painter.setFont(large);
    painter.setPen(Theme::current().of(m_tone));
    painter.drawText(area, Qt::AlignBottom, m_value);
}

} // namespace topicscope
