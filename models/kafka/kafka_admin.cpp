#include "models/kafka/kafka_admin.h"

#include "models/kafka/acl_admin.h"
#include "models/kafka/errors.h"
#include "models/kafka/topic_admin.h"
#include "models/kafka/wire_configs.h"

namespace topicscope::kafka {

using namespace std::chrono_literals;

Result<> KafkaAdmin::createTopic(const Permit& /*permit*/, const NewTopic& topic, std::stop_token stop)
{
    return afterTopicChange("Create", topic.name, kafka::createTopic(changeCall(stop), topic));
}

Result<> KafkaAdmin::growTopic(const Permit& /*permit*/, const QString& topic, int partitions, std::stop_token stop)
{
    return afterTopicChange("Alter", topic, kafka::growTopic(changeCall(stop), topic, partitions));
}

Result<> KafkaAdmin::deleteTopic(const Permit& /*permit*/, const QString& topic, std::stop_token stop)
{
    return afterTopicChange("Delete", topic, kafka::deleteTopic(changeCall(stop), topic));
}

std::vector<Result<Configs>> KafkaAdmin::readTopicConfigs(const QStringList& topics, std::stop_token stop)
{
    if (auto asked = m_handover->takeConfigs(topics)) {
        return std::move(*asked);
    }
    // Starting librdkafka for this would take six round trips more.
    if (m_wire && m_wire->distant()) {
        return describeConfigs(*m_wire, topics, stop);
    }
    return describeConfigs(m_metadata.lookup(10s, stop), topics);
}

std::vector<Result<>> KafkaAdmin::checkConfigs(const std::vector<ConfigUpdate>& updates, std::stop_token stop)
{
    return alterConfigs(changeCall(stop), updates, true);
}

std::vector<Result<>> KafkaAdmin::writeConfigs(const Permit& /*permit*/, const std::vector<ConfigUpdate>& updates,
                                               std::stop_token stop)
{
    auto results = alterConfigs(changeCall(stop), updates, false);
    for (const ConfigUpdate& update : updates) {
        m_metadata.forget(update.name);
    }
    return results;
}

Result<Configs> KafkaAdmin::readBrokerConfigs(int broker, std::stop_token stop)
{
    return withMissingPermission("DescribeConfigs on the cluster",
                                 describeBrokerConfigs({m_client.get(), 10s, stop}, broker));
}

Result<Election> KafkaAdmin::electPreferredLeaders(const Permit& /*permit*/, const Topic& topic, std::stop_token stop)
{
    return withMissingPermission("Alter on the cluster", kafka::electPreferredLeaders(changeCall(stop), topic));
}

Result<std::int64_t> KafkaAdmin::deleteRecords(const Permit& /*permit*/, const TopicPartition& place,
                                               std::int64_t before, std::stop_token stop)
{
    m_metadata.refreshLeaders(place.topic, stop);
    return withMissingPermission("Delete on topic " + place.topic,
                                 kafka::deleteRecords(changeCall(stop), place, before));
}

Result<std::vector<Acl>> KafkaAdmin::listAcls(std::stop_token stop)
{
    return withMissingPermission("Describe on the cluster", describeAcls(m_metadata.lookup(10s, stop)));
}

Result<> KafkaAdmin::addAcl(const Permit& /*permit*/, const Acl& acl, std::stop_token stop)
{
    return withMissingPermission("Alter on the cluster", createAcl(changeCall(stop), acl));
}

Result<> KafkaAdmin::deleteAcl(const Permit& /*permit*/, const Acl& acl, std::stop_token stop)
{
    return withMissingPermission("Alter on the cluster", kafka::deleteAcl(changeCall(stop), acl));
}

AdminCall KafkaAdmin::changeCall(const std::stop_token& stop) const
{
    return {m_client.get(), changePatience, stop};
}

Result<> KafkaAdmin::afterTopicChange(const QString& operation, const QString& topic, const Result<>& result)
{
    m_metadata.forget(topic);
    return withMissingPermission(operation + " on topic " + topic, result);
}

} // namespace topicscope::kafka
