#pragma once

#include "models/lab/lab_run.h"
#include "models/rates/cluster_monitor.h"
#include "models/tables/lab_tables.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace topicscope {

class Banner;
class DataTable;
class RunForm;
class ScenarioEditor;
class SpreadChart;

/// Runs real producers, and shows each trial's measurements and its observed spread beside the predicted one.
class RunTab : public QWidget {
    Q_OBJECT

public:
    /// The monitor is null without a cluster.
    RunTab(ScenarioEditor& editor, ClusterMonitor* monitor);

    [[nodiscard]] const LabRun& results() const { return m_results; }
    /// Stops the run and forgets the results, which belong to another scenario.
    void reset();

private:
    void startOrStop();
    void start(const QString& topic);
    void finish(const Result<LabRun>& result);
    void showPlan();
    void showResults(const LabRun& results);
    void showSelected();

    ScenarioEditor& m_editor;
    ClusterMonitor* m_monitor;
    RunForm* m_form;
    QPushButton* m_start;
    QLabel* m_plan;
    Banner* m_problem;
    RowTable<TrialRow>* m_trials;
    DataTable* m_table;
    QLabel* m_verdict;
    QLabel* m_routing;
    SpreadChart* m_chart;
    LabRun m_results;
    /// The table's selection moves with the running trial until the user picks another.
    QString m_followed;
    /// Present during a run. Stopping through it, unlike cancelling the task, still delivers the results.
    std::optional<std::stop_source> m_stop;
    Task m_task;
};

} // namespace topicscope
