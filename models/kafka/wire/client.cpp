#include "models/kafka/wire/client.h"

#include "models/kafka/wire/config_messages.h"
#include "models/kafka/wire/quorum_messages.h"
#include "models/kafka/wire/quota_messages.h"
#include "models/kafka/wire/scram_messages.h"

#include <QRandomGenerator>

#include <set>

namespace topicscope::kafka::wire {

bool Retries::pause(const std::stop_token& stop)
{
    m_pause = std::min(m_pause * 2, std::chrono::milliseconds(500));
    return Clock::now() + m_pause < m_deadline && sleepUntil(Clock::now() + m_pause, stop);
}

std::shared_ptr<Client::Greetings> Client::postGreetings(const std::vector<Endpoint>& endpoints)
{
    auto greetings = std::make_shared<Greetings>();
    for (size_t index = 0; index < endpoints.size(); ++index) {
        channel(endpoints[index])->postVersion(MetadataRequest::api, [greetings, index](const Result<int>& version) {
            greetings->push({index, version.map([](int) {})});
        });
    }
    return greetings;
}

Result<std::shared_ptr<Channel>> Client::reach(const std::stop_token& stop)
{
    const auto greetings = postGreetings(m_bootstrap);
    std::optional<Error> failure;
    for (size_t open = m_bootstrap.size(); open > 0 && !(failure && failure->kind == ErrorKind::Authentication);
         --open) {
        const auto greeting = greetings->pop(Clock::time_point::max(), stop);
        if (!greeting) {
            return cancelled();
        }
        const auto& [index, outcome] = *greeting;
        auto first = channel(m_bootstrap[index]);
        const auto usable =
            outcome.and_then([&] { return first->version(FetchRequest::api, stop); }).and_then([&](int) {
                return first->version(ListOffsetsRequest::api, stop);
            });
        if (usable) {
            m_listOffsetsVersion = *usable;
            std::vector<int> offered;
            for (const Api& api : {DescribeClientQuotasRequest::api, DescribeQuorumRequest::api,
                                   IncrementalAlterConfigsRequest::api, DescribeUserScramCredentialsRequest::api}) {
                if (first->version(api, stop)) {
                    offered.push_back(api.key);
                }
            }
            const std::scoped_lock lock(m_mutex);
            m_offered = std::move(offered);
            m_preferred = first->endpoint();
            return first;
        }
        // A refusal tells more than a server that is down.
        if (!failure || failure->isSilence() || failure->kind == ErrorKind::UnknownHost ||
            usable.error().kind == ErrorKind::Authentication) {
            failure = usable.error();
        }
    }
    return Failure(*failure);
}

bool Client::offers(const Api& api) const
{
    const std::scoped_lock lock(m_mutex);
    return std::ranges::count(m_offered, api.key) > 0;
}

std::vector<std::optional<Result<>>> Client::greet(const std::vector<Endpoint>& endpoints, Clock::time_point deadline,
                                                   const std::stop_token& stop)
{
    const auto greetings = postGreetings(endpoints);
    std::vector<std::optional<Result<>>> outcomes(endpoints.size());
    for (size_t open = endpoints.size(); auto greeting = open > 0 ? greetings->pop(deadline, stop) : std::nullopt;
         --open) {
        outcomes[greeting->first] = std::move(greeting->second);
    }
    return outcomes;
}

ReplyTo<MetadataRequest> Client::metadata(const std::optional<std::vector<std::string>>& topics, const Wait& wait)
{
    MetadataRequest request{.allowAutoTopicCreation = false};
    if (topics) {
        request.topics.emplace();
        for (const std::string& name : *topics) {
            request.topics->push_back({.name = name});
        }
    }
    Reply<MetadataResponse> found;
    const auto answered = askAnyBroker(wait, [&](Channel& broker) {
        return broker.call(request, wait).and_then([&](Reply<MetadataResponse>&& reply) -> Result<> {
            // A broker that has just started knows no brokers and no topics, which is not the cluster's state.
            if (reply.brokers.empty()) {
                return fail(ErrorKind::Unreachable, broker.endpoint().text() + " knows of no live broker yet.");
            }
            found = std::move(reply);
            return {};
        });
    });
    return answered.map([&] {
        learn(found);
        return std::move(found);
    });
}

void Client::learn(const MetadataResponse& metadata)
{
    // Destroyed after the lock is released, because destroying a channel waits for its thread.
    std::vector<std::shared_ptr<Channel>> dropped;
    const std::scoped_lock lock(m_mutex);
    const auto advertises = [this](const Endpoint& endpoint) {
        return std::ranges::any_of(m_brokers, [&](const auto& broker) { return broker.second == endpoint; });
    };
    const bool preferredWasLive = m_preferred && advertises(*m_preferred);
    m_brokers.clear();
    for (const auto& broker : metadata.brokers) {
        m_brokers[broker.nodeId] = {QString::fromStdString(broker.host), broker.port};
    }
    // A broker that leaves itself out has been fenced, and will fall behind.
    if (preferredWasLive && !advertises(*m_preferred)) {
        m_preferred.reset();
    }
    for (auto entry = m_channels.begin(); entry != m_channels.end();) {
        const Endpoint& endpoint = entry->second->endpoint();
        if (advertises(endpoint) || std::ranges::count(m_bootstrap, endpoint) > 0) {
            ++entry;
        } else {
            dropped.push_back(std::move(entry->second));
            entry = m_channels.erase(entry);
        }
    }
}

std::optional<int> Client::answeringBroker() const
{
    const std::scoped_lock lock(m_mutex);
    for (const auto& [id, endpoint] : m_brokers) {
        if (endpoint == m_preferred) {
            return id;
        }
    }
    return m_brokers.empty() ? std::nullopt : std::optional(m_brokers.begin()->first);
}

void Client::preferAnotherBroker()
{
    const std::scoped_lock lock(m_mutex);
    auto next = std::ranges::find_if(m_brokers, [this](const auto& broker) { return broker.second == m_preferred; });
    next = next == m_brokers.end() ? next : std::next(next);
    if (next == m_brokers.end()) {
        next = m_brokers.begin();
    }
    if (next != m_brokers.end()) {
        m_preferred = next->second;
    }
}

Result<Endpoint> Client::endpointOf(int broker) const
{
    const std::scoped_lock lock(m_mutex);
    const auto found = m_brokers.find(broker);
    if (found == m_brokers.end()) {
        return Failure(unsent({ErrorKind::Unreachable, QString("Broker %1 is down.").arg(broker)}));
    }
    return found->second;
}

std::shared_ptr<Channel> Client::channel(const Endpoint& endpoint)
{
    const std::scoped_lock lock(m_mutex);
    auto& found = m_channels[endpoint.text()];
    if (!found) {
        found = newChannel(endpoint);
    }
    return found;
}

Result<std::shared_ptr<Channel>> Client::channel(int broker)
{
    return endpointOf(broker).map([this](const Endpoint& endpoint) { return channel(endpoint); });
}

Result<std::shared_ptr<Channel>> Client::controller(const Wait& wait)
{
    return metadata(std::vector<std::string>(), wait).map_error(unsent).and_then([this](const MetadataResponse& reply) {
        return reply.controllerId < 0 ? Failure(unsent({ErrorKind::Unreachable, "The cluster has no controller."}))
                                      : channel(reply.controllerId);
    });
}

std::unique_ptr<Channel> Client::newChannel(const Endpoint& endpoint) const
{
    return std::make_unique<Channel>(endpoint, m_connector);
}

std::vector<Endpoint> Client::candidates() const
{
    const std::scoped_lock lock(m_mutex);
    std::vector<Endpoint> working;
    std::vector<Endpoint> failing;
    std::set<QString> seen;
    const auto add = [&](const Endpoint& endpoint) {
        if (seen.insert(endpoint.text()).second) {
            const auto open = m_channels.find(endpoint.text());
            (open != m_channels.end() && open->second->failing() ? failing : working).push_back(endpoint);
        }
    };
    if (m_preferred) {
        add(*m_preferred);
    }
    for (const auto& [id, endpoint] : m_brokers) {
        add(endpoint);
    }
    std::ranges::for_each(m_bootstrap, add);
    // A call has time for only a few silent brokers, so each must get its turn at some call.
    std::ranges::shuffle(failing, *QRandomGenerator::global());
    working.insert(working.end(), failing.begin(), failing.end());
    return working;
}

Result<> Client::askAnyBroker(const Wait& wait, const std::function<Result<>(Channel&)>& ask)
{
    const auto deadline = Clock::now() + 2 * wait.patience;
    std::optional<Error> first;
    for (const Endpoint& endpoint : candidates()) {
        const auto answered = ask(*channel(endpoint));
        if (answered) {
            const std::scoped_lock lock(m_mutex);
            m_preferred = endpoint;
            return {};
        }
        if (wait.stop.stop_requested()) {
            return cancelled();
        }
        // A refusal tells more than a broker that is down.
        if (!first || (first->isSilence() && !answered.error().isSilence())) {
            first = answered.error();
        }
        if (Clock::now() >= deadline || answered.error().kind == ErrorKind::Authentication) {
            break;
        }
    }
    if (first->kind == ErrorKind::Unreachable) {
        return fail(ErrorKind::Unreachable, "No broker can be reached.", first->oneLine());
    }
    return Failure(*first);
}

} // namespace topicscope::kafka::wire
