#include "models/net/routes/forwarder.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <list>

namespace topicscope {
namespace {

/// Returns when either socket fails or ends.
void copyBytes(const Descriptor& from, const Descriptor& to)
{
    constexpr size_t bufferBytes = 256 << 10;
    const auto buffer = std::make_unique_for_overwrite<char[]>(bufferBytes);
    for (ssize_t left = 0; (left = TEMP_FAILURE_RETRY(recv(from.get(), buffer.get(), bufferBytes, 0))) > 0;) {
        for (const char* next = buffer.get(); left > 0;) {
            const ssize_t sent = TEMP_FAILURE_RETRY(send(to.get(), next, left, MSG_NOSIGNAL));
            if (sent < 0) {
                return;
            }
            next += sent;
            left -= sent;
        }
    }
}

} // namespace

Result<std::unique_ptr<Forwarder>> Forwarder::open(Tunnel& tunnel, const Endpoint& target)
{
    Descriptor listener(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    // Accepted sockets inherit this.
    const int on = 1;
    if (listener.get() < 0 || setsockopt(listener.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) != 0 ||
        bind(listener.get(), generic, size) != 0 || listen(listener.get(), SOMAXCONN) != 0 ||
        getsockname(listener.get(), generic, &size) != 0) {
        return fail(ErrorKind::Unreachable, QString("No local port could be opened for %1.").arg(target.text()),
                    qt_error_string(errno));
    }
    return std::unique_ptr<Forwarder>(new Forwarder(tunnel, target, std::move(listener), ntohs(address.sin_port)));
}

Forwarder::Forwarder(Tunnel& tunnel, Endpoint target, Descriptor listener, int port)
    : m_tunnel(tunnel), m_target(std::move(target)), m_listener(std::move(listener)), m_entrance{"127.0.0.1", port},
      m_acceptor([this](const std::stop_token& stop) { acceptClients(stop); })
{
}

Result<> Forwarder::connectAhead(const std::stop_token& stop)
{
    return m_tunnel.connect(m_target, stop).map([this](Descriptor socket) {
        const std::scoped_lock lock(m_mutex);
        m_connectedAhead.emplace_back(std::move(socket), Clock::now());
    });
}

Result<Descriptor> Forwarder::farEnd(const std::stop_token& stop)
{
    std::unique_lock lock(m_mutex);
    // A client that was cancelled leaves its connection behind, and the server may have closed it since.
    std::erase_if(m_connectedAhead,
                  [](const auto& each) { return Clock::now() - each.second > std::chrono::seconds(5); });
    if (!m_connectedAhead.empty()) {
        Descriptor socket = std::move(m_connectedAhead.front().first);
        m_connectedAhead.pop_front();
        return socket;
    }
    lock.unlock();
    return m_tunnel.connect(m_target, stop);
}

void Forwarder::acceptClients(const std::stop_token& stop)
{
    const std::stop_callback wake(stop, [this] { shutdown(m_listener.get(), SHUT_RDWR); });
    std::list<Relay> relays;
    while (!stop.stop_requested()) {
        Descriptor client(accept4(m_listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
        relays.remove_if([](const Relay& each) { return each.ended.load(); });
        if (client.get() < 0) {
            // The process may be out of descriptors for a while.
            sleepUntil(Clock::now() + std::chrono::milliseconds(50), stop);
            continue;
        }
        Relay& added = relays.emplace_back();
        added.thread = std::jthread([this, &added, client = std::move(client), stop]() mutable {
            relay(std::exchange(client, Descriptor()), stop);
            added.ended = true;
        });
    }
}

void Forwarder::relay(const Descriptor& client, const std::stop_token& stop)
{
    const auto server = farEnd(stop);
    if (!server) {
        return;
    }
    fcntl(server->get(), F_SETFL, fcntl(server->get(), F_GETFL) & ~O_NONBLOCK);
    const auto hangUp = [&] {
        shutdown(client.get(), SHUT_RDWR);
        shutdown(server->get(), SHUT_RDWR);
    };
    const std::stop_callback wake(stop, hangUp);
    const std::jthread requests([&] {
        copyBytes(client, *server);
        // The server's last words, such as a TLS alert, may still be on their way to the client.
        shutdown(server->get(), SHUT_WR);
    });
    copyBytes(*server, client);
    hangUp();
}

} // namespace topicscope
