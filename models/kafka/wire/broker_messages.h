#pragma once

#include "models/kafka/wire/encoding.h"

/// The messages that describe brokers and their disks.
namespace topicscope::kafka::wire {

struct DescribeLogDirsResponse {
    struct Partition {
        std::int32_t partitionIndex = 0;
        std::int64_t partitionSize = 0;
        std::int64_t offsetLag = 0;
        bool isFutureKey = false;

        void fields(auto& field)
        {
            field("PartitionIndex", partitionIndex);
            field("PartitionSize", partitionSize);
            field("OffsetLag", offsetLag);
            field("IsFutureKey", isFutureKey);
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

    struct Directory {
        std::int16_t errorCode = 0;
        std::string logDir;
        std::vector<Topic> topics;
        std::int64_t totalBytes = -1;
        std::int64_t usableBytes = -1;

        void fields(auto& field)
        {
            field("ErrorCode", errorCode);
            field("LogDir", logDir);
            field("Topics", topics);
            field("TotalBytes", totalBytes, {.since = 4});
            field("UsableBytes", usableBytes, {.since = 4});
        }
    };

    std::int32_t throttleTimeMs = 0;
    std::int16_t errorCode = 0;
    std::vector<Directory> results;

    void fields(auto& field)
    {
        field("ThrottleTimeMs", throttleTimeMs);
        field("ErrorCode", errorCode, {.since = 3});
        field("Results", results);
    }
};

struct DescribeLogDirsRequest {
    static constexpr Api api{.name = "DescribeLogDirs", .key = 35, .lowest = 1, .highest = 4, .flexibleFrom = 2};
    using Response = DescribeLogDirsResponse;

    struct Topic {
        std::string topic;
        std::vector<std::int32_t> partitions;

        void fields(auto& field)
        {
            field("Topic", topic);
            field("Partitions", partitions);
        }
    };

    std::optional<std::vector<Topic>> topics;

    void fields(auto& field) { field("Topics", topics); }
};

struct DescribeClusterResponse {
    struct Broker {
        std::int32_t brokerId = 0;
        std::string host;
        std::int32_t port = 0;
        std::string rack;
        bool isFenced = false;

        void fields(auto& field)
        {
            field("BrokerId", brokerId);
            field("Host", host);
            field("Port", port);
            field("Rack", rack);
            field("IsFenced", isFenced);
        }
    };

    std::int32_t throttleTimeMs = 0;
    std::int16_t errorCode = 0;
    std::string errorMessage;
    std::int8_t endpointType = 0;
    std::string clusterId;
    std::int32_t controllerId = 0;
    std::vector<Broker> brokers;
    std::int32_t clusterAuthorizedOperations = 0;

    void fields(auto& field)
    {
        field("ThrottleTimeMs", throttleTimeMs);
        field("ErrorCode", errorCode);
        field("ErrorMessage", errorMessage);
        field("EndpointType", endpointType);
        field("ClusterId", clusterId);
        field("ControllerId", controllerId);
        field("Brokers", brokers);
        field("ClusterAuthorizedOperations", clusterAuthorizedOperations);
    }
};

/// Only version 2, of Kafka 4.0, tells anything that the metadata lacks: the brokers that are down.
struct DescribeClusterRequest {
    static constexpr Api api{.name = "DescribeCluster", .key = 60, .lowest = 2, .highest = 2, .flexibleFrom = 0};
    using Response = DescribeClusterResponse;

    bool includeClusterAuthorizedOperations = false;
    std::int8_t endpointType = 1;
    bool includeFencedBrokers = true;

    void fields(auto& field)
    {
        field("IncludeClusterAuthorizedOperations", includeClusterAuthorizedOperations);
        field("EndpointType", endpointType);
        field("IncludeFencedBrokers", includeFencedBrokers);
    }
};

} // namespace topicscope::kafka::wire
