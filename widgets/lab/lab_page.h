#pragma once

#include "models/lab/trial.h"
#include "widgets/shared/live_page.h"

class QComboBox;
class QLabel;
class QPushButton;
class QSpinBox;

namespace topicscope {

class Banner;
class SpreadChart;

/// Predicts how a partitioner spreads keys over a topic, then sends them and shows where they land.
class LabPage : public LivePage {
    Q_OBJECT

public:
    explicit LabPage(ClusterMonitor& monitor);
    void useTopic(const QString& topic);

protected:
    void refresh() override;

private:
    void predictSpread();
    void confirmStart();
    void start();

    QComboBox* m_topic;
    QComboBox* m_pattern;
    QComboBox* m_partitioner;
    QSpinBox* m_rate;
    QWidget* m_inputs = nullptr;
    QPushButton* m_start;
    QLabel* m_status;
    Banner* m_banner;
    SpreadChart* m_chart;
    SendPlan m_plan;
    int m_partitions = 0;
    std::stop_source m_stop;
    Task m_prediction;
    Task m_trial;
};

} // namespace topicscope
