#pragma once

#include "models/cluster/configs.h"
#include "models/kafka/wire/client.h"

namespace topicscope::kafka {

/// Edits the dynamic configs of a broker, named by its id, or of all brokers, named by an empty text. librdkafka
/// refuses the empty name. Null if the brokers cannot change single keys, as before Kafka 2.3.
std::unique_ptr<ConfigEditor> createBrokerConfigEditor(wire::SharedWire client);

} // namespace topicscope::kafka
