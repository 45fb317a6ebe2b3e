#pragma once

#include "models/pulsar/catalog.h"
#include "models/pulsar/ledgers.h"

namespace topicscope::pulsar {

/// The state shared by the parts of one connection. Each part keeps it alive, since a request may outlast the Cluster.
struct Client {
    Client(Service service, QStringList namespaces)
        : admin(std::move(service)), catalog(admin, statistics, std::move(namespaces))
    {
    }

    AdminClient admin;
    Statistics statistics{admin};
    Catalog catalog;
    Ledgers ledgers{admin};
    /// Whether the service has the WebSocket API. Set while connecting.
    bool hasSockets = true;
};

inline const QString socketAdvice = "Set webSocketServiceEnabled=true in the broker's or the proxy's configuration.";

} // namespace topicscope::pulsar
