#pragma once

#include "models/base/task.h"
#include "models/profiles/keychain.h"
#include "models/profiles/profile_store.h"
#include "models/workspace/connection.h"

#include <QWidget>

class QProgressBar;
class QPushButton;

namespace topicscope {

class Banner;

/// A placeholder in the tab of a connection that was left open, shown until the connection is restored.
class ReopeningPage : public QWidget {
    Q_OBJECT

public:
    /// If `leftOpen` is a saved connection, its current saved settings are used.
    ReopeningPage(const Profile& leftOpen, const ProfileStore& saved, Keychain& keychain, ConnectOptions options);

    [[nodiscard]] const Profile& profile() const { return m_profile; }

signals:
    void connected(const topicscope::Connection& connection);

private:
    void begin();
    void connectWith(const Profile& whole);

    Profile m_profile;
    ConnectOptions m_options;
    QProgressBar* m_progress;
    Banner* m_banner;
    QPushButton* m_connect;
    Task m_attempt;
};

} // namespace topicscope
