#pragma once

#include "models/lab/scenario.h"
#include "models/messages/format_store.h"
#include "models/messages/record_field.h"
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
    /// Of every open connection.
    std::function<QList<Workspace*>()> openWorkspaces;
    /// Searches all topics for a value, around a time. A negative time searches from the beginning.
    std::function<void(const QString& value, std::int64_t timeMs)> follow;
    /// Opens the Query page on the count of the topic's records by a field.
    std::function<void(const QString& topic, const RecordField&)> countBy;
};

} // namespace topicscope
