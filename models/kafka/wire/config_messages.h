#pragma once

#include "models/kafka/wire/encoding.h"

/// The messages that read and change configs.
namespace topicscope::kafka::wire {

struct DescribeConfigsResponse {
    struct Synonym {
        std::string name;
        std::string value;
        std::int8_t source = 0;

        void fields(auto& field)
        {
            field("Name", name);
            field("Value", value);
            field("Source", source);
        }
    };

    struct Config {
        std::string name;
        std::optional<std::string> value;
        bool readOnly = false;
        std::int8_t configSource = 0;
        bool isSensitive = false;
        std::vector<Synonym> synonyms;
        std::int8_t configType = 0;
        std::string documentation;

        void fields(auto& field)
        {
            field("Name", name);
            field("Value", value);
            field("ReadOnly", readOnly);
            field("ConfigSource", configSource);
            field("IsSensitive", isSensitive);
            field("Synonyms", synonyms);
            field("ConfigType", configType, {.since = 3});
            field("Documentation", documentation, {.since = 3});
        }
    };

    struct Resource {
        std::int16_t errorCode = 0;
        std::string errorMessage;
        std::int8_t resourceType = 0;
        std::string resourceName;
        std::vector<Config> configs;

        void fields(auto& field)
        {
            field("ErrorCode", errorCode);
            field("ErrorMessage", errorMessage);
            field("ResourceType", resourceType);
            field("ResourceName", resourceName);
            field("Configs", configs);
        }
    };

    std::int32_t throttleTimeMs = 0;
    std::vector<Resource> results;

    void fields(auto& field)
    {
        field("ThrottleTimeMs", throttleTimeMs);
        field("Results", results);
    }
};

struct DescribeConfigsRequest {
    static constexpr Api api{.name = "DescribeConfigs", .key = 32, .lowest = 1, .highest = 4, .flexibleFrom = 4};
    using Response = DescribeConfigsResponse;

    struct Resource {
        std::int8_t resourceType = 0;
        std::string resourceName;
        /// Absent to ask for all.
        std::optional<std::vector<std::string>> configurationKeys;

        void fields(auto& field)
        {
            field("ResourceType", resourceType);
            field("ResourceName", resourceName);
            field("ConfigurationKeys", configurationKeys);
        }
    };

    std::vector<Resource> resources;
    bool includeSynonyms = false;
    bool includeDocumentation = false;

    void fields(auto& field)
    {
        field("Resources", resources);
        field("IncludeSynonyms", includeSynonyms);
        field("IncludeDocumentation", includeDocumentation, {.since = 3});
    }
};

struct IncrementalAlterConfigsResponse {
    struct Resource {
        std::int16_t errorCode = 0;
        std::string errorMessage;
        std::int8_t resourceType = 0;
        std::string resourceName;

        void fields(auto& field)
        {
            field("ErrorCode", errorCode);
            field("ErrorMessage", errorMessage);
            field("ResourceType", resourceType);
            field("ResourceName", resourceName);
        }
    };

    std::int32_t throttleTimeMs = 0;
    std::vector<Resource> responses;

    void fields(auto& field)
    {
        field("ThrottleTimeMs", throttleTimeMs);
        field("Responses", responses);
    }
};

struct IncrementalAlterConfigsRequest {
    static constexpr Api api{
        .name = "IncrementalAlterConfigs", .key = 44, .lowest = 0, .highest = 1, .flexibleFrom = 1};
    using Response = IncrementalAlterConfigsResponse;

    struct Config {
        std::string name;
        std::int8_t configOperation = 0;
        std::optional<std::string> value;

        void fields(auto& field)
        {
            field("Name", name);
            field("ConfigOperation", configOperation);
            field("Value", value);
        }
    };

    struct Resource {
        std::int8_t resourceType = 0;
        std::string resourceName;
        std::vector<Config> configs;

        void fields(auto& field)
        {
            field("ResourceType", resourceType);
            field("ResourceName", resourceName);
            field("Configs", configs);
        }
    };

    std::vector<Resource> resources;
    bool validateOnly = false;

    void fields(auto& field)
    {
        field("Resources", resources);
        field("ValidateOnly", validateOnly);
    }
};

} // namespace topicscope::kafka::wire
