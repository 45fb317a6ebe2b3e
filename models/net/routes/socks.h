#pragma once

#include "models/net/routes/tunnel.h"

#include <memory>

namespace topicscope {

/// `proxy` is host:port, or localhost followed by the path of a Unix socket. The error has only a kind and a detail:
/// `Refused` or `WrongProtocol` if the proxy itself is at fault, and else `Unreachable`. Blocks.
Result<Descriptor> connectBySocks(const QString& proxy, const Endpoint& target, const std::stop_token& stop);

std::unique_ptr<Tunnel> socksTunnel(const Endpoint& proxy);

} // namespace topicscope
