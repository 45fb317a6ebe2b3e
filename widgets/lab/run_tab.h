#pragma once

#include "models/lab/lab_run.h"
#include "models/tables/lab_tables.h"
#include "models/workspace/workspace.h"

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
    /// The workspace is null without a cluster.
    RunTab(ScenarioEditor& editor, Workspace* workspace);

    [[nodiscard]] const LabRun& results() const { return m_results; }
    /// Stops the run and forgets the results, which belong to another scenario.
    void reset();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void startOrStop();
    void start(const QString& topic);
    void finish(const Result<LabRun>& result);
    void foldForm(bool folded);
    void showPlan();
    void showResults(const LabRun& results);
    void showSelected();

    ScenarioEditor& m_editor;
    Workspace* m_workspace;
    RunForm* m_form;
    QPushButton* m_start;
    QLabel* m_plan;
    QPushButton* m_emulate;
    QPushButton* m_unfold;
    Banner* m_problem;
    RowTable<TrialRow>* m_trials;
    DataTable* m_table;
    QLabel* m_verdict;
    QLabel* m_routing;
    SpreadChart* m_chart;
    LabRun m_results;
    /// Whether Kafka's Java producer could run, when the tab was last shown.
    Result<> m_java;
    Task m_checkingJava;
    /// The trial that was selected automatically. The selection follows the running trial until the user picks another.
    QString m_followed;
    /// Null unless a run is in progress.
    QPointer<Job> m_job;
};

} // namespace topicscope
