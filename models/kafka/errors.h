#pragma once

#include "models/base/error.h"

#include <librdkafka/rdkafka.h>

namespace topicscope::kafka {

/// Explains an error code in plain words, and keeps the broker's text as the detail.
Error explain(rd_kafka_resp_err_t code, const char* brokerText = nullptr);

/// Returns success if there is no error, and the explained error otherwise.
Result<> check(rd_kafka_resp_err_t code, const char* brokerText);
Result<> check(const rd_kafka_error_t* error);

/// `codeOf`, `explainCode` and `checkCode` take an error code as a broker sends it.
rd_kafka_resp_err_t codeOf(std::int16_t code);
Error explainCode(std::int16_t code, const std::string& brokerText = {});
Result<> checkCode(std::int16_t code, const std::string& brokerText = {});

/// For a change of configs or quotas, which brokers often refuse as an invalid request.
Result<> checkConfigCode(std::int16_t code, const std::string& brokerText);

/// `what` is such as "the partition".
Failure leftOutOfReply(const QString& what);
Failure groupLeftOut();

/// Rewrites an authorization error to name the missing permission, such as "Read on topic orders". Brokers never name
/// it.
Error withMissingPermission(const QString& permission, Error error);

template <class Value>
Result<Value> withMissingPermission(const QString& permission, Result<Value> result)
{
    return std::move(result).map_error([&](const Error& error) { return withMissingPermission(permission, error); });
}

} // namespace topicscope::kafka
