#include "models/kafka/replica_mover.h"

#include "models/kafka/errors.h"
#include "models/kafka/throttle_configs.h"
#include "models/kafka/wire/move_messages.h"

#include <ranges>
#include <set>

namespace topicscope::kafka {
namespace {

constexpr std::int32_t controllerTimeoutMs = 10'000;

wire::Wait waitForController(const std::stop_token& stop)
{
    return {stop, std::chrono::milliseconds(controllerTimeoutMs + 2000), std::chrono::seconds(1)};
}

template <class Request>
wire::ReplyTo<Request> askController(wire::Client& client, const Request& request, const wire::Wait& wait)
{
    return client.controller({wait.stop})
        .and_then([&](const std::shared_ptr<wire::Channel>& channel) { return channel->call(request, wait); })
        .and_then([](auto&& reply) -> wire::ReplyTo<Request> {
            if (reply.errorCode != 0) {
                return Failure(explainCode(reply.errorCode));
            }
            return std::forward<decltype(reply)>(reply);
        });
}

/// Starts with every partition refused, so that a partition which the reply leaves out does not pass for done.
class PartitionAnswers {
public:
    template <class Places>
    PartitionAnswers(const Places& places, const std::optional<Error>& failure)
    {
        const Error leftOut{.summary = "The controller's reply did not include the partition.", .inconclusive = true};
        for (const TopicPartition& place : places) {
            m_refusals[place] = withMissingPermission("Alter on the cluster", failure.value_or(leftOut));
        }
    }

    void note(const std::string& topic, int partition, const Result<>& answer)
    {
        const TopicPartition place{QString::fromStdString(topic), partition};
        if (answer) {
            m_refusals.erase(place);
        } else if (m_refusals.contains(place)) {
            m_refusals[place] = withMissingPermission("Alter on the cluster", answer.error());
        }
    }

    [[nodiscard]] const Refusals& refusals() const { return m_refusals; }

private:
    Refusals m_refusals;
};

class WireReplicaMover : public ReplicaMover {
public:
    explicit WireReplicaMover(wire::SharedWire client) : m_client(std::move(client)) {}

    Result<OngoingMoves> listMoves(std::stop_token stop) override { return kafka::listMoves(*m_client, {stop}); }

    Refusals reassign(const Permit& /*permit*/, const std::map<TopicPartition, std::vector<int>>& targets,
                      std::stop_token stop) override
    {
        wire::AlterPartitionReassignmentsRequest request{.timeoutMs = controllerTimeoutMs};
        for (const auto& [place, replicas] : targets) {
            const std::string name = place.topic.toStdString();
            if (request.topics.empty() || request.topics.back().name != name) {
                request.topics.push_back({name});
            }
            request.topics.back().partitions.push_back(
                {place.partition, replicas.empty() ? std::nullopt : std::optional(replicas)});
        }
        const auto reply = askController(*m_client, request, waitForController(stop));
        PartitionAnswers answers(std::views::keys(targets), firstError(reply));
        for (const auto& topic : reply ? reply->responses : decltype(reply->responses)()) {
            for (const auto& each : topic.partitions) {
                answers.note(topic.name, each.partitionIndex, checkCode(each.errorCode, each.errorMessage));
            }
        }
        return answers.refusals();
    }

    Refusals electLeaders(const Permit& /*permit*/, const std::vector<TopicPartition>& places,
                          std::stop_token stop) override
    {
        wire::ElectLeadersRequest request{.timeoutMs = controllerTimeoutMs};
        for (const TopicPartition& place : std::set(places.begin(), places.end())) {
            const std::string name = place.topic.toStdString();
            if (request.topicPartitions.empty() || request.topicPartitions.back().topic != name) {
                request.topicPartitions.push_back({name});
            }
            request.topicPartitions.back().partitions.push_back(place.partition);
        }
        const auto reply = askController(*m_client, request, waitForController(stop));
        PartitionAnswers answers(places, firstError(reply));
        for (const auto& topic : reply ? reply->replicaElectionResults : decltype(reply->replicaElectionResults)()) {
            for (const auto& each : topic.partitionResult) {
                const bool needless = codeOf(each.errorCode) == RD_KAFKA_RESP_ERR_ELECTION_NOT_NEEDED;
                answers.note(topic.topic, each.partitionId,
                             needless ? Result<>() : checkCode(each.errorCode, each.errorMessage));
            }
        }
        return answers.refusals();
    }

    std::map<ThrottleKey, Result<ThrottleValue>> readThrottles(const std::vector<ThrottleKey>& keys,
                                                               std::stop_token stop) override
    {
        return kafka::readThrottles(*m_client, keys, stop);
    }

    std::map<ThrottleKey, Error> setThrottles(const Permit& /*permit*/,
                                              const std::map<ThrottleKey, ThrottleValue>& values,
                                              std::stop_token stop) override
    {
        return kafka::setThrottles(*m_client, values, stop);
    }

private:
    wire::SharedWire m_client;
};

} // namespace

Result<OngoingMoves> listMoves(wire::Client& client, const wire::Wait& wait)
{
    const wire::ListPartitionReassignmentsRequest request{.timeoutMs = controllerTimeoutMs};
    return withMissingPermission("Describe on the cluster", askController(client, request, wait))
        .map([](const wire::ListPartitionReassignmentsResponse& reply) {
            OngoingMoves moves;
            for (const auto& topic : reply.topics) {
                const QString name = QString::fromStdString(topic.name);
                for (const auto& each : topic.partitions) {
                    moves[{name, each.partitionIndex}] = {each.replicas, each.addingReplicas, each.removingReplicas};
                }
            }
            return moves;
        });
}

std::unique_ptr<ReplicaMover> createReplicaMover(wire::SharedWire client)
{
    return std::make_unique<WireReplicaMover>(std::move(client));
}

} // namespace topicscope::kafka
