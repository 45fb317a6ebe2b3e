#pragma once

#include "models/cluster/cluster.h"
#include "models/cluster/endpoint.h"

namespace topicscope {

class SchemaRegistry;

struct Connection {
    std::shared_ptr<Cluster> cluster;
    /// As read while connecting, without details.
    Metadata metadata;
    /// Brokers that cannot be reached while others can.
    std::vector<Error> warnings;
    /// Null without one.
    std::shared_ptr<SchemaRegistry> registry;
};

} // namespace topicscope
