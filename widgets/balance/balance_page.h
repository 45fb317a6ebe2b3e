#pragma once

#include "models/balance/planner.h"
#include "widgets/shared/live_page.h"

class QTabWidget;

namespace topicscope {

class PlanTab;

/// Planning moves, and watching them.
class BalancePage : public LivePage {
public:
    explicit BalancePage(Workspace& workspace);

    void planFor(const Goal& goal);
    void showMoves();

protected:
    void refresh() override;

private:
    QTabWidget* m_tabs;
    PlanTab* m_plan;
};

} // namespace topicscope
