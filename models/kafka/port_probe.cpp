#include "models/kafka/port_probe.h"

#include <QDataStream>
#include <QSslSocket>
#include <QtEndian>

#include <future>

namespace topicscope::kafka {
namespace {

constexpr qint32 correlationId = 0x746f7063;

bool await(QTcpSocket& socket, qint64 bytes)
{
    while (socket.bytesAvailable() < bytes && socket.waitForReadyRead(handshakeTimeoutMs)) {
    }
    return socket.bytesAvailable() >= bytes;
}

/// Sends the one request that every broker answers before authentication, ApiVersions v0, and checks the reply's id.
bool answersApiVersions(QTcpSocket& socket)
{
    QDataStream stream(&socket);
    stream << qint32{10} << qint16{18} << qint16{0} << correlationId << qint16{-1};
    return await(socket, 8) && qFromBigEndian<qint32>(socket.peek(8).constData() + 4) == correlationId;
}

Failure whyNoKafkaReply(QTcpSocket& socket, const Endpoint& endpoint, const Handshake& handshake)
{
    const bool timedOut = socket.error() == QAbstractSocket::SocketTimeoutError;
    const QByteArray start = socket.peek(8);
    if (handshake.tls && start.isEmpty() && !timedOut) {
        return clientRefused(socket.errorString(), endpoint, *handshake.tls);
    }
    if (!handshake.tls && !timedOut && !start.startsWith("HTTP/")) {
        if (start.startsWith("\x15\x03") || speaksTls(endpoint, handshake)) {
            return fail(ErrorKind::WrongProtocol, QString("%1 expects TLS.").arg(endpoint.text()), {},
                        "Use the protocol SSL or SASL_SSL.");
        }
    }
    const char* behaviour = "It answered in another protocol.";
    if (start.startsWith("HTTP/")) {
        behaviour = "It answered as a web server.";
    } else if (start.isEmpty()) {
        behaviour = timedOut ? "It accepted the connection but never answered. It may be a frozen broker."
                             : "It closed the connection without an answer.";
    }
    return fail(ErrorKind::WrongProtocol, QString("%1 does not answer as a Kafka broker.").arg(endpoint.text()),
                behaviour, "Check that this is a broker's client port, often 9092.");
}

} // namespace

Probe probe(const Endpoint& endpoint, const Handshake& handshake)
{
    Probe probe;
    const auto socket = openSocket(endpoint, handshake, probe.passed);
    if (!socket) {
        QTcpSocket plain;
        const bool unencrypted = socket.error().kind == ErrorKind::WrongProtocol &&
                                 handshake.dialer->connect(plain, endpoint, handshake.stop) &&
                                 answersApiVersions(plain);
        probe.result =
            unencrypted
                ? fail(ErrorKind::WrongProtocol, QString("%1 does not use TLS.").arg(endpoint.text()),
                       "It is a plaintext Kafka port.", "Use the TLS listener's port, or PLAINTEXT or SASL_PLAINTEXT.")
                : Failure(socket.error());
    } else if (!answersApiVersions(**socket)) {
        probe.result = whyNoKafkaReply(**socket, endpoint, handshake);
    } else if (handshake.tls) {
        probe.passed.append(tlsStep(**socket, *handshake.tls));
    }
    return probe;
}

std::vector<Probe> probeAll(const std::vector<Endpoint>& endpoints, const Handshake& handshake)
{
    // Qt sets TLS up on its first use, which several threads should not do at once.
    std::ignore = handshake.tls && QSslSocket::supportsSsl();
    std::vector<std::future<Probe>> running;
    running.reserve(endpoints.size());
    for (const Endpoint& endpoint : endpoints) {
        running.push_back(std::async(std::launch::async, probe, endpoint, handshake));
    }
    std::vector<Probe> results;
    std::ranges::transform(running, std::back_inserter(results), &std::future<Probe>::get);
    return results;
}

std::optional<QStringList> offeredMechanisms(const Endpoint& endpoint, const Handshake& handshake)
{
    QStringList passed;
    const auto opened = openSocket(endpoint, handshake, passed);
    if (!opened) {
        return std::nullopt;
    }
    QTcpSocket& socket = **opened;
    // SaslHandshake v1, for a mechanism without a name.
    QDataStream out(&socket);
    out << qint32{12} << qint16{17} << qint16{1} << correlationId << qint16{-1} << qint16{0};
    const qint32 size = await(socket, 4) ? qFromBigEndian<qint32>(socket.read(4).constData()) : 0;
    if (size < 10 || size > 4096 || !await(socket, size)) {
        return std::nullopt;
    }
    QDataStream reply(socket.read(size));
    qint32 count = 0;
    reply.skipRawData(6);
    reply >> count;
    QStringList mechanisms;
    for (quint16 length = 0; count > 0 && (reply >> length).status() == QDataStream::Ok; --count) {
        mechanisms.append(QString::fromUtf8(reply.device()->read(length)));
    }
    mechanisms.sort();
    return mechanisms;
}

} // namespace topicscope::kafka
