#pragma once

#include "models/cluster/cluster.h"
#include "models/pulsar/client.h"

namespace topicscope::pulsar {

/// Each call blocks.

Result<> createTopic(Client& client, const NewTopic& topic, const std::stop_token& stop);
Result<> growTopic(Client& client, const QString& topic, int partitions, const std::stop_token& stop);
/// Refuses a topic that has clients.
Result<> deleteTopic(Client& client, const QString& topic, const std::stop_token& stop);
/// The policies in force, whether the topic, its namespace or the broker sets them.
Result<Configs> readPolicies(Client& client, const QString& topic, const std::stop_token& stop);

} // namespace topicscope::pulsar
