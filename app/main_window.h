#pragma once

#include "models/profiles/keychain.h"
#include "models/profiles/profile_store.h"
#include "models/profiles/sandbox.h"

#include <QMainWindow>
#include <QPointer>

class QTabWidget;

namespace topicscope {

class ClusterView;
class ConnectionForm;
class SandboxPanel;

/// What the window takes from its surroundings. Tests pass their own.
struct Surroundings {
    ProfileStore profiles = ProfileStore();
    Resolver resolver = systemResolver;
    QString sandboxLauncher = Sandbox::installedLauncher();
    std::shared_ptr<Keychain> keychain = Keychain::system();
};

/// The welcome page, and a tab for each open cluster.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(const Surroundings& surroundings = {});

    void open(const Profile& profile);
    void openSandbox();

signals:
    void opened(topicscope::ClusterView* view);
    void openingFailed(const topicscope::Error& error);

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    QWidget* buildWelcomePage();
    void buildMenus();
    ClusterView* addCluster(const Profile& profile, const Connection& connection);
    void addTab(QWidget* page, const QString& title);
    void closeTab(QWidget* page);
    [[nodiscard]] ClusterView* currentCluster() const;

    QTabWidget* m_tabs;
    ConnectionForm* m_form;
    SandboxPanel* m_sandbox;
    QPointer<QWidget> m_sandboxView;
};

} // namespace topicscope
