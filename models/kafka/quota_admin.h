#pragma once

#include "models/cluster/quotas.h"
#include "models/kafka/wire/client.h"

namespace topicscope::kafka {

/// Null if the brokers lack the requests, as before Kafka 2.6.
std::unique_ptr<QuotaAdmin> createQuotaAdmin(wire::SharedWire client);

} // namespace topicscope::kafka
