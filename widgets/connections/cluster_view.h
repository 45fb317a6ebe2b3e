#pragma once

#include "models/tables/jumps.h"
#include "widgets/connections/pages.h"
#include "widgets/shared/favourites.h"

#include <QWidget>

#include <map>

class QStackedWidget;

namespace topicscope {

class Banner;
class FindingLine;
class Sidebar;

/// One open cluster: the sidebar, the pages and the state of the connection.
class ClusterView : public QWidget, public PageHost {
    Q_OBJECT

public:
    /// Only a saved connection records a history.
    ClusterView(const Connection& connection, bool saved);
    ~ClusterView() override;

    [[nodiscard]] const Profile& profile() const { return m_workspace.profile(); }
    Workspace& workspace() override { return m_workspace; }
    QList<Workspace*> openWorkspaces() override;
    void go(const Place& place) override;
    const Page& page(PageId id) override;
    Favourites& favourites() override { return m_favourites; }
    void showInternalTopics(bool shown) override;

    /// Takes the topic's full or short name.
    void showTopic(const QString& topic, int partition = -1);
    /// A step is -1 for Back and 1 for Forward. Does nothing at either end of the history.
    void moveInHistory(int step);
    /// Returns locator entries for the topics, the brokers, and for the groups listed so far.
    std::vector<Jump> jumps();
    void createTopic();
    [[nodiscard]] QWidget& currentPage() const;

    /// The present place as the window's settings keep it: the page's key, the subject and the tab.
    [[nodiscard]] QStringList savedPlace() const;
    void restorePlace(const QStringList& saved);
    /// For the sandbox only: creates topics and writes to them while this view is open.
    void startDemoTraffic();

signals:
    void demoFlowing();
    /// Emitted when one of this view's jumps is chosen.
    void jumpChosen();

protected:
    void mousePressEvent(QMouseEvent* event) override;

private:
    [[nodiscard]] Place currentPlace() const;
    void present(const Place& place);
    void showInterruptedJob();
    QWidget* besideSidebar(QWidget* content);

    Workspace m_workspace;
    Favourites m_favourites;
    PlaceHistory m_history;
    Sidebar* m_sidebar;
    QStackedWidget* m_stack;
    /// Each page is built when it is first needed, so that a connection opens quickly.
    std::map<PageId, Page> m_pages;
    Banner* m_notice;
    FindingLine* m_interruptedJob = nullptr;
    Task m_demo;
};

} // namespace topicscope
