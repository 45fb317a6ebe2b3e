#include "widgets/connections/activity_page.h"

#include "models/admin/undo.h"
#include "models/base/format.h"
#include "widgets/admin/bulk_dialogs.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"

#include <QCheckBox>
#include <QHeaderView>
#include <QLineEdit>

namespace topicscope {

ActivityPage::ActivityPage(Workspace& workspace)
    : LivePage(workspace), m_jobs(new RowTable(jobColumns())), m_jobTable(new DataTable("jobs", "Jobs", m_jobs)),
      m_stop(ui::button("Stop the job", "stopJob")), m_jobPanel(buildJobs()),
      m_everyCluster(new QCheckBox("All clusters")), m_logProblem(new Banner("logProblem", false)),
      m_changes(new RowTable(activityColumns(workspace.cluster().gate()))),
      m_changeTable(new DataTable("activity", "Activity", m_changes)),
      m_selectedChange(ui::label({}, "selectedChange")), m_values(new RowTable(valueColumns())),
      m_valueTable(new DataTable("oldValues", "Values that the change replaced", m_values))
{
    follow({&workspace.activity()});
    QLineEdit* filter = m_changeTable->addFilterBox("activityFilter", "Filter by text");
    auto* messages = new Banner("activityBanner");
    QPushButton* undo = m_changeTable->addSelectionButton(
        "Undo…", "undoChange",
        [this, messages] {
            const Activity* change = m_changes->find(m_changeTable->selectedKey());
            if (!change) {
                return;
            }
            messages->hide();
            if (const auto possible = checkUndoable(this->workspace().cluster().gate(), *change); possible) {
                dialogs::undo(this->workspace(), *change, messages);
            } else {
                messages->showError(possible.error(), Tone::Normal);
            }
        },
        [this] { return m_changeTable->selectedKeys().size() == 1; });
    m_everyCluster->setObjectName("allClusters");
    QLabel* place = ui::note("Select a change to see the values that it replaced, or to undo it. The log is " +
                             workspace.cluster().gate().log().path());
    place->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_selectedChange->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_selectedChange->setWordWrap(true);
    ui::fill(this, ui::column({m_jobPanel,
                               ui::row({ui::heading("Activity", 1.4), {}, m_everyCluster, {filter, 1}, undo}),
                               messages,
                               m_logProblem,
                               {m_changeTable, 1},
                               m_selectedChange,
                               {m_valueTable, 1},
                               place}));
    m_changeTable->setEmptyText("Loading…");

    connect(m_everyCluster, &QCheckBox::toggled, this, &ActivityPage::refresh);
    connect(m_changeTable, &DataTable::selectedKeyChanged, this, &ActivityPage::showValues);
    connect(&workspace.jobs(), &Jobs::changed, this, [this] {
        if (isVisible()) {
            showJobs();
        }
    });
}

QWidget* ActivityPage::buildJobs()
{
    m_jobTable->setSelectionMode(QAbstractItemView::SingleSelection);
    connect(m_jobTable, &DataTable::selectedKeyChanged, this, [this] { m_stop->setEnabled(selectedJob() != nullptr); });
    connect(m_stop, &QPushButton::clicked, this, [this] {
        if (Job* job = selectedJob()) {
            job->stop();
        }
    });
    return ui::panel(ui::column({ui::row({ui::heading("Jobs", 1.4), {}, m_stop}), m_jobTable}));
}

/// Null unless the selected job can still be stopped.
Job* ActivityPage::selectedJob() const
{
    Job* job = workspace().jobs().find(m_jobTable->selectedKey().toInt());
    return job && job->state() == JobState::Running ? job : nullptr;
}

void ActivityPage::refresh()
{
    showJobs();
    showChanges();
    if (const auto problem = workspace().cluster().gate().logProblem()) {
        m_logProblem->showMessage(Tone::Warning, "Changes are not being logged.", problem->text());
    } else {
        m_logProblem->hide();
    }
    showValues();
}

void ActivityPage::showJobs()
{
    constexpr int mostVisibleJobs = 4;
    m_jobs->setRows(jobRows(workspace().jobs()));
    if (m_jobTable->selectedKey().isEmpty() && m_jobs->rowCount() > 0) {
        m_jobTable->selectKey(m_jobs->row(0).key());
    }
    m_stop->setEnabled(selectedJob() != nullptr);
    m_jobTable->setFixedHeight(m_jobTable->horizontalHeader()->sizeHint().height() + 2 * m_jobTable->frameWidth() +
                               m_jobTable->verticalHeader()->defaultSectionSize() *
                                   std::clamp(m_jobs->rowCount(), 1, mostVisibleJobs));
    m_jobPanel->setVisible(!workspace().jobs().all().empty());
}

void ActivityPage::showChanges()
{
    const auto& entries = workspace().activity().entries();
    if (!entries) {
        return;
    }
    std::vector<Activity> rows = entries->value_or(std::vector<Activity>());
    const auto isForeign = std::not_fn(clusterFilter(workspace().profile(), workspace().metadata()));
    // The log may know this cluster by another address, so the count tells that rows are hidden.
    const qint64 foreign = std::ranges::count_if(rows, isForeign);
    m_everyCluster->setText(foreign > 0 ? QString("All clusters (%1 more)").arg(format::count(foreign))
                                        : "All clusters");
    if (!m_everyCluster->isChecked()) {
        std::erase_if(rows, isForeign);
    }
    m_changes->setRows(std::move(rows));
    m_changeTable->setEmptyText(*entries ? "No changes to show." : entries->error().text());
}

void ActivityPage::showValues()
{
    const Activity* change = m_changes->find(m_changeTable->selectedKey());
    m_selectedChange->setText(change ? activityText(*change, workspace().cluster().gate()) : "");
    m_selectedChange->setVisible(change != nullptr);
    m_values->setRows(change ? valueRows(*change) : std::vector<ValueRow>());
    m_valueTable->setVisible(change && !change->values.empty());
}

} // namespace topicscope
