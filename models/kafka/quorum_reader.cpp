#include "models/kafka/quorum_reader.h"

#include "models/kafka/errors.h"
#include "models/kafka/wire/quorum_messages.h"

namespace topicscope::kafka {
namespace {

std::vector<QuorumNode> quorumNodesOf(const wire::DescribeQuorumResponse::Partition& log)
{
    using Replica = wire::DescribeQuorumResponse::Replica;
    const auto leader = std::ranges::find(log.currentVoters, log.leaderId, &Replica::replicaId);
    const std::int64_t end = leader == log.currentVoters.end() ? log.highWatermark : leader->logEndOffset;
    std::vector<QuorumNode> nodes;
    const auto add = [&](const Replica& replica, QuorumNode::Role role) {
        nodes.push_back({replica.replicaId, role, replica.logEndOffset,
                         replica.logEndOffset < 0 ? -1 : std::max<std::int64_t>(end - replica.logEndOffset, 0),
                         replica.lastFetchTimestamp, replica.lastCaughtUpTimestamp, log.leaderEpoch});
    };
    for (const Replica& voter : log.currentVoters) {
        add(voter, voter.replicaId == log.leaderId ? QuorumNode::Role::Leader : QuorumNode::Role::Follower);
    }
    for (const Replica& observer : log.observers) {
        add(observer, QuorumNode::Role::Observer);
    }
    std::ranges::sort(nodes, {}, [](const QuorumNode& node) { return std::pair(node.role, node.id); });
    return nodes;
}

class KraftQuorum : public QuorumReader {
public:
    explicit KraftQuorum(wire::SharedWire client) : m_client(std::move(client)) {}

    Result<std::vector<QuorumNode>> readQuorum(std::stop_token stop) override
    {
        wire::DescribeQuorumRequest request;
        request.topics.push_back({"__cluster_metadata", {{0}}});
        std::vector<QuorumNode> nodes;
        const auto read = m_client->askAnyBroker({stop}, [&](wire::Channel& broker) {
            return broker.call(request, {stop}).and_then([&](const wire::DescribeQuorumResponse& reply) -> Result<> {
                if (reply.errorCode != 0 || reply.topics.empty() || reply.topics.front().partitions.empty()) {
                    return reply.errorCode != 0 ? checkCode(reply.errorCode) : leftOutOfReply("the metadata log");
                }
                nodes = quorumNodesOf(reply.topics.front().partitions.front());
                return checkCode(reply.topics.front().partitions.front().errorCode);
            });
        });
        return withMissingPermission("Describe on the cluster", read).map([&] { return nodes; });
    }

    Result<std::vector<FeatureLevel>> readFeatures(std::stop_token stop) override
    {
        std::map<std::string, FeatureLevel> found;
        const auto read = m_client->askAnyBroker({stop}, [&](wire::Channel& broker) {
            // Older versions leave out each feature that can be switched off.
            return broker.call(wire::FeatureVersionsRequest{{"topicscope", "1"}}, {stop})
                .and_then([&](const wire::ApiVersionsResponse& reply) {
                    for (const auto& feature : reply.supportedFeatures) {
                        found[feature.name].lowest = feature.minVersion;
                        found[feature.name].highest = feature.maxVersion;
                    }
                    for (const auto& feature : reply.finalizedFeatures) {
                        found[feature.name].level = feature.maxVersionLevel;
                    }
                    return checkCode(reply.errorCode);
                });
        });
        std::vector<FeatureLevel> features;
        for (auto& [name, feature] : found) {
            feature.name = QString::fromStdString(name);
            features.push_back(feature);
        }
        return read.map([&] { return features; });
    }

private:
    wire::SharedWire m_client;
};

} // namespace

std::unique_ptr<QuorumReader> createQuorumReader(wire::SharedWire client)
{
    return client->offers(wire::DescribeQuorumRequest::api) ? std::make_unique<KraftQuorum>(std::move(client))
                                                            : nullptr;
}

} // namespace topicscope::kafka
