#pragma once

#include "models/kafka/wire/encoding.h"

/// The messages that find a group's coordinator, and read and write its commits.
namespace topicscope::kafka::wire {

struct FindCoordinatorResponse {
    struct Coordinator {
        std::string key;
        std::int32_t nodeId = 0;
        std::string host;
        std::int32_t port = 0;
        std::int16_t errorCode = 0;
        std::string errorMessage;

        void fields(auto& field)
        {
            field("Key", key);
            field("NodeId", nodeId);
            field("Host", host);
            field("Port", port);
            field("ErrorCode", errorCode);
            field("ErrorMessage", errorMessage);
        }
    };

    std::int32_t throttleTimeMs = 0;
    std::int16_t errorCode = 0;
    std::string errorMessage;
    std::int32_t nodeId = 0;
    std::string host;
    std::int32_t port = 0;
    std::vector<Coordinator> coordinators;

    void fields(auto& field)
    {
        field("ThrottleTimeMs", throttleTimeMs);
        field("ErrorCode", errorCode, {.until = 3});
        field("ErrorMessage", errorMessage, {.until = 3});
        field("NodeId", nodeId, {.until = 3});
        field("Host", host, {.until = 3});
        field("Port", port, {.until = 3});
        field("Coordinators", coordinators, {.since = 4});
    }
};

struct FindCoordinatorRequest {
    static constexpr Api api{.name = "FindCoordinator", .key = 10, .lowest = 1, .highest = 4, .flexibleFrom = 3};
    using Response = FindCoordinatorResponse;

    std::string key;
    std::int8_t keyType = 0;
    std::vector<std::string> coordinatorKeys;

    void fields(auto& field)
    {
        field("Key", key, {.until = 3});
        field("KeyType", keyType);
        field("CoordinatorKeys", coordinatorKeys, {.since = 4});
    }
};

struct OffsetFetchResponse {
    struct Partition {
        std::int32_t partitionIndex = 0;
        std::int64_t committedOffset = 0;
        std::int32_t committedLeaderEpoch = -1;
        std::string metadata;
        std::int16_t errorCode = 0;

        void fields(auto& field)
        {
            field("PartitionIndex", partitionIndex);
            field("CommittedOffset", committedOffset);
            field("CommittedLeaderEpoch", committedLeaderEpoch, {.since = 5});
            field("Metadata", metadata);
            field("ErrorCode", errorCode);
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

    struct Group {
        std::string groupId;
        std::vector<Topic> topics;
        std::int16_t errorCode = 0;

        void fields(auto& field)
        {
            field("GroupId", groupId);
            field("Topics", topics);
            field("ErrorCode", errorCode);
        }
    };

    std::int32_t throttleTimeMs = 0;
    std::vector<Topic> topics;
    std::int16_t errorCode = 0;
    std::vector<Group> groups;

    void fields(auto& field)
    {
        field("ThrottleTimeMs", throttleTimeMs, {.since = 3});
        field("Topics", topics, {.until = 7});
        field("ErrorCode", errorCode, {.until = 7});
        field("Groups", groups, {.since = 8});
    }
};

struct OffsetFetchRequest {
    static constexpr Api api{.name = "OffsetFetch", .key = 9, .lowest = 2, .highest = 9, .flexibleFrom = 6};
    using Response = OffsetFetchResponse;

    struct Topic {
        std::string name;
        std::vector<std::int32_t> partitionIndexes;

        void fields(auto& field)
        {
            field("Name", name);
            field("PartitionIndexes", partitionIndexes);
        }
    };

    struct Group {
        std::string groupId;
        std::optional<std::string> memberId;
        std::int32_t memberEpoch = -1;
        std::optional<std::vector<Topic>> topics;

        void fields(auto& field)
        {
            field("GroupId", groupId);
            field("MemberId", memberId, {.since = 9});
            field("MemberEpoch", memberEpoch, {.since = 9});
            field("Topics", topics);
        }
    };

    std::string groupId;
    std::optional<std::vector<Topic>> topics;
    std::vector<Group> groups;
    bool requireStable = false;

    void fields(auto& field)
    {
        field("GroupId", groupId, {.until = 7});
        field("Topics", topics, {.until = 7});
        field("Groups", groups, {.since = 8});
        field("RequireStable", requireStable, {.since = 7});
    }
};

struct OffsetCommitResponse {
    struct Partition {
        std::int32_t partitionIndex = 0;
        std::int16_t errorCode = 0;

        void fields(auto& field)
        {
            field("PartitionIndex", partitionIndex);
            field("ErrorCode", errorCode);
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
        field("ThrottleTimeMs", throttleTimeMs, {.since = 3});
        field("Topics", topics);
    }
};

struct OffsetCommitRequest {
    static constexpr Api api{.name = "OffsetCommit", .key = 8, .lowest = 2, .highest = 9, .flexibleFrom = 8};
    using Response = OffsetCommitResponse;

    struct Partition {
        std::int32_t partitionIndex = 0;
        std::int64_t committedOffset = 0;
        std::int32_t committedLeaderEpoch = -1;
        std::string committedMetadata;

        void fields(auto& field)
        {
            field("PartitionIndex", partitionIndex);
            field("CommittedOffset", committedOffset);
            field("CommittedLeaderEpoch", committedLeaderEpoch, {.since = 6});
            field("CommittedMetadata", committedMetadata);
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

    std::string groupId;
    std::int32_t generationIdOrMemberEpoch = -1;
    std::string memberId;
    std::optional<std::string> groupInstanceId;
    std::int64_t retentionTimeMs = -1;
    std::vector<Topic> topics;

    void fields(auto& field)
    {
        field("GroupId", groupId);
        field("GenerationIdOrMemberEpoch", generationIdOrMemberEpoch);
        field("MemberId", memberId);
        field("GroupInstanceId", groupInstanceId, {.since = 7});
        field("RetentionTimeMs", retentionTimeMs, {.until = 4});
        field("Topics", topics);
    }
};

struct OffsetDeleteResponse {
    std::int16_t errorCode = 0;
    std::int32_t throttleTimeMs = 0;
    std::vector<OffsetCommitResponse::Topic> topics;

    void fields(auto& field)
    {
        field("ErrorCode", errorCode);
        field("ThrottleTimeMs", throttleTimeMs);
        field("Topics", topics);
    }
};

struct OffsetDeleteRequest {
    static constexpr Api api{.name = "OffsetDelete", .key = 47, .lowest = 0, .highest = 0};
    using Response = OffsetDeleteResponse;

    struct Partition {
        std::int32_t partitionIndex = 0;

        void fields(auto& field) { field("PartitionIndex", partitionIndex); }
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

    std::string groupId;
    std::vector<Topic> topics;

    void fields(auto& field)
    {
        field("GroupId", groupId);
        field("Topics", topics);
    }
};

} // namespace topicscope::kafka::wire
