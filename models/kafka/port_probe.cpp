#include "models/kafka/port_probe.h"

#include <QDataStream>
#include <QSslConfiguration>
#include <QSslKey>
#include <QSslSocket>
#include <QtEndian>

namespace topicscope::kafka {
namespace {

constexpr int replyTimeoutMs = 4000;
constexpr qint32 correlationId = 0x746f7063;

bool await(QTcpSocket& socket, qint64 bytes)
{
    while (socket.bytesAvailable() < bytes && socket.waitForReadyRead(replyTimeoutMs)) {
    }
    return socket.bytesAvailable() >= bytes;
}

/// Sends the one request that every broker answers before authentication, ApiVersions v0, and checks the reply's id.
bool greet(QTcpSocket& socket)
{
    QDataStream stream(&socket);
    stream << qint32{10} << qint16{18} << qint16{0} << correlationId << qint16{-1};
    return await(socket, 8) && qFromBigEndian<qint32>(socket.peek(8).constData() + 4) == correlationId;
}

Failure certificateFault(const QSslSocket& socket, const Endpoint& endpoint, const Tls& tls)
{
    const QList<QSslError> errors = socket.sslHandshakeErrors();
    const auto other =
        std::ranges::find_if(errors, [](const auto& each) { return each.error() != QSslError::HostNameMismatch; });
    const QSslError& error = other == errors.end() ? errors.front() : *other;
    const QSslCertificate certificate = error.certificate();
    switch (error.error()) {
    case QSslError::HostNameMismatch: {
        const QStringList names = certificate.subjectAlternativeNames().values();
        return fail(
            ErrorKind::WrongHostName, QString("The certificate of %1 is for another host name.").arg(endpoint.text()),
            "It is for " + (names.isEmpty() ? certificate.subjectDisplayName() : names.mid(0, 8).join(", ")) + '.',
            "Connect by a name that the certificate has.");
    }
    case QSslError::CertificateExpired:
    case QSslError::CertificateNotYetValid:
        return fail(
            ErrorKind::Untrusted, QString("The certificate of %1 is not valid today.").arg(endpoint.text()),
            QString("It is valid from %1 to %2.")
                .arg(certificate.effectiveDate().toString(Qt::ISODate), certificate.expiryDate().toString(Qt::ISODate)),
            "Check this machine's clock, or have the certificate renewed.");
    default:
        return fail(ErrorKind::Untrusted,
                    QString("The certificate of %1 comes from an unknown CA.").arg(endpoint.text()),
                    QString("%1. Its issuer is %2.").arg(error.errorString(), certificate.issuerDisplayName()),
                    tls.authorities.isEmpty() ? "Name the file of the cluster's CA: the system does not trust it."
                                              : "The trusted CAs that were given do not include that issuer.");
    }
}

Failure clientRefused(const QTcpSocket& socket, const Endpoint& endpoint, const Tls& tls)
{
    return fail(ErrorKind::Authentication,
                QString(tls.key.isEmpty() ? "%1 wants a client certificate." : "%1 refused the client certificate.")
                    .arg(endpoint.text()),
                socket.errorString(), "The listener uses mutual TLS. Give a certificate from a CA that it trusts.");
}

bool alertsOnCertificate(const QSslSocket& socket)
{
    return socket.errorString().contains("alert") &&
           (socket.errorString().contains("certificate") || socket.errorString().contains("unknown ca"));
}

Result<> encrypt(QSslSocket& socket, const Endpoint& endpoint, const Route& route)
{
    const Tls& tls = *route.tls;
    QSslConfiguration configuration = socket.sslConfiguration();
    if (!tls.authorities.isEmpty()) {
        configuration.setCaCertificates(QSslCertificate::fromData(tls.authorities));
    }
    if (!tls.key.isEmpty()) {
        configuration.setLocalCertificateChain(QSslCertificate::fromData(tls.certificates));
        configuration.setPrivateKey(QSslKey(tls.key, configuration.localCertificate().publicKey().algorithm()));
    }
    socket.setSslConfiguration(configuration);
    socket.setPeerVerifyName(endpoint.host);
    QObject::connect(&socket, &QSslSocket::sslErrors, [&socket, verifyHost = tls.verifyHost](QList<QSslError> errors) {
        errors.removeIf(
            [&](const QSslError& each) { return verifyHost || each.error() != QSslError::HostNameMismatch; });
        socket.ignoreSslErrors(errors);
    });
    socket.startClientEncryption();
    if (socket.waitForEncrypted(replyTimeoutMs)) {
        return {};
    }
    if (alertsOnCertificate(socket)) {
        return clientRefused(socket, endpoint, tls);
    }
    if (!socket.sslHandshakeErrors().isEmpty()) {
        return certificateFault(socket, endpoint, tls);
    }
    if (QTcpSocket plain; reach(plain, endpoint, route.resolve, route.stop) && greet(plain)) {
        return fail(ErrorKind::WrongProtocol, QString("%1 does not use TLS.").arg(endpoint.text()),
                    "It answers as a plain Kafka port.",
                    "Use the TLS listener's port, or PLAINTEXT or SASL_PLAINTEXT.");
    }
    return fail(ErrorKind::WrongProtocol, QString("The TLS handshake with %1 failed.").arg(endpoint.text()),
                socket.errorString(), "Check that this is a broker's TLS port, often 9093.");
}

Failure whySilent(QTcpSocket& socket, const Endpoint& endpoint, const Route& route)
{
    const bool timedOut = socket.error() == QAbstractSocket::SocketTimeoutError;
    const QByteArray start = socket.peek(8);
    // In TLS 1.3 a client only learns of a refusal after its handshake.
    if (route.tls && start.isEmpty() && !timedOut) {
        return clientRefused(socket, endpoint, *route.tls);
    }
    if (!route.tls && !timedOut && !start.startsWith("HTTP/")) {
        QSslSocket again;
        again.setPeerVerifyMode(QSslSocket::VerifyNone);
        const auto speaksTls = [&] {
            again.startClientEncryption();
            return again.waitForEncrypted(replyTimeoutMs);
        };
        if (start.startsWith("\x15\x03") || (reach(again, endpoint, route.resolve, route.stop) && speaksTls())) {
            return fail(ErrorKind::WrongProtocol, QString("%1 expects TLS.").arg(endpoint.text()), {},
                        "Use the protocol SSL or SASL_SSL.");
        }
    }
    const char* behaviour = "It answered in another protocol.";
    if (start.startsWith("HTTP/")) {
        behaviour = "It answered as a web server.";
    } else if (start.isEmpty()) {
        behaviour = timedOut ? "It accepted the connection but never answered, as a frozen broker would too."
                             : "It closed the connection without an answer.";
    }
    return fail(ErrorKind::WrongProtocol, QString("%1 does not answer as a Kafka broker.").arg(endpoint.text()),
                behaviour, "Check that this is a broker's client port, often 9092.");
}

/// Making a TLS socket loads the system's certificates, which a plain connection should not wait for.
std::unique_ptr<QTcpSocket> socketFor(const Route& route)
{
    return route.tls ? std::make_unique<QSslSocket>() : std::make_unique<QTcpSocket>();
}

Result<> open(QTcpSocket& socket, const Endpoint& endpoint, const Route& route, QStringList& passed)
{
    const auto noting = [&](const QString& host) {
        return route.resolve(host).map([&](const QStringList& addresses) {
            passed.append(addresses == QStringList(host) ? QString("Name: %1 is an address.").arg(host)
                                                         : QString("Name: %1 is %2.").arg(host, addresses.join(", ")));
            return addresses;
        });
    };
    return reach(socket, endpoint, noting, route.stop).and_then([&] {
        passed.append(QString("TCP: %1 accepts connections.").arg(endpoint.text()));
        return route.tls ? encrypt(dynamic_cast<QSslSocket&>(socket), endpoint, route) : Result<>();
    });
}

} // namespace

Probe probe(const Endpoint& endpoint, const Route& route)
{
    Probe probe;
    const auto owner = socketFor(route);
    QTcpSocket& socket = *owner;
    probe.result = open(socket, endpoint, route, probe.passed).and_then([&] {
        return greet(socket) ? Result<>() : whySilent(socket, endpoint, route);
    });
    if (probe.result && route.tls) {
        const QSslCertificate certificate = dynamic_cast<QSslSocket&>(socket).peerCertificate();
        probe.passed.append(QString("TLS: issued by %1, valid until %2%3.")
                                .arg(certificate.issuerDisplayName(),
                                     certificate.expiryDate().date().toString(Qt::ISODate),
                                     route.tls->verifyHost ? "" : "; the host name is not checked"));
    }
    return probe;
}

std::optional<QStringList> offeredMechanisms(const Endpoint& endpoint, const Route& route)
{
    const auto owner = socketFor(route);
    QTcpSocket& socket = *owner;
    if (QStringList passed; !open(socket, endpoint, route, passed)) {
        return std::nullopt;
    }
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
