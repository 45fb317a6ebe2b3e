#pragma once

#include "models/kafka/wire/encoding.h"

/// The messages about share groups.
namespace topicscope::kafka::wire {

struct ShareGroupDescribeResponse {
    struct Topic {
        Uuid topicId{};
        std::string topicName;
        std::vector<std::int32_t> partitions;

        void fields(auto& field)
        {
            field("TopicId", topicId);
            field("TopicName", topicName);
            field("Partitions", partitions);
        }
    };

    struct Assignment {
        std::vector<Topic> topicPartitions;

        void fields(auto& field) { field("TopicPartitions", topicPartitions); }
    };

    struct Member {
        std::string memberId;
        std::string rackId;
        std::int32_t memberEpoch = 0;
        std::string clientId;
        std::string clientHost;
        std::vector<std::string> subscribedTopicNames;
        Assignment assignment;

        void fields(auto& field)
        {
            field("MemberId", memberId);
            field("RackId", rackId);
            field("MemberEpoch", memberEpoch);
            field("ClientId", clientId);
            field("ClientHost", clientHost);
            field("SubscribedTopicNames", subscribedTopicNames);
            field("Assignment", assignment);
        }
    };

    struct Group {
        std::int16_t errorCode = 0;
        std::string errorMessage;
        std::string groupId;
        std::string groupState;
        std::int32_t groupEpoch = 0;
        std::int32_t assignmentEpoch = 0;
        std::string assignorName;
        std::vector<Member> members;
        std::int32_t authorizedOperations = 0;

        void fields(auto& field)
        {
            field("ErrorCode", errorCode);
            field("ErrorMessage", errorMessage);
            field("GroupId", groupId);
            field("GroupState", groupState);
            field("GroupEpoch", groupEpoch);
            field("AssignmentEpoch", assignmentEpoch);
            field("AssignorName", assignorName);
            field("Members", members);
            field("AuthorizedOperations", authorizedOperations);
        }
    };

    std::int32_t throttleTimeMs = 0;
    std::vector<Group> groups;

    void fields(auto& field)
    {
        field("ThrottleTimeMs", throttleTimeMs);
        field("Groups", groups);
    }
};

struct ShareGroupDescribeRequest {
    static constexpr Api api{.name = "ShareGroupDescribe", .key = 77, .lowest = 1, .highest = 1, .flexibleFrom = 0};
    using Response = ShareGroupDescribeResponse;

    std::vector<std::string> groupIds;
    bool includeAuthorizedOperations = false;

    void fields(auto& field)
    {
        field("GroupIds", groupIds);
        field("IncludeAuthorizedOperations", includeAuthorizedOperations);
    }
};

struct DescribeShareGroupOffsetsResponse {
    struct Partition {
        std::int32_t partitionIndex = 0;
        std::int64_t startOffset = 0;
        std::int32_t leaderEpoch = 0;
        std::int64_t lag = -1;
        std::int16_t errorCode = 0;
        std::string errorMessage;

        void fields(auto& field)
        {
            field("PartitionIndex", partitionIndex);
            field("StartOffset", startOffset);
            field("LeaderEpoch", leaderEpoch);
            field("Lag", lag, {.since = 1});
            field("ErrorCode", errorCode);
            field("ErrorMessage", errorMessage);
        }
    };

    struct Topic {
        std::string topicName;
        Uuid topicId{};
        std::vector<Partition> partitions;

        void fields(auto& field)
        {
            field("TopicName", topicName);
            field("TopicId", topicId);
            field("Partitions", partitions);
        }
    };

    struct Group {
        std::string groupId;
        std::vector<Topic> topics;
        std::int16_t errorCode = 0;
        std::string errorMessage;

        void fields(auto& field)
        {
            field("GroupId", groupId);
            field("Topics", topics);
            field("ErrorCode", errorCode);
            field("ErrorMessage", errorMessage);
        }
    };

    std::int32_t throttleTimeMs = 0;
    std::vector<Group> groups;

    void fields(auto& field)
    {
        field("ThrottleTimeMs", throttleTimeMs);
        field("Groups", groups);
    }
};

struct DescribeShareGroupOffsetsRequest {
    static constexpr Api api{
        .name = "DescribeShareGroupOffsets", .key = 90, .lowest = 0, .highest = 1, .flexibleFrom = 0};
    using Response = DescribeShareGroupOffsetsResponse;

    struct Topic {
        std::string topicName;
        std::vector<std::int32_t> partitions;

        void fields(auto& field)
        {
            field("TopicName", topicName);
            field("Partitions", partitions);
        }
    };

    struct Group {
        std::string groupId;
        std::optional<std::vector<Topic>> topics;

        void fields(auto& field)
        {
            field("GroupId", groupId);
            field("Topics", topics);
        }
    };

    std::vector<Group> groups;

    void fields(auto& field) { field("Groups", groups); }
};

struct AlterShareGroupOffsetsResponse {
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
        std::string topicName;
        Uuid topicId{};
        std::vector<Partition> partitions;

        void fields(auto& field)
        {
            field("TopicName", topicName);
            field("TopicId", topicId);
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

struct AlterShareGroupOffsetsRequest {
    static constexpr Api api{.name = "AlterShareGroupOffsets", .key = 91, .lowest = 0, .highest = 0, .flexibleFrom = 0};
    using Response = AlterShareGroupOffsetsResponse;

    struct Partition {
        std::int32_t partitionIndex = 0;
        std::int64_t startOffset = 0;

        void fields(auto& field)
        {
            field("PartitionIndex", partitionIndex);
            field("StartOffset", startOffset);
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

    std::string groupId;
    std::vector<Topic> topics;

    void fields(auto& field)
    {
        field("GroupId", groupId);
        field("Topics", topics);
    }
};

struct DeleteShareGroupOffsetsResponse {
    struct Topic {
        std::string topicName;
        Uuid topicId{};
        std::int16_t errorCode = 0;
        std::string errorMessage;

        void fields(auto& field)
        {
            field("TopicName", topicName);
            field("TopicId", topicId);
            field("ErrorCode", errorCode);
            field("ErrorMessage", errorMessage);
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

struct DeleteShareGroupOffsetsRequest {
    static constexpr Api api{
        .name = "DeleteShareGroupOffsets", .key = 92, .lowest = 0, .highest = 0, .flexibleFrom = 0};
    using Response = DeleteShareGroupOffsetsResponse;

    struct Topic {
        std::string topicName;

        void fields(auto& field) { field("TopicName", topicName); }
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
