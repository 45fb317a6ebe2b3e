#pragma once

#include "models/cluster/metadata.h"
#include "models/cluster/permit.h"

#include <map>
#include <stop_token>

namespace topicscope {

/// A reassignment that the cluster is carrying out, whoever began it.
struct OngoingMove {
    /// The old replicas and the new together.
    std::vector<int> replicas;
    std::vector<int> adding;
    std::vector<int> removing;

    /// The replicas that the partition has once the move has ended.
    [[nodiscard]] std::vector<int> target() const;
};

using OngoingMoves = std::map<TopicPartition, OngoingMove>;

/// Fills in `adding` and `removing`, for each partition whose replicas are those of its move.
void markMoves(Metadata& metadata, const OngoingMoves& moves);
/// A move that copies anything has a replica out of sync. Without such a replica, the moves need not be listed.
bool mayHaveMoves(const Metadata& metadata);

/// One of Kafka's throttle configs: a broker's rate, or a topic's list of throttled replicas.
struct ThrottleKey {
    /// Empty for a broker's rate.
    QString topic;
    int broker = -1;
    /// Whether the config limits what leaders send, or else what followers fetch.
    bool leaderSide = true;

    [[nodiscard]] QString configName() const;
    /// Such as "leader.replication.throttled.rate of broker 2".
    [[nodiscard]] QString text() const;
    bool operator<(const ThrottleKey& other) const
    {
        return std::tie(topic, broker, leaderSide) < std::tie(other.topic, other.broker, other.leaderSide);
    }
};

/// Absent if the broker or the topic does not set the config itself.
using ThrottleValue = std::optional<QString>;
/// The partitions for which a request failed.
using Refusals = std::map<TopicPartition, Error>;

/// For a cluster that can move replicas between brokers.
class ReplicaMover {
public:
    virtual ~ReplicaMover() = default;
    virtual Result<OngoingMoves> listMoves(std::stop_token stop) = 0;
    /// Starts a move to each list of replicas. An empty list cancels the partition's move.
    virtual Refusals reassign(const Permit& permit, const std::map<TopicPartition, std::vector<int>>& targets,
                              std::stop_token stop) = 0;
    /// Hands each partition to its first replica. A partition that this replica leads already is no refusal.
    virtual Refusals electLeaders(const Permit& permit, const std::vector<TopicPartition>& places,
                                  std::stop_token stop) = 0;
    /// A broker's rate can be read and set only while that broker is up.
    virtual std::map<ThrottleKey, Result<ThrottleValue>> readThrottles(const std::vector<ThrottleKey>& keys,
                                                                       std::stop_token stop) = 0;
    /// Returns the keys that could not be set.
    virtual std::map<ThrottleKey, Error>
    setThrottles(const Permit& permit, const std::map<ThrottleKey, ThrottleValue>& values, std::stop_token stop) = 0;
};

} // namespace topicscope
