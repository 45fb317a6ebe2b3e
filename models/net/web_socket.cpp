#include "models/net/web_socket.h"

#include "models/net/handshake.h"

#include <QNetworkProxy>
#include <QSslConfiguration>
#include <QSslSocket>
#include <QWebSocket>

namespace topicscope {

namespace {

/// QWebSocket connects to its URL's host and takes no other address. Its TCP socket is therefore pointed at the target
/// afterwards, which keeps the named host in the Host header and in the certificate check.
Result<> redirectWebSocket(QWebSocket& socket, const Endpoint& named, const Endpoint& target)
{
    auto* transport = socket.findChild<QTcpSocket*>();
    if (!transport) {
        socket.abort();
        return fail(ErrorKind::Other, "With this version of Qt, a WebSocket can only connect directly.");
    }
    {
        const QSignalBlocker unnoticed(transport);
        transport->abort();
    }
    const auto port = static_cast<quint16>(target.port);
    if (auto* encrypted = qobject_cast<QSslSocket*>(transport)) {
        encrypted->connectToHostEncrypted(target.host, port, named.host);
    } else {
        transport->connectToHost(target.host, port);
    }
    return {};
}

} // namespace

Result<> openWebSocket(QWebSocket& socket, const QUrl& url, const Access& access, const std::stop_token& stop)
{
    const Endpoint named = endpointOf(url);
    const Credentials& credentials = access.credentials;
    const auto target = access.dialer->follow(named);
    const auto token = target && credentials.tokens ? credentials.tokens->token(stop) : Token();
    if (const auto error = firstError(target, token)) {
        return Failure(*error);
    }
    QNetworkRequest request(url);
    if (credentials.tokens) {
        request.setRawHeader("Authorization", "Bearer " + token->value);
    }
    if (url.scheme() == "wss") {
        socket.setSslConfiguration(sslConfigurationOf(credentials.tls));
    }
    socket.setProxy(QNetworkProxy::NoProxy);
    QObject::connect(&socket, &QWebSocket::sslErrors, &socket,
                     [&socket, tls = credentials.tls](const QList<QSslError>& errors) {
                         if (tolerated(errors, tls).size() == errors.size()) {
                             socket.ignoreSslErrors();
                         }
                     });
    socket.open(request);
    return *target == named ? Result<>() : redirectWebSocket(socket, named, *target);
}

} // namespace topicscope
