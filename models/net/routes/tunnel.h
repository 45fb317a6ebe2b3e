#pragma once

#include "models/net/endpoint.h"
#include "models/net/routes/descriptor.h"

#include <stop_token>

namespace topicscope {

/// Connects to endpoints from somewhere else, where their names are looked up too. Thread-safe.
class Tunnel {
public:
    virtual ~Tunnel() = default;

    /// Such as "the SSH tunnel to bastion".
    [[nodiscard]] virtual QString name() const = 0;
    /// Returns a socket that leads to the endpoint. Blocks.
    virtual Result<Descriptor> connect(const Endpoint& target, const std::stop_token& stop) = 0;
    /// Why the tunnel itself is down, while it is. Does not block.
    [[nodiscard]] virtual std::optional<Error> outage() const = 0;
};

} // namespace topicscope
