#pragma once

#include "models/kafka/wire/encoding.h"

/// The messages that find and read logs.
namespace topicscope::kafka::wire {

struct MetadataResponse {
    struct Broker {
        std::int32_t nodeId = 0;
        std::string host;
        std::int32_t port = 0;
        std::string rack;

        void fields(auto& field)
        {
            field("NodeId", nodeId);
            field("Host", host);
            field("Port", port);
            field("Rack", rack);
        }
    };

    struct Partition {
        std::int16_t errorCode = 0;
        std::int32_t partitionIndex = 0;
        std::int32_t leaderId = 0;
        std::int32_t leaderEpoch = -1;
        std::vector<std::int32_t> replicaNodes;
        std::vector<std::int32_t> isrNodes;
        std::vector<std::int32_t> offlineReplicas;

        void fields(auto& field)
        {
            field("ErrorCode", errorCode);
            field("PartitionIndex", partitionIndex);
            field("LeaderId", leaderId);
            field("LeaderEpoch", leaderEpoch, {.since = 7});
            field("ReplicaNodes", replicaNodes);
            field("IsrNodes", isrNodes);
            field("OfflineReplicas", offlineReplicas, {.since = 5});
        }
    };

    struct Topic {
        std::int16_t errorCode = 0;
        std::string name;
        Uuid topicId{};
        bool isInternal = false;
        std::vector<Partition> partitions;
        std::int32_t topicAuthorizedOperations = 0;

        void fields(auto& field)
        {
            field("ErrorCode", errorCode);
            field("Name", name);
            field("TopicId", topicId, {.since = 10});
            field("IsInternal", isInternal);
            field("Partitions", partitions);
            field("TopicAuthorizedOperations", topicAuthorizedOperations, {.since = 8});
        }
    };

    std::int32_t throttleTimeMs = 0;
    std::vector<Broker> brokers;
    std::string clusterId;
    std::int32_t controllerId = -1;
    std::vector<Topic> topics;
    std::int32_t clusterAuthorizedOperations = 0;

    void fields(auto& field)
    {
        field("ThrottleTimeMs", throttleTimeMs);
        field("Brokers", brokers);
        field("ClusterId", clusterId);
        field("ControllerId", controllerId);
        field("Topics", topics);
        field("ClusterAuthorizedOperations", clusterAuthorizedOperations, {.since = 8, .until = 10});
    }
};

struct MetadataRequest {
    static constexpr Api api{.name = "Metadata", .key = 3, .lowest = 4, .highest = 12, .flexibleFrom = 9};
    using Response = MetadataResponse;

    struct Topic {
        Uuid topicId{};
        std::string name;

        void fields(auto& field)
        {
            field("TopicId", topicId, {.since = 10});
            field("Name", name);
        }
    };

    std::optional<std::vector<Topic>> topics;
    bool allowAutoTopicCreation = false;
    bool includeClusterAuthorizedOperations = false;
    bool includeTopicAuthorizedOperations = false;

    void fields(auto& field)
    {
        field("Topics", topics);
        field("AllowAutoTopicCreation", allowAutoTopicCreation);
        field("IncludeClusterAuthorizedOperations", includeClusterAuthorizedOperations, {.since = 8, .until = 10});
        field("IncludeTopicAuthorizedOperations", includeTopicAuthorizedOperations, {.since = 8});
    }
};

struct ListOffsetsResponse {
    struct Partition {
        std::int32_t partitionIndex = 0;
        std::int16_t errorCode = 0;
        std::int64_t timestamp = -1;
        std::int64_t offset = -1;
        std::int32_t leaderEpoch = -1;

        void fields(auto& field)
        {
            field("PartitionIndex", partitionIndex);
            field("ErrorCode", errorCode);
            field("Timestamp", timestamp);
            field("Offset", offset);
            field("LeaderEpoch", leaderEpoch, {.since = 4});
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
    std::vector<Topic> topics;

    void fields(auto& field)
    {
        field("ThrottleTimeMs", throttleTimeMs);
        field("Topics", topics);
    }
};

struct ListOffsetsRequest {
    static constexpr Api api{.name = "ListOffsets", .key = 2, .lowest = 2, .highest = 8, .flexibleFrom = 6};
    using Response = ListOffsetsResponse;

    struct Partition {
        std::int32_t partitionIndex = 0;
        std::int32_t currentLeaderEpoch = -1;
        std::int64_t timestamp = 0;

        void fields(auto& field)
        {
            field("PartitionIndex", partitionIndex);
            field("CurrentLeaderEpoch", currentLeaderEpoch, {.since = 4});
            field("Timestamp", timestamp);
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

    std::int32_t replicaId = -1;
    std::int8_t isolationLevel = 0;
    std::vector<Topic> topics;

    void fields(auto& field)
    {
        field("ReplicaId", replicaId);
        field("IsolationLevel", isolationLevel);
        field("Topics", topics);
    }
};

struct FetchResponse {
    struct EpochEnd {
        std::int32_t epoch = -1;
        std::int64_t endOffset = -1;

        void fields(auto& field)
        {
            field("Epoch", epoch);
            field("EndOffset", endOffset);
        }
    };

    struct AbortedTransaction {
        std::int64_t producerId = 0;
        std::int64_t firstOffset = 0;

        void fields(auto& field)
        {
            field("ProducerId", producerId);
            field("FirstOffset", firstOffset);
        }
    };

    struct Partition {
        std::int32_t partitionIndex = 0;
        std::int16_t errorCode = 0;
        std::int64_t highWatermark = 0;
        std::int64_t lastStableOffset = -1;
        std::int64_t logStartOffset = -1;
        EpochEnd divergingEpoch;
        std::vector<AbortedTransaction> abortedTransactions;
        std::int32_t preferredReadReplica = -1;
        Records records;

        void fields(auto& field)
        {
            field("PartitionIndex", partitionIndex);
            field("ErrorCode", errorCode);
            field("HighWatermark", highWatermark);
            field("LastStableOffset", lastStableOffset);
            field("LogStartOffset", logStartOffset, {.since = 5});
            field("DivergingEpoch", divergingEpoch, {.since = 12, .tag = 0});
            field("AbortedTransactions", abortedTransactions);
            field("PreferredReadReplica", preferredReadReplica, {.since = 11});
            field("Records", records);
        }
    };

    struct Topic {
        std::string topic;
        Uuid topicId{};
        std::vector<Partition> partitions;

        void fields(auto& field)
        {
            field("Topic", topic, {.until = 12});
            field("TopicId", topicId, {.since = 13});
            field("Partitions", partitions);
        }
    };

    std::int32_t throttleTimeMs = 0;
    std::int16_t errorCode = 0;
    std::int32_t sessionId = 0;
    std::vector<Topic> responses;

    void fields(auto& field)
    {
        field("ThrottleTimeMs", throttleTimeMs);
        field("ErrorCode", errorCode, {.since = 7});
        field("SessionId", sessionId, {.since = 7});
        field("Responses", responses);
    }
};

struct FetchRequest {
    static constexpr Api api{.name = "Fetch", .key = 1, .lowest = 4, .highest = 16, .flexibleFrom = 12};
    using Response = FetchResponse;

    struct Partition {
        std::int32_t partition = 0;
        std::int32_t currentLeaderEpoch = -1;
        std::int64_t fetchOffset = 0;
        std::int32_t lastFetchedEpoch = -1;
        std::int64_t logStartOffset = -1;
        std::int32_t partitionMaxBytes = 0;

        void fields(auto& field)
        {
            field("Partition", partition);
            field("CurrentLeaderEpoch", currentLeaderEpoch, {.since = 9});
            field("FetchOffset", fetchOffset);
            field("LastFetchedEpoch", lastFetchedEpoch, {.since = 12});
            field("LogStartOffset", logStartOffset, {.since = 5});
            field("PartitionMaxBytes", partitionMaxBytes);
        }
    };

    struct Topic {
        std::string topic;
        Uuid topicId{};
        std::vector<Partition> partitions;

        void fields(auto& field)
        {
            field("Topic", topic, {.until = 12});
            field("TopicId", topicId, {.since = 13});
            field("Partitions", partitions);
        }
    };

    struct ForgottenTopic {
        std::string topic;
        Uuid topicId{};
        std::vector<std::int32_t> partitions;

        void fields(auto& field)
        {
            field("Topic", topic, {.until = 12});
            field("TopicId", topicId, {.since = 13});
            field("Partitions", partitions);
        }
    };

    std::int32_t replicaId = -1;
    std::int32_t maxWaitMs = 0;
    std::int32_t minBytes = 0;
    std::int32_t maxBytes = 0;
    std::int8_t isolationLevel = 0;
    std::int32_t sessionId = 0;
    std::int32_t sessionEpoch = -1;
    std::vector<Topic> topics;
    std::vector<ForgottenTopic> forgottenTopicsData;
    std::string rackId;

    void fields(auto& field)
    {
        field("ReplicaId", replicaId, {.until = 14});
        field("MaxWaitMs", maxWaitMs);
        field("MinBytes", minBytes);
        field("MaxBytes", maxBytes);
        field("IsolationLevel", isolationLevel);
        field("SessionId", sessionId, {.since = 7});
        field("SessionEpoch", sessionEpoch, {.since = 7});
        field("Topics", topics);
        field("ForgottenTopicsData", forgottenTopicsData, {.since = 7});
        field("RackId", rackId, {.since = 11});
    }
};

} // namespace topicscope::kafka::wire
