#pragma once

#include "models/cluster/contact.h"
#include "models/cluster/gated_cluster.h"
#include "models/net/dialer.h"
#include "models/net/ssh_question.h"
#include "models/profiles/profile.h"

namespace topicscope {

class ConnectClient;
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
    SharedDialer dialer = directDialer();
    /// Null if the connection has no Kafka Connect.
    std::shared_ptr<const ConnectClient> kafkaConnect;
};

struct ConnectOptions {
    /// For a profile whose route is direct.
    SharedDialer dialer = directDialer();
    StepListener passed = [](const QString&) {};
    /// Null if nobody can be asked.
    SshAsker ask;
    Purpose purpose;
    /// Whether to ask Kafka Connect at once if it answers. A command that does not use it need not wait for it.
    bool checksConnect = true;
};

/// The dialer for the profile's route. Blocks while ssh logs in.
Result<SharedDialer> dialerOf(const Profile& profile, const std::stop_token& stop, const ConnectOptions& options = {});

/// Null if the profile has no schema registry. Makes no request, but blocks while it reads key stores.
Result<std::shared_ptr<SchemaRegistry>> registryOf(const Profile& profile, const SharedDialer& dialer,
                                                   const std::stop_token& stop);
/// The same for Kafka Connect.
Result<std::shared_ptr<const ConnectClient>> kafkaConnectOf(const Profile& profile, const SharedDialer& dialer,
                                                            const std::stop_token& stop);
std::shared_ptr<Gate> gateOf(const Profile& profile, const QString& clusterId = {});

/// The one place that picks a back end, and gives it a route, credentials and a gate. Blocks.
Result<Connection> connectTo(const Profile& profile, const std::stop_token& stop, const ConnectOptions& options = {});

} // namespace topicscope
