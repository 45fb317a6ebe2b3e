#pragma once

#include "models/kafka/wire/batch_builder.h"
#include "models/kafka/wire/routes.h"

namespace topicscope::kafka {

/// Asks the cluster for a new producer's id. Blocks.
Result<wire::BatchStamp> requestProducerId(wire::Client& client, const std::stop_token& stop);

/// What a wire producer needs to know before its first record.
struct SendingStart {
    Result<wire::BatchStamp> stamp;
    wire::Routes routes;

    /// Asks for both side by side. Blocks.
    static SendingStart ask(const wire::SharedWire& client, const QString& topic, const std::stop_token& stop);
};

/// An idempotent producer with acks=all, for a distant cluster or a copy. librdkafka takes seven round trips to start,
/// then sends one batch of a partition in each, and allocates for each record. Every record must name its partition,
/// and `start` must have a stamp.
std::unique_ptr<Producer> createWireProducer(const wire::SharedWire& client, const QString& topic,
                                             const ProducerSettings& settings, SendingStart start);

} // namespace topicscope::kafka
