#include "widgets/connections/sidebar.h"

#include "widgets/connections/pages.h"
#include "widgets/connections/topic_list.h"
#include "widgets/shared/controls.h"

#include <QButtonGroup>
#include <QGridLayout>
#include <QShortcut>

namespace topicscope {

Sidebar::Sidebar(Workspace& workspace, Favourites& favourites)
    : m_back(ui::button("← Back", "back", "quiet")), m_forward(ui::button("Forward →", "forward", "quiet")),
      m_pages(new QButtonGroup(this)), m_topics(new TopicList(workspace, favourites))
{
    setObjectName("sidebar");
    m_back->setAccessibleName("Back");
    m_back->setToolTip("Alt+←");
    m_forward->setAccessibleName("Forward");
    m_forward->setToolTip("Alt+→");
    // A button's own shortcut plays a click for 100 ms, and drops the presses that come meanwhile.
    connect(new QShortcut(QKeySequence("Alt+Left"), this), &QShortcut::activated, m_back, &QPushButton::click);
    connect(new QShortcut(QKeySequence("Alt+Right"), this), &QShortcut::activated, m_forward, &QPushButton::click);
    m_pages->setExclusive(false);
    QBoxLayout* navigation = ui::column({ui::row({m_back, {}, m_forward}), buildSections(workspace)});
    navigation->setSpacing(0);
    ui::fill(this, ui::column({navigation, {m_topics, 1}}), 8);

    connect(m_back, &QPushButton::clicked, this, [this] { emit historyStepChosen(-1); });
    connect(m_forward, &QPushButton::clicked, this, [this] { emit historyStepChosen(1); });
    connect(m_pages, &QButtonGroup::idClicked, this, [this](int id) { emit placeChosen({static_cast<PageId>(id)}); });
    connect(m_topics, &TopicList::topicChosen, this,
            [this](const QString& topic) { emit placeChosen({PageId::Topic, topic}); });
}

/// Two pages share a row, which leaves most of the height to the topics.
QLayout* Sidebar::buildSections(const Workspace& workspace)
{
    auto* grid = new QGridLayout;
    grid->setSpacing(1);
    QString section;
    int cell = 0;
    int numbered = 0;
    for (const PageKind& kind : pageKinds()) {
        if (!kind.section || !kind.available(workspace)) {
            continue;
        }
        if (std::exchange(section, kind.section) != kind.section) {
            cell += cell % 2;
            grid->addWidget(ui::mutedLabel(section, "section"), cell / 2, 0, 1, 2);
            cell += 2;
        }
        QPushButton* button = ui::button(titleOf(kind, workspace.dialect()), QString("page:") + kind.key, "nav");
        button->setIcon(ui::icon(kind.icon));
        button->setProperty("iconName", kind.icon);
        button->setCheckable(true);
        button->setShortcut(QKeySequence(kind.shortcut ? kind.shortcut : QString("Ctrl+%1").arg(++numbered % 10)));
        button->setToolTip(QString("%1 (%2)").arg(kind.purpose, button->shortcut().toString(QKeySequence::NativeText)));
        m_pages->addButton(button, static_cast<int>(kind.id));
        grid->addWidget(button, cell / 2, cell % 2);
        ++cell;
    }
    return grid;
}

void Sidebar::mark(const Place& place, const PlaceHistory& history)
{
    m_back->setEnabled(history.canMove(-1));
    m_forward->setEnabled(history.canMove(1));
    for (QAbstractButton* button : m_pages->buttons()) {
        button->setChecked(m_pages->id(button) == static_cast<int>(place.page));
    }
    m_topics->mark(place.page == PageId::Topic ? place.subject : QString());
}

void Sidebar::setInternalShown(bool shown)
{
    m_topics->setInternalShown(shown);
}

} // namespace topicscope
