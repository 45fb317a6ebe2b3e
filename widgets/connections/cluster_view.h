#pragma once

#include "models/groups/group_monitor.h"
#include "models/profiles/profile.h"
#include "models/rates/cluster_monitor.h"
#include "models/tables/jumps.h"

#include <QWidget>

class QStackedWidget;

namespace topicscope {

class Banner;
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
    [[nodiscard]] GroupMonitor& groupMonitor() { return m_groupMonitor; }
    /// Its topics, and its groups as far as they have been listed.
    std::vector<Jump> jumps();
    void createTopic();
    [[nodiscard]] QWidget& currentPage() const;
    /// The page's name; then on a topic's page the topic and its tab, or on the groups' page the selected group.
    [[nodiscard]] QStringList place() const;
    void showPlace(const QStringList& place);
    /// For the sandbox only: creates topics and writes to them while this view is open.
    void startDemoTraffic();

signals:
    void demoFlowing();
    /// One of its jumps was chosen.
    void summoned();

private:
    MessageContext messageContext();
    /// Each page is built when it is first needed, so that a connection opens quickly.
    QWidget* page(const QString& name);
    QWidget* buildPage(const QString& name);
    TopicPage* buildTopicPage();
    TopicsPage& topicsPage();
    LabPage& lab();
    void showPage(const QString& name);

    Profile m_profile;
    ClusterMonitor m_monitor;
    GroupMonitor m_groupMonitor;
    /// In Kafka's words.
    QStringList m_pageNames;
    Sidebar* m_sidebar;
    QStackedWidget* m_pages;
    QHash<QString, QWidget*> m_built;
    Banner* m_notice;
    Task m_demo;
};

} // namespace topicscope
