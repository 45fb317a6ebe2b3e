#include "widgets/problems/problem_row.h"

#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"

#include <QPainter>

namespace topicscope {

ProblemRow::ProblemRow(const Problem& problem, const std::vector<Remedy>& remedies)
    : m_problems{problem}, m_statement(ui::heading({})), m_evidence(ui::label({}, "evidence:" + problem.kindId())),
      m_duration(ui::mutedLabel({}, "lasted:" + problem.kindId()))
{
    m_statement->setObjectName("problem:" + problem.kindId());
    for (QLabel* label : {m_statement, m_evidence}) {
        ui::shrinkable(label)->setWordWrap(true);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    }
    QBoxLayout* buttons = ui::row({m_duration});
    buttons->setSpacing(6);
    for (const Remedy remedy : remedies) {
        QPushButton* button = ui::button(remedyTitle(remedy), QString("remedy:%1:%2").arg(problem.kindId(), remedyTitle(remedy)), "segment");
        connect(button, &QPushButton::clicked, this, [this, remedy] { emit remedyChosen(remedy, Problem(m_problems.front())); });
        buttons->addWidget(button);
    }
    QPushButton* mute = ui::button(problem.muted ? "Unmute" : "Mute", "mute:" + problem.kindId(), "quiet");
    mute->setToolTip("A muted problem is not counted and raises no notification, even if it closes and returns.");
    connect(mute, &QPushButton::clicked, this, [this] { emit muteToggled(m_problems, !m_problems.front().muted); });
    buttons->addWidget(mute);
    QBoxLayout* texts = ui::column({ui::row({{m_statement, 1}, buttons}), m_evidence});
    texts->setSpacing(0);
    ui::fill(this, texts);
    layout()->setContentsMargins(12, 3, 3, 4);
}

void ProblemRow::showProblems(std::vector<Problem> problems)
{
    m_problems = std::move(problems);
    const Problem& first = m_problems.front();
    std::vector<int> others;
    for (const Problem& other : std::span(m_problems).subspan(1)) {
        others.push_back(other.partition.value_or(0));
    }
    std::ranges::sort(others);
    m_statement->setText(severityMark(first.severity) + ' ' + first.statement);
    m_evidence->setText(first.evidence + (others.empty() ? "" : QString(" Also stuck: partition %1.").arg(format::ranges(others))));
    m_duration->setText(first.durationText());
    update();
}

void ProblemRow::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const Problem& problem = m_problems.front();
    paintBannerBackground(painter, rect(), problem.muted ? Tone::Muted : toneOf(problem.severity));
}

} // namespace topicscope
