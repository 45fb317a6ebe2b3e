#pragma once

#include "models/base/clock.h"
#include "models/pulsar/admin_client.h"

#include <QHash>
#include <QThread>

#include <condition_variable>

class QWebSocket;

namespace topicscope::pulsar {

/// WebSockets to the service, for threads that have no event loop. Each socket has a numeric id. Thread-safe.
class WebSocketPool {
public:
    struct Event {
        enum class Kind { Opened, Frame, Closed };

        int socketId = 0;
        Kind kind = Kind::Frame;
        QByteArray frame;
        /// Why the other side closed the socket, or why the socket did not open.
        Error error;
    };

    explicit WebSocketPool(Service service);
    ~WebSocketPool();

    /// Returns the new socket's id. `path` follows "/ws/v2/". Frames may be sent at once, and are queued until the
    /// socket is open.
    int open(const QString& path);
    void send(int socketId, const QString& frame);
    /// The socket's events that are already queued are still delivered.
    void close(int socketId);
    /// Returns the queued events as soon as there are any. Empty at the deadline, or on a stop.
    std::vector<Event> await(Clock::time_point deadline, const std::stop_token& stop);

private:
    struct Connection {
        QWebSocket* socket = nullptr;
        bool open = false;
        QStringList unsentFrames;
    };

    void openSocket(int socketId, const QString& path);
    void flush();
    void closeSocket(int socketId, bool unexpectedly);
    void report(Event event);

    Service m_service;
    std::stop_source m_closing;
    QThread m_thread;
    /// `m_owner` and `m_connections` belong to `m_thread`.
    QObject* m_owner = new QObject;
    QHash<int, Connection> m_connections;
    std::mutex m_mutex;
    std::condition_variable_any m_reported;
    std::vector<Event> m_events;
    std::vector<std::pair<int, QString>> m_outbox;
    int m_lastSocketId = 0;
};

} // namespace topicscope::pulsar
