#include "widgets/groups/group_browser.h"

#include "models/tables/column_position.h"
#include "widgets/admin/bulk_dialogs.h"
#include "widgets/groups/group_pane.h"
#include "widgets/problems/report_actions.h"
#include "widgets/shared/age_label.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"

#include <QHeaderView>
#include <QScrollBar>
#include <QSplitter>

namespace topicscope {

GroupBrowser::GroupBrowser(Workspace& workspace, bool allTopics)
    : LivePage(workspace), m_groups(workspace.groups()), m_count(ui::mutedLabel()),
      m_listAge(new AgeLabel("listAge", "Listed")), m_problem(new Banner("groupsProblem", false)),
      m_messages(new Banner("groupsBanner")), m_rows(new RowTable(groupColumns(allTopics, workspace.dialect()))),
      m_table(new DataTable("groups", workspace.dialect().text(Phrase::GroupsHeading), m_rows)),
      m_pane(new GroupPane(workspace)), m_splitter(new QSplitter(Qt::Vertical))
{
    follow({&m_groups, &m_groups.listing()});
    m_splitter->setHandleWidth(ui::gap);
    m_splitter->setChildrenCollapsible(false);
    m_splitter->addWidget(m_table);
    m_splitter->addWidget(m_pane);
    connect(m_splitter, &QSplitter::splitterMoved, this, [this] { m_dividedByUser = true; });
    QBoxLayout* content = ui::column({m_problem, m_messages, {m_splitter, 1}});
    ui::fill(this, content);
    if (allTopics) {
        QLineEdit* filter = m_table->addFilterBox("groupFilter", workspace.dialect().text(Phrase::GroupFilterHint));
        QPushButton* transactions = ui::button("Transactions", "showTransactions");
        content->insertLayout(
            0,
            ui::row({ui::heading(m_table->accessibleName(), 1.4), m_count, m_listAge, {}, {filter, 1}, transactions}));
        transactions->setVisible(workspace.cluster()->transactions() != nullptr);
        connect(transactions, &QPushButton::clicked, this, &GroupBrowser::transactionsRequested);
    } else {
        m_count->setParent(this);
        m_count->hide();
        content->insertWidget(0, m_listAge);
        content->setContentsMargins(0, ui::gap, 0, 0);
    }
    m_pane->hide();
    addReportActions(m_table, workspace, m_messages, [this] {
        return ReportRequest{.group = m_table->selectedKey(),
                             .fromMs = Clock::epochMs() - m_pane->chartSeconds() * 1000LL,
                             .toMs = Clock::epochMs()};
    });

    connect(m_table->verticalScrollBar(), &QScrollBar::valueChanged, this, &GroupBrowser::askForRows);
    connect(m_table, &DataTable::filtered, this, &GroupBrowser::refresh);
    connect(m_table, &DataTable::selectedKeyChanged, this, &GroupBrowser::showSelected);
    connect(m_pane, &GroupPane::partitionChosen, this, &GroupBrowser::partitionChosen);
    connect(m_pane, &GroupPane::deletionRequested, this,
            [this, &workspace] { dialogs::deleteGroups(workspace, m_table->selectedKeys(), m_messages); });
    connect(m_pane, &GroupPane::clearingRequested, this, [this, &workspace](const QString& topic) {
        if (workspace.cluster()->topicUpkeep()) {
            dialogs::clearBacklogs(workspace, m_table->selectedKeys(), m_messages);
        } else {
            dialogs::deleteCommits(workspace, m_table->selectedKeys(), topic, m_messages);
        }
    });
}

void GroupBrowser::setTopic(const QString& topic)
{
    m_topic = topic;
    m_messages->hide();
    m_table->clearFilter();
    m_table->clearSelection();
    if (isVisible()) {
        refresh();
    }
}

void GroupBrowser::showGroup(const QString& name)
{
    m_awaited = name;
    if (!m_rows->find(name)) {
        m_table->clearFilter();
    }
    if (isVisible()) {
        refresh();
    }
}

void GroupBrowser::showMembers(bool members)
{
    m_pane->showMembers(members);
}

QString GroupBrowser::selectedGroup() const
{
    return m_awaited.isEmpty() ? m_table->selectedKey() : m_awaited;
}

void GroupBrowser::refresh()
{
    std::vector<GroupRow> rows = groupRows(m_groups, m_topic);
    // The names need the room more than a column that says "classic" in every row.
    if (const auto column = columnPosition(workspace().dialect(), TableKind::Groups, Field::Protocol)) {
        m_table->hideForRoom(*column, std::ranges::all_of(rows, [](const GroupRow& row) {
            return row.protocol.isEmpty() || row.protocol == "classic";
        }));
    }
    // In a small window, two long names would both be cut. The pane lists the selected group's topics.
    if (const auto column = columnPosition(workspace().dialect(), TableKind::Groups, Field::Topic);
        column && m_topic.isEmpty()) {
        const bool small = window()->width() < fontMetrics().horizontalAdvance('0') * 210;
        const auto longNames = std::ranges::count_if(rows, [](const GroupRow& row) {
            const QString& name = row.kind == GroupKind::Subscription ? row.localName : row.name;
            return name.size() > 40 && shortName(row.topics.value(0)).size() > 30;
        });
        m_table->hideForRoom(*column, small && 2 * longNames > std::ssize(rows));
    }
    m_rows->setRows(std::move(rows));
    const auto all = std::ssize(m_groups.groups());
    const int shown = m_rows->rowCount();
    const QString count = shown == all ? format::count(all) : format::count(shown) + " of " + format::count(all);
    m_count->setText(m_groups.listed() ? count : QString());
    m_listAge->showAge(m_groups.listing().age());
    const Dialect& dialect = workspace().dialect();
    if (!m_groups.listed()) {
        m_table->setEmptyText(m_groups.problem() ? dialect.text(Phrase::GroupsNotListed) : "Loading…");
    } else if (m_topic.isEmpty()) {
        m_table->setEmptyText(dialect.text(Phrase::NoGroups));
    } else {
        m_table->setEmptyText(
            dialect.text(m_groups.unreadCount() > 0 ? Phrase::SearchingGroups : Phrase::NoGroupOnTopic));
    }
    if (const auto& problem = m_groups.problem(); problem && !workspace().outageExplains(*problem)) {
        m_problem->showError(*problem, Tone::Warning);
    } else {
        m_problem->hide();
    }
    if (m_groups.listed() && !m_awaited.isEmpty()) {
        m_table->selectKey(std::exchange(m_awaited, {}));
    }
    if (m_table->selectedKey().isEmpty() && shown > 0) {
        m_table->selectKey(m_rows->row(0).key());
    }
    showSelected();
    divideHeight();
}

/// The list takes what its rows need, up to half of the page.
void GroupBrowser::divideHeight()
{
    if (!m_dividedByUser) {
        const int rows = std::max(m_rows->rowCount(), 2) * m_table->verticalHeader()->defaultSectionSize();
        const int list = std::min(m_table->horizontalHeader()->height() + rows + 4, m_splitter->height() / 2);
        m_splitter->setSizes({list, m_splitter->height() - m_splitter->handleWidth() - list});
    }
}

void GroupBrowser::showSelected()
{
    const WatchedGroup* group = m_groups.find(m_table->selectedKey());
    m_pane->setVisible(group != nullptr);
    if (group) {
        m_pane->showGroup(*group, m_topic);
        m_pane->setSelection(m_table->selectedKeys());
    }
    if (isVisible() && !window()->isMinimized()) {
        askForRows();
    }
}

void GroupBrowser::askForRows()
{
    const int bottom = m_table->rowAt(m_table->viewport()->height() - 1);
    QStringList onScreen;
    for (int row = std::max(m_table->rowAt(0), 0); row < (bottom < 0 ? m_rows->rowCount() : bottom + 1); ++row) {
        onScreen.append(m_rows->row(row).name);
    }
    m_groups.setOnScreen(onScreen, m_table->selectedKey());
}

} // namespace topicscope
