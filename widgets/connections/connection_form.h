#pragma once

#include "models/base/task.h"
#include "models/profiles/keychain.h"
#include "models/profiles/profile_store.h"
#include "models/workspace/connection.h"

#include <QWidget>

class QButtonGroup;
class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QListWidget;
class QProgressBar;
class QPushButton;

namespace topicscope {

class Banner;

/// The list of saved connections, beside a form that edits, tests and opens a connection.
class ConnectionForm : public QWidget {
    Q_OBJECT

public:
    ConnectionForm(ProfileStore store, ConnectOptions options, std::shared_ptr<Keychain> keychain);

    /// Fills the form and connects.
    void open(const Profile& profile);

signals:
    void connected(const topicscope::Connection& connection);
    void failed(const topicscope::Error& error);

protected:
    void showEvent(QShowEvent* event) override;

private:
    [[nodiscard]] Profile typedProfile() const;
    [[nodiscard]] QString selectedName() const;
    void reload(const QString& select);
    void showSelected();
    void showProfile(const Profile& profile);
    void setSettings(ClusterKind kind, const Settings& settings);
    void chooseKind(ClusterKind kind);
    QLayout* buildHeading();
    QLayout* buildSecurityRow();
    QLayout* buildRouteRow();
    void setRoute(const NetworkRoute& route);
    void importFile(const QString& path);
    void save();
    void forget();
    /// Fetches any missing secrets of the selected connection from the keychain, then calls `next`.
    void withKeptSecrets(const std::function<void()>& next);
    void attempt(bool keep);
    void connectWith(const Profile& profile, bool keep);
    void report(const Result<Connection>& connection, bool keep);
    void setBusy(bool busy);

    ProfileStore m_store;
    ConnectOptions m_options;
    std::shared_ptr<Keychain> m_keychain;
    ClusterKind m_kind = ClusterKind::Kafka;
    Settings m_settings;
    NetworkRoute m_route;
    /// The entries that the last attempt offered for the address map.
    QStringList m_offeredMap;
    /// Counts edits and cancellations, so that a late answer from the keychain is dropped.
    int m_generation = 0;
    std::vector<Profile> m_profiles;
    QListWidget* m_saved;
    QLineEdit* m_name;
    QLineEdit* m_servers;
    QLineEdit* m_registry;
    QLineEdit* m_kafkaConnect;
    QLineEdit* m_namespaces;
    QButtonGroup* m_kinds = nullptr;
    QFormLayout* m_form;
    QLabel* m_security;
    QLabel* m_routeSummary;
    QPushButton* m_offerMap;
    QComboBox* m_colour;
    QCheckBox* m_readOnly;
    QLabel* m_steps;
    QPushButton* m_remove;
    QPushButton* m_cancel;
    QProgressBar* m_progress;
    Banner* m_banner;
    Task m_attempt;
};

} // namespace topicscope
