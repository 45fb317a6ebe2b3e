#pragma once

#include "models/cluster/producer.h"
#include "models/kafka/native.h"

namespace topicscope::kafka {

/// A client that is connecting for one topic, and has not been given a record.
struct ProducerClient {
    SharedClient client;
    TopicHandle topic;
};

/// Does not wait for a broker.
Result<ProducerClient> startProducerClient(ClientSettings connection, const QString& topic,
                                           const ProducerSettings& settings);
std::unique_ptr<Producer> producerOn(ProducerClient started, const ProducerSettings& settings);

/// Waits until the topic's partitions are known.
Result<std::unique_ptr<Producer>> createProducer(const ClientSettings& connection, const QString& topic,
                                                 const ProducerSettings& settings, const std::stop_token& stop);
/// Whether a record failed because the account is refused a producer id.
bool refusesIdempotence(const Error& error);

} // namespace topicscope::kafka
