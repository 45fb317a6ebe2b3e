#pragma once

#include "models/cluster/cluster.h"

#include <functional>

namespace topicscope {

/// Is told of each step of connecting that has worked, on the connecting thread.
using StepListener = std::function<void(const QString&)>;

/// What a back end returns once it has reached its cluster.
struct Contact {
    std::shared_ptr<Cluster> cluster;
    /// As read while connecting, without details.
    Metadata metadata;
    /// Such as a broker that cannot be reached while others can.
    std::vector<Error> warnings;
};

} // namespace topicscope
