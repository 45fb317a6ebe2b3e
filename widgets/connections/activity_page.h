#pragma once

#include "models/tables/activity_tables.h"
#include "widgets/shared/live_page.h"

class QCheckBox;
class QLabel;
class QPushButton;

namespace topicscope {

class Banner;
class DataTable;

/// This connection's jobs, above the changes that this user has made from the window or the command line.
class ActivityPage : public LivePage {
public:
    explicit ActivityPage(Workspace& workspace);

protected:
    void refresh() override;

private:
    QWidget* buildJobs();
    void showJobs();
    void showChanges();
    void showValues();
    [[nodiscard]] Job* selectedJob() const;

    RowTable<JobRow>* m_jobs;
    DataTable* m_jobTable;
    QPushButton* m_stop;
    QWidget* m_jobPanel;
    QCheckBox* m_everyCluster;
    Banner* m_logProblem;
    RowTable<Activity>* m_changes;
    DataTable* m_changeTable;
    QLabel* m_selectedChange;
    RowTable<ValueRow>* m_values;
    DataTable* m_valueTable;
};

} // namespace topicscope
