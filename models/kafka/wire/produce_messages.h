#pragma once

#include "models/kafka/wire/encoding.h"

/// The messages that write records.
namespace topicscope::kafka::wire {

struct InitProducerIdResponse {
    std::int32_t throttleTimeMs = 0;
    std::int16_t errorCode = 0;
    std::int64_t producerId = -1;
    std::int16_t producerEpoch = 0;

    void fields(auto& field)
    {
        field("ThrottleTimeMs", throttleTimeMs);
        field("ErrorCode", errorCode);
        field("ProducerId", producerId);
        field("ProducerEpoch", producerEpoch);
    }
};

struct InitProducerIdRequest {
    static constexpr Api api{.name = "InitProducerId", .key = 22, .lowest = 0, .highest = 2, .flexibleFrom = 2};
    using Response = InitProducerIdResponse;

    std::optional<std::string> transactionalId;
    std::int32_t transactionTimeoutMs = -1;

    void fields(auto& field)
    {
        field("TransactionalId", transactionalId);
        field("TransactionTimeoutMs", transactionTimeoutMs);
    }
};

struct ProduceResponse {
    struct Partition {
        std::int32_t index = 0;
        std::int16_t errorCode = 0;
        std::int64_t baseOffset = -1;
        std::int64_t logAppendTimeMs = -1;
        std::int64_t logStartOffset = -1;

        void fields(auto& field)
        {
            field("Index", index);
            field("ErrorCode", errorCode);
            field("BaseOffset", baseOffset);
            field("LogAppendTimeMs", logAppendTimeMs);
            field("LogStartOffset", logStartOffset, {.since = 5});
        }
    };

    struct Topic {
        std::string name;
        std::vector<Partition> partitionResponses;

        void fields(auto& field)
        {
            field("Name", name);
            field("PartitionResponses", partitionResponses);
        }
    };

    std::vector<Topic> responses;
    std::int32_t throttleTimeMs = 0;

    void fields(auto& field)
    {
        field("Responses", responses);
        field("ThrottleTimeMs", throttleTimeMs);
    }
};

struct ProduceRequest {
    static constexpr Api api{.name = "Produce", .key = 0, .lowest = 3, .highest = 7, .flexibleFrom = 9};
    using Response = ProduceResponse;

    struct Partition {
        std::int32_t index = 0;
        Records records;

        void fields(auto& field)
        {
            field("Index", index);
            field("Records", records);
        }
    };

    struct Topic {
        std::string name;
        std::vector<Partition> partitionData;

        void fields(auto& field)
        {
            field("Name", name);
            field("PartitionData", partitionData);
        }
    };

    std::optional<std::string> transactionalId;
    std::int16_t acks = -1;
    std::int32_t timeoutMs = 0;
    std::vector<Topic> topicData;

    void fields(auto& field)
    {
        field("TransactionalId", transactionalId);
        field("Acks", acks);
        field("TimeoutMs", timeoutMs);
        field("TopicData", topicData);
    }
};

} // namespace topicscope::kafka::wire
