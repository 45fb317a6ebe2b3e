#pragma once

#include "models/kafka/wire/channel.h"
#include "models/kafka/wire/log_messages.h"

namespace topicscope::kafka::wire {

constexpr std::chrono::milliseconds distantRoundTrip{50};

/// Growing pauses between the attempts of one operation, within a time limit.
class Retries {
public:
    explicit Retries(Clock::duration limit) : m_deadline(Clock::now() + limit) {}

    /// Waits before the next attempt. Returns false if there shall be none: the time is up, or a stop was requested.
    bool pause(const std::stop_token& stop);

private:
    Clock::time_point m_deadline;
    std::chrono::milliseconds m_pause{25};
};

/// Knows one cluster's brokers, and keeps a channel to each broker that has been asked something. Thread-safe.
class Client {
public:
    Client(std::vector<Endpoint> bootstrap, std::shared_ptr<Connector> connector)
        : m_bootstrap(std::move(bootstrap)), m_connector(std::move(connector))
    {
    }

    /// Connects to the bootstrap servers side by side, and returns the first that takes the login. Fails if that broker
    /// does not speak the requests that reading needs.
    Result<std::shared_ptr<Channel>> reach(const std::stop_token& stop);
    /// Connects to these endpoints side by side. An outcome that has not come by the deadline is absent.
    std::vector<std::optional<Result<>>> greet(const std::vector<Endpoint>& endpoints, Clock::time_point deadline,
                                               const std::stop_token& stop);
    /// The version that the broker which `reach` returned speaks. 0 before that.
    [[nodiscard]] int listOffsetsVersion() const { return m_listOffsetsVersion; }
    /// Whether that broker speaks a request that older Kafkas and some providers lack. It must be among those that
    /// `reach` asks about. Does not block.
    [[nodiscard]] bool offers(const Api& api) const;
    /// Whether a round trip takes so long that saving one is worth more requests. Does not block.
    [[nodiscard]] bool distant() const { return m_connector->roundTrip() >= distantRoundTrip; }

    /// Asks for the named topics, or for all, and learns the brokers and the controller from the reply. Never creates a
    /// topic.
    ReplyTo<MetadataRequest> metadata(const std::optional<std::vector<std::string>>& topics, const Wait& wait);
    /// The id of the broker that gave the last metadata, or else of any live broker.
    [[nodiscard]] std::optional<int> answeringBroker() const;
    /// Asks another broker first from now on. Call when a broker's answers seem to be out of date.
    void preferAnotherBroker();

    [[nodiscard]] Result<Endpoint> endpointOf(int broker) const;
    /// The channel that all callers share.
    std::shared_ptr<Channel> channel(const Endpoint& endpoint);
    Result<std::shared_ptr<Channel>> channel(int broker);
    /// Reads the metadata anew, and returns the channel to the broker that takes the controller's requests.
    Result<std::shared_ptr<Channel>> controller(const Wait& wait);
    /// A channel for the caller alone, for requests that would hold up others.
    [[nodiscard]] std::unique_ptr<Channel> newChannel(const Endpoint& endpoint) const;

    /// Calls `ask` with one broker's channel after another until it succeeds, for twice `wait.patience` at most.
    Result<> askAnyBroker(const Wait& wait, const std::function<Result<>(Channel&)>& ask);

private:
    using Greetings = Inbox<std::pair<size_t, Result<>>>;

    /// The inbox gets each endpoint's index with its outcome.
    std::shared_ptr<Greetings> postGreetings(const std::vector<Endpoint>& endpoints);
    /// The broker that answered last comes first, and brokers whose connections have failed come last.
    [[nodiscard]] std::vector<Endpoint> candidates() const;
    void learn(const MetadataResponse& metadata);

    const std::vector<Endpoint> m_bootstrap;
    const std::shared_ptr<Connector> m_connector;
    std::atomic<int> m_listOffsetsVersion = 0;
    mutable std::mutex m_mutex;
    std::map<int, Endpoint> m_brokers;
    /// Keyed by address.
    std::map<QString, std::shared_ptr<Channel>> m_channels;
    std::optional<Endpoint> m_preferred;
    /// The keys of the optional requests that are spoken.
    std::vector<int> m_offered;
};

using SharedWire = std::shared_ptr<Client>;

} // namespace topicscope::kafka::wire
