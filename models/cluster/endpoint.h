#pragma once

#include "models/cluster/error.h"

#include <QStringList>

#include <functional>
#include <stop_token>
#include <vector>

class QTcpSocket;

namespace topicscope {

struct Endpoint {
    QString host;
    int port = 0;

    [[nodiscard]] QString text() const;
    bool operator==(const Endpoint&) const = default;
};

/// Parses `host:port,host:port`. There is no default host or port.
Result<std::vector<Endpoint>> parseEndpoints(const QString& list);

/// Gives a host's IP addresses. Tests pass their own, so that they never ask a name server.
using Resolver = std::function<Result<QStringList>(const QString& host)>;
Result<QStringList> systemResolver(const QString& host);

/// Connects the socket, or says whether the name, the route or the port is at fault. Blocks.
Result<> reach(QTcpSocket& socket, const Endpoint& endpoint, const Resolver& resolve, const std::stop_token& stop);

} // namespace topicscope
