#pragma once

#include "models/cluster/configs.h"
#include "models/kafka/wire/client.h"

namespace topicscope::kafka {

/// Returns one result for each topic, in the order given. Blocks.
std::vector<Result<Configs>> describeConfigs(wire::Client& client, const QStringList& topics,
                                             const std::stop_token& stop);

} // namespace topicscope::kafka
