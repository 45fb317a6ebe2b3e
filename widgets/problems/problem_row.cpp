#include "widgets/problems/problem_row.h"

#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"

#include <QPainter>

namespace topicscope {

ProblemRow::ProblemRow(const ProblemEntry& entry, const std::vector<Remedy>& remedies)
    : m_entry(entry), m_statement(ui::heading({})), m_evidence(ui::label({}, "evidence:" + entry.cause().kindId())),
      m_duration(ui::mutedLabel({}, "lasted:" + entry.cause().kindId()))
{
    const Problem& problem = entry.cause();
    m_statement->setObjectName("problem:" + problem.kindId());
    for (QLabel* label : {m_statement, m_evidence}) {
        ui::shrinkable(label)->setWordWrap(true);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    }
    QBoxLayout* buttons = ui::row({m_duration});
    buttons->setSpacing(6);
    for (const Remedy remedy : remedies) {
        QPushButton* button = ui::button(remedyTitle(remedy),
                                         QString("remedy:%1:%2").arg(problem.kindId(), remedyTitle(remedy)), "segment");
        connect(button, &QPushButton::clicked, this,
                [this, remedy] { emit remedyChosen(remedy, Problem(m_entry.cause())); });
        buttons->addWidget(button);
    }
    QPushButton* mute = ui::button(problem.muted ? "Unmute" : "Mute", "mute:" + problem.kindId(), "quiet");
    mute->setToolTip("A muted problem is not counted and raises no notification, even if it closes and returns.");
    connect(mute, &QPushButton::clicked, this, [this] { emit muteToggled(m_entry.problems, !m_entry.cause().muted); });
    buttons->addWidget(mute);
    QBoxLayout* texts = ui::column({ui::row({{m_statement, 1}, buttons}), m_evidence});
    texts->setSpacing(0);
    ui::fill(this, texts);
    layout()->setContentsMargins(12, 3, 3, 4);
}

void ProblemRow::showEntry(const ProblemEntry& entry)
{
    m_entry = entry;
    m_statement->setText(severityMark(entry.severity()) + ' ' + entry.cause().statement);
    m_evidence->setText(entry.evidence());
    m_duration->setText(entry.cause().durationText());
    update();
}

void ProblemRow::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    paintBannerBackground(painter, rect(), m_entry.cause().muted ? Tone::Muted : toneOf(m_entry.severity()));
}

} // namespace topicscope
