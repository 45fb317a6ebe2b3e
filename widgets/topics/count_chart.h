#pragma once

#include "models/diagnosis/resize.h"

#include <QWidget>

namespace topicscope {

/// The skew, and the shares of keys and records that move, for each partition count that a topic could grow to.
class CountChart : public QWidget {
    Q_OBJECT

public:
    CountChart();

    void setCandidates(std::vector<ResizeModel::Candidate> candidates, int chosen);

signals:
    void countClicked(int partitions);

private:
    class CountPlot;

    CountPlot* m_plot;
};

} // namespace topicscope
