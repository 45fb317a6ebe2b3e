#pragma once

#include <QStringList>
#include <QThread>

#include <chrono>

namespace topicscope::test {

/// Opens the advertised ports of hidden brokers, as if they were far away. Bytes take half the round trip each way, and
/// a new connection takes a whole one more, as TCP's handshake would. The bandwidth has no limit.
class SlowLink {
public:
    SlowLink(const QStringList& advertised, std::chrono::milliseconds roundTrip);
    SlowLink(const SlowLink&) = delete;
    SlowLink& operator=(const SlowLink&) = delete;
    ~SlowLink();

    /// Closes every connection, as a provider does with idle ones.
    void closeConnections();

private:
    void listen(quint16 port, std::chrono::milliseconds roundTrip);

    QThread m_thread;
    /// Lives on the thread, and owns the servers and their sockets.
    QObject* m_owner = new QObject;
};

} // namespace topicscope::test
