#pragma once

#include "models/workspace/past_rates.h"
#include "models/workspace/workspace.h"
#include "widgets/rates/rate_view.h"
#include "widgets/shared/time_range.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QStackedWidget;

namespace topicscope {

class Banner;

/// One topic's live and past rates as lines or a heat map, with the controls for time and export.
class RateChart : public QWidget {
    Q_OBJECT

public:
    RateChart(Workspace& workspace, Banner* messages);

    void setTopic(const QString& topic);
    void setSelectedPartition(int partition);
    /// Takes the newest samples, unless paused.
    void refresh();
    /// Pauses on that range.
    void showRange(const TimeRange& range);

signals:
    /// `sample` is the time that the clicked rate covers. `past` is false for a rate that was polled live.
    void momentClicked(int partition, const topicscope::TimeRange& sample, bool past);
    void keysRequested(const topicscope::TimeRange& range);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void follow();
    void takeLiveRates();
    QPushButton* buildExportButton();
    [[nodiscard]] TimeRange rangeInView() const;
    /// Returns true if it has started to load past rates.
    bool coverView();
    /// Joins the past to the live rates, loads what the view still lacks, and draws.
    void showView();
    [[nodiscard]] QString legendText() const;
    void draw();
    void showReadout(const RateSlice* slice, int partition);
    void exportPng();
    void exportCsv();

    Workspace& m_workspace;
    Banner* m_messages;
    QString m_topic;
    RateView m_view;
    /// In messages and in bytes. A paused chart keeps them as they were.
    RateSeries m_live;
    RateSeries m_liveBytes;
    PastRates m_past;
    QStackedWidget* m_plots;
    TimeRangeBar* m_windows;
    QPushButton* m_pause;
    QLabel* m_readout;
    Task m_export;
};

} // namespace topicscope
