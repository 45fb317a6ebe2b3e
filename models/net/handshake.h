#pragma once

#include "models/net/dialer.h"
#include "models/net/tls.h"

#include <QDate>

#include <memory>

class QSslConfiguration;
class QSslError;

/// Opens a connection without a client library, whose errors do not say which step failed. Each call blocks.
namespace topicscope {

struct Handshake {
    /// Absent for a plain connection.
    std::optional<Tls> tls;
    SharedDialer dialer;
    std::stop_token stop;
};

constexpr int handshakeTimeoutMs = 4000;

QSslConfiguration sslConfigurationOf(const Tls& tls);
QList<QSslError> tolerated(QList<QSslError> errors, const Tls& tls);

/// Resolves the name, connects, and starts TLS if asked. Appends a line to `passed` for the name and for TCP as each
/// succeeds.
Result<std::unique_ptr<QTcpSocket>> openSocket(const Endpoint& endpoint, const Handshake& handshake,
                                               QStringList& passed);
/// Returns the TLS line for `passed`. Call it only after a request has been answered: in TLS 1.3 a client learns of a
/// refusal only after its handshake.
QString tlsStep(const QTcpSocket& socket, const Tls& tls);
QString tlsStep(const QString& issuer, QDate expiry, bool verifyHost);
Failure clientRefused(const QString& detail, const Endpoint& endpoint, const Tls& tls);
bool speaksTls(const Endpoint& endpoint, const Handshake& handshake);

} // namespace topicscope
