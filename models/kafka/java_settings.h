#pragma once

#include "models/cluster/java_client.h"
#include "models/kafka/native.h"

namespace topicscope::kafka {

/// Translates librdkafka's settings for a connection and its login into those of Kafka's Java client.
Result<JavaConnection> javaConnectionOf(const ClientSettings& client, const Metadata& metadata);

} // namespace topicscope::kafka
