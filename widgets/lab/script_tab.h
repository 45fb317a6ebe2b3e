#pragma once

#include "models/base/task.h"
#include "widgets/lab/analysis_tab.h"

class QLabel;
class QPlainTextEdit;

namespace topicscope {

class Banner;
class ScenarioEditor;
class SpreadChart;

/// An editor for the user's own partitioner, which is run on the workload as the user types.
class ScriptTab : public AnalysisTab {
    Q_OBJECT

public:
    explicit ScriptTab(ScenarioEditor& editor);

protected:
    void present(const std::shared_ptr<const Analysis>& analysis) override;

private:
    void showResult(const Result<std::shared_ptr<const Prediction>>& prediction);
    /// Line 0 clears the mark.
    void markLine(int line);

    QPlainTextEdit* m_source;
    Banner* m_problem;
    QLabel* m_spread;
    QLabel* m_order;
    SpreadChart* m_chart;
    Task m_task;
};

} // namespace topicscope
