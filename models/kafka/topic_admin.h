#pragma once

#include "models/cluster/cluster.h"
#include "models/kafka/admin_call.h"

/// Kafka's admin requests on topics, as plain values.
namespace topicscope::kafka {

std::vector<Result<Configs>> describeConfigs(const AdminCall& call, const QStringList& topics);
Result<Configs> describeBrokerConfigs(const AdminCall& call, int broker);
Result<> createTopic(const AdminCall& call, const NewTopic& topic);
Result<> growTopic(const AdminCall& call, const QString& topic, int partitions);
std::vector<Result<>> alterConfigs(const AdminCall& call, const std::vector<ConfigUpdate>& updates, bool validateOnly);
Result<> deleteTopic(const AdminCall& call, const QString& topic);
Result<Election> electPreferredLeaders(const AdminCall& call, const Topic& topic);
Result<std::int64_t> deleteRecords(const AdminCall& call, const TopicPartition& place, std::int64_t before);

} // namespace topicscope::kafka
