#pragma once

#include "models/cluster/error.h"

#include <librdkafka/rdkafka.h>

namespace topicscope::kafka {

/// Explains an error code in plain words, and keeps the broker's text beside them.
Error explain(rd_kafka_resp_err_t code, const char* brokerText = nullptr);

/// Success for no error, else its explanation.
Result<> check(rd_kafka_resp_err_t code, const char* brokerText);

} // namespace topicscope::kafka
