#pragma once

#include "models/profiles/profile.h"
#include "models/rates/cluster_monitor.h"

#include <QFrame>

class QLabel;

namespace topicscope {

class Banner;

/// Says how the polling goes, lets the user set its interval, and tells of brokers that do not answer in `outage`.
class StatusLine : public QFrame {
public:
    StatusLine(ClusterMonitor& monitor, const Profile& profile, Banner* outage);

private:
    QWidget* buildIntervalChooser(const QString& connection);
    void refresh();
    void showSilentBrokers();

    ClusterMonitor& m_monitor;
    Banner* m_outage;
    QLabel* m_status;
    int m_silentSamples = 0;
    Clock::time_point m_allAnswered = Clock::now();
};

} // namespace topicscope
