#pragma once

#include "widgets/problems/remedies.h"

#include <QWidget>

class QLabel;

namespace topicscope {

/// One entry of the list of problems. It shows the first of its problems, and mentions the others.
class ProblemRow : public QWidget {
    Q_OBJECT

public:
    ProblemRow(const Problem& problem, const std::vector<Remedy>& remedies);

    void showProblems(std::vector<Problem> problems);

signals:
    void remedyChosen(topicscope::Remedy remedy, const topicscope::Problem& problem);
    void muteToggled(const std::vector<topicscope::Problem>& problems, bool muted);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<Problem> m_problems;
    QLabel* m_statement;
    QLabel* m_evidence;
    QLabel* m_duration;
};

} // namespace topicscope
