#include "widgets/admin/batch_dialog.h"

#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"

#include <QSet>

namespace topicscope {
namespace {

constexpr int typingPauseMs = 300;

JobResult jobResultOf(const Batch& batch, const std::stop_token& stop)
{
    const ChangeCounts counts = batch.counts();
    if (counts.done == counts.requested) {
        return {JobState::Done, batch.summary()};
    }
    if (stop.stop_requested()) {
        return {JobState::Stopped, batch.summary()};
    }
    const auto failed =
        std::ranges::find_if(batch.items(), [](const BatchItem& item) { return item.outcome && !*item.outcome; });
    return {counts.done > 0 ? JobState::Incomplete : JobState::Failed, batch.summary() + ' ' + batchItemText(*failed)};
}

} // namespace

BatchDialog::BatchDialog(QWidget* parent, Workspace& workspace, const QString& title, const QString& action,
                         QString noun, Banner* messages, const char* look)
    : ChangeDialog(parent, title, action, look), m_workspace(workspace), m_noun(std::move(noun)), m_messages(messages),
      m_summary(new Banner("batchSummary", false)), m_rows(new BatchTable),
      m_table(new DataTable("batch", "The changes", m_rows)), m_selected(ui::shrinkable(ui::note({}, "batchItem"))),
      m_prompt(typingPrompt({})), m_typed(ui::textBox("typedName")),
      m_background(ui::button("Continue in the background", "background"))
{
    widen(132);
    ignoreEnter();
    m_typed->setAccessibleName("The text to confirm with");
    m_selected->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_background->setAutoDefault(false);
    m_pause.setSingleShot(true);
    m_pause.callOnTimeout(
        this, [this] { m_planning.run(m_planner, [this](Result<Batch> planned) { showPlan(std::move(planned)); }); });
    connect(m_typed, &QLineEdit::textChanged, this, &BatchDialog::judge);
    connect(m_table, &DataTable::selectedKeyChanged, this, &BatchDialog::showSelected);
    connect(m_background, &QPushButton::clicked, this, [this] { done(Rejected); });
}

void BatchDialog::openWith(const Result<Planner>& planner)
{
    // A dialog with many fields of its own has less room for the table.
    const int lines = body()->sizeHint().height() > fontMetrics().height() * 10 ? 8 : 16;
    m_table->setFixedHeight(fontMetrics().height() * lines);
    body()->addLayout(
        ui::column({m_summary, m_table, m_selected, ui::row({{m_prompt, 1}, {m_typed, 1}}), m_background}));
    m_background->hide();
    preview(planner);
    if (planner) {
        m_pause.start(0);
    }
    openForOwnSubmit();
}

void BatchDialog::preview(const Result<Planner>& planner)
{
    if (m_job) {
        return;
    }
    m_planning.cancel();
    m_pause.stop();
    m_batch.reset();
    m_rows->setRows({});
    // What was typed for one preview does not confirm another.
    m_typed->clear();
    if (planner) {
        m_planner = *planner;
        m_summary->showMessage(Tone::Normal, "Working out what would change…");
        m_pause.start(typingPauseMs);
    } else {
        m_summary->showError(planner.error(), Tone::Normal);
    }
    m_table->setEmptyText(planner ? "Loading…" : "The preview appears here.");
    showSelected();
    judge();
}

void BatchDialog::showPlan(Result<Batch> planned)
{
    if (planned) {
        m_batch = std::move(*planned);
        m_rows->show(*m_batch);
        m_table->refitColumns();
        const bool changes = m_batch->counts().requested > 0;
        const bool notable = m_batch->risky() || m_batch->skipped() > 0;
        const auto marked = std::ranges::count_if(m_batch->items(), [](const BatchItem& item) {
            return item.risky && !item.obstacle && !item.note.isEmpty();
        });
        const QString caution =
            marked > 0 ? QString(" Read the %1 marked ▲.").arg(format::counted(marked, "note")) : "";
        m_summary->showMessage(notable ? Tone::Warning : Tone::Normal, m_batch->summary() + caution,
                               changes ? m_batch->warnings().join(' ') : QString());
        m_prompt->setText(typingPromptText(confirmationText()));
    } else {
        m_summary->showError(planned.error(),
                             planned.error().kind == ErrorKind::InvalidInput ? Tone::Normal : Tone::Warning);
    }
    m_table->setEmptyText(planned ? "Nothing to change." : "There is no preview.");
    showSelected();
    judge();
}

QString BatchDialog::confirmationText() const
{
    QSet<QString> subjects;
    for (const BatchItem& item : m_batch->items()) {
        if (!item.obstacle) {
            subjects.insert(item.subject);
        }
    }
    return subjects.size() == 1 ? *subjects.begin() : QString("%1 %2s").arg(subjects.size()).arg(m_noun);
}

void BatchDialog::judge()
{
    const bool risky = m_batch && m_batch->risky();
    m_prompt->setVisible(risky);
    m_typed->setVisible(risky);
    setAllowed(m_batch && m_batch->counts().requested > 0 &&
               (!risky || m_typed->text().trimmed() == confirmationText()));
    fitHeight();
}

/// Without a selection, spells out the first row, which is the one that most needs attention.
void BatchDialog::showSelected()
{
    constexpr qsizetype longestText = 500;
    const BatchRow* row = m_rows->find(m_table->selectedKey());
    row = row || m_rows->rowCount() == 0 ? row : &m_rows->row(0);
    m_selected->setText(row ? batchItemText(*row).left(longestText) : QString());
    fitHeight();
}

/// After a failure the fields come back, so that what was typed can be mended and previewed again.
void BatchDialog::enableFields(bool enabled)
{
    for (QWidget* field : std::exchange(m_lockedFields, {})) {
        field->setEnabled(true);
    }
    for (QWidget* field : enabled ? QList<QWidget*>() : findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        const bool edits = field->focusPolicy() != Qt::NoFocus || field->findChild<QLineEdit*>();
        if (edits && field->isEnabled() &&
            !QStringList{"batch", "background", "cancel", "confirm"}.contains(field->objectName())) {
            field->setEnabled(false);
            m_lockedFields.append(field);
        }
    }
}

void BatchDialog::submit()
{
    if (!m_batch) {
        return;
    }
    const auto batch = std::make_shared<Batch>(*std::exchange(m_batch, std::nullopt));
    enableFields(false);
    setBusy(true);
    nameDismissal("Stop");
    m_background->show();
    judge();
    m_job = m_workspace.jobs().start(
        batch->title(), this, [this, batch, cluster = m_workspace.cluster()](const JobContext& job) {
            const auto outcome =
                batch->apply(cluster.gate(), job.stop(), [&](double share) { job.report(share, batch->summary()); });
            job.tellPage([this, batch, outcome] { showResults(*batch, outcome); });
            return outcome ? jobResultOf(*batch, job.stop()) : JobResult::of(outcome.error());
        });
    connect(m_job, &Job::changed, this, [this] {
        if (m_job && m_job->active()) {
            m_summary->showMessage(Tone::Normal, m_job->text().isEmpty() ? "Making the changes…" : m_job->text());
        }
    });
    connect(m_job, &Job::changed, &m_workspace, [&workspace = m_workspace, job = m_job.data()] {
        if (!job->active()) {
            workspace.refresh();
        }
    });
}

void BatchDialog::showResults(const Batch& batch, const Result<>& outcome)
{
    m_job.clear();
    emit applied();
    const bool whole = outcome && batch.counts().done == batch.counts().requested;
    if (whole && batch.skipped() == 0) {
        if (m_messages) {
            m_messages->showMessage(Tone::Good, batch.title() + ": " + batch.summary());
        }
        accept();
        return;
    }
    m_background->hide();
    setBusy(false);
    m_rows->show(batch);
    m_table->refitColumns();
    enableFields(true);
    outcome ? m_summary->showMessage(whole ? Tone::Normal : Tone::Warning, batch.summary())
            : m_summary->showError(outcome.error());
    showSelected();
    nameDismissal("Close");
}

void BatchDialog::reject()
{
    if (m_job && m_job->state() == JobState::Running) {
        m_job->stop();
    } else {
        done(Rejected);
    }
}

} // namespace topicscope
