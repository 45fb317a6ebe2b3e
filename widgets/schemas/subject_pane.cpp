#include "widgets/schemas/subject_pane.h"

#include "models/formats/schema_registry.h"
#include "widgets/schemas/schema_dialogs.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/code_box.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"

#include <QComboBox>
#include <QHeaderView>

#include <ranges>

namespace topicscope {

SubjectPane::SubjectPane(Workspace& workspace)
    : m_workspace(workspace), m_title(ui::shrinkable(ui::heading({}, 1.15))),
      m_facts(ui::shrinkable(ui::mutedLabel({}, "schemaFacts"))), m_versions(ui::choices("schemaVersion", {})),
      m_comparisons(ui::choices("comparedVersion", {})), m_actions(ui::panel(buildActions())),
      m_problem(new Banner("subjectProblem", false)), m_text(new CodeBox("schemaText", "The schema")),
      m_links(new RowTable<Link>({textColumn<Link>("Relation", 14, &Link::relation),
                                  textColumn<Link>("Name", -20, &Link::name),
                                  textColumn<Link>("Detail", -16, &Link::detail)})),
      m_linkTable(new DataTable("schemaLinks", "References and topics", m_links)),
      m_usageNote(ui::note({}, "usageNote")), m_findUsage(ui::button({}, "findUsage", "segment"))
{
    m_title->setObjectName("subjectTitle");
    m_title->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_text->setReadOnly(true);
    m_versions->setAccessibleName("Version");
    m_comparisons->setAccessibleName("Compare with");
    m_findUsage->setToolTip(
        "Reads the newest records of every topic, to find the topics that use this subject's schemas.");
    m_linkTable->showAsList();
    m_linkTable->setEmptyText("This version has no references, and no topic's name matches the subject.");
    ui::fill(this,
             ui::column({m_title,
                         ui::row({m_versions, m_comparisons, {}, m_actions}),
                         m_facts,
                         m_problem,
                         {m_text, 1},
                         m_linkTable,
                         ui::row({{m_usageNote, 1}, m_findUsage})}),
             0);

    for (const auto& [box, chosen] : {std::pair{m_versions, &m_version}, {m_comparisons, &m_compared}}) {
        connect(box, &QComboBox::currentIndexChanged, this, [this, box = box, chosen = chosen] {
            *chosen = box->currentData().toInt();
            m_actions->setEnabled(false);
            read();
        });
    }
    connect(m_findUsage, &QPushButton::clicked, this, &SubjectPane::findUsage);
    connect(m_linkTable, &DataTable::keyActivated, this, [this](const QString& key) {
        if (const Link* found = m_links->find(key)) {
            const Link link = *found;
            link.version == 0 ? emit topicChosen(link.name) : emit subjectChosen(link.name, link.version);
        }
    });
}

QLayout* SubjectPane::buildActions()
{
    QBoxLayout* row = ui::row({});
    const auto add = [&](const char* text, const char* name, const auto& open) {
        QPushButton* button = ui::button(text, name);
        row->addWidget(button);
        connect(button, &QPushButton::clicked, this,
                [this, open] { open(this, m_workspace, *m_details, std::bind_front(&SubjectPane::changed, this)); });
    };
    add("New version…", "newVersion",
        [](QWidget* parent, Workspace& workspace, const SubjectDetails& details, const auto& done) {
            dialogs::registerSchema(parent, workspace, details.schema, done);
        });
    add("Compatibility…", "setCompatibility", dialogs::setCompatibility);
    add("Delete…", "deleteSchema", dialogs::deleteSchemas);
    return row;
}

void SubjectPane::showSubject(const QString& subject, int version)
{
    m_version = version;
    m_compared = 0;
    m_actions->setEnabled(false);
    if (std::exchange(m_subject, subject) != subject) {
        m_searching.cancel();
        m_usage.reset();
        m_details.reset();
        m_title->setText(subject);
        m_title->setToolTip(format::tooltip(subject));
        m_facts->setText("Loading…");
        m_text->clear();
        m_problem->hide();
        showLinks();
    }
    read();
}

void SubjectPane::readAgain()
{
    if (!m_reading.running()) {
        read();
    }
}

void SubjectPane::read()
{
    if (m_subject.isEmpty()) {
        m_reading.cancel();
        return;
    }
    m_reading.run(
        [registry = m_workspace.registry(), subject = m_subject, version = m_version,
         compared = m_compared](const std::stop_token& stop) {
            return readSubjectDetails(registry->client(), subject, version, compared, stop);
        },
        [this](const Result<SubjectDetails>& details) { showDetails(details); });
}

void SubjectPane::showDetails(const Result<SubjectDetails>& details)
{
    m_actions->setEnabled(details.has_value());
    if (!details) {
        m_facts->setText(m_details ? "The details below were read earlier, and may be out of date." : "");
        m_problem->showError(details.error(), Tone::Warning);
        return;
    }
    m_problem->hide();
    const SubjectVersion& schema = details->schema;
    const QSignalBlocker quietVersions(m_versions);
    const QSignalBlocker quietComparisons(m_comparisons);
    // Filling the boxes again would close a list that the user has open.
    if (!m_details || m_details->versions != details->versions || m_details->schema.version != schema.version) {
        m_versions->clear();
        m_comparisons->clear();
        m_comparisons->addItem("Compare with…", 0);
        for (const int version : details->versions | std::views::reverse) {
            m_versions->addItem(
                QString("Version %1").arg(version) + (version == details->versions.last() ? ", latest" : ""), version);
            if (version != schema.version) {
                m_comparisons->addItem(QString("Against version %1").arg(version), version);
            }
        }
        m_versions->setCurrentIndex(m_versions->findData(schema.version));
    }
    m_comparisons->setCurrentIndex(std::max(m_comparisons->findData(m_compared), 0));
    m_comparisons->setEnabled(m_comparisons->count() > 1);
    QStringList facts{Schema::typeNames[static_cast<int>(schema.type)], QString("id %1").arg(schema.id),
                      "compatibility " + (details->compatibility ? details->compatibility->text() : "unknown"),
                      details->changes, details->text.size() > shownSchemaCharacters ? "only the start is shown" : ""};
    facts.removeAll(QString());
    ui::showCell(m_facts, {facts.join("  ·  "), Tone::Muted, facts.join('\n')});
    if (!m_details || m_details->text != details->text) {
        m_text->showText(details->text.left(shownSchemaCharacters),
                         details->changes.isEmpty() ? syntaxOf(schema.type) : CodeBox::Syntax::Diff);
    }
    m_details = *details;
    showLinks();
}

void SubjectPane::showLinks()
{
    std::vector<Link> links;
    if (m_details) {
        for (const SchemaReference& each : m_details->schema.references) {
            links.push_back({"Refers to", each.subject, QString("version %1, as %2").arg(each.version).arg(each.name),
                             each.version > 0 ? each.version : -1});
        }
        for (const SubjectVersion& each : m_details->referrers) {
            links.push_back({"Referred to by", each.subject, QString("version %1").arg(each.version), each.version});
        }
    }
    std::vector<SubjectUse> uses = m_usage ? m_usage->topics : std::vector<SubjectUse>();
    if (!m_usage && m_workspace.metadata().find(topicNamedBy(m_subject))) {
        uses.push_back({topicNamedBy(m_subject), true});
    }
    for (const SubjectUse& use : uses) {
        links.push_back({"Used by topic", use.topic, use.evidence()});
    }
    m_linkTable->setFixedHeight(
        std::clamp(static_cast<int>(links.size()), 2, 5) * m_linkTable->verticalHeader()->defaultSectionSize() + 2);
    m_links->setRows(std::move(links));
    if (!m_searching.running()) {
        m_findUsage->setText("Find topics that use this subject");
        m_usageNote->setText(m_usage ? m_usage->summary() : "");
    }
}

void SubjectPane::findUsage()
{
    if (m_searching.running()) {
        m_searching.cancel();
        showLinks();
        return;
    }
    m_findUsage->setText("Stop looking");
    m_searching.start([this, cluster = m_workspace.cluster(), registry = m_workspace.registry(),
                       subject = m_subject](const TaskContext& task) {
        const auto progress = [&](double share) {
            task.post([this, share] { m_usageNote->setText(QString("Looking, %1…").arg(format::percent(share))); });
        };
        task.post([this, usage = findSubjectUsage(*cluster, registry, subject, progress, task.stop())] {
            m_searching.cancel();
            m_usage = usage ? std::optional(*usage) : std::nullopt;
            showLinks();
            if (!usage) {
                m_problem->showError(usage.error(), Tone::Warning);
            }
        });
    });
}

} // namespace topicscope
