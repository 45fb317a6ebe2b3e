#pragma once

#include "models/profiles/profile.h"
#include "tests/support/brokers.h"

#include <QProcess>

namespace topicscope::test {

/// The launcher's options for brokers that advertise ports of localhost, which are closed.
inline const QStringList hiddenBrokerOptions{"--secure", "--advertise", "localhost"};

/// A real SSH server and a real SOCKS5 proxy on loopback. For them alone, localhost is where hidden brokers listen, and
/// inside.invalid is 127.0.0.1. While this lives, `ssh` knows the hosts of sshd.sh and no others.
class FarSide {
public:
    FarSide();
    FarSide(const FarSide&) = delete;
    FarSide& operator=(const FarSide&) = delete;
    ~FarSide();

    /// `kind` is "map", "socks5" or "ssh". A map has an entry for each of the `named` addresses.
    [[nodiscard]] NetworkRoute route(const QString& kind, const QStringList& named) const;
    [[nodiscard]] int sshLogins() const;
    /// The process ids of the ssh clients that serve a tunnel to this server.
    [[nodiscard]] QStringList sshClients() const;
    void startProxy();
    void killProxy();

private:
    void start(QProcess& server, const QString& program, const QStringList& arguments, quint16 port) const;

    const QString m_folder = scratchPath("far-side");
    const QByteArray m_pathBefore = qgetenv("PATH");
    const quint16 m_proxyPort;
    QProcess m_sshServer;
    QProcess m_proxy;
};

/// Gives a test function one row for each kind of route.
void addRouteRows();
/// The route as command-line options.
QStringList optionsOf(const NetworkRoute& route);
/// Each broker's advertised address on the listener of that name, in the order of their ids.
QStringList advertisedAddresses(const Brokers& brokers, const QString& listener);

} // namespace topicscope::test
