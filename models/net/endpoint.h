#pragma once

#include "models/base/error.h"

#include <QStringList>
#include <QUrl>

#include <vector>

namespace topicscope {

namespace limits {
constexpr int bootstrapServers = 100;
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
