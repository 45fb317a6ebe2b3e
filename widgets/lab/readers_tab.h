#pragma once

#include "models/tables/lab_tables.h"
#include "widgets/lab/analysis_tab.h"

class QLabel;

namespace topicscope {

class DataTable;
class ScenarioEditor;
class SpreadChart;

/// How the predicted records are shared out among consumers or subtasks.
class ReadersTab : public AnalysisTab {
    Q_OBJECT

public:
    explicit ReadersTab(ScenarioEditor& editor);

protected:
    void present(const std::shared_ptr<const Analysis>& analysis) override;

private:
    QLabel* m_summary;
    QLabel* m_note;
    SpreadChart* m_chart;
    RowTable<ReaderRow>* m_readers;
    DataTable* m_table;
};

} // namespace topicscope
