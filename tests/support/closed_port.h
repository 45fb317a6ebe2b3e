#pragma once

#include <QTcpSocket>

namespace topicscope::test {

/// A loopback port that is ours and refuses connections: bound, but not listening.
class ClosedPort {
public:
    ClosedPort()
    {
        if (!m_socket.bind(QHostAddress::LocalHost)) {
            qFatal("No loopback port could be reserved");
        }
    }

    [[nodiscard]] quint16 port() const { return m_socket.localPort(); }
    [[nodiscard]] QString address() const { return QString("127.0.0.1:%1").arg(m_socket.localPort()); }

private:
    QTcpSocket m_socket;
};

} // namespace topicscope::test
