#include "widgets/schemas/schemas_page.h"

#include "models/formats/schema_registry.h"
#include "widgets/schemas/schema_dialogs.h"
#include "widgets/schemas/subject_pane.h"
#include "widgets/shared/age_label.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"

#include <QSplitter>

namespace topicscope {

SchemasPage::SchemasPage(Workspace& workspace)
    : LivePage(workspace), m_rows(new RowTable<Row>({textColumn<Row>("Subject", -20, &Row::name)})),
      m_table(new DataTable("subjects", "Subjects", m_rows)), m_count(ui::mutedLabel()),
      m_age(new AgeLabel("subjectsAge", "Listed")), m_problem(new Banner("subjectsProblem", false)),
      m_messages(new Banner("schemasBanner")), m_pane(new SubjectPane(workspace))
{
    follow({&workspace.subjects()});
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    QLineEdit* filter = m_table->addFilterBox("subjectFilter", "Filter by name");
    QPushButton* create = ui::button("New subject…", "newSubject", "primary");
    auto* splitter = new QSplitter;
    splitter->setHandleWidth(ui::gap);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(m_table);
    splitter->addWidget(m_pane);
    splitter->setSizes({3800, 6200});
    ui::fill(this, ui::column({ui::row({ui::heading("Schemas", 1.4), m_count, m_age, {}, {filter, 1}, create}),
                               m_problem,
                               m_messages,
                               {splitter, 1}}));
    m_pane->hide();

    connect(m_table, &DataTable::selectedKeyChanged, this, [this](const QString& subject) {
        m_pane->setVisible(!subject.isEmpty());
        m_pane->showSubject(subject, subject == m_awaited ? m_awaitedVersion : 0);
    });
    connect(m_table, &DataTable::filtered, this, &SchemasPage::refresh);
    connect(&workspace.subjects(), &Poller::updated, m_pane, &SubjectPane::readAgain);
    connect(m_pane, &SubjectPane::topicChosen, this, &SchemasPage::topicChosen);
    connect(m_pane, &SubjectPane::subjectChosen, this, &SchemasPage::subjectChosen);
    connect(m_pane, &SubjectPane::changed, this, &SchemasPage::changed);
    connect(create, &QPushButton::clicked, this, [this] {
        dialogs::registerSchema(this, this->workspace(), {}, std::bind_front(&SchemasPage::changed, this));
    });
}

void SchemasPage::changed(const QString& subject, const QString& message)
{
    showSubject(subject, 0);
    m_messages->showMessage(Tone::Good, message);
}

void SchemasPage::showSubject(const QString& subject, int version)
{
    m_messages->hide();
    m_awaited = subject;
    m_awaitedVersion = version;
    if (!subject.isEmpty() && !m_rows->find(subject)) {
        m_table->clearFilter();
    }
    workspace().subjects().refresh();
    refresh();
}

void SchemasPage::showSchemaWithId(const SchemaId& id, const QString& likely)
{
    m_finding.run([registry = workspace().registry(), id, likely](
                      const std::stop_token& stop) { return versionsWithId(registry->client(), id, likely, stop); },
                  [this](const Result<std::vector<SubjectVersion>>& versions) {
                      if (versions) {
                          showSubject(versions->front().subject, versions->front().version);
                      } else {
                          m_table->clearSelection();
                          m_messages->showError(versions.error(), Tone::Warning);
                      }
                  });
}

QString SchemasPage::subject() const
{
    return m_awaited.isEmpty() ? m_table->selectedKey() : m_awaited;
}

int SchemasPage::version() const
{
    return m_awaited.isEmpty() ? m_pane->version() : m_awaitedVersion;
}

void SchemasPage::refresh()
{
    const auto& subjects = workspace().subjects().latest();
    m_age->showAge(workspace().subjects().age());
    if (!subjects || !*subjects) {
        m_table->setEmptyText(subjects ? "The subjects could not be listed." : "Loading…");
        if (subjects) {
            m_problem->showMessage(Tone::Warning, subjects->error().summary,
                                   subjects->error().text().section('\n', 1) +
                                       (m_rows->rowCount() > 0 ? "\nThe list below was read before this error." : ""));
        }
        return;
    }
    m_problem->hide();
    std::vector<Row> rows;
    std::ranges::transform(**subjects, std::back_inserter(rows), [](const QString& name) { return Row{name}; });
    m_rows->setRows(std::move(rows));
    m_table->setEmptyText("The registry has no subjects yet.");
    const QString all = format::count((*subjects)->size());
    m_count->setText(m_rows->rowCount() == (*subjects)->size() ? all
                                                               : format::count(m_rows->rowCount()) + " of " + all);
    if (m_rows->find(m_awaited)) {
        m_table->selectKey(m_awaited);
        m_table->scrollTo(m_table->currentIndex());
        m_pane->showSubject(std::exchange(m_awaited, {}), m_awaitedVersion);
    } else if (m_table->selectedKey().isEmpty() && m_rows->rowCount() > 0 && !m_finding.running() &&
               !m_messages->isVisible()) {
        m_table->selectKey(m_rows->row(0).key());
    }
}

} // namespace topicscope
