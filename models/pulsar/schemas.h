#pragma once

#include "models/cluster/topic_schemas.h"
#include "models/pulsar/client.h"

namespace topicscope::pulsar {

/// Every version of the topic's schema, oldest first. Blocks.
Result<std::vector<TopicSchema>> readSchemas(AdminClient& admin, const QString& topic, const std::stop_token& stop);
std::shared_ptr<TopicSchemas> createTopicSchemas(std::shared_ptr<Client> client);

} // namespace topicscope::pulsar
