#pragma once

#include "models/lab/analysis.h"
#include "models/workspace/workspace.h"
#include "widgets/lab/scenario_editor.h"

#include <QTimer>
#include <QWidget>

class QMenu;
class QProgressBar;
class QTabWidget;

namespace topicscope {

class AnalysisTab;
class Banner;
struct Diagnosis;
struct ProducerCensus;
class RekeyTab;
struct SampledProducer;
struct SampleRequest;
class RunTab;
class WorkloadForm;

/// The partitioner lab: one scenario, predicted afresh as it is edited, seen through several tabs.
class LabPage : public QWidget {
    Q_OBJECT

public:
    /// Without a workspace, everything but running and sampling works.
    explicit LabPage(Workspace* workspace);

    /// Uses the topic's partition count, and offers the topic for sampling.
    void useTopic(const Topic& topic);
    /// Reads the diagnosed records again, with their values, and compares the detected partitioners with those already
    /// chosen. `tab` is one of labTabNames.
    void useSample(const Diagnosis& diagnosis, const SampleRequest& request, const QString& tab);
    /// Takes over a producer's settings, with its topic's records as the workload.
    void useProducer(const SampledProducer& producer, const ProducerCensus& census, const SampleRequest& request);
    /// Returns the custom partitioner's script. Fails if the user has not yet allowed the script to run.
    Result<Script> script();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void addTabs();
    void showTab(const QString& name);
    QWidget* buildOldSettingsNote();
    QMenu* buildExamples();
    QMenu* buildExports();
    void open(const QString& path);
    /// Adopts the scenario, after asking if that would discard typed text.
    void offer(const Result<Scenario>& scenario, const QString& path);
    void adopt(const Scenario& opened, const QString& path);
    void save(const QString& path);
    void scheduleAnalysis();
    void analyseNow();
    void present(const Result<Analysis>& analysis);

    ScenarioEditor m_editor;
    Banner* m_messages;
    Banner* m_notes;
    Banner* m_problem;
    QProgressBar* m_busy;
    WorkloadForm* m_form;
    QTabWidget* m_tabs;
    RunTab* m_run;
    RekeyTab* m_rekey;
    std::vector<AnalysisTab*> m_analysisTabs;
    QString m_path = "scenario.json";
    /// The script and the pasted keys as last opened or saved.
    QStringList m_keptText;
    /// The last analysed scenario, without the fields that do not affect a prediction.
    std::optional<Scenario> m_analysed;
    std::shared_ptr<const Analysis> m_analysis;
    QTimer m_pause;
    QTimer m_slow;
    Task m_task;
    Task m_opening;
    Task m_saving;
};

} // namespace topicscope
