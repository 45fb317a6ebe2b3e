#pragma once

#include "models/cluster/users.h"
#include "models/kafka/wire/client.h"

namespace topicscope::kafka {

/// Null if the brokers lack the requests, as before Kafka 2.7. librdkafka 2.14 has these calls, but crashes when a
/// broker refuses the listing.
std::unique_ptr<ScramAdmin> createScramAdmin(wire::SharedWire client);

} // namespace topicscope::kafka
