#pragma once

#include "models/cluster/dialect.h"
#include "models/groups/lag_history.h"

#include <QWidget>

class QButtonGroup;

namespace topicscope {

class HistoryPlot;

/// A group's lag over time, beside its consume and produce rates.
class LagChart : public QWidget {
public:
    explicit LagChart(const Dialect& dialect);

    /// `recordSize` is in bytes, and turns the rates into bytes a second. It may be unknown.
    void setPoints(const std::deque<LagPoint>& points, double recordSize);

private:
    void draw();

    const Dialect& m_dialect;
    std::deque<LagPoint> m_points;
    double m_recordSize = unknownNumber;
    HistoryPlot* m_lag;
    HistoryPlot* m_rates;
    QButtonGroup* m_units = nullptr;
};

} // namespace topicscope
