#pragma once

#include "models/kafka/wire/encoding.h"

/// The messages that open a connection.
namespace topicscope::kafka::wire {

struct ApiVersionsResponse {
    struct Range {
        std::int16_t apiKey = 0;
        std::int16_t minVersion = 0;
        std::int16_t maxVersion = 0;

        void fields(auto& field)
        {
            field("ApiKey", apiKey);
            field("MinVersion", minVersion);
            field("MaxVersion", maxVersion);
        }
    };

    struct SupportedFeature {
        std::string name;
        std::int16_t minVersion = 0;
        std::int16_t maxVersion = 0;

        void fields(auto& field)
        {
            field("Name", name);
            field("MinVersion", minVersion);
            field("MaxVersion", maxVersion);
        }
    };

    struct FinalizedFeature {
        std::string name;
        std::int16_t maxVersionLevel = 0;
        std::int16_t minVersionLevel = 0;

        void fields(auto& field)
        {
            field("Name", name);
            field("MaxVersionLevel", maxVersionLevel);
            field("MinVersionLevel", minVersionLevel);
        }
    };

    std::int16_t errorCode = 0;
    std::vector<Range> apiKeys;
    std::int32_t throttleTimeMs = 0;
    std::vector<SupportedFeature> supportedFeatures;
    std::vector<FinalizedFeature> finalizedFeatures;

    void fields(auto& field)
    {
        field("ErrorCode", errorCode);
        field("ApiKeys", apiKeys);
        field("ThrottleTimeMs", throttleTimeMs, {.since = 1});
        field("SupportedFeatures", supportedFeatures, {.since = 3, .tag = 0});
        field("FinalizedFeatures", finalizedFeatures, {.since = 3, .tag = 2});
    }
};

struct ApiVersionsRequest {
    static constexpr Api api{.name = "ApiVersions", .key = 18, .lowest = 0, .highest = 3, .flexibleFrom = 3};
    using Response = ApiVersionsResponse;

    std::string clientSoftwareName;
    std::string clientSoftwareVersion;

    void fields(auto& field)
    {
        field("ClientSoftwareName", clientSoftwareName, {.since = 3});
        field("ClientSoftwareVersion", clientSoftwareVersion, {.since = 3});
    }
};

/// The same request, for a connection that already knows which versions the broker speaks.
struct FeatureVersionsRequest : ApiVersionsRequest {
    static constexpr Api api{.name = "ApiVersions", .key = 18, .lowest = 3, .highest = 4, .flexibleFrom = 3};
};

struct SaslHandshakeResponse {
    std::int16_t errorCode = 0;
    std::vector<std::string> mechanisms;

    void fields(auto& field)
    {
        field("ErrorCode", errorCode);
        field("Mechanisms", mechanisms);
    }
};

struct SaslHandshakeRequest {
    static constexpr Api api{.name = "SaslHandshake", .key = 17, .lowest = 1, .highest = 1};
    using Response = SaslHandshakeResponse;

    std::string mechanism;

    void fields(auto& field) { field("Mechanism", mechanism); }
};

struct SaslAuthenticateResponse {
    std::int16_t errorCode = 0;
    std::string errorMessage;
    Blob authBytes;
    std::int64_t sessionLifetimeMs = 0;

    void fields(auto& field)
    {
        field("ErrorCode", errorCode);
        field("ErrorMessage", errorMessage);
        field("AuthBytes", authBytes);
        field("SessionLifetimeMs", sessionLifetimeMs, {.since = 1});
    }
};

struct SaslAuthenticateRequest {
    static constexpr Api api{.name = "SaslAuthenticate", .key = 36, .lowest = 0, .highest = 2, .flexibleFrom = 2};
    using Response = SaslAuthenticateResponse;

    Blob authBytes;

    void fields(auto& field) { field("AuthBytes", authBytes); }
};

} // namespace topicscope::kafka::wire
