#include "widgets/shared/banner.h"

#include "widgets/shared/controls.h"
#include "widgets/shared/theme.h"

#include <QPainter>

namespace topicscope {

Banner::Banner(const QString& name, bool closable) : m_summary(ui::heading({})), m_more(ui::label())
{
    setObjectName(name);
    for (QLabel* label : {m_summary, m_more}) {
        ui::shrinkable(label)->setWordWrap(true);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    }
    QBoxLayout* texts = ui::column({m_summary, m_more});
    texts->setSpacing(3);
    if (!closable) {
        texts->addStretch();
    }
    QBoxLayout* layout = ui::row({{texts, 1}});
    if (closable) {
        QAbstractButton* close = ui::closeButton("Dismiss");
        connect(close, &QAbstractButton::clicked, this, &QWidget::hide);
        layout->addWidget(close, 0, Qt::AlignTop);
    }
    setLayout(layout);
    layout->setContentsMargins(14, 8, 8, 8);
    hide();
}

void Banner::showMessage(Tone tone, const QString& summary, const QString& more)
{
    m_tone = tone;
    const char* mark = "";
    if (tone == Tone::Bad) {
        mark = "✖ ";
    } else if (tone == Tone::Warning) {
        mark = "▲ ";
    } else if (tone == Tone::Good) {
        mark = "✔ ";
    }
    m_summary->setText(format::withoutPiledMarks(mark + summary));
    m_more->setText(format::withoutPiledMarks(more));
    m_more->setVisible(!more.isEmpty());
    show();
    update();
}

void Banner::showError(const Error& error, Tone tone)
{
    showMessage(tone, error.summary, Error{.detail = error.detail, .advice = error.advice}.text());
}

void Banner::showResult(const Result<>& result, const QString& success)
{
    if (!result) {
        showError(result.error());
    } else if (success.isEmpty()) {
        hide();
    } else {
        showMessage(Tone::Good, success);
    }
}

QString Banner::text() const
{
    return isHidden() ? QString() : m_summary->text() + '\n' + m_more->text();
}

void Banner::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    paintBannerBackground(painter, rect(), m_tone);
}

void paintBannerBackground(QPainter& painter, const QRect& area, Tone tone)
{
    const Theme& theme = Theme::current();
    const QColor color = tone == Tone::Normal ? theme.accent : theme.of(tone);
    painter.fillRect(area, blend(theme.surface, color, 0.12));
    painter.fillRect(area.left(), area.top(), 3, area.height(), color);
}

} // namespace topicscope
