#pragma once

#include "models/cluster/producer.h"
#include "models/kafka/native.h"

namespace topicscope::kafka {

Result<std::unique_ptr<Producer>> createProducer(ClientSettings connection, const QString& topic,
                                                 const ProducerSettings& settings, const std::stop_token& stop);
/// Whether a record failed because the account is refused a producer id.
bool refusesIdempotence(const Error& error);

} // namespace topicscope::kafka
