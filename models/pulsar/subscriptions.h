#pragma once

#include "models/cluster/groups.h"
#include "models/pulsar/client.h"

namespace topicscope::pulsar {

/// Durable subscriptions as groups. Each is named "subscription@topic", as its name is unique only within a topic.
std::unique_ptr<GroupAdmin> createGroupAdmin(std::shared_ptr<Client> client);

} // namespace topicscope::pulsar
