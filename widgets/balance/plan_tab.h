#pragma once

#include "models/balance/planner.h"
#include "widgets/shared/live_page.h"

class QLabel;
class QLineEdit;
class QPushButton;

namespace topicscope {

class Banner;
class GoalForm;
class PlanView;

/// From a goal or a file to a previewed plan, which can be saved or started.
class PlanTab : public LivePage {
    Q_OBJECT

public:
    explicit PlanTab(Workspace& workspace);

    /// Fills in the form, and previews the goal unless it needs more from the user.
    void planFor(const Goal& goal);
    void openFile();
    /// Checks and previews a plan that was made earlier. `load` runs on a worker, and `origin` is a sentence.
    void review(const std::function<Result<Plan>()>& load, const QString& origin);

signals:
    void started();

protected:
    void refresh() override;

private:
    /// Makes or checks a plan. Runs on a worker thread, and may read more into the snapshot.
    using Planning = std::function<Result<Plan>(Cluster&, Snapshot&, const std::stop_token&)>;

    void preview();
    void plan(const Planning& planning);
    void discard();
    void showCost();
    void save();
    void askToStart();

    GoalForm* m_form;
    Banner* m_notes;
    Banner* m_messages;
    QLabel* m_placeholder;
    PlanView* m_view;
    QLabel* m_cost;
    QLineEdit* m_throttle;
    QPushButton* m_save;
    QPushButton* m_start;
    QWidget* m_preview = nullptr;
    /// Planning that waits for the first sizes.
    Planning m_waiting;
    Task m_planning;
};

} // namespace topicscope
