#pragma once

#include "models/cluster/producer.h"
#include "models/pulsar/client.h"

namespace topicscope::pulsar {

/// Sends by WebSocket to the Java producer inside the broker, which routes the records that name no partition. Blocks.
Result<std::unique_ptr<Producer>> createProducer(Client& client, const QString& topic, const ProducerSettings& settings,
                                                 const std::stop_token& stop);

} // namespace topicscope::pulsar
