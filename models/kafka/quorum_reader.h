#pragma once

#include "models/cluster/quorum.h"
#include "models/kafka/wire/client.h"

namespace topicscope::kafka {

/// Null if the brokers do not describe a quorum, as with ZooKeeper.
std::unique_ptr<QuorumReader> createQuorumReader(wire::SharedWire client);

} // namespace topicscope::kafka
