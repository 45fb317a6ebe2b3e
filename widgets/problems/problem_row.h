#pragma once

#include "widgets/problems/remedies.h"

#include <QWidget>

class QLabel;

namespace topicscope {

/// One entry of the list of problems.
class ProblemRow : public QWidget {
    Q_OBJECT

public:
    ProblemRow(const ProblemEntry& entry, const std::vector<Remedy>& remedies);

    void showEntry(const ProblemEntry& entry);

signals:
    void remedyChosen(topicscope::Remedy remedy, const topicscope::Problem& problem);
    void muteToggled(const std::vector<topicscope::Problem>& problems, bool muted);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    ProblemEntry m_entry;
    QLabel* m_statement;
    QLabel* m_evidence;
    QLabel* m_duration;
};

} // namespace topicscope
