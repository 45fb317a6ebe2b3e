#pragma once

#include "models/kafka/wire/encoding.h"

/// The messages that read and change SCRAM credentials.
namespace topicscope::kafka::wire {

struct DescribeUserScramCredentialsResponse {
    struct Credential {
        std::int8_t mechanism = 0;
        std::int32_t iterations = 0;

        void fields(auto& field)
        {
            field("Mechanism", mechanism);
            field("Iterations", iterations);
        }
    };

    struct User {
        std::string user;
        std::int16_t errorCode = 0;
        std::string errorMessage;
        std::vector<Credential> credentialInfos;

        void fields(auto& field)
        {
            field("User", user);
            field("ErrorCode", errorCode);
            field("ErrorMessage", errorMessage);
            field("CredentialInfos", credentialInfos);
        }
    };

    std::int32_t throttleTimeMs = 0;
    std::int16_t errorCode = 0;
    std::string errorMessage;
    std::vector<User> results;

    void fields(auto& field)
    {
        field("ThrottleTimeMs", throttleTimeMs);
        field("ErrorCode", errorCode);
        field("ErrorMessage", errorMessage);
        field("Results", results);
    }
};

struct DescribeUserScramCredentialsRequest {
    static constexpr Api api{
        .name = "DescribeUserScramCredentials", .key = 50, .lowest = 0, .highest = 0, .flexibleFrom = 0};
    using Response = DescribeUserScramCredentialsResponse;

    struct User {
        std::string name;

        void fields(auto& field) { field("Name", name); }
    };

    /// Empty for all users. Null means the same, but Kafka 4.2 then never answers an account that it refuses.
    std::vector<User> users;

    void fields(auto& field) { field("Users", users); }
};

struct AlterUserScramCredentialsResponse {
    struct User {
        std::string user;
        std::int16_t errorCode = 0;
        std::string errorMessage;

        void fields(auto& field)
        {
            field("User", user);
            field("ErrorCode", errorCode);
            field("ErrorMessage", errorMessage);
        }
    };

    std::int32_t throttleTimeMs = 0;
    std::vector<User> results;

    void fields(auto& field)
    {
        field("ThrottleTimeMs", throttleTimeMs);
        field("Results", results);
    }
};

struct AlterUserScramCredentialsRequest {
    static constexpr Api api{
        .name = "AlterUserScramCredentials", .key = 51, .lowest = 0, .highest = 0, .flexibleFrom = 0};
    using Response = AlterUserScramCredentialsResponse;

    struct Deletion {
        std::string name;
        std::int8_t mechanism = 0;

        void fields(auto& field)
        {
            field("Name", name);
            field("Mechanism", mechanism);
        }
    };

    struct Upsertion {
        std::string name;
        std::int8_t mechanism = 0;
        std::int32_t iterations = 0;
        Blob salt;
        Blob saltedPassword;

        void fields(auto& field)
        {
            field("Name", name);
            field("Mechanism", mechanism);
            field("Iterations", iterations);
            field("Salt", salt);
            field("SaltedPassword", saltedPassword);
        }
    };

    std::vector<Deletion> deletions;
    std::vector<Upsertion> upsertions;

    void fields(auto& field)
    {
        field("Deletions", deletions);
        field("Upsertions", upsertions);
    }
};

} // namespace topicscope::kafka::wire
