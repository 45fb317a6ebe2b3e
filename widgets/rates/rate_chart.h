#pragma once

#include "models/workspace/workspace.h"
#include "widgets/rates/rate_view.h"

#include <QWidget>

class QButtonGroup;
class QLabel;
class QPushButton;
class QStackedWidget;

namespace topicscope {

class Banner;

/// One topic's live rates as lines or a heat map, with the controls for time and export.
class RateChart : public QWidget {
    Q_OBJECT

public:
    RateChart(Workspace& workspace, Banner* messages);

    void setTopic(const QString& topic);
    void setSelectedPartition(int partition);
    /// Takes the newest samples, unless paused.
    void refresh();

signals:
    /// `timeMs` is the start of the clicked sample.
    void momentClicked(int partition, qint64 timeMs);

private:
    void follow();
    [[nodiscard]] RateSeries series() const;
    void draw();
    void showReadout(const RateSlice* slice, int partition);
    void exportPng();
    void exportCsv();

    Workspace& m_workspace;
    Banner* m_messages;
    QString m_topic;
    RateView m_view;
    QStackedWidget* m_plots;
    QButtonGroup* m_windows = nullptr;
    QPushButton* m_pause;
    QLabel* m_readout;
    Task m_export;
};

} // namespace topicscope
