#pragma once

#include "models/cluster/connection.h"

namespace topicscope {

/// How to reach one cluster.
struct Profile {
    QString name;
    QString bootstrapServers;
    /// Its address; empty if there is none.
    QString schemaRegistry;

    bool operator==(const Profile&) const = default;
};

/// The one place that picks a back end. Blocks.
Result<Connection> connectTo(const Profile& profile, const std::stop_token& stop,
                             const Resolver& resolve = systemResolver);

} // namespace topicscope
