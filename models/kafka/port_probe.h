#pragma once

#include "models/net/handshake.h"

/// Talks to a port without librdkafka. Each call blocks.
namespace topicscope::kafka {

struct Probe {
    /// The steps that worked.
    QStringList passed;
    Result<> result;
};

/// Tests name resolution, TCP, TLS, and one Kafka request.
Probe probe(const Endpoint& endpoint, const Handshake& handshake);
/// Probes the endpoints side by side, so that all dead servers together cost one timeout.
std::vector<Probe> probeAll(const std::vector<Endpoint>& endpoints, const Handshake& handshake);
/// Returns the listener's SASL mechanisms: an empty list if it takes no login, or nullopt if it does not answer.
/// Brokers log this request as a failed login, so send it only after a login has failed.
std::optional<QStringList> offeredMechanisms(const Endpoint& endpoint, const Handshake& handshake);

} // namespace topicscope::kafka
