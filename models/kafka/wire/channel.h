#pragma once

#include "models/kafka/wire/connector.h"
#include "models/kafka/wire/inbox.h"

#include <atomic>
#include <functional>
#include <thread>

namespace topicscope::kafka::wire {

/// How a caller waits for a reply.
struct Wait {
    std::stop_token stop;
    /// How long the broker may stay silent before the connection counts as dead.
    Clock::duration patience = std::chrono::seconds(4);
    /// How long to keep waiting after a stop, if the request has been sent. The outcome of a change is worth a moment.
    Clock::duration afterStop{};
};

/// One request on its way through a channel.
struct Call {
    Api api;
    Clock::duration patience{};
    /// Null for a call that sends nothing, and only asks for the version.
    std::function<Result<std::string>(int version)> encode;
    /// Called once, on the channel's thread. Returns how long the broker asks the client to pause.
    std::function<std::chrono::milliseconds(Result<Frame>, int version)> complete;
    /// Set by whichever comes first: the channel to send the request, or the caller to withdraw it.
    std::atomic<bool> claimed = false;
};

/// The requests to one broker, on a thread of their own. It connects when there is something to send, pipelines,
/// logs in again before the session ends, and pauses when throttled. Every request gets a reply or an error, and an
/// error is marked `beforeSending` if the request never left. Thread-safe.
class Channel {
public:
    Channel(Endpoint endpoint, std::shared_ptr<Connector> connector);
    ~Channel();

    [[nodiscard]] const Endpoint& endpoint() const { return m_endpoint; }
    /// True from a failure of the connection until the next reply.
    [[nodiscard]] bool failing() const { return m_failing; }
    /// True while a request could leave at once.
    [[nodiscard]] bool connected() const { return m_connected; }
    /// How the last connection came about, as steps of the connection test.
    [[nodiscard]] QStringList steps() const;

    /// Returns at once. `done` runs on the channel's thread, and must not own the channel.
    template <class Request>
    std::shared_ptr<Call> post(Request request, Clock::duration patience, std::function<void(ReplyTo<Request>)> done,
                               int highestVersion = Request::api.highest)
    {
        const auto call = std::make_shared<Call>();
        call->api = Request::api;
        call->api.highest = highestVersion;
        call->patience = patience;
        call->encode = [request = std::move(request)](int version) mutable {
            return encode(request, version, version >= Request::api.flexibleFrom);
        };
        call->complete = [done = std::move(done)](Result<Frame> frame, int version) {
            auto reply = frame ? decodeReply<Request>(std::move(*frame), version) : Failure(frame.error());
            const std::chrono::milliseconds throttle(reply ? reply->throttleTimeMs : 0);
            done(std::move(reply));
            return throttle;
        };
        enqueue(call);
        return call;
    }

    /// Sends the requests without waiting in between, and returns their replies in the same order. Blocks.
    template <class Request>
    std::vector<ReplyTo<Request>> callAll(std::vector<Request> requests, const Wait& wait)
    {
        using Numbered = std::pair<size_t, ReplyTo<Request>>;
        const auto inbox = std::make_shared<Inbox<Numbered>>();
        std::vector<ReplyTo<Request>> replies(requests.size(), Failure(unsent(cancelled().value())));
        std::map<size_t, std::shared_ptr<Call>> open;
        for (size_t i = 0; i < requests.size() && !wait.stop.stop_requested(); ++i) {
            open[i] = post<Request>(std::move(requests[i]), wait.patience,
                                    [inbox, i](ReplyTo<Request> reply) { inbox->push({i, std::move(reply)}); });
        }
        const auto collect = [&](Clock::time_point deadline, const std::stop_token& stop) {
            while (auto arrived = open.empty() ? std::nullopt : inbox->pop(deadline, stop)) {
                replies[arrived->first] = std::move(arrived->second);
                open.erase(arrived->first);
            }
        };
        collect(Clock::time_point::max(), wait.stop);
        std::erase_if(open, [](const auto& entry) { return !entry.second->claimed.exchange(true); });
        for (const auto& [i, call] : open) {
            replies[i] = cancelled();
        }
        collect(Clock::now() + wait.afterStop, {});
        return replies;
    }

    template <class Request>
    ReplyTo<Request> call(Request request, const Wait& wait)
    {
        std::vector<Request> only;
        only.push_back(std::move(request));
        return std::move(callAll(std::move(only), wait).front());
    }

    /// Connects if need be, and returns the version in which that request would be sent. Blocks.
    Result<int> version(const Api& api, const std::stop_token& stop);
    /// The same, but returns at once. `done` is as for `post`.
    void postVersion(const Api& api, std::function<void(Result<int>)> done);

private:
    struct Sent {
        std::shared_ptr<Call> call;
        int version = 0;
    };

    void enqueue(std::shared_ptr<Call> call);
    [[nodiscard]] bool hasQueued();
    /// Null if no call is waiting.
    std::shared_ptr<Call> takeQueued();
    void run(const std::stop_token& stop);
    Result<> connect(const std::stop_token& stop);
    /// Sends what may be sent, and handles one reply or waits for one.
    Result<> serve(const std::stop_token& stop);
    void send(const std::shared_ptr<Call>& call);
    void failSent(const Error& error);
    void failQueued(const Error& error);

    const Endpoint m_endpoint;
    const std::shared_ptr<Connector> m_connector;
    const Waker m_waker;
    std::atomic<bool> m_failing = false;
    std::atomic<bool> m_connected = false;
    mutable std::mutex m_mutex;
    QStringList m_steps;
    std::deque<std::shared_ptr<Call>> m_queued;

    // Only the channel's thread uses these.
    std::unique_ptr<Connection> m_connection;
    std::deque<Sent> m_sent;
    Clock::time_point m_loginDue;
    Clock::time_point m_throttledUntil;
    /// In wall-clock time, which also passes while the machine sleeps.
    qint64 m_lastUsedMs = 0;
    /// Until this time, requests fail at once with `m_connectError`.
    Clock::time_point m_reconnectAt;
    Error m_connectError;

    std::jthread m_thread;
};

} // namespace topicscope::kafka::wire
