#pragma once

#include "models/cluster/groups.h"
#include "models/kafka/wire/client.h"

namespace topicscope::kafka {

/// Every group call goes over the wire client, because librdkafka crashes when a coordinator moves, and keeps asking
/// one that has died (confluentinc/librdkafka#5040). Without a wire client, each call fails with the reason.
std::unique_ptr<GroupAdmin> createGroupAdmin(const Result<wire::SharedWire>& client);

} // namespace topicscope::kafka
