#include "widgets/admin/cleanup_page.h"

#include "widgets/admin/bulk_dialogs.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"

#include <QShowEvent>
#include <QTime>

namespace topicscope {

CleanupPage::CleanupPage(Workspace& workspace)
    : LivePage(workspace),
      m_quiet(ui::choices("quietFor", {"1 day", "7 days", "30 days", "90 days", "365 days"}, "7 days")),
      m_count(ui::mutedLabel({}, "candidateCount")), m_messages(new Banner("cleanupBanner")),
      m_gaps(new Banner("cleanupGaps", false)), m_rows(new RowTable(cleanupColumns())),
      m_table(new DataTable("candidates", "Clean-up candidates", m_rows))
{
    m_quiet->setAccessibleName("No writes for");
    auto* caveat = new Banner("cleanupCaveat", false);
    QPushButton* again = ui::button("Refresh", "surveyAgain");
    QBoxLayout* tools = ui::row({{m_table->addFilterBox("candidateFilter", "Filter by name"), 1}});
    for (const bool groups : {false, true}) {
        const auto remove = [this, groups] {
            const QStringList names = selectedNames(groups);
            const BatchDialog* dialog = groups ? dialogs::deleteGroups(this->workspace(), names, m_messages)
                                               : dialogs::deleteTopics(this->workspace(), names, m_messages);
            connect(dialog, &BatchDialog::applied, this, &CleanupPage::survey);
        };
        tools->addWidget(m_table->addSelectionButton(groups ? "Delete groups…" : "Delete topics…",
                                                     groups ? "deleteGroups" : "deleteTopics", remove,
                                                     [this, groups] { return !selectedNames(groups).isEmpty(); }));
    }
    ui::fill(
        this,
        ui::column(
            {ui::row(
                 {ui::heading("Clean-up candidates", 1.4), m_count, {}, ui::label("No writes for"), m_quiet, again}),
             caveat,
             m_gaps,
             m_messages,
             tools,
             {m_table, 1},
             ui::note("Internal and compacted topics are never listed. Double-click a row to open it.")}));
    caveat->showMessage(Tone::Warning, "Ask the owners before you delete.", cleanupCaveat);

    connect(again, &QPushButton::clicked, this, &CleanupPage::survey);
    connect(m_quiet, &QComboBox::currentIndexChanged, this, &CleanupPage::survey);
    connect(m_table, &DataTable::keyActivated, this, [this](const QString& key) {
        if (const CleanupCandidate* row = m_rows->find(key)) {
            emit candidateChosen(row->isGroup, QString(row->name));
        }
    });
}

void CleanupPage::showEvent(QShowEvent* event)
{
    LivePage::showEvent(event);
    if (!event->spontaneous()) {
        survey();
    }
}

QStringList CleanupPage::selectedNames(bool groups) const
{
    QStringList names;
    for (const QModelIndex& index : m_table->selectionModel()->selectedRows()) {
        if (const CleanupCandidate& row = m_rows->row(index.row()); row.isGroup == groups) {
            names.append(row.name);
        }
    }
    return names;
}

void CleanupPage::survey()
{
    constexpr qint64 dayMs = 86'400'000;
    m_rows->setRows({});
    m_count->clear();
    m_gaps->hide();
    m_table->setEmptyText("Reading every topic and group…");
    m_surveying.run(
        [cluster = workspace().cluster(), quietMs = m_quiet->currentText().section(' ', 0, 0).toInt() * dayMs](
            const std::stop_token& stop) { return findCleanupCandidates(*cluster, quietMs, stop); },
        [this](const Result<CleanupSurvey>& found) {
            m_table->setEmptyText(found ? "No candidates." : found.error().text());
            if (!found) {
                return;
            }
            m_rows->setRows(found->candidates);
            m_count->setText(QString("%1, as of %2")
                                 .arg(format::count(std::ssize(found->candidates)), QTime::currentTime().toString()));
            if (!found->gaps.isEmpty()) {
                m_gaps->showMessage(Tone::Warning, found->gaps.join('\n'));
            }
        });
}

} // namespace topicscope
