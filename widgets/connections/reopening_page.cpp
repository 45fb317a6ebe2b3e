#include "widgets/connections/reopening_page.h"

#include "widgets/connections/security_dialogs.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"

#include <QProgressBar>

namespace topicscope {

ReopeningPage::ReopeningPage(const Profile& leftOpen, const ProfileStore& saved, Keychain& keychain,
                             ConnectOptions options)
    : m_profile(leftOpen), m_options(std::move(options)), m_progress(ui::busyBar()),
      m_banner(new Banner("reopenBanner", false)), m_connect(ui::button("Connect", "reconnect", "primary"))
{
    // The keychain knows connections by name alone, and its secrets must not go to other servers.
    const auto current = saved.find(leftOpen.name);
    const bool isSaved =
        current && current->bootstrapServers == leftOpen.bootstrapServers && current->route == leftOpen.route;
    if (isSaved) {
        m_profile = *current;
        m_profile.readOnly |= leftOpen.readOnly;
    }
    ui::fill(this, ui::centred(ui::card(ui::column({ui::shrinkable(ui::heading(m_profile.name, 1.4)),
                                                    ui::shrinkable(ui::mutedLabel(m_profile.serversWithTunnel())),
                                                    m_progress, m_banner, ui::row({{}, m_connect})}),
                                        ui::pageMargin),
                               80));
    m_progress->show();
    m_connect->hide();
    connect(m_connect, &QPushButton::clicked, this, [this] {
        if (m_profile.secretsToAskFor().empty()) {
            connectWith(m_profile);
        } else {
            askForSecrets(this, m_profile, [this](const Profile& whole) { connectWith(whole); });
        }
    });
    if (isSaved && !m_profile.secretsToAskFor().empty()) {
        keychain.read(m_profile.name, this, [this](const Settings& secrets) {
            m_profile.fillSecrets(secrets);
            begin();
        });
    } else {
        begin();
    }
}

void ReopeningPage::begin()
{
    if (m_profile.secretsToAskFor().empty()) {
        connectWith(m_profile);
        return;
    }
    m_progress->hide();
    m_banner->showMessage(Tone::Normal, "This connection needs a secret that is not in the keychain.",
                          "Click Connect to enter the secret.");
    m_connect->show();
}

void ReopeningPage::connectWith(const Profile& whole)
{
    m_progress->show();
    m_banner->hide();
    m_connect->hide();
    m_attempt.run([whole, options = m_options](const std::stop_token& stop) { return connectTo(whole, stop, options); },
                  [this](const Result<Connection>& connection) {
                      if (connection) {
                          emit connected(*connection);
                          return;
                      }
                      m_progress->hide();
                      Error error = connection.error();
                      error.advice += error.kind == ErrorKind::Unreachable || error.kind == ErrorKind::TimedOut
                                          ? ""
                                          : " To edit this connection, open the Connections tab.";
                      m_banner->showError(error);
                      m_connect->show();
                  });
}

} // namespace topicscope
