#include "models/kafka/metadata_layout.h"

#include "models/kafka/errors.h"

#include <set>

namespace topicscope::kafka {
namespace {

Topic& addTopic(Metadata& metadata, const QString& name, const Result<>& status, size_t partitions)
{
    const bool internal =
        name == u"__consumer_offsets" || name == u"__transaction_state" || name == u"__share_group_state";
    Topic& topic = metadata.topics.emplace_back(Topic{.name = name, .internal = internal, .error = firstError(status)});
    topic.partitions.reserve(partitions);
    return topic;
}

std::optional<int> leaderIfAny(int id)
{
    return id >= 0 ? std::optional(id) : std::nullopt;
}

void sortLayout(Metadata& metadata)
{
    std::ranges::sort(metadata.brokers, {}, &Broker::id);
    std::ranges::sort(metadata.topics, {}, &Topic::name);
    for (Topic& topic : metadata.topics) {
        std::ranges::sort(topic.partitions, {}, &Partition::id);
    }
}

/// A broker that stops leaves the ISR of each partition that still has a leader.
void findHiddenBrokers(Metadata& metadata)
{
    std::set<int> hidden;
    for (const Topic& topic : metadata.topics) {
        for (const Partition& partition : topic.partitions) {
            if (partition.leader && metadata.isLive(*partition.leader)) {
                std::ranges::copy_if(partition.isr, std::inserter(hidden, hidden.end()),
                                     [&](int id) { return !metadata.isLive(id); });
            }
        }
    }
    metadata.hiddenBrokers.assign(hidden.begin(), hidden.end());
}

} // namespace

Metadata layoutOf(wire::MetadataResponse reply)
{
    Metadata metadata{.clusterId = QString::fromStdString(reply.clusterId)};
    for (const auto& broker : reply.brokers) {
        metadata.brokers.push_back(
            {broker.nodeId, QString::fromStdString(broker.host), broker.port, QString::fromStdString(broker.rack)});
    }
    metadata.topics.reserve(reply.topics.size());
    for (auto& source : reply.topics) {
        Topic& topic = addTopic(metadata, QString::fromStdString(source.name), checkCode(source.errorCode),
                                source.partitions.size());
        topic.id = wire::idText(source.topicId);
        for (auto& partition : std::exchange(source.partitions, {})) {
            topic.partitions.push_back({partition.partitionIndex, leaderIfAny(partition.leaderId),
                                        std::move(partition.replicaNodes), std::move(partition.isrNodes)});
        }
    }
    sortLayout(metadata);
    findHiddenBrokers(metadata);
    return metadata;
}

Metadata layoutOf(const rd_kafka_metadata_t& reply)
{
    Metadata metadata;
    for (const auto& broker : std::span(reply.brokers, reply.broker_cnt)) {
        metadata.brokers.push_back({.id = broker.id, .host = broker.host, .port = broker.port});
    }
    metadata.topics.reserve(reply.topic_cnt);
    for (const auto& source : std::span(reply.topics, reply.topic_cnt)) {
        Topic& topic = addTopic(metadata, source.topic, check(source.err, nullptr), source.partition_cnt);
        for (const auto& partition : std::span(source.partitions, source.partition_cnt)) {
            topic.partitions.push_back({.id = partition.id,
                                        .leader = leaderIfAny(partition.leader),
                                        .replicas = {partition.replicas, partition.replicas + partition.replica_cnt},
                                        .isr = {partition.isrs, partition.isrs + partition.isr_cnt}});
        }
    }
    sortLayout(metadata);
    findHiddenBrokers(metadata);
    return metadata;
}

} // namespace topicscope::kafka
