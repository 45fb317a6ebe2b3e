#pragma once

#include "models/profiles/profile.h"
#include "models/tables/row_table.h"
#include "models/workspace/workspace.h"

#include <QFrame>

class QLabel;
class QPushButton;

namespace topicscope {

class AgeLabel;
class Banner;

/// Shows the polling state, lets the user set the interval, and reports unresponsive brokers in `outage`.
class StatusLine : public QFrame {
    Q_OBJECT

public:
    StatusLine(Workspace& workspace, Banner* outage);

signals:
    void jobsClicked();

private:
    QWidget* buildIntervalChooser(const QString& connection);
    void refresh();
    void showSilentBrokers();
    void judgeDownBrokers();
    void showDownBrokers();
    void showJobs();

    Workspace& m_workspace;
    Banner* m_outage;
    QLabel* m_status;
    AgeLabel* m_ratesAge;
    AgeLabel* m_metadataAge;
    QPushButton* m_jobs;
    int m_silentSamples = 0;
    Clock::time_point m_allAnswered = Clock::now();
    /// What the banner says while a broker that holds replicas is down.
    std::optional<Cell> m_downBrokers;
};

} // namespace topicscope
