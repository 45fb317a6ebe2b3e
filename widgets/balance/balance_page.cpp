#include "widgets/balance/balance_page.h"

#include "widgets/balance/election_dialog.h"
#include "widgets/balance/moves_tab.h"
#include "widgets/balance/plan_tab.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"

#include <QTabWidget>

namespace topicscope {

BalancePage::BalancePage(Workspace& workspace)
    : LivePage(workspace), m_tabs(new QTabWidget), m_plan(new PlanTab(workspace))
{
    follow({&workspace.metadataPoller(), &workspace.rebalancer()});
    auto* messages = new Banner("balanceBanner");
    QPushButton* open = ui::button("Open a plan…", "openPlan");
    QPushButton* elect = ui::button("Elect preferred leaders…", "electAll");
    m_tabs->setObjectName("balanceTabs");
    m_tabs->addTab(m_plan, "Plan");
    auto* moves = new MovesTab(workspace);
    m_tabs->addTab(moves, "Moves under way");
    ui::fill(this, ui::column({ui::row({ui::heading("Balance", 1.4), {}, open, elect}), messages, {m_tabs, 1}}));
    layout()->setSpacing(2);

    connect(m_plan, &PlanTab::started, this, &BalancePage::showMoves);
    connect(moves, &MovesTab::rollbackRequested, this, [this](const Plan& rollback) {
        m_tabs->setCurrentWidget(m_plan);
        m_plan->review([rollback] { return rollback; }, "This is the rollback of the last job.");
    });
    connect(open, &QPushButton::clicked, this, [this] {
        m_tabs->setCurrentWidget(m_plan);
        m_plan->openFile();
    });
    connect(elect, &QPushButton::clicked, this,
            [this, messages] { askToElectLeaders(this, this->workspace(), messages); });
}

void BalancePage::planFor(const Goal& goal)
{
    m_tabs->setCurrentWidget(m_plan);
    m_plan->planFor(goal);
}

void BalancePage::showMoves()
{
    m_tabs->setCurrentIndex(1);
}

void BalancePage::refresh()
{
    const bool moving = std::ranges::any_of(workspace().metadata().topics, [](const Topic& topic) {
        return std::ranges::any_of(topic.partitions, &Partition::moving);
    });
    m_tabs->setTabText(1, moving || workspace().rebalancer().active() ? "● Moves under way" : "Moves under way");
}

} // namespace topicscope
