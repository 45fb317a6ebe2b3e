#pragma once

#include "models/base/task.h"
#include "widgets/lab/analysis_tab.h"

class QLabel;
class QPlainTextEdit;

namespace topicscope {

class Banner;
class ScenarioEditor;
class SpreadChart;

/// The user's own partitioner, tried on the workload as it is typed.
class ScriptTab : public AnalysisTab {
    Q_OBJECT

public:
    explicit ScriptTab(ScenarioEditor& editor);

protected:
    void present(const std::shared_ptr<const Analysis>& analysis) override;

private:
    void showResult(const Result<std::shared_ptr<const Prediction>>& prediction);
    /// 0 marks none.
    void markLine(int line);

    QPlainTextEdit* m_source;
    Banner* m_problem;
    QLabel* m_spread;
    QLabel* m_order;
    SpreadChart* m_chart;
    Task m_task;
};

} // namespace topicscope
