#pragma once

#include "models/workspace/workspace.h"

#include <QWidget>

class QButtonGroup;

namespace topicscope {

class HistoryPlot;

/// A group's lag over time, beside its consume and produce rates.
class LagChart : public QWidget {
public:
    explicit LagChart(Workspace& workspace);

    /// `recordSize` is in bytes, and turns the rates into bytes a second. It may be unknown.
    void showGroup(const WatchedGroup& group, const QString& topic, double recordSize);
    /// How far back the chart of the lag reaches at most.
    [[nodiscard]] int seconds() const;

private:
    void loadRecorded();
    void draw();

    Workspace& m_workspace;
    QString m_group;
    QString m_topic;
    /// The lag from the history, at times in milliseconds since the epoch.
    std::vector<std::pair<qint64, double>> m_recorded;
    Clock::time_point m_loadedAt;
    const Dialect& m_dialect;
    std::deque<LagPoint> m_points;
    double m_recordSize = unknownNumber;
    HistoryPlot* m_lag;
    HistoryPlot* m_rates;
    QButtonGroup* m_units = nullptr;
    QButtonGroup* m_stretches = nullptr;
    Task m_loading;
};

} // namespace topicscope
