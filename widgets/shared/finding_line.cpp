#include "widgets/shared/finding_line.h"

#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"

#include <QPainter>
#include <QPushButton>

namespace topicscope {

FindingLine::FindingLine(const QString& name, QPushButton* remedy) : m_text(ui::shrinkable(ui::label({}, name)))
{
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    ui::fill(this, ui::row({{m_text, 1}, remedy}));
    layout()->setContentsMargins(14, 3, 3, 3);
    hide();
}

void FindingLine::showFinding(const QString& text, Tone tone)
{
    m_text->setText((tone == Tone::Warning ? "▲ " : "") + text);
    m_text->setToolTip(format::tooltip(text));
    setHidden(text.isEmpty());
    if (std::exchange(m_tone, tone) != tone) {
        update();
    }
}

void FindingLine::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    paintBannerBackground(painter, rect(), m_tone);
}

} // namespace topicscope
