#pragma once

#include "models/cluster/moves.h"
#include "models/kafka/wire/client.h"

/// Reads and sets the replication throttles. Each broker is asked by itself, so a dead broker fails only its own keys.
namespace topicscope::kafka {

std::map<ThrottleKey, Result<ThrottleValue>> readThrottles(wire::Client& client, const std::vector<ThrottleKey>& keys,
                                                           const std::stop_token& stop);
std::map<ThrottleKey, Error> setThrottles(wire::Client& client, const std::map<ThrottleKey, ThrottleValue>& values,
                                          const std::stop_token& stop);

} // namespace topicscope::kafka
