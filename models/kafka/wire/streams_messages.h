#pragma once

#include "models/kafka/wire/encoding.h"

/// The messages that describe Streams groups.
namespace topicscope::kafka::wire {

struct StreamsGroupDescribeResponse {
    struct KeyValue {
        std::string key;
        std::string value;

        void fields(auto& field)
        {
            field("Key", key);
            field("Value", value);
        }
    };

    struct TopicInfo {
        std::string name;
        std::int32_t partitions = 0;
        std::int16_t replicationFactor = 0;
        std::vector<KeyValue> topicConfigs;

        void fields(auto& field)
        {
            field("Name", name);
            field("Partitions", partitions);
            field("ReplicationFactor", replicationFactor);
            field("TopicConfigs", topicConfigs);
        }
    };

    struct Subtopology {
        std::string subtopologyId;
        std::vector<std::string> sourceTopics;
        std::vector<std::string> repartitionSinkTopics;
        std::vector<TopicInfo> stateChangelogTopics;
        std::vector<TopicInfo> repartitionSourceTopics;

        void fields(auto& field)
        {
            field("SubtopologyId", subtopologyId);
            field("SourceTopics", sourceTopics);
            field("RepartitionSinkTopics", repartitionSinkTopics);
            field("StateChangelogTopics", stateChangelogTopics);
            field("RepartitionSourceTopics", repartitionSourceTopics);
        }
    };

    struct Topology {
        std::int32_t epoch = 0;
        std::vector<Subtopology> subtopologies;

        void fields(auto& field)
        {
            field("Epoch", epoch);
            field("Subtopologies", subtopologies);
        }
    };

    struct UserEndpoint {
        std::string host;
        std::uint16_t port = 0;

        void fields(auto& field)
        {
            field("Host", host);
            field("Port", port);
        }
    };

    struct TaskOffset {
        std::string subtopologyId;
        std::int32_t partition = 0;
        std::int64_t offset = 0;

        void fields(auto& field)
        {
            field("SubtopologyId", subtopologyId);
            field("Partition", partition);
            field("Offset", offset);
        }
    };

    struct Tasks {
        std::string subtopologyId;
        std::vector<std::int32_t> partitions;

        void fields(auto& field)
        {
            field("SubtopologyId", subtopologyId);
            field("Partitions", partitions);
        }
    };

    struct Assignment {
        std::vector<Tasks> activeTasks;
        std::vector<Tasks> standbyTasks;
        std::vector<Tasks> warmupTasks;

        void fields(auto& field)
        {
            field("ActiveTasks", activeTasks);
            field("StandbyTasks", standbyTasks);
            field("WarmupTasks", warmupTasks);
        }
    };

    struct Member {
        std::string memberId;
        std::int32_t memberEpoch = 0;
        std::string instanceId;
        std::string rackId;
        std::string clientId;
        std::string clientHost;
        std::int32_t topologyEpoch = 0;
        std::string processId;
        std::optional<UserEndpoint> userEndpoint;
        std::vector<KeyValue> clientTags;
        std::vector<TaskOffset> taskOffsets;
        std::vector<TaskOffset> taskEndOffsets;
        Assignment assignment;
        Assignment targetAssignment;
        bool isClassic = false;

        void fields(auto& field)
        {
            field("MemberId", memberId);
            field("MemberEpoch", memberEpoch);
            field("InstanceId", instanceId);
            field("RackId", rackId);
            field("ClientId", clientId);
            field("ClientHost", clientHost);
            field("TopologyEpoch", topologyEpoch);
            field("ProcessId", processId);
            field("UserEndpoint", userEndpoint);
            field("ClientTags", clientTags);
            field("TaskOffsets", taskOffsets);
            field("TaskEndOffsets", taskEndOffsets);
            field("Assignment", assignment);
            field("TargetAssignment", targetAssignment);
            field("IsClassic", isClassic);
        }
    };

    struct Group {
        std::int16_t errorCode = 0;
        std::string errorMessage;
        std::string groupId;
        std::string groupState;
        std::int32_t groupEpoch = 0;
        std::int32_t assignmentEpoch = 0;
        std::optional<Topology> topology;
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
            field("Topology", topology);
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

struct StreamsGroupDescribeRequest {
    static constexpr Api api{.name = "StreamsGroupDescribe", .key = 89, .lowest = 0, .highest = 0, .flexibleFrom = 0};
    using Response = StreamsGroupDescribeResponse;

    std::vector<std::string> groupIds;
    bool includeAuthorizedOperations = false;

    void fields(auto& field)
    {
        field("GroupIds", groupIds);
        field("IncludeAuthorizedOperations", includeAuthorizedOperations);
    }
};

} // namespace topicscope::kafka::wire
