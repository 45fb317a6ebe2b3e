#include "models/kafka/wire/connector.h"

#include "models/kafka/errors.h"

#include <QRandomGenerator>

namespace topicscope::kafka::wire {
namespace {

constexpr std::chrono::seconds loginPatience{10};
constexpr int mostLoginSteps = 10;

Clock::time_point nextLoginAfter(Clock::time_point began, std::int64_t sessionMs)
{
    constexpr std::int64_t yearMs = 365LL * 86'400'000;
    if (sessionMs <= 0 || sessionMs > yearMs) {
        return Clock::time_point::max();
    }
    // The margin covers a request that is on its way. A broker refuses two logins within one second.
    return std::max(began + std::chrono::milliseconds(sessionMs * 85 / 100),
                    Clock::now() + std::chrono::milliseconds(1100));
}

Failure refusalIn(const SaslAuthenticateResponse& reply)
{
    Error error = explainCode(reply.errorCode, reply.errorMessage);
    error.summary = error.kind == ErrorKind::Authentication ? loginRefused : error.summary;
    return Failure(error);
}

QByteArray newNonce()
{
    std::array<quint32, 6> random{};
    QRandomGenerator::system()->generate(random.begin(), random.end());
    return QByteArray(reinterpret_cast<const char*>(random.data()), sizeof random).toHex();
}

} // namespace

Connector::Connector(const Access& access, bool encrypted)
    : m_access(access), m_tls(encrypted ? makeTlsContext(access.credentials.tls) : TlsContext())
{
}

Result<std::unique_ptr<Connection>> Connector::open(const Endpoint& endpoint, const Waker& waker,
                                                    const std::stop_token& stop)
{
    auto stream = m_tls ? Stream::open(endpoint, m_access.dialer, *m_tls, waker, stop) : Failure(m_tls.error());
    if (!stream) {
        return Failure(stream.error());
    }
    auto connection = std::make_unique<Connection>(std::move(*stream), endpoint);
    const auto began = Clock::now();
    return connection->negotiate(stop).map([&] {
        const auto took = Clock::now() - began;
        m_roundTrip = roundTrip() == Clock::duration() ? took : std::min(roundTrip(), took);
        return std::move(connection);
    });
}

Result<Clock::time_point> Connector::logIn(Connection& connection, const std::stop_token& stop)
{
    if (m_access.credentials.saslMechanism.isEmpty()) {
        connection.trust();
        return Clock::time_point::max();
    }
    // With several servers, one wrong password would otherwise be tried on each, and could lock the account.
    std::unique_lock turn(m_firstLogin, std::defer_lock);
    while (!m_everLoggedIn && !turn.try_lock_for(std::chrono::milliseconds(20))) {
        if (stop.stop_requested()) {
            return cancelled();
        }
    }
    if (m_everLoggedIn) {
        turn = {};
        return exchangeLogin(connection, stop);
    }
    if (Clock::now() < m_refusalStandsUntil) {
        return Failure(m_refusal);
    }
    auto loginDue = exchangeLogin(connection, stop);
    m_everLoggedIn = loginDue.has_value();
    if (!loginDue && loginDue.error().kind == ErrorKind::Authentication) {
        m_refusal = loginDue.error();
        m_refusalStandsUntil = Clock::now() + loginPatience;
    }
    return loginDue;
}

Result<Clock::time_point> Connector::exchangeLogin(Connection& connection, const std::stop_token& stop)
{
    const auto mechanism = newMechanism(connection.endpoint(), stop);
    const auto began = Clock::now();
    if (const auto error = firstError(mechanism, mechanism ? chooseMechanism(connection, stop) : Result<>())) {
        return Failure(*error);
    }
    SaslAuthenticateResponse last;
    for (int step = 0; step < mostLoginSteps; ++step) {
        const auto message = last.errorCode == 0 ? (*mechanism)->step(last.authBytes.bytes, stop) : refusalIn(last);
        if (!message) {
            if (const SharedTokens& tokens = m_access.credentials.tokens) {
                tokens->noteRefusal();
            }
            return Failure(message.error());
        }
        if (!*message) {
            connection.trust();
            return nextLoginAfter(began, last.sessionLifetimeMs);
        }
        const auto reply = connection.exchange(SaslAuthenticateRequest{{**message}}, loginPatience, stop);
        if (!reply) {
            return Failure(reply.error());
        }
        last = *reply;
    }
    return fail(ErrorKind::Authentication, "The broker did not complete the SASL login.");
}

Result<std::unique_ptr<SaslMechanism>> Connector::newMechanism(const Endpoint& endpoint, const std::stop_token& stop)
{
    const Credentials& credentials = m_access.credentials;
    const QString& name = credentials.saslMechanism;
    if (name == "PLAIN") {
        return plainMechanism(credentials);
    }
    if (name == "SCRAM-SHA-256" || name == "SCRAM-SHA-512") {
        return scramMechanism(credentials, newNonce());
    }
    if (name == "OAUTHBEARER") {
        return credentials.tokens->token(stop).map(
            [&](const Token& token) { return bearerMechanism(token.value, credentials.saslExtensions); });
    }
    if (name == "GSSAPI") {
        return kerberosMechanism(credentials, endpoint.host);
    }
    return fail(ErrorKind::Unsupported, QString("The mechanism %1 is not supported.").arg(name));
}

Result<> Connector::chooseMechanism(Connection& connection, const std::stop_token& stop) const
{
    const QString& name = m_access.credentials.saslMechanism;
    return connection.exchange(SaslHandshakeRequest{name.toStdString()}, loginPatience, stop)
        .and_then([&](const SaslHandshakeResponse& reply) -> Result<> {
            if (reply.errorCode == 0) {
                return {};
            }
            return fail(ErrorKind::WrongMechanism,
                        QString("%1 does not offer the mechanism %2.").arg(connection.endpoint().text(), name),
                        explainCode(reply.errorCode).detail);
        });
}

} // namespace topicscope::kafka::wire
