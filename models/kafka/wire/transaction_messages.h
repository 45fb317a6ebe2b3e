#pragma once

#include "models/kafka/wire/encoding.h"

/// The messages that find open transactions, and abort those that hang.
namespace topicscope::kafka::wire {

struct DescribeProducersResponse {
    struct Producer {
        std::int64_t producerId = 0;
        std::int32_t producerEpoch = 0;
        std::int32_t lastSequence = 0;
        std::int64_t lastTimestamp = 0;
        std::int32_t coordinatorEpoch = 0;
        std::int64_t currentTxnStartOffset = 0;

        void fields(auto& field)
        {
            field("ProducerId", producerId);
            field("ProducerEpoch", producerEpoch);
            field("LastSequence", lastSequence);
            field("LastTimestamp", lastTimestamp);
            field("CoordinatorEpoch", coordinatorEpoch);
            field("CurrentTxnStartOffset", currentTxnStartOffset);
        }
    };

    struct Partition {
        std::int32_t partitionIndex = 0;
        std::int16_t errorCode = 0;
        std::string errorMessage;
        std::vector<Producer> activeProducers;

        void fields(auto& field)
        {
            field("PartitionIndex", partitionIndex);
            field("ErrorCode", errorCode);
            field("ErrorMessage", errorMessage);
            field("ActiveProducers", activeProducers);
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

struct DescribeProducersRequest {
    static constexpr Api api{.name = "DescribeProducers", .key = 61, .lowest = 0, .highest = 0, .flexibleFrom = 0};
    using Response = DescribeProducersResponse;

    struct Topic {
        std::string name;
        std::vector<std::int32_t> partitionIndexes;

        void fields(auto& field)
        {
            field("Name", name);
            field("PartitionIndexes", partitionIndexes);
        }
    };

    std::vector<Topic> topics;

    void fields(auto& field) { field("Topics", topics); }
};

struct DescribeTransactionsResponse {
    struct Topic {
        std::string topic;
        std::vector<std::int32_t> partitions;

        void fields(auto& field)
        {
            field("Topic", topic);
            field("Partitions", partitions);
        }
    };

    struct Transaction {
        std::int16_t errorCode = 0;
        std::string transactionalId;
        std::string transactionState;
        std::int32_t transactionTimeoutMs = 0;
        std::int64_t transactionStartTimeMs = 0;
        std::int64_t producerId = 0;
        std::int16_t producerEpoch = 0;
        std::vector<Topic> topics;

        void fields(auto& field)
        {
            field("ErrorCode", errorCode);
            field("TransactionalId", transactionalId);
            field("TransactionState", transactionState);
            field("TransactionTimeoutMs", transactionTimeoutMs);
            field("TransactionStartTimeMs", transactionStartTimeMs);
            field("ProducerId", producerId);
            field("ProducerEpoch", producerEpoch);
            field("Topics", topics);
        }
    };

    std::int32_t throttleTimeMs = 0;
    std::vector<Transaction> transactionStates;

    void fields(auto& field)
    {
        field("ThrottleTimeMs", throttleTimeMs);
        field("TransactionStates", transactionStates);
    }
};

struct DescribeTransactionsRequest {
    static constexpr Api api{.name = "DescribeTransactions", .key = 65, .lowest = 0, .highest = 0, .flexibleFrom = 0};
    using Response = DescribeTransactionsResponse;

    std::vector<std::string> transactionalIds;

    void fields(auto& field) { field("TransactionalIds", transactionalIds); }
};

struct ListTransactionsResponse {
    struct Transaction {
        std::string transactionalId;
        std::int64_t producerId = 0;
        std::string transactionState;

        void fields(auto& field)
        {
            field("TransactionalId", transactionalId);
            field("ProducerId", producerId);
            field("TransactionState", transactionState);
        }
    };

    std::int32_t throttleTimeMs = 0;
    std::int16_t errorCode = 0;
    std::vector<std::string> unknownStateFilters;
    std::vector<Transaction> transactionStates;

    void fields(auto& field)
    {
        field("ThrottleTimeMs", throttleTimeMs);
        field("ErrorCode", errorCode);
        field("UnknownStateFilters", unknownStateFilters);
        field("TransactionStates", transactionStates);
    }
};

struct ListTransactionsRequest {
    static constexpr Api api{.name = "ListTransactions", .key = 66, .lowest = 0, .highest = 0, .flexibleFrom = 0};
    using Response = ListTransactionsResponse;

    std::vector<std::string> stateFilters;
    std::vector<std::int64_t> producerIdFilters;

    void fields(auto& field)
    {
        field("StateFilters", stateFilters);
        field("ProducerIdFilters", producerIdFilters);
    }
};

struct WriteTxnMarkersResponse {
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

    struct Marker {
        std::int64_t producerId = 0;
        std::vector<Topic> topics;

        void fields(auto& field)
        {
            field("ProducerId", producerId);
            field("Topics", topics);
        }
    };

    /// This reply has no such field on the wire.
    std::int32_t throttleTimeMs = 0;
    std::vector<Marker> markers;

    void fields(auto& field) { field("Markers", markers); }
};

struct WriteTxnMarkersRequest {
    static constexpr Api api{.name = "WriteTxnMarkers", .key = 27, .lowest = 1, .highest = 1, .flexibleFrom = 1};
    using Response = WriteTxnMarkersResponse;

    struct Topic {
        std::string name;
        std::vector<std::int32_t> partitionIndexes;

        void fields(auto& field)
        {
            field("Name", name);
            field("PartitionIndexes", partitionIndexes);
        }
    };

    struct Marker {
        std::int64_t producerId = 0;
        std::int16_t producerEpoch = 0;
        bool transactionResult = false;
        std::vector<Topic> topics;
        std::int32_t coordinatorEpoch = 0;

        void fields(auto& field)
        {
            field("ProducerId", producerId);
            field("ProducerEpoch", producerEpoch);
            field("TransactionResult", transactionResult);
            field("Topics", topics);
            field("CoordinatorEpoch", coordinatorEpoch);
        }
    };

    std::vector<Marker> markers;

    void fields(auto& field) { field("Markers", markers); }
};

} // namespace topicscope::kafka::wire
