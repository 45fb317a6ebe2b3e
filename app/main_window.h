#pragma once

#include "models/profiles/keychain.h"
#include "models/profiles/profile_store.h"
#include "models/profiles/sandbox.h"
#include "models/tables/jumps.h"
#include "models/workspace/connection.h"
#include "widgets/problems/notifications.h"

#include <QMainWindow>
#include <QPointer>

class QTabWidget;

namespace topicscope {

class Banner;
class ClusterView;
class ConnectionForm;
class SandboxPanel;

/// What the window takes from its surroundings. Tests pass their own.
struct Surroundings {
    ProfileStore profiles = ProfileStore();
    SharedDialer dialer = directDialer();
    QString sandboxLauncher = Sandbox::installedLauncher();
    std::shared_ptr<Keychain> keychain = Keychain::system();
    ProfileStore leftOpen = ProfileStore(ProfileStore::leftOpenPath());
    std::function<void(const Notification&)> notify = notifyDesktop;
};

/// The welcome page, and a tab for each open cluster.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Surroundings surroundings = {});

    void open(const Profile& profile);
    void openSandbox();
    /// Opens the connections that were left open, and from now on remembers which are.
    void resume();
    /// Notes how it is left, as closing it does.
    void remember();

signals:
    void opened(topicscope::ClusterView* view);
    void openingFailed(const topicscope::Error& error);

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    ConnectOptions connectOptions();
    QWidget* buildWelcomePage();
    void buildMenus();
    void locate();
    ClusterView* addCluster(const Connection& connection);
    ClusterView* insertCluster(int index, const Connection& connection);
    void announceProblems(ClusterView* view);
    void insertTab(int index, QWidget* page, const QString& title);
    /// Asks first if the tab has jobs running.
    void closeTab(QWidget* page);
    void removeTab(QWidget* page);
    void confirmStoppingJobs(const QStringList& jobs, const std::function<void()>& confirmed);
    void rememberTabs();
    [[nodiscard]] ClusterView* currentCluster() const;

    Surroundings m_surroundings;
    bool m_resumed = false;
    bool m_mayStopJobs = false;
    QTabWidget* m_tabs;
    Banner* m_problem;
    ConnectionForm* m_form;
    SandboxPanel* m_sandbox;
    QPointer<QWidget> m_sandboxView;
};

} // namespace topicscope
