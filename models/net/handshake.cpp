#include "models/net/handshake.h"

#include "models/net/route.h"
#include "models/net/trust.h"

#include <QRegularExpression>
#include <QSslConfiguration>
#include <QSslKey>
#include <QSslSocket>

namespace topicscope {
namespace {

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
        Failure mismatch = fail(
            ErrorKind::WrongHostName, QString("The certificate of %1 is for another host name.").arg(endpoint.text()),
            "It is for " + (names.isEmpty() ? certificate.subjectDisplayName() : names.mid(0, 8).join(", ")) + '.',
            "Connect with a host name that the certificate lists. If you use a port-forward, add that host name to the "
            "address map.");
        const QStringList hosts = certificate.subjectAlternativeNames().values(QSsl::DnsEntry);
        if (const QStringList plain = hosts.filter(QRegularExpression("^[^*]+$")); !plain.isEmpty()) {
            mismatch.value().offeredMap = {AddressMapping{{plain.first(), endpoint.port}, endpoint}.text()};
        }
        return mismatch;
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
                    tls.authorities.isEmpty()
                        ? "The system does not trust that CA. Give the cluster's CA file in the security settings."
                        : "That issuer is not among the connection's trusted CAs.");
    }
}

bool alertsOnCertificate(const QSslSocket& socket)
{
    return socket.errorString().contains("alert") &&
           (socket.errorString().contains("certificate") || socket.errorString().contains("unknown ca"));
}

Result<> encrypt(QSslSocket& socket, const Endpoint& endpoint, const Tls& tls)
{
    socket.setSslConfiguration(sslConfigurationOf(tls));
    socket.setPeerVerifyName(endpoint.host);
    QObject::connect(&socket, &QSslSocket::sslErrors, [&socket, tls](const QList<QSslError>& errors) {
        socket.ignoreSslErrors(tolerated(errors, tls));
    });
    socket.startClientEncryption();
    if (socket.waitForEncrypted(handshakeTimeoutMs)) {
        return {};
    }
    if (alertsOnCertificate(socket)) {
        return clientRefused(socket.errorString(), endpoint, tls);
    }
    if (!socket.sslHandshakeErrors().isEmpty()) {
        return certificateFault(socket, endpoint, tls);
    }
    return fail(ErrorKind::WrongProtocol, QString("The TLS handshake with %1 failed.").arg(endpoint.text()),
                socket.errorString(), "Check that this is a broker's TLS port.");
}

} // namespace

QSslConfiguration sslConfigurationOf(const Tls& tls)
{
    QSslConfiguration configuration = QSslConfiguration::defaultConfiguration();
    if (const QByteArray authorities = trustedAuthorities(tls); !authorities.isEmpty()) {
        configuration.setCaCertificates(QSslCertificate::fromData(authorities));
    }
    if (!tls.key.isEmpty()) {
        configuration.setLocalCertificateChain(QSslCertificate::fromData(tls.certificates));
        configuration.setPrivateKey(QSslKey(tls.key, configuration.localCertificate().publicKey().algorithm()));
    }
    return configuration;
}

QList<QSslError> tolerated(QList<QSslError> errors, const Tls& tls)
{
    errors.removeIf(
        [&](const QSslError& each) { return tls.verifyHost || each.error() != QSslError::HostNameMismatch; });
    return errors;
}

Result<std::unique_ptr<QTcpSocket>> openSocket(const Endpoint& endpoint, const Handshake& handshake,
                                               QStringList& passed)
{
    // Making a TLS socket loads the system's certificates, which a plain connection should not wait for.
    std::unique_ptr<QTcpSocket> socket =
        handshake.tls ? std::make_unique<QSslSocket>() : std::make_unique<QTcpSocket>();

    return handshake.dialer->connect(*socket, endpoint, handshake.stop, &passed)
        .and_then([&] {
            return handshake.tls ? encrypt(dynamic_cast<QSslSocket&>(*socket), endpoint, *handshake.tls) : Result<>();
        })
        .map_error([&](Error error) {
            // One entry of a map does not lead to another.
            error.offeredMap = handshake.dialer->wayTo(endpoint).isEmpty() ? error.offeredMap : QStringList();
            return error;
        })
        .map([&] { return std::move(socket); });
}

QString tlsStep(const QTcpSocket& socket, const Tls& tls)
{
    const QSslCertificate certificate = dynamic_cast<const QSslSocket&>(socket).peerCertificate();
    return tlsStep(certificate.issuerDisplayName(), certificate.expiryDate().date(), tls.verifyHost);
}

QString tlsStep(const QString& issuer, QDate expiry, bool verifyHost)
{
    return QString("TLS: issued by %1, valid until %2%3.")
        .arg(issuer, expiry.toString(Qt::ISODate), verifyHost ? "" : "; the host name is not checked");
}

Failure clientRefused(const QString& detail, const Endpoint& endpoint, const Tls& tls)
{
    return fail(ErrorKind::Authentication,
                QString(tls.key.isEmpty() ? "%1 requires a client certificate." : "%1 refused the client certificate.")
                    .arg(endpoint.text()),
                detail, "The listener uses mutual TLS. Give a certificate from a CA that it trusts.");
}

bool speaksTls(const Endpoint& endpoint, const Handshake& handshake)
{
    QSslSocket socket;
    socket.setPeerVerifyMode(QSslSocket::VerifyNone);
    if (!handshake.dialer->connect(socket, endpoint, handshake.stop)) {
        return false;
    }
    socket.startClientEncryption();
    return socket.waitForEncrypted(handshakeTimeoutMs);
}

} // namespace topicscope
