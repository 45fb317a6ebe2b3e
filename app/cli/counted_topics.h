#pragma once

#include "models/cluster/cluster.h"

namespace topicscope::cli {

/// `topics --describe` where brokers tell of owners, sizes and backlogs in place of replicas. Gives the exit code.
int describeCounted(Cluster& cluster, const std::vector<Topic>& topics, bool json);

} // namespace topicscope::cli
