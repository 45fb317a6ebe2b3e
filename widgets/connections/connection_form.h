#pragma once

#include "models/cluster/task.h"
#include "models/profiles/profile_store.h"

#include <QWidget>

class QLineEdit;
class QListWidget;
class QProgressBar;
class QPushButton;

namespace topicscope {

class Banner;

/// The saved connections beside the form that edits, tests and opens one.
class ConnectionForm : public QWidget {
    Q_OBJECT

public:
    ConnectionForm(ProfileStore store, Resolver resolver);

    /// Fills the form and connects.
    void open(const Profile& profile);

signals:
    void connected(const topicscope::Profile& profile, const topicscope::Connection& connection);
    void failed(const topicscope::Error& error);

protected:
    void showEvent(QShowEvent* event) override;

private:
    [[nodiscard]] Profile typedProfile() const;
    [[nodiscard]] QString selectedName() const;
    void reload(const QString& select);
    void showSelected();
    void attempt(bool keep);
    void setBusy(bool busy);

    ProfileStore m_store;
    Resolver m_resolver;
    std::vector<Profile> m_profiles;
    QListWidget* m_saved;
    QLineEdit* m_name;
    QLineEdit* m_servers;
    QLineEdit* m_registry;
    QPushButton* m_remove;
    QPushButton* m_cancel;
    QProgressBar* m_progress;
    Banner* m_banner;
    Task m_attempt;
};

} // namespace topicscope
