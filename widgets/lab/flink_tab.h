#pragma once

#include "widgets/lab/analysis_tab.h"

class QLabel;

namespace topicscope {

class Banner;
class FlowDiagram;
class ScenarioEditor;
class StatTile;

/// What a Flink Kafka sink does with the workload.
class FlinkTab : public AnalysisTab {
    Q_OBJECT

public:
    explicit FlinkTab(ScenarioEditor& editor);

protected:
    void present(const std::shared_ptr<const Analysis>& analysis) override;

private:
    void clearFlows();
    void showFlows(const Result<FlinkFlows>& flows, const FlinkSink& sink);

    /// As the user has set it, which may be ahead of the analysis.
    const FlinkSink& m_sink;
    StatTile* m_idle;
    StatTile* m_skew;
    StatTile* m_connections;
    StatTile* m_unseen;
    QLabel* m_order;
    QLabel* m_note;
    Banner* m_problem;
    FlowDiagram* m_diagram;
    QString m_shownPartitioner;
};

} // namespace topicscope
