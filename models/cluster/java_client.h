#pragma once

#include "models/cluster/metadata.h"
#include "models/cluster/permit.h"
#include "models/net/token_source.h"

#include <QMap>
#include <QString>

namespace topicscope {

/// How a Java producer connects and logs in as this connection does.
struct JavaConnection {
    /// They hold secrets.
    QMap<QString, QString> settings;
    /// Where to connect for each server and broker, all as host:port. Empty if each is reached directly.
    QMap<QString, QString> routes;
    /// Null unless the login is OAUTHBEARER.
    SharedTokens tokens;
};

/// For a cluster that Kafka's own Java producer can write to.
class JavaClients {
public:
    virtual ~JavaClients() = default;

    virtual Result<JavaConnection> producerConnection(const Permit& permit, std::stop_token stop) = 0;
};

} // namespace topicscope
