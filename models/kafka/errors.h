#pragma once

#include "models/base/error.h"

#include <librdkafka/rdkafka.h>

namespace topicscope::kafka {

/// Explains an error code in plain words, and keeps the broker's text beside them.
Error explain(rd_kafka_resp_err_t code, const char* brokerText = nullptr);

/// Success for no error, else its explanation.
Result<> check(rd_kafka_resp_err_t code, const char* brokerText);
Result<> check(const rd_kafka_error_t* error);

/// Has a refusal name the permission that is missing, such as "Read on topic orders", which brokers never do.
Error withMissingPermission(const QString& permission, Error error);

template <class Value>
Result<Value> withMissingPermission(const QString& permission, Result<Value> result)
{
    return std::move(result).map_error([&](const Error& error) { return withMissingPermission(permission, error); });
}

} // namespace topicscope::kafka
