#pragma once

#include "models/cluster/dialect.h"
#include "models/groups/lag_history.h"

#include <QWidget>

namespace topicscope {

/// A group's lag over time, beside its consume and produce rates.
class LagChart : public QWidget {
public:
    explicit LagChart(const Dialect& dialect);

    void setPoints(const std::deque<LagPoint>& points);

private:
    class HistoryPlot;

    std::deque<LagPoint> m_points;
    HistoryPlot* m_lag;
    HistoryPlot* m_rates;
};

} // namespace topicscope
