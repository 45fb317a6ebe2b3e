#pragma once

#include "models/lab/scenario.h"
#include "models/messages/format_store.h"
#include "models/workspace/workspace.h"

namespace topicscope {

/// What the parts that read and write records need of an open cluster.
struct MessageContext {
    Workspace& workspace;
    FormatStore formats;
    /// The lab's custom partitioner.
    std::function<Result<Script>()> script;
};

} // namespace topicscope
