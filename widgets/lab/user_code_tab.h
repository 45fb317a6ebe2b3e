#pragma once

#include "widgets/lab/analysis_tab.h"

#include <QLabel>
#include <QPushButton>

namespace topicscope {

class Banner;
class ScenarioEditor;
class SpreadChart;

/// A tab for the user's own partitioner, with the spread that it gives the workload.
class UserCodeTab : public AnalysisTab {
public:
    /// Clears only the results, since the user may be typing code.
    void markOutdated() override;

protected:
    /// `name` starts the names of the widgets.
    UserCodeTab(ScenarioEditor& editor, const QString& partitionerId, const QString& name);

    /// The templates for values and headers. They are hidden while the workload has real records.
    QWidget* buildTemplates();
    /// The problem's banner above the chart, which has `allow` among its buttons.
    QLayout* buildResults(QPushButton* allow);
    void present(const std::shared_ptr<const Analysis>& analysis) override;
    /// Returns the error as the banner should show it. `error` is absent after a success.
    virtual std::optional<Error> noteOutcome(const std::optional<Error>& error) = 0;

private:
    void showResult(const Result<std::shared_ptr<const Prediction>>& prediction);

    ScenarioEditor& m_editor;
    QString m_partitionerId;
    QString m_name;
    Banner* m_problem;
    QLabel* m_spread;
    QLabel* m_order;
    SpreadChart* m_chart;
    Task m_predicting;
};

} // namespace topicscope
