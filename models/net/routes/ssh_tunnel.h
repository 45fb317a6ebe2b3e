#pragma once

#include "models/net/routes/tunnel.h"
#include "models/net/ssh_question.h"

#include <memory>

namespace topicscope {

/// Logs in with the user's own ssh, once for all endpoints, and again whenever the connection drops. `ask` may be null.
/// Blocks until the first login has ended.
Result<std::unique_ptr<Tunnel>> openSshTunnel(const QString& destination, const SshAsker& ask,
                                              const std::stop_token& stop);

} // namespace topicscope
