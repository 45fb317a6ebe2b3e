#pragma once

#include "models/cluster/cluster.h"
#include "models/pulsar/client.h"

namespace topicscope::pulsar {

std::shared_ptr<Cluster> createCluster(std::shared_ptr<Client> client);

} // namespace topicscope::pulsar
