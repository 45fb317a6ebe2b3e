#pragma once

#include "models/cluster/cluster.h"
#include "models/kafka/handover.h"
#include "models/kafka/native.h"
#include "models/kafka/wire/client.h"

namespace topicscope::kafka {

/// Makes the client without waiting for a broker. The last reference may be dropped on any thread. If `wire` is an
/// error, librdkafka does the reading, and what needs the wire client fails with that error.
std::shared_ptr<Cluster> createCluster(const ClientSettings& connection, const Result<wire::SharedWire>& wire,
                                       std::shared_ptr<Handover> handover = std::make_shared<Handover>());

} // namespace topicscope::kafka
