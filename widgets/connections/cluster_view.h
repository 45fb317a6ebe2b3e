#pragma once

#include "models/groups/group_monitor.h"
#include "models/profiles/profile.h"
#include "models/rates/cluster_monitor.h"

#include <QWidget>

class QLabel;
class QStackedWidget;

namespace topicscope {

class Banner;
class GroupBrowser;
class LabPage;
class Sidebar;
class TopicPage;
class TopicsPage;
struct MessageContext;

/// One open cluster: the sidebar, the pages and the state of the connection.
class ClusterView : public QWidget {
    Q_OBJECT

public:
    ClusterView(Profile profile, Connection connection);

    [[nodiscard]] const Profile& profile() const { return m_profile; }
    [[nodiscard]] ClusterMonitor& monitor() { return m_monitor; }
    void showTopic(const QString& topic, int partition = -1);
    void focusFilter();
    /// For the sandbox only: creates topics and writes to them while this view is open.
    void startDemoTraffic();

signals:
    void demoFlowing();

private:
    MessageContext messageContext();
    void showPage(int page);
    void showStatus();
    void showSilentBrokers();

    Profile m_profile;
    ClusterMonitor m_monitor;
    GroupMonitor m_groupMonitor;
    Sidebar* m_sidebar;
    QStackedWidget* m_pages;
    TopicsPage* m_topics;
    TopicPage* m_topic;
    GroupBrowser* m_groups;
    LabPage* m_lab;
    Banner* m_outage;
    Banner* m_notice;
    QLabel* m_status;
    int m_silentSamples = 0;
    Clock::time_point m_allAnswered = Clock::now();
    Task m_demo;
};

} // namespace topicscope
