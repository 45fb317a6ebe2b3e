#pragma once

#include "models/cluster/contact.h"
#include "models/cluster/gated_cluster.h"
#include "models/net/dialer.h"
#include "models/profiles/profile.h"

namespace topicscope {

class SchemaRegistry;

/// A profile's cluster and services, just connected.
struct Connection {
    Profile profile;
    GatedCluster cluster;
    /// As read while connecting, without details.
    Metadata metadata;
    /// Such as a broker that cannot be reached while others can.
    std::vector<Error> warnings;
    /// Null if the connection has no schema registry.
    std::shared_ptr<SchemaRegistry> registry;
};

/// Null if the profile has no schema registry. Makes no request, but blocks while it reads key stores.
Result<std::shared_ptr<SchemaRegistry>> registryOf(const Profile& profile, const SharedDialer& dialer,
                                                   const std::stop_token& stop);
std::shared_ptr<Gate> gateOf(const Profile& profile);

/// The one place that picks a back end, and gives it a route, credentials and a gate. Blocks.
Result<Connection> connectTo(
    const Profile& profile, const std::stop_token& stop, const SharedDialer& dialer = directDialer(),
    const StepListener& passed = [](const QString&) {});

} // namespace topicscope
