#pragma once

#include <QSslServer>
#include <QSslSocket>

#include <functional>

namespace topicscope::test {

/// An HTTP status and a body.
using Reply = std::pair<int, QByteArray>;

/// Answers HTTP on loopback with a status and a JSON body, while the test's event loop runs.
/// The body of a 307 is also its Location.
template <class Server = QTcpServer>
class HttpStub : public Server {
public:
    using Answer = std::function<Reply(const QByteArray& request)>;

    explicit HttpStub(const Answer& answer)
    {
        this->listen(QHostAddress::LocalHost);
        QObject::connect(this, &QTcpServer::pendingConnectionAvailable, this, [this, answer] {
            QTcpSocket* socket = this->nextPendingConnection();
            QObject::connect(socket, &QTcpSocket::readyRead, socket, [socket, answer] {
                const QByteArray request = socket->peek(1 << 16);
                if (!request.contains("\r\n\r\n") || (request.startsWith("POST") && request.endsWith("\r\n\r\n"))) {
                    return;
                }
                const auto [status, body] = answer(socket->readAll());
                socket->write("HTTP/1.1 " + QByteArray::number(status) + " X\r\nContent-Type: application/json\r\n" +
                              (status == 307 ? "Location: " + body + "\r\n" : QByteArray()) +
                              "Content-Length: " + QByteArray::number(body.size()) + "\r\n\r\n" + body);
                socket->disconnectFromHost();
            });
        });
    }

    [[nodiscard]] QString address() const { return "127.0.0.1:" + QString::number(this->serverPort()); }
};

} // namespace topicscope::test
