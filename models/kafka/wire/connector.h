#pragma once

#include "models/kafka/wire/connection.h"
#include "models/kafka/wire/sasl.h"
#include "models/net/oauth.h"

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

private:
    Result<std::unique_ptr<SaslMechanism>> newMechanism(const Endpoint& endpoint, const std::stop_token& stop);
    Result<> chooseMechanism(Connection& connection, const std::stop_token& stop) const;

    Access m_access;
    Result<TlsContext> m_tls;
    TokenSource m_tokens;
};

} // namespace topicscope::kafka::wire
