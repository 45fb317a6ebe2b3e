#pragma once

#include "models/net/endpoint.h"

#include <functional>
#include <memory>
#include <stop_token>

class QTcpSocket;

namespace topicscope {

/// Returns a host's IP addresses. Tests pass a fake resolver, so that they never ask a name server.
using Resolver = std::function<Result<QStringList>(const QString& host)>;
Result<QStringList> systemResolver(const QString& host);

/// Decides where each connection goes. Both Kafka clients, HTTP, WebSocket and the connection test all ask the dialer
/// before they connect. The base class connects directly; a subclass overrides `route`. Thread-safe.
class Dialer {
public:
    struct Target {
        Endpoint endpoint;
        /// The IP addresses of its host.
        QStringList addresses;
    };

    explicit Dialer(Resolver resolve = systemResolver) : m_resolve(std::move(resolve)) {}
    virtual ~Dialer() = default;

    /// Where to connect in order to reach an endpoint that the user named or the cluster advertised. TLS still verifies
    /// the named host. Must not block.
    [[nodiscard]] virtual Result<Endpoint> route(const Endpoint& named) const { return named; }

    /// Follows the route, and looks up the host at its end. Blocks.
    [[nodiscard]] Result<Target> resolve(const Endpoint& named, const std::stop_token& stop) const;

    /// Connects the socket along the route, or says whether the name, the network or the port is at fault. Appends a
    /// sentence to `steps`, if given, for each step that worked. Blocks.
    Result<> connect(QTcpSocket& socket, const Endpoint& named, const std::stop_token& stop,
                     QStringList* steps = nullptr) const;

private:
    Resolver m_resolve;
};

using SharedDialer = std::shared_ptr<const Dialer>;

SharedDialer directDialer();

} // namespace topicscope
