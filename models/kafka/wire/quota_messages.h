#pragma once

#include "models/kafka/wire/encoding.h"

/// The messages that read and change client quotas.
namespace topicscope::kafka::wire {

struct QuotaEntityPart {
    std::string entityType;
    std::optional<std::string> entityName;

    void fields(auto& field)
    {
        field("EntityType", entityType);
        field("EntityName", entityName);
    }
};

struct DescribeClientQuotasResponse {
    struct Quota {
        std::string key;
        double value = 0;

        void fields(auto& field)
        {
            field("Key", key);
            field("Value", value);
        }
    };

    struct Entry {
        std::vector<QuotaEntityPart> entity;
        std::vector<Quota> values;

        void fields(auto& field)
        {
            field("Entity", entity);
            field("Values", values);
        }
    };

    std::int32_t throttleTimeMs = 0;
    std::int16_t errorCode = 0;
    std::string errorMessage;
    std::vector<Entry> entries;

    void fields(auto& field)
    {
        field("ThrottleTimeMs", throttleTimeMs);
        field("ErrorCode", errorCode);
        field("ErrorMessage", errorMessage);
        field("Entries", entries);
    }
};

struct DescribeClientQuotasRequest {
    static constexpr Api api{.name = "DescribeClientQuotas", .key = 48, .lowest = 0, .highest = 1, .flexibleFrom = 1};
    using Response = DescribeClientQuotasResponse;

    struct Component {
        std::string entityType;
        std::int8_t matchType = 0;
        std::optional<std::string> match;

        void fields(auto& field)
        {
            field("EntityType", entityType);
            field("MatchType", matchType);
            field("Match", match);
        }
    };

    std::vector<Component> components;
    bool strict = false;

    void fields(auto& field)
    {
        field("Components", components);
        field("Strict", strict);
    }
};

struct AlterClientQuotasResponse {
    struct Entry {
        std::int16_t errorCode = 0;
        std::string errorMessage;
        std::vector<QuotaEntityPart> entity;

        void fields(auto& field)
        {
            field("ErrorCode", errorCode);
            field("ErrorMessage", errorMessage);
            field("Entity", entity);
        }
    };

    std::int32_t throttleTimeMs = 0;
    std::vector<Entry> entries;

    void fields(auto& field)
    {
        field("ThrottleTimeMs", throttleTimeMs);
        field("Entries", entries);
    }
};

struct AlterClientQuotasRequest {
    static constexpr Api api{.name = "AlterClientQuotas", .key = 49, .lowest = 0, .highest = 1, .flexibleFrom = 1};
    using Response = AlterClientQuotasResponse;

    struct Operation {
        std::string key;
        double value = 0;
        bool remove = false;

        void fields(auto& field)
        {
            field("Key", key);
            field("Value", value);
            field("Remove", remove);
        }
    };

    struct Entry {
        std::vector<QuotaEntityPart> entity;
        std::vector<Operation> ops;

        void fields(auto& field)
        {
            field("Entity", entity);
            field("Ops", ops);
        }
    };

    std::vector<Entry> entries;
    bool validateOnly = false;

    void fields(auto& field)
    {
        field("Entries", entries);
        field("ValidateOnly", validateOnly);
    }
};

} // namespace topicscope::kafka::wire
