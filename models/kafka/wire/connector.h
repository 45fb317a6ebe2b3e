#pragma once

#include "models/kafka/wire/connection.h"
#include "models/kafka/wire/sasl.h"

#include <atomic>

namespace topicscope::kafka::wire {

/// Opens connections to one cluster's brokers, and logs in on them. Thread-safe.
class Connector {
public:
    Connector(const Access& access, bool encrypted);

    /// Returns a connection that knows the broker's versions, and is not logged in yet.
    Result<std::unique_ptr<Connection>> open(const Endpoint& endpoint, const Waker& waker, const std::stop_token& stop);
    /// Logs in for the first time or again, and returns when the next login is due. No request may be waiting for a
    /// reply.
    Result<Clock::time_point> logIn(Connection& connection, const std::stop_token& stop);
    /// The shortest that any connection has seen. Zero before the first.
    [[nodiscard]] Clock::duration roundTrip() const { return m_roundTrip; }

private:
    Result<Clock::time_point> exchangeLogin(Connection& connection, const std::stop_token& stop);
    Result<std::unique_ptr<SaslMechanism>> newMechanism(const Endpoint& endpoint, const std::stop_token& stop);
    Result<> chooseMechanism(Connection& connection, const std::stop_token& stop) const;

    Access m_access;
    Result<TlsContext> m_tls;
    std::atomic<Clock::duration> m_roundTrip{};
    std::atomic<bool> m_everLoggedIn = false;
    /// Guards the two members after it, and makes logins take turns until one has worked.
    std::timed_mutex m_firstLogin;
    Error m_refusal;
    Clock::time_point m_refusalStandsUntil;
};

} // namespace topicscope::kafka::wire
