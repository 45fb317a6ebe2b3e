#pragma once

#include "models/base/clock.h"
#include "models/net/dialer.h"
#include "models/net/tls.h"

#include <memory>
#include <span>
#include <string_view>

struct ssl_ctx_st;
struct ssl_st;

namespace topicscope {

/// Ends a wait for a socket, from any thread.
class Waker {
public:
    Waker();
    Waker(const Waker&) = delete;
    Waker& operator=(const Waker&) = delete;
    ~Waker();

    void wake() const;
    /// Waits for `events` on the socket, for `wake`, or for the deadline. A negative socket is ignored.
    void wait(int socket, short events, Clock::time_point deadline) const;

private:
    int m_event;
};

/// Certificates and keys, parsed once for all connections. Null stands for no encryption.
using TlsContext = std::shared_ptr<ssl_ctx_st>;
Result<TlsContext> makeTlsContext(const Tls& tls);

/// A non-blocking TCP or TLS connection. Unlike Qt's sockets, it reads straight into the caller's memory, and another
/// thread can interrupt its waits. The thread that uses it must block SIGPIPE.
class Stream {
public:
    /// `waker` must outlive the stream, and must be woken when `stop` is requested.
    static Result<std::unique_ptr<Stream>> open(const Endpoint& named, const SharedDialer& dialer,
                                                const TlsContext& tls, const Waker& waker, const std::stop_token& stop);
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;
    ~Stream();

    /// How the connection came about, as steps of the connection test.
    [[nodiscard]] QStringList steps() const;

    /// `read` and `write` return the number of bytes moved, which is 0 if the call would have to wait.
    Result<size_t> read(std::span<char> room);
    Result<size_t> write(std::string_view bytes);
    /// Waits until a call that returned 0 may succeed, until the waker is woken, or until the deadline.
    void wait(Clock::time_point deadline);

private:
    Stream(Endpoint named, Dialer::Target target, const Waker& waker)
        : m_named(std::move(named)), m_target(std::move(target)), m_waker(waker)
    {
    }

    Result<> connect(const QString& address, int port, const std::stop_token& stop);
    Result<> encrypt(const TlsContext& tls, const std::stop_token& stop);
    Result<size_t> plainOutcome(ssize_t returned, short awaited);
    Result<size_t> tlsOutcome(int returned);
    [[nodiscard]] Failure closed(const QString& detail) const;

    Endpoint m_named;
    Dialer::Target m_target;
    const Waker& m_waker;
    int m_socket = -1;
    ssl_st* m_tls = nullptr;
    short m_awaited = 0;
};

} // namespace topicscope
