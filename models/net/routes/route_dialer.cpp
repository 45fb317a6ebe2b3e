#include "models/net/routes/route_dialer.h"

#include "models/net/routes/forwarder.h"
#include "models/net/routes/socks.h"
#include "models/net/routes/ssh_tunnel.h"

#include <map>

namespace topicscope {
namespace {

constexpr size_t mostForwarders = 2000;

class RouteDialer : public Dialer {
public:
    /// The tunnel is null for a route that is only a map.
    RouteDialer(NetworkRoute route, std::unique_ptr<Tunnel> tunnel)
        : m_route(std::move(route)), m_tunnel(std::move(tunnel))
    {
    }

    [[nodiscard]] Result<Endpoint> route(const Endpoint& named) const override
    {
        if (!m_tunnel) {
            return m_route.mapped(named);
        }
        return forwarderTo(named).map([](const Forwarder* forwarder) { return forwarder->entrance(); });
    }

    [[nodiscard]] Result<> clearWay(const Endpoint& named, const std::stop_token& stop) const override
    {
        if (!m_tunnel) {
            return {};
        }
        return forwarderTo(named).and_then([&](Forwarder* forwarder) { return forwarder->connectAhead(stop); });
    }

    [[nodiscard]] QString wayTo(const Endpoint& named) const override
    {
        const Endpoint target = m_route.mapped(named);
        return ((target == named ? "" : "at " + target.text()) + (m_tunnel ? " through " + m_tunnel->name() : ""))
            .trimmed();
    }

    [[nodiscard]] std::optional<Error> outage() const override { return m_tunnel ? m_tunnel->outage() : std::nullopt; }

private:
    Result<Forwarder*> forwarderTo(const Endpoint& named) const
    {
        const Endpoint target = m_route.mapped(named);
        const std::scoped_lock lock(m_mutex);
        if (const auto found = m_forwarders.find(target.text()); found != m_forwarders.end()) {
            return found->second.get();
        }
        // The base class sees only the forwarder's own port, and not where the map leads.
        if (const auto allowed = Dialer().follow(target); !allowed) {
            return Failure(allowed.error());
        }
        if (m_forwarders.size() == mostForwarders) {
            return fail(ErrorKind::Unreachable,
                        QString("A tunnel can forward at most %1 addresses.").arg(mostForwarders));
        }
        return Forwarder::open(*m_tunnel, target).map([&](std::unique_ptr<Forwarder> opened) {
            return (m_forwarders[target.text()] = std::move(opened)).get();
        });
    }

    const NetworkRoute m_route;
    const std::unique_ptr<Tunnel> m_tunnel;
    mutable std::mutex m_mutex;
    /// By the target's address.
    mutable std::map<QString, std::unique_ptr<Forwarder>> m_forwarders;
};

} // namespace

Result<SharedDialer> openRoute(const NetworkRoute& route, const SshAsker& ask, const std::stop_token& stop)
{
    Result<std::unique_ptr<Tunnel>> tunnel;
    if (route.socks5) {
        tunnel = Dialer().follow(*route.socks5).map(socksTunnel);
    } else if (!route.ssh.isEmpty()) {
        tunnel = openSshTunnel(route.ssh, ask, stop);
    }
    return std::move(tunnel).map([&](std::unique_ptr<Tunnel> opened) -> SharedDialer {
        return std::make_shared<RouteDialer>(route, std::move(opened));
    });
}

} // namespace topicscope
