#pragma once

#include "models/pulsar/catalog.h"
#include "models/pulsar/ledgers.h"

namespace topicscope::pulsar {

/// What the parts of one connection share. Each keeps it alive, as a request may outlast the cluster.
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
