#include "widgets/shared/live_page.h"

namespace topicscope {

LivePage::LivePage(Workspace& workspace) : m_workspace(workspace)
{
    connect(&workspace, &Workspace::outageChanged, this, &LivePage::refreshIfShown);
}

void LivePage::follow(std::initializer_list<Poller*> pollers)
{
    for (Poller* poller : pollers) {
        m_followed.append(poller);
        connect(poller, &Poller::updated, this, &LivePage::refreshIfShown);
        connect(poller, &Poller::aged, this, &LivePage::refreshIfShown);
    }
}

void LivePage::refreshIfShown()
{
    if (isVisible() && !window()->isMinimized()) {
        refresh();
    }
}

void LivePage::showEvent(QShowEvent* /*event*/)
{
    setViewing(true);
    refresh();
}

void LivePage::hideEvent(QHideEvent* /*event*/)
{
    setViewing(false);
}

void LivePage::setViewing(bool viewing)
{
    if (std::exchange(m_viewing, viewing) == viewing) {
        return;
    }
    for (Poller* poller : std::as_const(m_followed)) {
        if (poller && viewing) {
            poller->addViewer();
        } else if (poller) {
            poller->removeViewer();
        }
    }
}

} // namespace topicscope
