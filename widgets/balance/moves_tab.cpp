#include "widgets/balance/moves_tab.h"

#include "models/balance/plan_file.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/change_dialog.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"
#include "widgets/shared/file_dialogs.h"

#include <QProgressBar>

namespace topicscope {
namespace {

constexpr size_t mostListedMoves = 2000;

} // namespace

MovesTab::MovesTab(Workspace& workspace)
    : LivePage(workspace), m_found(new Banner("foundJob", false)), m_outcome(new Banner("jobOutcome", false)),
      m_messages(new Banner("movesBanner")), m_state(ui::shrinkable(ui::label({}, "jobState"))),
      m_progress(ui::busyBar()), m_throttle(ui::textBox("jobThrottle")), m_pause(ui::button("Pause", "pauseJob")),
      m_resume(ui::button("Resume…", "resumeJob", "primary")), m_tidy(ui::button("Tidy up…", "tidyUp")),
      m_forget(ui::button("Forget…", "forgetJob")), m_saveRollback(ui::button("Save the rollback…", "saveRollback")),
      m_rollBack(ui::button("Roll back…", "rollBack")), m_moves(new RowTable(runningMoveColumns())),
      m_table(new DataTable("runningMoves", "Moves under way", m_moves)), m_controls(buildControls()),
      m_recovery(buildRecovery())
{
    follow({&workspace.metadataPoller(), &workspace.storage(), &workspace.rebalancer()});
    m_table->setEmptyText("No partition is being moved.");
    ui::fill(
        this,
        ui::column(
            {m_outcome, m_recovery, m_controls, m_messages, {m_table, 1}, ui::row({{}, m_saveRollback, m_rollBack})}),
        0);
    layout()->setContentsMargins(0, ui::gap, 0, 0);
    m_saveRollback->setToolTip("Saves a plan that moves this job's partitions back to their earlier replicas.");
    connect(m_saveRollback, &QPushButton::clicked, this, &MovesTab::saveRollback);
    connect(m_rollBack, &QPushButton::clicked, this, [this] { emit rollbackRequested(m_shownPlan->rollback()); });
}

QWidget* MovesTab::buildControls()
{
    QPushButton* apply = ui::button("Apply", "applyThrottle");
    QPushButton* cancel = ui::button("Cancel the job…", "cancelJob");
    m_state->setWordWrap(true);
    apply->setAccessibleName("Apply the throttle");
    m_throttle->setAccessibleName("Throttle");
    m_throttle->setFixedWidth(fontMetrics().horizontalAdvance('0') * 14);
    m_pause->setToolTip("Stops new moves from starting. Kafka cannot suspend a move, so the moves under way continue.");
    connect(apply, &QPushButton::clicked, this, &MovesTab::applyThrottle);
    connect(m_throttle, &QLineEdit::returnPressed, this, &MovesTab::applyThrottle);
    connect(m_pause, &QPushButton::clicked, this,
            [this] { workspace().rebalancer().setPaused(!workspace().rebalancer().paused()); });
    connect(cancel, &QPushButton::clicked, this, [this] {
        confirm("Cancel the job", "Cancel the moves",
                "Partitions that are being moved return to their earlier replicas, and the new copies are deleted. "
                "Finished moves "
                "are kept, "
                "and moves started by other tools continue. The earlier throttles are restored.",
                &Rebalancer::cancel);
    });
    return ui::panel(ui::column(
        {ui::row({{m_state, 1}, ui::mutedLabel("Throttle"), m_throttle, apply, m_pause, cancel}), m_progress}));
}

QWidget* MovesTab::buildRecovery()
{
    connect(m_resume, &QPushButton::clicked, this, [this] {
        confirm(
            "Resume the job", "Resume",
            "The job continues with its remaining moves, under the same throttle as before. Other moves on the same "
            "brokers share that throttle.",
            &Rebalancer::resume);
    });
    connect(m_tidy, &QPushButton::clicked, this, [this] {
        confirm(
            "Tidy up after the job", "Tidy up",
            "Any of the job's moves that are still under way are cancelled, and the earlier throttles are restored. "
            "Moves started by other tools continue.",
            &Rebalancer::tidyUp);
    });
    connect(m_forget, &QPushButton::clicked, this, [this] {
        confirm("Forget the job", "Forget",
                "Use this if a broker is gone for good. If the broker does return, the job's throttle will still be "
                "set on it.",
                &Rebalancer::forget);
    });
    return ui::panel(ui::row({{m_found, 1}, m_resume, m_tidy, m_forget}));
}

void MovesTab::confirm(const QString& title, const QString& action, const QString& effect, void (Rebalancer::*act)())
{
    auto* dialog = new ChangeDialog(this, title, action);
    QLabel* text = ui::label(effect);
    text->setWordWrap(true);
    dialog->body()->addWidget(text);
    dialog->nameDismissal("Not now");
    connect(dialog, &QDialog::accepted, &workspace().rebalancer(), act);
    dialog->openFor({});
}

void MovesTab::applyThrottle()
{
    const auto throttle = parseThrottle(m_throttle->text());
    m_messages->showResult(throttle.map([this](std::int64_t chosen) { workspace().rebalancer().setThrottle(chosen); }));
    m_appliedThrottle = throttle.value_or(0);
}

void MovesTab::saveRollback()
{
    ui::askSavePath(this, "rollback.json", "Reassignment plan (*.json)",
                    [this, plan = m_shownPlan](const QString& path) {
                        m_messages->showResult(savePlan(path, plan->rollback()), "Saved " + path);
                    });
}

void MovesTab::refresh()
{
    const Rebalancer& rebalancer = workspace().rebalancer();
    const Storage& storage = *workspace().storage().storage();
    const auto& found = rebalancer.found();
    const JobStatus status =
        found && found->job ? statusOf(*found->job, workspace().metadata(), storage) : rebalancer.status();
    m_recovery->setVisible(found.has_value());
    if (found) {
        m_found->showMessage(
            found->runsElsewhere ? Tone::Normal : Tone::Warning, found->text,
            found->job ? QString("%1 The job's throttle is %2.").arg(status.text(), format::byteRate(status.throttle))
                       : QString());
        m_resume->setVisible(found->resumable);
        m_forget->setVisible(!found->resumable && !found->runsElsewhere);
        m_tidy->setVisible(!found->runsElsewhere);
    }
    m_shownPlan = status.plan;
    m_saveRollback->setVisible(m_shownPlan != nullptr);
    m_rollBack->setVisible(m_shownPlan && !rebalancer.active());
    m_moves->setRows(runningMoveRows(status, workspace().metadata(), storage, mostListedMoves));
    if (const int job = rebalancer.job() ? rebalancer.job()->id() : 0; std::exchange(m_shownJob, job) != job) {
        m_messages->hide();
    }
    showJob();
}

void MovesTab::showJob()
{
    const Rebalancer& rebalancer = workspace().rebalancer();
    const Job* job = rebalancer.job();
    const JobStatus& status = rebalancer.status();
    m_controls->setVisible(rebalancer.active());
    if (job && !job->active()) {
        const QMap<JobState, Tone> tones{{JobState::Done, Tone::Good}, {JobState::Stopped, Tone::Normal}};
        m_outcome->showMessage(tones.value(job->state(), Tone::Warning), job->text().section('\n', 0, 0),
                               job->text().section('\n', 1));
        m_throttle->setModified(false);
        return;
    }
    m_outcome->hide();
    if (!job) {
        return;
    }
    QString text = status.plan ? status.text() : "Starting…";
    text = job->state() == JobState::Stopping ? "Cancelling, and restoring the throttles…" : text;
    ui::showCell(m_state, {text, status.obstacle.isEmpty() ? Tone::Normal : Tone::Warning, text});
    m_progress->show();
    ui::showProgress(m_progress, status.share);
    m_pause->setText(rebalancer.paused() ? "Continue" : "Pause");
    // Keep the throttle that the user typed until the job has applied it.
    if (status.plan && (!m_throttle->isModified() || m_appliedThrottle == status.throttle)) {
        m_appliedThrottle = 0;
        if (m_throttle->isModified() || m_throttle->text() != throttleText(status.throttle)) {
            m_throttle->setText(throttleText(status.throttle));
        }
    }
}

} // namespace topicscope
