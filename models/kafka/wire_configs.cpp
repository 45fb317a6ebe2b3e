#include "models/kafka/wire_configs.h"

#include "models/kafka/config_source.h"
#include "models/kafka/errors.h"
#include "models/kafka/wire/config_messages.h"

#include <QHash>

namespace topicscope::kafka {
namespace {

constexpr size_t topicsPerWireRequest = 1000;

Result<Configs> configsIn(const wire::DescribeConfigsResponse::Resource& resource)
{
    return checkCode(resource.errorCode, resource.errorMessage).map([&] {
        Configs configs;
        for (const auto& entry : resource.configs) {
            configs.push_back(
                {.name = QString::fromStdString(entry.name),
                 .value = entry.value ? std::optional(QString::fromStdString(*entry.value)) : std::nullopt,
                 .source = configSourceOf(entry.configSource),
                 .readOnly = entry.readOnly,
                 .sensitive = entry.isSensitive});
        }
        return configs;
    });
}

} // namespace

std::vector<Result<Configs>> describeConfigs(wire::Client& client, const QStringList& topics,
                                             const std::stop_token& stop)
{
    std::vector<wire::DescribeConfigsRequest> requests;
    for (const QString& topic : topics) {
        if (requests.empty() || requests.back().resources.size() == topicsPerWireRequest) {
            requests.emplace_back();
        }
        requests.back().resources.push_back({RD_KAFKA_RESOURCE_TOPIC, topic.toStdString()});
    }
    const wire::Wait wait{stop, std::chrono::seconds(10)};
    QHash<QString, Result<Configs>> found;
    const auto answered = client.askAnyBroker(wait, [&](wire::Channel& broker) -> Result<> {
        for (const auto& reply : broker.callAll(requests, wait)) {
            if (!reply) {
                return Failure(reply.error());
            }
            for (const auto& resource : reply->results) {
                const QString topic = QString::fromStdString(resource.resourceName);
                found[topic] = withMissingPermission("DescribeConfigs on topic " + topic, configsIn(resource));
            }
        }
        return {};
    });
    const Failure missing =
        answered ? fail(ErrorKind::Other, "The broker's reply did not include the topic.") : Failure(answered.error());
    std::vector<Result<Configs>> results;
    std::ranges::transform(topics, std::back_inserter(results),
                           [&](const QString& topic) { return found.value(topic, missing); });
    return results;
}

} // namespace topicscope::kafka
