#pragma once

#include "models/lab/scenario.h"
#include "models/messages/format_store.h"
#include "models/workspace/workspace.h"

namespace topicscope {

/// What the widgets that read and write records need from an open cluster.
struct MessageContext {
    Workspace& workspace;
    FormatStore formats;
    /// The lab's custom partitioner.
    std::function<Result<Script>()> script;
    /// Opens the Schemas page on a schema, under the given subject if that holds it.
    std::function<void(const SchemaId&, const QString& subject)> showSchema;
};

} // namespace topicscope
