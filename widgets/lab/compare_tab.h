#pragma once

#include "models/tables/lab_tables.h"
#include "widgets/lab/analysis_tab.h"

class QGridLayout;
class QLabel;
class QMenu;

namespace topicscope {

class DataTable;
class MatchPanel;
class PartitionerCard;
class ScenarioEditor;

/// Partitioners side by side, the pairs that disagree, and what would make them agree.
class CompareTab : public AnalysisTab {
    Q_OBJECT

public:
    explicit CompareTab(ScenarioEditor& editor);

protected:
    void present(const std::shared_ptr<const Analysis>& analysis) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    QMenu* buildMenu();
    void toggle(const QString& id);
    void arrangeCards();
    void showSelectedPair();

    ScenarioEditor& m_editor;
    QLabel* m_summary;
    QLabel* m_empty;
    QGridLayout* m_grid;
    std::vector<PartitionerCard*> m_cards;
    RowTable<PairRow>* m_pairs;
    DataTable* m_pairTable;
    MatchPanel* m_match;
};

} // namespace topicscope
