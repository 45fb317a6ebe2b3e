#pragma once

#include "models/kafka/wire/encoding.h"

/// The messages that describe the KRaft quorum.
namespace topicscope::kafka::wire {

struct DescribeQuorumResponse {
    struct Replica {
        std::int32_t replicaId = 0;
        std::int64_t logEndOffset = 0;
        std::int64_t lastFetchTimestamp = -1;
        std::int64_t lastCaughtUpTimestamp = -1;

        void fields(auto& field)
        {
            field("ReplicaId", replicaId);
            field("LogEndOffset", logEndOffset);
            field("LastFetchTimestamp", lastFetchTimestamp, {.since = 1});
            field("LastCaughtUpTimestamp", lastCaughtUpTimestamp, {.since = 1});
        }
    };

    struct Partition {
        std::int32_t partitionIndex = 0;
        std::int16_t errorCode = 0;
        std::int32_t leaderId = 0;
        std::int32_t leaderEpoch = 0;
        std::int64_t highWatermark = 0;
        std::vector<Replica> currentVoters;
        std::vector<Replica> observers;

        void fields(auto& field)
        {
            field("PartitionIndex", partitionIndex);
            field("ErrorCode", errorCode);
            field("LeaderId", leaderId);
            field("LeaderEpoch", leaderEpoch);
            field("HighWatermark", highWatermark);
            field("CurrentVoters", currentVoters);
            field("Observers", observers);
        }
    };

    struct Topic {
        std::string topicName;
        std::vector<Partition> partitions;

        void fields(auto& field)
        {
            field("TopicName", topicName);
            field("Partitions", partitions);
        }
    };

    std::int16_t errorCode = 0;
    std::vector<Topic> topics;
    /// This reply has no such field.
    static constexpr std::int32_t throttleTimeMs = 0;

    void fields(auto& field)
    {
        field("ErrorCode", errorCode);
        field("Topics", topics);
    }
};

struct DescribeQuorumRequest {
    static constexpr Api api{.name = "DescribeQuorum", .key = 55, .lowest = 0, .highest = 1, .flexibleFrom = 0};
    using Response = DescribeQuorumResponse;

    struct Partition {
        std::int32_t partitionIndex = 0;

        void fields(auto& field) { field("PartitionIndex", partitionIndex); }
    };

    struct Topic {
        std::string topicName;
        std::vector<Partition> partitions;

        void fields(auto& field)
        {
            field("TopicName", topicName);
            field("Partitions", partitions);
        }
    };

    std::vector<Topic> topics;

    void fields(auto& field) { field("Topics", topics); }
};

} // namespace topicscope::kafka::wire
