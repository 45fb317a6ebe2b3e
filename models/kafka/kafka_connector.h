#pragma once

#include "models/cluster/connection.h"

namespace topicscope::kafka {

/// Connects step by step, so that a failure names the step at fault. Blocks.
Result<Connection> connect(const QString& bootstrapServers, const Resolver& resolve, const std::stop_token& stop);

} // namespace topicscope::kafka
