#include "widgets/problems/problem_panel.h"

#include "widgets/problems/problem_row.h"
#include "widgets/problems/report_actions.h"
#include "widgets/problems/watch_dialog.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"

#include <QScrollArea>

namespace topicscope {
namespace {

constexpr qsizetype mostEntries = 100;
/// The list leaves the rest of the page to the map, until the user asks for all of it.
constexpr qsizetype foldedEntries = 3;

} // namespace

ProblemPanel::ProblemPanel(Workspace& workspace, Banner* messages)
    : LivePage(workspace), m_messages(messages), m_title(ui::heading({})),
      m_note(ui::shrinkable(ui::mutedLabel({}, "problemsNote"))),
      m_showAll(ui::button("Show all", "allProblems", "segment")),
      m_showMuted(ui::button({}, "mutedProblems", "segment")), m_list(ui::column({})),
      m_scroller(ui::scrolling(ui::panel(ui::column({m_list, {}}))))
{
    follow({&workspace.problems()});
    m_title->setObjectName("problemsTitle");
    m_list->setSpacing(2);
    m_scroller->widget()->layout()->setSpacing(0);
    m_scroller->setAccessibleName("Problems");
    QPushButton* settings = ui::button("Thresholds…", "watchSettings", "segment");
    QPushButton* report = reportButton(workspace, messages, [this] {
        // The report reaches back to a little before the oldest problem.
        const qint64 nowMs = Clock::epochMs();
        qint64 fromMs = nowMs - 3'600'000;
        for (const Problem& problem : this->workspace().problems().problems()) {
            fromMs = std::min(fromMs, std::max(problem.sinceMs - 900'000, nowMs - 86'400'000));
        }
        return ReportRequest{.fromMs = fromMs, .toMs = nowMs};
    });
    QBoxLayout* layout =
        ui::column({ui::row({m_title, {m_note, 1}, m_showAll, m_showMuted, settings, report}), m_scroller});
    layout->setSpacing(4);
    ui::fill(this, layout, 0);
    for (QPushButton* toggle : {m_showAll, m_showMuted}) {
        toggle->setCheckable(true);
        connect(toggle, &QPushButton::toggled, this, &ProblemPanel::refresh);
    }
    connect(m_showAll, &QPushButton::toggled, this, &ProblemPanel::unfolded);
    // The muted entries come last, where a folded list would hide them.
    connect(m_showMuted, &QPushButton::toggled, this,
            [this](bool shown) { m_showAll->setChecked(shown && m_showAll->isVisible()); });
    connect(settings, &QPushButton::clicked, this, [this] { new WatchDialog(this, this->workspace()); });
}

void ProblemPanel::refresh()
{
    const ProblemWatcher& watcher = workspace().problems();
    const std::vector<ProblemEntry>& entries = watcher.entries();
    const qsizetype listed = m_showMuted->isChecked() ? std::ssize(entries) : watcher.activeCount();
    showSummary(listed);
    QStringList order;
    std::transform(entries.begin(),
                   entries.begin() + std::min(listed, m_showAll->isChecked() ? mostEntries : foldedEntries),
                   std::back_inserter(order), std::mem_fn(&ProblemEntry::key));
    std::erase_if(m_rows, [&](const auto& row) {
        if (!order.contains(row.first)) {
            m_list->removeWidget(row.second);
            row.second->hide();
            row.second->deleteLater();
        }
        return !order.contains(row.first);
    });
    for (int position = 0; position < order.size(); ++position) {
        const ProblemEntry& entry = entries[position];
        ProblemRow*& row = m_rows[order[position]];
        if (!row) {
            row = new ProblemRow(entry, remediesFor(entry.cause(), workspace()));
            connect(row, &ProblemRow::remedyChosen, this, &ProblemPanel::remedyChosen);
            connect(row, &ProblemRow::muteToggled, this, &ProblemPanel::setMuted);
        }
        if (m_list->indexOf(row) != position) {
            m_list->removeWidget(row);
            m_list->insertWidget(position, row);
            row->show();
        }
        row->showEntry(entry);
    }
    fitList();
}

void ProblemPanel::showSummary(qsizetype entries)
{
    const ProblemWatcher& watcher = workspace().problems();
    const qsizetype active = watcher.activeCount();
    const qsizetype muted = std::ssize(watcher.entries()) - active;
    const QStringList blindSpots = watcher.blindSpots();
    if (active > 0) {
        m_title->setText(format::counted(active, "problem") + (watcher.warmingUp() ? " so far" : ""));
    } else if (watcher.warmingUp()) {
        m_title->setText("Looking for problems…");
    } else {
        m_title->setText(blindSpots.isEmpty() ? "✔ No problems" : "No problems found");
    }
    QString note = blindSpots.isEmpty() ? QString() : "▲ " + blindSpots.join(' ');
    if (note.isEmpty() && m_showAll->isChecked() && entries > mostEntries) {
        note = QString("The first %1 are listed.").arg(mostEntries);
    }
    ui::showCell(m_note, {note, blindSpots.isEmpty() ? Tone::Muted : Tone::Warning, blindSpots.join('\n')});
    m_showAll->setVisible(entries > foldedEntries);
    m_showAll->setText(QString("Show %1 more").arg(format::count(entries - foldedEntries)));
    if (entries <= foldedEntries) {
        m_showAll->setChecked(false);
    } else if (m_showAll->isChecked()) {
        m_showAll->setText("Show fewer");
    }
    m_showMuted->setVisible(muted > 0);
    m_showMuted->setText(format::count(muted) + " muted");
}

void ProblemPanel::fitList()
{
    m_scroller->setVisible(!m_rows.empty());
    if (m_showAll->isChecked()) {
        m_scroller->setMinimumHeight(0);
        m_scroller->setMaximumHeight(QWIDGETSIZE_MAX);
    } else {
        m_list->invalidate();
        m_scroller->setFixedHeight(std::max(m_list->heightForWidth(width()), 0));
    }
}

void ProblemPanel::resizeEvent(QResizeEvent* /*event*/)
{
    fitList();
}

void ProblemPanel::setMuted(const std::vector<Problem>& problems, bool muted)
{
    m_messages->showResult(workspace().problems().changeSettings([&](WatchSettings& settings) {
        for (const Problem& problem : problems) {
            settings.muted.remove(problem.muteKey());
            if (muted) {
                settings.muted.insert(problem.muteKey(), problem.statement);
            }
        }
    }));
}

} // namespace topicscope
