#pragma once

#include "models/base/task.h"
#include "models/profiles/profile.h"
#include "models/profiles/sandbox.h"
#include "models/workspace/connection.h"

#include <QWidget>

class QLabel;
class QProgressBar;
class QPushButton;

namespace topicscope {

class Banner;

/// Starts the local cluster, shows the progress, and connects to the cluster.
class SandboxPanel : public QWidget {
    Q_OBJECT

public:
    explicit SandboxPanel(const QString& launcher);

    void start();
    /// Lets the cluster stop, unless something else is using it.
    void release();

signals:
    void connected(const topicscope::Connection& connection);
    void failed(const topicscope::Error& error);

private:
    void connectTo(const QString& address);
    void showFailure(const Error& error);
    void setBusy(bool busy);

    Sandbox m_sandbox;
    QPushButton* m_start;
    QPushButton* m_cancel;
    QProgressBar* m_progress;
    QLabel* m_step;
    Banner* m_banner;
    Task m_connecting;
};

} // namespace topicscope
