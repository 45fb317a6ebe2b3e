#include "models/kafka/wire/routes.h"

#include "models/kafka/errors.h"

namespace topicscope::kafka::wire {

Result<> Routes::refresh(const QStringList& topics, const std::stop_token& stop)
{
    std::vector<std::string> names;
    std::ranges::transform(topics, std::back_inserter(names), &QString::toStdString);
    const auto metadata = m_client->metadata(names, {stop});
    if (!metadata) {
        for (const QString& topic : topics) {
            if (!m_topics.contains(topic) || !m_topics[topic]) {
                m_topics[topic] = Failure(metadata.error());
            }
        }
        return Failure(metadata.error());
    }
    const Failure leaderless(explain(RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE));
    for (const auto& topic : metadata->topics) {
        std::map<int, Result<Route>> routes;
        for (const auto& partition : topic.partitions) {
            const auto leader =
                std::ranges::find(metadata->brokers, partition.leaderId, &MetadataResponse::Broker::nodeId);
            routes[partition.partitionIndex] =
                leader == metadata->brokers.end()
                    ? leaderless
                    : Result<Route>({Endpoint{QString::fromStdString(leader->host), leader->port}, leader->nodeId,
                                     partition.leaderEpoch, topic.topicId});
        }
        m_topics[QString::fromStdString(topic.name)] =
            checkCode(topic.errorCode).map([&] { return std::move(routes); });
    }
    return {};
}

Result<Route> Routes::find(const QString& topic, int partition) const
{
    const auto routes = m_topics.constFind(topic);
    if (routes != m_topics.cend() && !*routes) {
        return Failure(routes->error());
    }
    if (routes == m_topics.cend() || !(*routes)->contains(partition)) {
        return Failure(explain(RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART));
    }
    return (*routes)->at(partition);
}

} // namespace topicscope::kafka::wire
