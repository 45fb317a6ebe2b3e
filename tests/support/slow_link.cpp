#include "tests/support/slow_link.h"

#include <QTcpServer>
#include <QTcpSocket>
#include <QTimer>

#include <deque>

namespace topicscope::test {
namespace {

using LinkTime = std::chrono::steady_clock::time_point;

/// One direction of a connection. It belongs to the socket that it writes to.
class DelayLine : public QTimer {
public:
    DelayLine(QTcpSocket* from, QTcpSocket* to, std::chrono::milliseconds delay, LinkTime opensAt)
        : QTimer(to), m_to(to)
    {
        setSingleShot(true);
        setTimerType(Qt::PreciseTimer);
        const auto take = [this, delay, opensAt](const QByteArray& bytes) {
            m_underWay.emplace_back(std::max(std::chrono::steady_clock::now(), opensAt) + delay, bytes);
            deliver();
        };
        connect(from, &QTcpSocket::readyRead, this, [from, take] { take(from->readAll()); });
        connect(from, &QTcpSocket::stateChanged, this, [take](QAbstractSocket::SocketState state) {
            if (state == QAbstractSocket::UnconnectedState) {
                take({});
            }
        });
        connect(this, &QTimer::timeout, this, &DelayLine::deliver);
    }

private:
    void deliver()
    {
        const LinkTime now = std::chrono::steady_clock::now();
        for (; !m_underWay.empty() && m_underWay.front().first <= now; m_underWay.pop_front()) {
            if (m_underWay.front().second.isEmpty()) {
                m_to->disconnectFromHost();
                m_to->deleteLater();
            } else if (m_to->state() != QAbstractSocket::UnconnectedState) {
                m_to->write(m_underWay.front().second);
            }
        }
        if (!m_underWay.empty()) {
            start(std::chrono::ceil<std::chrono::milliseconds>(m_underWay.front().first - now));
        }
    }

    QTcpSocket* m_to;
    /// No bytes stand for the end of the connection.
    std::deque<std::pair<LinkTime, QByteArray>> m_underWay;
};

} // namespace

SlowLink::SlowLink(const QStringList& advertised, std::chrono::milliseconds roundTrip)
{
    m_owner->moveToThread(&m_thread);
    QObject::connect(&m_thread, &QThread::finished, m_owner, &QObject::deleteLater);
    m_thread.start();
    for (const QString& address : advertised) {
        QMetaObject::invokeMethod(
            m_owner, [&] { listen(address.section(':', 1).toUShort(), roundTrip); }, Qt::BlockingQueuedConnection);
    }
}

SlowLink::~SlowLink()
{
    m_thread.quit();
    m_thread.wait();
}

void SlowLink::listen(quint16 port, std::chrono::milliseconds roundTrip)
{
    auto* server = new QTcpServer(m_owner);
    if (!server->listen(QHostAddress::LocalHost, port)) {
        qFatal("The slow link cannot listen on port %d", port);
    }
    QObject::connect(server, &QTcpServer::pendingConnectionAvailable, server, [server, port, roundTrip] {
        QTcpSocket* client = server->nextPendingConnection();
        auto* broker = new QTcpSocket(server);
        broker->connectToHost(QHostAddress("127.0.0.2"), port);
        broker->waitForConnected();
        for (auto [from, to] : {std::pair{client, broker}, {broker, client}}) {
            from->setSocketOption(QAbstractSocket::LowDelayOption, 1);
            new DelayLine(from, to, roundTrip / 2, std::chrono::steady_clock::now() + roundTrip);
        }
    });
}

void SlowLink::closeConnections()
{
    QMetaObject::invokeMethod(
        m_owner, [this] { std::ranges::for_each(m_owner->findChildren<QTcpSocket*>(), &QTcpSocket::abort); },
        Qt::BlockingQueuedConnection);
}

} // namespace topicscope::test
