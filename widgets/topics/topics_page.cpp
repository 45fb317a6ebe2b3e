#include "widgets/topics/topics_page.h"

#include "models/tables/column_position.h"
#include "models/tables/disk_cells.h"
#include "widgets/admin/bulk_dialogs.h"
#include "widgets/shared/age_label.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"
#include "widgets/topics/topic_dialogs.h"

#include <QCheckBox>
#include <QComboBox>

namespace topicscope {

TopicsPage::TopicsPage(Workspace& workspace)
    : LivePage(workspace), m_topics(new RowTable(topicColumns(workspace.rates().history(), workspace.dialect()))),
      m_table(new DataTable("topics", "Topics", m_topics)),
      m_filter(m_table->addFilterBox("topicFilter", "Filter by name or health")),
      m_internal(new QCheckBox("Show internal topics")), m_namespace(ui::comboBox("namespace")),
      m_count(ui::mutedLabel()), m_banner(new Banner("topicsBanner")), m_sizeNote(ui::note({}, "sizeNote")),
      m_sizesAge(new AgeLabel("sizesAge", "Sizes read"))
{
    follow({&workspace.metadataPoller(), &workspace.rates(), &workspace.storage(), &workspace.lastWrites()});
    m_internal->setObjectName("showInternal");
    QPushButton* create = ui::button("Create topic…", "createTopic", "primary");
    create->setEnabled(workspace.cluster()->topicAdmin() != nullptr);
    ui::fill(
        this,
        ui::column({ui::row({ui::heading("Topics", 1.4), m_count, {}, m_internal, m_namespace, {m_filter, 1}, create}),
                    buildTools(),
                    m_banner,
                    {m_table, 1},
                    m_sizeNote,
                    m_sizesAge}));

    m_table->setEmptyText("No topics yet. Create one to begin.");
    m_namespace->setAccessibleName("Namespace");
    m_namespace->setMinimumContentsLength(18);
    m_namespace->setVisible(workspace.cluster()->namespaces() != nullptr);
    m_namespace->addItem("All namespaces");
    applyFilter();
    connect(m_table, &DataTable::filtered, this, &TopicsPage::describeRows);
    connect(m_namespace, &QComboBox::currentIndexChanged, this, &TopicsPage::applyFilter);

    connect(m_internal, &QCheckBox::toggled, this, &TopicsPage::applyFilter);
    connect(m_internal, &QCheckBox::toggled, this, &TopicsPage::internalShownChanged);
    connect(m_table, &DataTable::keyActivated, this, &TopicsPage::topicChosen);
    connect(create, &QPushButton::clicked, this, &TopicsPage::createTopic);
}

QLayout* TopicsPage::buildTools()
{
    Cluster& cluster = *workspace().cluster();
    QBoxLayout* tools = ui::row({});
    const auto offer = [&](bool possible, const QString& text, const QString& name, auto open,
                           const std::function<bool()>& applies = {}) {
        if (possible) {
            tools->addWidget(m_table->addSelectionButton(
                text, name, [this, open] { open(workspace(), m_table->selectedKeys(), m_banner); }, applies));
        }
    };
    const bool configurable = cluster.configEditor(Scope::Topic) != nullptr;
    offer(configurable, cluster.namespaces() ? "Change a policy…" : "Change a config…", "changeConfigs",
          [](Workspace& open, const QStringList& topics, Banner* messages) {
              dialogs::changeConfigs(open, Scope::Topic, topics, messages);
          });
    offer(
        configurable && cluster.topicAdmin(), "Clone…", "cloneTopic",
        [](Workspace& open, const QStringList& topics, Banner* messages) {
            dialogs::cloneTopic(open, topics.front(), messages);
        },
        [this] { return m_table->selectionModel()->selectedRows().size() == 1; });
    offer(cluster.topicUpkeep() != nullptr, "Unload…", "unloadTopics", dialogs::unloadTopics);
    offer(cluster.recordDeletion() != nullptr, "Empty…", "emptyTopics", dialogs::emptyTopics);
    offer(cluster.topicAdmin() != nullptr, "Delete…", "deleteTopics", dialogs::deleteTopics);
    tools->addStretch();
    if (configurable) {
        QPushButton* compare = ui::button("Compare", "compare");
        compare->setToolTip("Compares two selected topics, or this cluster and another open cluster.");
        tools->addWidget(compare);
        connect(compare, &QPushButton::clicked, this,
                [this] { emit comparisonRequested(m_table->selectedKeys().mid(0, 2)); });
    }
    if (cluster.topicConfigEditor() && cluster.groups()) {
        QPushButton* cleanUp = ui::button("Find unused", "findUnused");
        cleanUp->setToolTip("Lists the topics and groups that seem to be unused.");
        tools->addWidget(cleanUp);
        connect(cleanUp, &QPushButton::clicked, this, &TopicsPage::cleanupRequested);
    }
    return tools;
}

void TopicsPage::createTopic()
{
    m_banner->hide();
    dialogs::createTopic(this, workspace(), chosenNamespace(), [this](const QString& name) { emit topicChosen(name); });
}

void TopicsPage::announce(const QString& message)
{
    m_banner->showMessage(Tone::Good, message);
}

void TopicsPage::rankBy(Field field)
{
    m_filter->clear();
    m_namespace->setCurrentIndex(0);
    m_table->sortByColumn(columnPosition(workspace().dialect(), TableKind::Topics, field).value_or(-1),
                          Qt::DescendingOrder);
    m_table->scrollToTop();
}

void TopicsPage::showNamespace(const QString& name)
{
    listNamespaces();
    if (name != chosenNamespace()) {
        m_filter->clear();
        m_namespace->setCurrentIndex(std::max(m_namespace->findText(name), 0));
    }
}

QString TopicsPage::chosenNamespace() const
{
    return m_namespace->currentIndex() > 0 ? m_namespace->currentText() : QString();
}

void TopicsPage::listNamespaces()
{
    if (const QStringList& names = workspace().metadata().namespaces; std::exchange(m_listed, names) != names) {
        const QString chosen = m_namespace->currentText();
        const QString all = m_namespace->itemText(0);
        m_namespace->clear();
        m_namespace->addItems(QStringList(all) + names);
        m_namespace->setCurrentText(chosen);
    }
}

void TopicsPage::applyFilter()
{
    m_topics->setFilter(topicFilter(m_internal->isChecked(), chosenNamespace()));
    describeRows();
}

void TopicsPage::refresh()
{
    listNamespaces();
    m_topics->setRows(detailedTopicRows(workspace()));
    const QString note = refusalNote(*workspace().storage().storage());
    m_sizeNote->setText(note);
    m_sizeNote->setVisible(!note.isEmpty());
    m_sizesAge->showAge(workspace().storage().age());
    describeRows();
}

void TopicsPage::describeRows()
{
    const auto all = std::ssize(workspace().metadata().topics);
    const int shown = m_topics->rowCount();
    m_count->setText(shown == all ? format::count(all) : format::count(shown) + " of " + format::count(all));
}

} // namespace topicscope
