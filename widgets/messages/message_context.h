#pragma once

#include "models/lab/scenario.h"
#include "models/messages/format_store.h"
#include "models/rates/cluster_monitor.h"

namespace topicscope {

/// What the parts that read and write records need of an open cluster.
struct MessageContext {
    ClusterMonitor& monitor;
    FormatStore formats;
    /// The lab's custom partitioner.
    std::function<Result<Script>()> script;
};

} // namespace topicscope
