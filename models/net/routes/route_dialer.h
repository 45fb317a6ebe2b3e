#pragma once

#include "models/net/dialer.h"
#include "models/net/route.h"
#include "models/net/ssh_question.h"

namespace topicscope {

/// Returns the dialer for a route that is not direct. Its tunnel lasts as long as the dialer. `ask` may be null. Blocks
/// while ssh logs in.
Result<SharedDialer> openRoute(const NetworkRoute& route, const SshAsker& ask, const std::stop_token& stop);

} // namespace topicscope
