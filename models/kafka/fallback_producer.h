#pragma once

#include "models/kafka/kafka_producer.h"
#include "models/kafka/wire/client.h"

namespace topicscope::kafka {

enum class Idempotence { Granted, Refused, Unknown };

/// Asks for a producer id, which is then left unused. Blocks.
Idempotence askForIdempotence(wire::Client& client, const std::stop_token& stop);

/// An idempotent producer, or a plain one if the cluster refuses the account a producer id. librdkafka shows that
/// refusal only by failing records, so the first record is sent alone if the answer is unknown.
Result<std::unique_ptr<Producer>> createFallbackProducer(const ClientSettings& connection, const QString& topic,
                                                         const ProducerSettings& settings, Idempotence idempotence,
                                                         const std::stop_token& stop);

} // namespace topicscope::kafka
