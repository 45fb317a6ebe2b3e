#include "models/net/routes/socks.h"

#include "models/base/owned.h"
#include "models/net/curl_stop.h"

#include <curl/curl.h>
#include <fcntl.h>

#include <array>
#include <mutex>

namespace topicscope {
namespace {

constexpr long socksTimeoutMs = 6000;

Failure socksFault(CURLcode code, long proxyCode, const QString& reason)
{
    if (code == CURLE_COULDNT_CONNECT || code == CURLE_COULDNT_RESOLVE_PROXY) {
        return fail(ErrorKind::Refused, {}, reason);
    }
    switch (proxyCode) {
    case CURLPX_NO_AUTH:
    case CURLPX_UNKNOWN_MODE:
    case CURLPX_USER_REJECTED:
        return fail(ErrorKind::WrongProtocol, {}, "The proxy requires a login, which Topicscope does not support.");
    case CURLPX_BAD_VERSION:
        return fail(ErrorKind::WrongProtocol, {}, "The server at that address does not speak SOCKS5.");
    case CURLPX_REPLY_CONNECTION_REFUSED:
        return fail(ErrorKind::Unreachable, {}, "The proxy reports that the connection was refused.");
    case CURLPX_REPLY_HOST_UNREACHABLE:
    case CURLPX_REPLY_NETWORK_UNREACHABLE:
        return fail(ErrorKind::Unreachable, {}, "The proxy reports that the host is unknown or out of its reach.");
    case CURLPX_REPLY_NOT_ALLOWED:
        return fail(ErrorKind::Unreachable, {}, "The proxy's rules forbid that connection.");
    default:
        return fail(ErrorKind::Unreachable, {}, reason);
    }
}

class SocksTunnel : public Tunnel {
public:
    explicit SocksTunnel(Endpoint proxy) : m_proxy(std::move(proxy)) {}

    [[nodiscard]] QString name() const override { return "the SOCKS5 proxy " + m_proxy.text(); }

    Result<Descriptor> connect(const Endpoint& target, const std::stop_token& stop) override
    {
        auto socket = connectBySocks(m_proxy.text(), target, stop);
        if (stop.stop_requested()) {
            return cancelled();
        }
        const std::scoped_lock lock(m_mutex);
        m_outage.reset();
        if (!socket && socket.error().kind == ErrorKind::Unreachable) {
            socket.error().summary = QString("%1 cannot be reached through %2.").arg(target.text(), name());
        } else if (!socket) {
            m_outage = {ErrorKind::Unreachable, QString("The SOCKS5 proxy %1 cannot be used.").arg(m_proxy.text()),
                        socket.error().detail, "Check its address, and that it is running."};
            return Failure(*m_outage);
        }
        return socket;
    }

    [[nodiscard]] std::optional<Error> outage() const override
    {
        const std::scoped_lock lock(m_mutex);
        return m_outage;
    }

private:
    const Endpoint m_proxy;
    mutable std::mutex m_mutex;
    std::optional<Error> m_outage;
};

} // namespace

Result<Descriptor> connectBySocks(const QString& proxy, const Endpoint& target, const std::stop_token& stop)
{
    const Owned<CURL, curl_easy_cleanup> handle(curl_easy_init());
    std::array<char, CURL_ERROR_SIZE> reason{};
    CURL* curl = handle.get();
    // curl only connects, so the scheme means nothing. With "socks5h", the proxy looks the name up.
    curl_easy_setopt(curl, CURLOPT_URL, qUtf8Printable("http://" + target.text()));
    curl_easy_setopt(curl, CURLOPT_CONNECT_ONLY, 1L);
    curl_easy_setopt(curl, CURLOPT_PROXY, qUtf8Printable("socks5h://" + proxy));
    curl_easy_setopt(curl, CURLOPT_NOPROXY, "");
    curl_easy_setopt(curl, CURLOPT_SOCKS5_AUTH, CURLAUTH_BASIC);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, socksTimeoutMs);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, reason.data());
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, checkStop);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &stop);
    if (const CURLcode code = curl_easy_perform(curl); code != CURLE_OK) {
        long proxyCode = 0;
        curl_easy_getinfo(curl, CURLINFO_PROXY_ERROR, &proxyCode);
        return socksFault(code, proxyCode, reason.data());
    }
    curl_socket_t socket = CURL_SOCKET_BAD;
    curl_easy_getinfo(curl, CURLINFO_ACTIVESOCKET, &socket);
    // curl closes its own descriptor with the handle.
    Descriptor own(fcntl(socket, F_DUPFD_CLOEXEC, 0));
    if (own.get() < 0) {
        return fail(ErrorKind::Unreachable, {}, qt_error_string(errno));
    }
    return own;
}

std::unique_ptr<Tunnel> socksTunnel(const Endpoint& proxy)
{
    return std::make_unique<SocksTunnel>(proxy);
}

} // namespace topicscope
