#pragma once

#include "models/tables/candidate_table.h"
#include "widgets/lab/analysis_tab.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>

namespace topicscope {

class Banner;
class CodeBox;
class DataTable;
class ScenarioEditor;
class SpreadChart;

/// Ranks other keys for a topic's real records, and shows the selected key's spread beside today's.
class RekeyTab : public AnalysisTab {
    Q_OBJECT

public:
    explicit RekeyTab(ScenarioEditor& editor);

    /// Replaces the ranking with a sentence that says why there is none.
    void showAbsence(const QString& reason);

signals:
    /// The scenario now has the selected key, and a run that proves it.
    void runRequested();

protected:
    void present(const std::shared_ptr<const Analysis>& analysis) override;

private:
    struct Ranked {
        std::shared_ptr<const KeyRanking> ranking;
        /// Today's key comes first.
        std::vector<CandidateRow> rows;
        /// The row of the key that the user typed, or why there is none.
        Result<QString> typed;
    };

    static Result<Ranked> rankKeys(const Scenario& scenario, std::shared_ptr<const KeyRanking> known,
                                   const KeyChoice& typed, const std::stop_token& stop);
    QWidget* buildDetails();
    void rank();
    void showRanking(const Result<Ranked>& ranked);
    void showSelected();
    void useSelected();

    ScenarioEditor& m_editor;
    QLineEdit* m_path;
    QSpinBox* m_salt;
    QLabel* m_basis;
    Banner* m_problem;
    RowTable<CandidateRow>* m_candidates;
    DataTable* m_table;
    QLabel* m_statement;
    SpreadChart* m_chart;
    QComboBox* m_language;
    CodeBox* m_snippet;
    QWidget* m_details;
    std::shared_ptr<const Analysis> m_analysis;
    std::shared_ptr<const KeyRanking> m_ranking;
    KeyCandidate m_today;
    /// Whether the next ranking should select the typed key.
    bool m_typedLast = false;
    QTimer m_pause;
};

} // namespace topicscope
