#pragma once

#include "models/cluster/configs.h"
#include "models/pulsar/client.h"

namespace topicscope::pulsar {

/// Edits the retention, the message TTL, the backlog quota and the deduplication of topics, or else of namespaces.
/// Pulsar sets each policy as a whole, so a policy is one key, whose value is a text such as "3 d, 10 GiB".
std::unique_ptr<ConfigEditor> createPolicyEditor(std::shared_ptr<Client> client, bool ofTopics);

} // namespace topicscope::pulsar
