#include "widgets/connections/sidebar.h"

#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"

#include <QButtonGroup>

namespace topicscope {

Sidebar::Sidebar(ClusterMonitor& monitor, const QStringList& pages)
    : LivePage(monitor), m_pages(new QButtonGroup(this)),
      m_topics(new RowTable(compactTopicColumns(monitor.history()))),
      m_list(new DataTable("sidebarTopics", "Topics", m_topics))
{
    QBoxLayout* buttons = ui::column({});
    buttons->setSpacing(2);
    m_pages->setExclusive(false);
    for (const QString& page : pages) {
        QPushButton* button = ui::button(page, "page:" + page, "nav");
        button->setCheckable(true);
        button->setShortcut(QKeySequence(QString("Ctrl+%1").arg(buttons->count() + 1)));
        button->setToolTip(button->shortcut().toString(QKeySequence::NativeText));
        m_pages->addButton(button, buttons->count());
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
    connect(m_pages, &QButtonGroup::idClicked, this, &Sidebar::pageChosen);
    connect(m_list, &DataTable::filtered, this, &Sidebar::restoreMark);
    connect(m_list, &DataTable::selectedKeyChanged, this, [this](const QString& topic) {
        if (!topic.isEmpty() && topic != m_marked) {
            emit topicChosen(topic);
        }
    });
}

void Sidebar::markPage(int page)
{
    for (QAbstractButton* button : m_pages->buttons()) {
        button->setChecked(m_pages->id(button) == page);
    }
    if (page >= 0) {
        m_marked.clear();
        m_list->clearSelection();
    }
}

void Sidebar::markTopic(const QString& topic)
{
    markPage(-1);
    m_marked = topic;
    m_list->selectKey(topic);
}

void Sidebar::setInternalShown(bool shown)
{
    m_topics->setFilter(topicFilter(shown));
    restoreMark();
}

void Sidebar::refresh()
{
    m_topics->setRows(topicRows(monitor().metadata(), monitor().history().current()));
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
