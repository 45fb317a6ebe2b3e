#include "widgets/connections/sandbox_panel.h"

#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"

#include <QProgressBar>

namespace topicscope {

SandboxPanel::SandboxPanel(const QString& launcher)
    : m_sandbox(launcher), m_start(ui::button("Start a local cluster", "startSandbox")),
      m_cancel(ui::button("Cancel", "cancelSandbox")), m_progress(ui::busyBar()),
      m_step(ui::shrinkable(ui::mutedLabel({}, "sandboxStep"))), m_banner(new Banner("sandboxBanner"))
{
    ui::fill(
        this,
        ui::column(
            {ui::heading("No cluster at hand?"),
             ui::note("Run four real Kafka brokers on this machine, with demo traffic. The brokers stop, and their "
                      "data is deleted, when you close the connection."),
             ui::row({m_start, m_cancel, {m_step, 1}}),
             m_progress,
             m_banner,
             {}}),
        0);
    setBusy(false);

    connect(m_start, &QPushButton::clicked, this, &SandboxPanel::start);
    connect(m_cancel, &QPushButton::clicked, this, &SandboxPanel::release);
    connect(&m_sandbox, &Sandbox::progressed, m_step, &QLabel::setText);
    connect(&m_sandbox, &Sandbox::started, this, &SandboxPanel::connectTo);
    connect(&m_sandbox, &Sandbox::failed, this, &SandboxPanel::showFailure);
}

void SandboxPanel::start()
{
    m_banner->hide();
    setBusy(true);
    m_step->setText("Starting");
    m_sandbox.start();
}

void SandboxPanel::release()
{
    m_connecting.cancel();
    m_sandbox.release();
    setBusy(false);
}

void SandboxPanel::connectTo(const QString& address)
{
    const Profile profile{"sandbox", address};
    m_step->setText("Connecting");
    m_connecting.run([profile](const std::stop_token& stop) { return topicscope::connectTo(profile, stop); },
                     [this](const Result<Connection>& connection) {
                         if (connection) {
                             setBusy(false);
                             emit connected(*connection);
                         } else {
                             showFailure(connection.error());
                         }
                     });
}

void SandboxPanel::showFailure(const Error& error)
{
    setBusy(false);
    m_banner->showError(error);
    emit failed(error);
}

void SandboxPanel::setBusy(bool busy)
{
    m_start->setEnabled(!busy);
    m_cancel->setVisible(busy);
    m_progress->setVisible(busy);
    m_step->clear();
}

} // namespace topicscope
