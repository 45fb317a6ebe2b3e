#include "widgets/connections/route_dialog.h"

#include "widgets/shared/change_dialog.h"
#include "widgets/shared/controls.h"

#include <QComboBox>
#include <QPlainTextEdit>

namespace topicscope {
namespace {

class RouteDialog : public ChangeDialog {
public:
    RouteDialog(QWidget* parent, const NetworkRoute& route, const QStringList& offered)
        : ChangeDialog(parent, "Route", "Use this route"), m_form(ui::form()),
          m_tunnel(ui::choices("tunnel", {"None", "SSH", "SOCKS5 proxy"})),
          m_ssh(ui::textBox("sshDestination", "A host of your ~/.ssh/config, user@host, or ssh://user@host:port")),
          m_proxy(ui::textBox("socksProxy", "host:port")), m_map(new QPlainTextEdit)
    {
        widen(96);
        m_ssh->setText(route.ssh);
        m_proxy->setText(route.socks5Text());
        m_map->setObjectName("addressMap");
        m_map->setFont(ui::codeFont());
        m_map->setLineWrapMode(QPlainTextEdit::NoWrap);
        m_map->setTabChangesFocus(true);
        m_map->setFixedHeight(m_map->fontMetrics().lineSpacing() * 8);
        m_map->setPlaceholderText("kafka-0.kafka:9092=localhost:19092");
        m_map->setPlainText((route.mapEntries() + offered).join('\n'));
        m_form->addRow("Tunnel", ui::row({m_tunnel, {}}));
        m_tunnel->setAccessibleName("Tunnel");
        m_form->addRow("SSH host", m_ssh);
        m_form->addRow("Proxy", m_proxy);
        m_form->addRow("Address map", m_map);
        m_form->addRow(QString(),
                       ui::note("For port-forwards, enter one line for each broker: "
                                "advertised address=address to connect to. TLS still verifies the advertised name."));
        body()->addWidget(
            ui::note("The brokers, the schema registry, Kafka Connect and any token endpoint are all reached this way. "
                     "With a tunnel, host names are resolved at the remote end."));
        body()->addLayout(m_form);
        if (!offered.isEmpty()) {
            warn("The new ports are suggestions.",
                 "Start a port-forward for each broker, or change the ports to match your existing port-forwards.");
        }
        if (route.socks5 || !route.ssh.isEmpty()) {
            m_tunnel->setCurrentIndex(route.socks5 ? Socks5 : Ssh);
        }
        connect(m_tunnel, &QComboBox::currentIndexChanged, this, &RouteDialog::showRows);
        connect(m_tunnel, &QComboBox::activated, this, [this](int tunnel) {
            if (tunnel != None) {
                (tunnel == Ssh ? m_ssh : m_proxy)->setFocus();
            }
        });
        showRows();
    }

    [[nodiscard]] Result<NetworkRoute> route() const
    {
        const int tunnel = m_tunnel->currentIndex();
        if (tunnel != None && (tunnel == Ssh ? m_ssh : m_proxy)->text().trimmed().isEmpty()) {
            return invalid(tunnel == Ssh ? "Enter the SSH host." : "Enter the proxy's address.");
        }
        return NetworkRoute::parse(m_map->toPlainText(), tunnel == Socks5 ? m_proxy->text() : "",
                                   tunnel == Ssh ? m_ssh->text() : "");
    }

    void focusFirstField() { (m_map->document()->isEmpty() ? static_cast<QWidget*>(m_tunnel) : m_map)->setFocus(); }

private:
    enum TunnelChoice { None, Ssh, Socks5 };

    void showRows()
    {
        m_form->setRowVisible(m_ssh, m_tunnel->currentIndex() == Ssh);
        m_form->setRowVisible(m_proxy, m_tunnel->currentIndex() == Socks5);
        fitHeight();
    }

    QFormLayout* m_form;
    QComboBox* m_tunnel;
    QLineEdit* m_ssh;
    QLineEdit* m_proxy;
    QPlainTextEdit* m_map;
};

} // namespace

void editRoute(QWidget* parent, const NetworkRoute& route, const QStringList& offered,
               const std::function<void(const NetworkRoute&)>& done)
{
    auto* dialog = new RouteDialog(parent, route, offered);
    QObject::connect(dialog, &QDialog::accepted, dialog, [dialog, done] { std::ignore = dialog->route().map(done); });
    dialog->openLocally([dialog] {
        return dialog->route().map([](const NetworkRoute&) -> ChangeDialog::Change {
            return [](const std::stop_token&) { return Result<>(); };
        });
    });
    dialog->focusFirstField();
}

} // namespace topicscope
