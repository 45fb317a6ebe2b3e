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
        /// How the target was found, as a step of the connection test.
        QString step;
        /// How a message names the target.
        QString text;
    };

    explicit Dialer(Resolver resolve = systemResolver) : m_resolve(std::move(resolve)) {}
    virtual ~Dialer() = default;

    /// Where to connect in order to reach an endpoint that the user named or the cluster advertised. TLS still verifies
    /// the named host. Must not block.
    [[nodiscard]] virtual Result<Endpoint> route(const Endpoint& named) const { return named; }

    /// Opens the far part of the way for the next connection to the endpoint, and so learns what is wrong with it. A
    /// client that skips this call sees only a closed connection. Blocks.
    [[nodiscard]] virtual Result<> clearWay(const Endpoint& /*named*/, const std::stop_token& /*stop*/) const
    {
        return {};
    }
    /// Such as "through the SSH tunnel to bastion". Empty if the endpoint is reached directly.
    [[nodiscard]] virtual QString wayTo(const Endpoint& /*named*/) const { return {}; }
    /// Why the tunnel or proxy itself is down, while it is. Does not block.
    [[nodiscard]] virtual std::optional<Error> outage() const { return std::nullopt; }

    /// What clients call in place of `route`: it also refuses a cloud's instance metadata.
    [[nodiscard]] Result<Endpoint> follow(const Endpoint& named) const;
    /// Follows and clears the way, and looks up the host at its end. Blocks.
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

/// Whether the host is one at which a cloud serves a machine its own credentials.
bool isInstanceMetadata(const QString& host);

} // namespace topicscope
