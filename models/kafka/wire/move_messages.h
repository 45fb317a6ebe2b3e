#pragma once

#include "models/kafka/wire/encoding.h"

/// The messages that move replicas and leaders.
namespace topicscope::kafka::wire {

struct AlterPartitionReassignmentsResponse {
    struct Partition {
        std::int32_t partitionIndex = 0;
        std::int16_t errorCode = 0;
        std::string errorMessage;

        void fields(auto& field)
        {
            field("PartitionIndex", partitionIndex);
            field("ErrorCode", errorCode);
            field("ErrorMessage", errorMessage);
        }
    };

    struct Topic {
        std::string name;
        std::vector<Partition> partitions;

        void fields(auto& field)
        {
            field("Name", name);
            field("Partitions", partitions);
        }
    };

    std::int32_t throttleTimeMs = 0;
    std::int16_t errorCode = 0;
    std::string errorMessage;
    std::vector<Topic> responses;

    void fields(auto& field)
    {
        field("ThrottleTimeMs", throttleTimeMs);
        field("ErrorCode", errorCode);
        field("ErrorMessage", errorMessage);
        field("Responses", responses);
    }
};

struct AlterPartitionReassignmentsRequest {
    static constexpr Api api{
        .name = "AlterPartitionReassignments", .key = 45, .lowest = 0, .highest = 0, .flexibleFrom = 0};
    using Response = AlterPartitionReassignmentsResponse;

    struct Partition {
        std::int32_t partitionIndex = 0;
        std::optional<std::vector<std::int32_t>> replicas;

        void fields(auto& field)
        {
            field("PartitionIndex", partitionIndex);
            field("Replicas", replicas);
        }
    };

    struct Topic {
        std::string name;
        std::vector<Partition> partitions;

        void fields(auto& field)
        {
            field("Name", name);
            field("Partitions", partitions);
        }
    };

    std::int32_t timeoutMs = 0;
    std::vector<Topic> topics;

    void fields(auto& field)
    {
        field("TimeoutMs", timeoutMs);
        field("Topics", topics);
    }
};

struct ListPartitionReassignmentsResponse {
    struct Partition {
        std::int32_t partitionIndex = 0;
        std::vector<std::int32_t> replicas;
        std::vector<std::int32_t> addingReplicas;
        std::vector<std::int32_t> removingReplicas;

        void fields(auto& field)
        {
            field("PartitionIndex", partitionIndex);
            field("Replicas", replicas);
            field("AddingReplicas", addingReplicas);
            field("RemovingReplicas", removingReplicas);
        }
    };

    struct Topic {
        std::string name;
        std::vector<Partition> partitions;

        void fields(auto& field)
        {
            field("Name", name);
            field("Partitions", partitions);
        }
    };

    std::int32_t throttleTimeMs = 0;
    std::int16_t errorCode = 0;
    std::string errorMessage;
    std::vector<Topic> topics;

    void fields(auto& field)
    {
        field("ThrottleTimeMs", throttleTimeMs);
        field("ErrorCode", errorCode);
        field("ErrorMessage", errorMessage);
        field("Topics", topics);
    }
};

struct ListPartitionReassignmentsRequest {
    static constexpr Api api{
        .name = "ListPartitionReassignments", .key = 46, .lowest = 0, .highest = 0, .flexibleFrom = 0};
    using Response = ListPartitionReassignmentsResponse;

    struct Topic {
        std::string name;
        std::vector<std::int32_t> partitionIndexes;

        void fields(auto& field)
        {
            field("Name", name);
            field("PartitionIndexes", partitionIndexes);
        }
    };

    std::int32_t timeoutMs = 0;
    std::optional<std::vector<Topic>> topics;

    void fields(auto& field)
    {
        field("TimeoutMs", timeoutMs);
        field("Topics", topics);
    }
};

struct ElectLeadersResponse {
    struct Partition {
        std::int32_t partitionId = 0;
        std::int16_t errorCode = 0;
        std::string errorMessage;

        void fields(auto& field)
        {
            field("PartitionId", partitionId);
            field("ErrorCode", errorCode);
            field("ErrorMessage", errorMessage);
        }
    };

    struct Topic {
        std::string topic;
        std::vector<Partition> partitionResult;

        void fields(auto& field)
        {
            field("Topic", topic);
            field("PartitionResult", partitionResult);
        }
    };

    std::int32_t throttleTimeMs = 0;
    std::int16_t errorCode = 0;
    std::vector<Topic> replicaElectionResults;

    void fields(auto& field)
    {
        field("ThrottleTimeMs", throttleTimeMs);
        field("ErrorCode", errorCode);
        field("ReplicaElectionResults", replicaElectionResults);
    }
};

/// The election type 0 is for preferred leaders.
struct ElectLeadersRequest {
    static constexpr Api api{.name = "ElectLeaders", .key = 43, .lowest = 1, .highest = 2, .flexibleFrom = 2};
    using Response = ElectLeadersResponse;

    struct Topic {
        std::string topic;
        std::vector<std::int32_t> partitions;

        void fields(auto& field)
        {
            field("Topic", topic);
            field("Partitions", partitions);
        }
    };

    std::int8_t electionType = 0;
    std::vector<Topic> topicPartitions;
    std::int32_t timeoutMs = 0;

    void fields(auto& field)
    {
        field("ElectionType", electionType);
        field("TopicPartitions", topicPartitions);
        field("TimeoutMs", timeoutMs);
    }
};

} // namespace topicscope::kafka::wire
