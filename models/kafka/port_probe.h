#pragma once

#include "models/net/handshake.h"

/// Talks to a port without librdkafka. Each call blocks.
namespace topicscope::kafka {

struct Probe {
    /// The steps that worked.
    QStringList passed;
    Result<> result;
};

/// The name, TCP, TLS, and one request.
Probe probe(const Endpoint& endpoint, const Handshake& handshake);
/// The SASL mechanisms that the listener offers, which is none if it takes no login. Absent if it does not say.
/// Brokers log the question as a failed login, so it is only asked after one.
std::optional<QStringList> offeredMechanisms(const Endpoint& endpoint, const Handshake& handshake);

} // namespace topicscope::kafka
