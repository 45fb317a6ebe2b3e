#pragma once

#include "models/cluster/cluster.h"
#include "models/kafka/native.h"

namespace topicscope::kafka {

/// Makes the client without waiting for a broker. The last reference may be dropped on any thread.
Result<std::shared_ptr<Cluster>> createCluster(const ClientSettings& connection);

} // namespace topicscope::kafka
