#include "widgets/connections/sidebar.h"

#include "widgets/connections/pages.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"

#include <QButtonGroup>
#include <QShortcut>

namespace topicscope {

Sidebar::Sidebar(Workspace& workspace)
    : LivePage(workspace), m_back(ui::button("← Back", "back", "quiet")),
      m_forward(ui::button("Forward →", "forward", "quiet")), m_pages(new QButtonGroup(this)),
      m_topics(new RowTable(compactTopicColumns(workspace.rates().history()))),
      m_list(new DataTable("sidebarTopics", "Topics", m_topics))
{
    follow({&workspace.metadataPoller(), &workspace.rates()});
    m_back->setAccessibleName("Back");
    m_back->setToolTip("Alt+←");
    m_forward->setAccessibleName("Forward");
    m_forward->setToolTip("Alt+→");
    // A button's own shortcut plays a click for 100 ms, and drops the presses that come meanwhile.
    connect(new QShortcut(QKeySequence("Alt+Left"), this), &QShortcut::activated, m_back, &QPushButton::click);
    connect(new QShortcut(QKeySequence("Alt+Right"), this), &QShortcut::activated, m_forward, &QPushButton::click);
    QBoxLayout* buttons = ui::column({ui::row({m_back, {}, m_forward})});
    buttons->setSpacing(2);
    m_pages->setExclusive(false);
    int numbered = 0;
    for (const PageKind& kind : pageKinds()) {
        if (!kind.title || !kind.available(workspace)) {
            continue;
        }
        QPushButton* button = ui::button(kind.title(workspace.dialect()), QString("page:") + kind.key, "nav");
        button->setIcon(QIcon(QString(":/icons/%1.svg").arg(kind.icon)));
        button->setCheckable(true);
        button->setShortcut(QKeySequence(kind.shortcut ? kind.shortcut : QString("Ctrl+%1").arg(++numbered % 10)));
        button->setToolTip(button->shortcut().toString(QKeySequence::NativeText));
        m_pages->addButton(button, static_cast<int>(kind.id));
        buttons->addWidget(button);
    }
    m_list->showAsList();
    m_list->setEmptyText("No topics yet.");

    auto* frame = new QFrame;
    frame->setObjectName("sidebar");
    ui::fill(frame, ui::column({buttons, m_list->addFilterBox("sidebarFilter", "Filter topics"), {m_list, 1}}), 8);
    ui::fill(this, ui::row({frame}), 0);
    setFixedWidth(fontMetrics().horizontalAdvance('0') * 27);

    setInternalShown(false);
    connect(m_back, &QPushButton::clicked, this, [this] { emit historyStepChosen(-1); });
    connect(m_forward, &QPushButton::clicked, this, [this] { emit historyStepChosen(1); });
    connect(m_pages, &QButtonGroup::idClicked, this, [this](int id) { emit placeChosen({static_cast<PageId>(id)}); });
    connect(m_list, &DataTable::filtered, this, &Sidebar::restoreMark);
    connect(m_list, &DataTable::selectedKeyChanged, this, [this](const QString& topic) {
        if (!topic.isEmpty() && topic != m_marked) {
            emit placeChosen({PageId::Topic, topic});
        }
    });
}

void Sidebar::mark(const Place& place, const PlaceHistory& history)
{
    m_back->setEnabled(history.canMove(-1));
    m_forward->setEnabled(history.canMove(1));
    for (QAbstractButton* button : m_pages->buttons()) {
        button->setChecked(m_pages->id(button) == static_cast<int>(place.page));
    }
    m_marked = place.page == PageId::Topic ? place.subject : QString();
    if (m_list->selectedKey() != m_marked) {
        m_list->clearSelection();
        restoreMark();
    }
}

void Sidebar::setInternalShown(bool shown)
{
    m_topics->setFilter(topicFilter(shown));
    restoreMark();
}

void Sidebar::refresh()
{
    m_topics->setRows(topicRows(workspace().metadata(), workspace().rates()));
    restoreMark();
}

/// The open topic's row may appear later than its page.
void Sidebar::restoreMark()
{
    if (!m_marked.isEmpty() && m_list->selectedKey().isEmpty()) {
        m_list->selectKey(m_marked);
    }
}

} // namespace topicscope
