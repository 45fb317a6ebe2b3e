#pragma once

#include "models/base/clock.h"
#include "models/net/routes/tunnel.h"

#include <atomic>
#include <deque>
#include <mutex>
#include <thread>

namespace topicscope {

/// A loopback port that leads through a tunnel to one endpoint, so that any client library can use the tunnel.
/// Thread-safe.
class Forwarder {
public:
    /// The tunnel must outlive the forwarder. Does not block.
    static Result<std::unique_ptr<Forwarder>> open(Tunnel& tunnel, const Endpoint& target);

    [[nodiscard]] const Endpoint& entrance() const { return m_entrance; }
    /// Connects to the target, and keeps that connection for the next client. Blocks.
    Result<> connectAhead(const std::stop_token& stop);

private:
    struct Relay {
        std::atomic<bool> ended = false;
        std::jthread thread;
    };

    Forwarder(Tunnel& tunnel, Endpoint target, Descriptor listener, int port);

    void acceptClients(const std::stop_token& stop);
    void relay(const Descriptor& client, const std::stop_token& stop);
    Result<Descriptor> farEnd(const std::stop_token& stop);

    Tunnel& m_tunnel;
    const Endpoint m_target;
    const Descriptor m_listener;
    const Endpoint m_entrance;
    std::mutex m_mutex;
    /// Each with the time at which it was made.
    std::deque<std::pair<Descriptor, Clock::time_point>> m_connectedAhead;
    std::jthread m_acceptor;
};

} // namespace topicscope
