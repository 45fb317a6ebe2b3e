#pragma once

#include "models/base/error.h"

#include <QStringList>
#include <QUrl>

#include <vector>

namespace topicscope {

namespace limits {
constexpr int bootstrapServers = 100;
/// Some providers' load balancers forget a connection after four idle minutes, and tell neither side. One that has been
/// idle for this long is therefore not used again.
constexpr int idleConnectionMs = 180'000;
} // namespace limits

struct Endpoint {
    QString host;
    int port = 0;

    [[nodiscard]] QString text() const;
    bool operator==(const Endpoint&) const = default;
};

/// Parses `host:port,host:port`. There is no default host or port.
Result<std::vector<Endpoint>> parseEndpoints(const QString& list);

/// The host and port of an HTTP or WebSocket URL. A missing port is the scheme's default.
Endpoint endpointOf(const QUrl& url);

} // namespace topicscope
