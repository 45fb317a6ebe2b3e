#pragma once

#include "models/kafka/kafka_producer.h"

namespace topicscope::kafka {

/// An idempotent producer, or a plain one if the cluster refuses the account a producer id. librdkafka shows that
/// refusal only by failing records, so the first record is sent alone unless the caller knows of it.
Result<std::unique_ptr<Producer>> createFallbackProducer(const ClientSettings& connection, const QString& topic,
                                                         const ProducerSettings& settings, bool knownRefusal,
                                                         const std::stop_token& stop);

} // namespace topicscope::kafka
