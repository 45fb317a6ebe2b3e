#pragma once

#include "models/kafka/wire/encoding.h"

/// The messages that list, describe and delete groups.
namespace topicscope::kafka::wire {

struct ListGroupsResponse {
    struct Group {
        std::string groupId;
        std::string protocolType;
        std::string groupState;
        std::string groupType;

        void fields(auto& field)
        {
            field("GroupId", groupId);
            field("ProtocolType", protocolType);
            field("GroupState", groupState, {.since = 4});
            field("GroupType", groupType, {.since = 5});
        }
    };

    std::int32_t throttleTimeMs = 0;
    std::int16_t errorCode = 0;
    std::vector<Group> groups;

    void fields(auto& field)
    {
        field("ThrottleTimeMs", throttleTimeMs);
        field("ErrorCode", errorCode);
        field("Groups", groups);
    }
};

struct ListGroupsRequest {
    static constexpr Api api{.name = "ListGroups", .key = 16, .lowest = 1, .highest = 5, .flexibleFrom = 3};
    using Response = ListGroupsResponse;

    std::vector<std::string> statesFilter;
    std::vector<std::string> typesFilter;

    void fields(auto& field)
    {
        field("StatesFilter", statesFilter, {.since = 4});
        field("TypesFilter", typesFilter, {.since = 5});
    }
};

struct DescribeGroupsResponse {
    struct Member {
        std::string memberId;
        std::string groupInstanceId;
        std::string clientId;
        std::string clientHost;
        Blob memberMetadata;
        Blob memberAssignment;

        void fields(auto& field)
        {
            field("MemberId", memberId);
            field("GroupInstanceId", groupInstanceId, {.since = 4});
            field("ClientId", clientId);
            field("ClientHost", clientHost);
            field("MemberMetadata", memberMetadata);
            field("MemberAssignment", memberAssignment);
        }
    };

    struct Group {
        std::int16_t errorCode = 0;
        std::string groupId;
        std::string groupState;
        std::string protocolType;
        std::string protocolData;
        std::vector<Member> members;
        std::int32_t authorizedOperations = 0;

        void fields(auto& field)
        {
            field("ErrorCode", errorCode);
            field("GroupId", groupId);
            field("GroupState", groupState);
            field("ProtocolType", protocolType);
            field("ProtocolData", protocolData);
            field("Members", members);
            field("AuthorizedOperations", authorizedOperations, {.since = 3});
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

struct DescribeGroupsRequest {
    static constexpr Api api{.name = "DescribeGroups", .key = 15, .lowest = 1, .highest = 5, .flexibleFrom = 5};
    using Response = DescribeGroupsResponse;

    std::vector<std::string> groups;
    bool includeAuthorizedOperations = false;

    void fields(auto& field)
    {
        field("Groups", groups);
        field("IncludeAuthorizedOperations", includeAuthorizedOperations, {.since = 3});
    }
};

/// What a classic member's `memberAssignment` holds, after a version of two bytes. Versions 0 to 3 are alike.
struct ConsumerProtocolAssignment {
    struct Topic {
        std::string topic;
        std::vector<std::int32_t> partitions;

        void fields(auto& field)
        {
            field("Topic", topic);
            field("Partitions", partitions);
        }
    };

    std::vector<Topic> assignedPartitions;
    Blob userData;

    void fields(auto& field)
    {
        field("AssignedPartitions", assignedPartitions);
        field("UserData", userData);
    }
};

struct ConsumerGroupDescribeResponse {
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
        std::string instanceId;
        std::string rackId;
        std::int32_t memberEpoch = 0;
        std::string clientId;
        std::string clientHost;
        std::vector<std::string> subscribedTopicNames;
        std::string subscribedTopicRegex;
        Assignment assignment;
        Assignment targetAssignment;

        void fields(auto& field)
        {
            field("MemberId", memberId);
            field("InstanceId", instanceId);
            field("RackId", rackId);
            field("MemberEpoch", memberEpoch);
            field("ClientId", clientId);
            field("ClientHost", clientHost);
            field("SubscribedTopicNames", subscribedTopicNames);
            field("SubscribedTopicRegex", subscribedTopicRegex);
            field("Assignment", assignment);
            field("TargetAssignment", targetAssignment);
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

struct ConsumerGroupDescribeRequest {
    static constexpr Api api{.name = "ConsumerGroupDescribe", .key = 69, .lowest = 0, .highest = 0, .flexibleFrom = 0};
    using Response = ConsumerGroupDescribeResponse;

    std::vector<std::string> groupIds;
    bool includeAuthorizedOperations = false;

    void fields(auto& field)
    {
        field("GroupIds", groupIds);
        field("IncludeAuthorizedOperations", includeAuthorizedOperations);
    }
};

struct DeleteGroupsResponse {
    struct Group {
        std::string groupId;
        std::int16_t errorCode = 0;

        void fields(auto& field)
        {
            field("GroupId", groupId);
            field("ErrorCode", errorCode);
        }
    };

    std::int32_t throttleTimeMs = 0;
    std::vector<Group> results;

    void fields(auto& field)
    {
        field("ThrottleTimeMs", throttleTimeMs);
        field("Results", results);
    }
};

struct DeleteGroupsRequest {
    static constexpr Api api{.name = "DeleteGroups", .key = 42, .lowest = 0, .highest = 2, .flexibleFrom = 2};
    using Response = DeleteGroupsResponse;

    std::vector<std::string> groupsNames;

    void fields(auto& field) { field("GroupsNames", groupsNames); }
};

} // namespace topicscope::kafka::wire
