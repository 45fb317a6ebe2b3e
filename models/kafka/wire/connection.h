#pragma once

#include "models/kafka/wire/login_messages.h"
#include "models/net/stream.h"

#include <deque>
#include <map>

namespace topicscope::kafka::wire {

/// The bytes of one reply.
struct Frame {
    std::shared_ptr<char[]> memory;
    /// What follows the reply's header.
    std::string_view body;
};

/// A decoded reply, with the memory that its `Records` point into.
template <class Response>
struct Reply : Response {
    int version = 0;
    Frame frame;
};

template <class Request>
using ReplyTo = Result<Reply<typename Request::Response>>;

template <class Request>
ReplyTo<Request> decodeReply(Frame frame, int version)
{
    using Response = typename Request::Response;
    auto response = decode<Response>(frame.body, version, version >= Request::api.flexibleFrom, Request::api.name);
    if (!response) {
        return Failure(response.error());
    }
    return Reply<Response>{std::move(*response), version, std::move(frame)};
}

/// One connection to a broker. It frames requests, which may overlap, and matches the replies to them in order. After
/// any failure of `receive` it is unusable. For one thread at a time.
class Connection {
public:
    Connection(std::unique_ptr<Stream> stream, Endpoint endpoint);

    [[nodiscard]] const Endpoint& endpoint() const { return m_endpoint; }
    [[nodiscard]] QStringList steps() const { return m_stream->steps(); }
    /// Asks which versions the broker speaks. Call before any other request.
    Result<> negotiate(const std::stop_token& stop);
    /// The highest version that both sides speak.
    [[nodiscard]] Result<int> version(const Api& api) const;
    /// Raises the limit on a reply's size. Call once logged in.
    void trust() { m_mostBytes = limits::replyBytes; }

    /// Queues a request, which `receive` then writes. The broker may stay silent for `patience` once the request is
    /// the oldest without a reply.
    void send(const Api& api, int version, std::string_view body, Clock::duration patience);
    /// Returns the next reply. Returns nothing if the stream's waker was woken, or at `wakeAt`.
    Result<std::optional<Frame>> receive(Clock::time_point wakeAt);
    /// Tells the connection that the broker will be silent until then on purpose.
    void expectSilenceUntil(Clock::time_point time) { m_silentSince = std::max(m_silentSince, time); }

    /// Sends a request and waits for its reply. No other request may be waiting for one.
    template <class Request>
    ReplyTo<Request> exchange(Request request, Clock::duration patience, const std::stop_token& stop)
    {
        return version(Request::api).and_then([&](int chosen) {
            return encode(request, chosen, chosen >= Request::api.flexibleFrom)
                .and_then([&](const std::string& body) { return exchange(Request::api, chosen, body, patience, stop); })
                .and_then([&](Frame frame) { return decodeReply<Request>(std::move(frame), chosen); });
        });
    }

private:
    struct Awaited {
        std::int32_t correlationId = 0;
        bool taggedHeader = false;
        Clock::duration patience{};
    };

    Result<Frame> exchange(const Api& api, int version, std::string_view body, Clock::duration patience,
                           const std::stop_token& stop);
    Result<> flush();
    /// Reads what has arrived. Returns whether a reply is whole.
    Result<bool> fill();
    Result<> beginReply();
    Result<Frame> finishReply();

    std::unique_ptr<Stream> m_stream;
    Endpoint m_endpoint;
    std::map<int, ApiVersionsResponse::Range> m_versions;
    size_t m_mostBytes = limits::replyBytesBeforeLogin;
    std::int32_t m_lastCorrelationId = 0;
    std::string m_unsent;
    std::deque<Awaited> m_awaited;
    Clock::time_point m_silentSince;
    Clock::time_point m_replyBegan;
    /// A reply's size and correlation id.
    std::array<char, 8> m_prefix{};
    /// Null while the prefix is being read.
    std::shared_ptr<char[]> m_reply;
    size_t m_replySize = 0;
    size_t m_filled = 0;
};

} // namespace topicscope::kafka::wire
