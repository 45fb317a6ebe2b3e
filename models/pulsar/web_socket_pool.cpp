#include "models/pulsar/web_socket_pool.h"

#include "models/net/web_socket.h"

#include <QRegularExpression>
#include <QWebSocket>

namespace topicscope::pulsar {

namespace {

/// The size limit of an incoming message, after Base64 encoding.
constexpr quint64 mostFrameBytes = 180 << 20;

Error whyClosed(const QWebSocket& socket, bool wasOpen)
{
    if (socket.closeCode() == QWebSocketProtocol::CloseCodeTooMuchData) {
        return {ErrorKind::InvalidInput,
                "A message is too large for the broker's WebSocket API, which closed the connection.",
                socket.closeReason() + '.',
                "Raise webSocketMaxTextFrameSize. The default allows values of up to about 750 KiB."};
    }
    if (wasOpen) {
        return {ErrorKind::TimedOut, "The WebSocket connection was lost.",
                socket.closeReason().isEmpty() ? socket.errorString() : socket.closeReason()};
    }
    // Qt reports the HTTP status of a refusal only in this text.
    const QString reason = socket.errorString().section("processHandshake: ", -1);
    if (reason.contains(QRegularExpression("code: 40[13]|WWW-Authenticate"))) {
        return {ErrorKind::NotAuthorized, "This role is not allowed to do that.", reason};
    }
    Error refusal{ErrorKind::Unreachable, "The broker did not open the WebSocket.", reason};
    if (reason.contains("code: 409")) {
        refusal.advice = "The topic may require a schema, which the WebSocket API cannot declare. Or it may have an "
                         "exclusive producer.";
    } else if (reason.contains("code: 503")) {
        refusal.advice = "The topic may be terminated, or over its backlog quota.";
    }
    return refusal;
}

} // namespace

WebSocketPool::WebSocketPool(Service service) : m_service(std::move(service))
{
    m_owner->moveToThread(&m_thread);
    QObject::connect(&m_thread, &QThread::finished, m_owner, &QObject::deleteLater);
    m_thread.start();
}

WebSocketPool::~WebSocketPool()
{
    m_closing.request_stop();
    QMetaObject::invokeMethod(m_owner, [this] {
        for (const int socketId : m_connections.keys()) {
            closeSocket(socketId, false);
        }
        m_thread.quit();
    });
    m_thread.wait();
}

int WebSocketPool::open(const QString& path)
{
    const std::scoped_lock lock(m_mutex);
    const int socketId = ++m_lastSocketId;
    QMetaObject::invokeMethod(m_owner, [this, socketId, path] { openSocket(socketId, path); });
    return socketId;
}

void WebSocketPool::send(int socketId, const QString& frame)
{
    const std::scoped_lock lock(m_mutex);
    if (m_outbox.empty()) {
        QMetaObject::invokeMethod(m_owner, [this] { flush(); });
    }
    m_outbox.emplace_back(socketId, frame);
}

void WebSocketPool::close(int socketId)
{
    QMetaObject::invokeMethod(m_owner, [this, socketId] { closeSocket(socketId, false); });
}

std::vector<WebSocketPool::Event> WebSocketPool::await(Clock::time_point deadline, const std::stop_token& stop)
{
    std::unique_lock lock(m_mutex);
    m_reported.wait_until(lock, stop, deadline, [this] { return !m_events.empty(); });
    return std::exchange(m_events, {});
}

void WebSocketPool::openSocket(int socketId, const QString& path)
{
    auto* socket = new QWebSocket(QString(), QWebSocketProtocol::VersionLatest, m_owner);
    m_connections[socketId].socket = socket;

    QUrl url = m_service.at("/ws/v2/" + path);
    url.setScheme(url.scheme() == "https" ? "wss" : "ws");

    socket->setMaxAllowedIncomingMessageSize(mostFrameBytes);
    socket->setMaxAllowedIncomingFrameSize(mostFrameBytes);

    QObject::connect(socket, &QWebSocket::connected, m_owner, [this, socket, socketId] {
        m_connections[socketId].open = true;
        report({socketId, Event::Kind::Opened});
        for (const QString& frame : std::exchange(m_connections[socketId].unsentFrames, {})) {
            socket->sendTextMessage(frame);
        }
    });
    QObject::connect(socket, &QWebSocket::textMessageReceived, m_owner, [this, socketId](const QString& frame) {
        report({socketId, Event::Kind::Frame, frame.toUtf8()});
    });
    // Queued, so that the reason for closing has been read by then.
    const auto lost = [this, socketId] { closeSocket(socketId, true); };
    QObject::connect(socket, &QWebSocket::disconnected, m_owner, lost, Qt::QueuedConnection);
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
    QObject::connect(socket, &QWebSocket::errorOccurred, m_owner, lost, Qt::QueuedConnection);
#else
    QObject::connect(socket, qOverload<QAbstractSocket::SocketError>(&QWebSocket::error), m_owner, lost,
                     Qt::QueuedConnection);
#endif
    if (const auto opening = openWebSocket(*socket, url, m_service.access, m_closing.get_token()); !opening) {
        report({socketId, Event::Kind::Closed, {}, opening.error()});
        closeSocket(socketId, false);
    }
}

void WebSocketPool::flush()
{
    std::unique_lock lock(m_mutex);
    const auto outbox = std::exchange(m_outbox, {});
    lock.unlock();
    // Queued, so that any pending openSocket call for these frames runs first.
    QMetaObject::invokeMethod(
        m_owner,
        [this, outbox] {
            for (const auto& [socketId, frame] : outbox) {
                if (const auto found = m_connections.find(socketId); found != m_connections.end() && found->open) {
                    found->socket->sendTextMessage(frame);
                } else if (found != m_connections.end()) {
                    found->unsentFrames.append(frame);
                }
            }
        },
        Qt::QueuedConnection);
}

void WebSocketPool::closeSocket(int socketId, bool unexpectedly)
{
    const Connection ended = m_connections.take(socketId);
    if (!ended.socket) {
        return;
    }
    if (unexpectedly) {
        report({socketId, Event::Kind::Closed, {}, whyClosed(*ended.socket, ended.open)});
    }
    ended.socket->disconnect(m_owner);
    ended.socket->close();
    ended.socket->deleteLater();
}

void WebSocketPool::report(Event event)
{
    const std::scoped_lock lock(m_mutex);
    m_events.push_back(std::move(event));
    m_reported.notify_all();
}

} // namespace topicscope::pulsar
