#pragma once

#include "models/tables/balance_tables.h"
#include "widgets/shared/live_page.h"

class QLabel;
class QLineEdit;
class QProgressBar;
class QPushButton;

namespace topicscope {

class Banner;
class DataTable;

/// The moves under way, whoever began them, and the controls of this connection's job.
class MovesTab : public LivePage {
    Q_OBJECT

public:
    explicit MovesTab(Workspace& workspace);

signals:
    void rollbackRequested(const topicscope::Plan& plan);

protected:
    void refresh() override;

private:
    QWidget* buildControls();
    QWidget* buildRecovery();
    void showJob();
    void applyThrottle();
    void saveRollback();
    /// Asks, and then calls `act`.
    void confirm(const QString& title, const QString& action, const QString& effect, void (Rebalancer::*act)());

    Banner* m_found;
    Banner* m_outcome;
    Banner* m_messages;
    QLabel* m_state;
    QProgressBar* m_progress;
    QLineEdit* m_throttle;
    QPushButton* m_pause;
    QPushButton* m_resume;
    QPushButton* m_tidy;
    QPushButton* m_forget;
    QPushButton* m_saveRollback;
    QPushButton* m_rollBack;
    RowTable<MoveRow>* m_moves;
    DataTable* m_table;
    QWidget* m_controls;
    QWidget* m_recovery;
    std::shared_ptr<const Plan> m_shownPlan;
    int m_shownJob = 0;
    /// The throttle that the user has applied and the job has not taken yet, or 0.
    std::int64_t m_appliedThrottle = 0;
};

} // namespace topicscope
