#include "models/kafka/throttle_configs.h"

#include "models/base/task.h"
#include "models/kafka/errors.h"
#include "models/kafka/wire/config_messages.h"

#include <ranges>

namespace topicscope::kafka {
namespace {

// Kafka's numbers for resource types, config sources and operations.
constexpr std::int8_t topicResourceType = 2;
constexpr std::int8_t brokerResourceType = 4;
constexpr std::int8_t setOnTopic = 1;
constexpr std::int8_t setOnBroker = 2;
constexpr std::int8_t setOperation = 0;
constexpr std::int8_t deleteOperation = 1;

/// The keys that go in one request, by resource name: either one broker's, or those of some topics.
struct ThrottleRequest {
    /// Negative for topics, which any broker answers for.
    int broker = -1;
    std::map<std::string, std::vector<ThrottleKey>> resources;

    [[nodiscard]] std::int8_t type() const { return broker < 0 ? topicResourceType : brokerResourceType; }
};

template <class Keys>
std::vector<ThrottleRequest> throttleRequestsFor(const Keys& keys)
{
    std::map<int, ThrottleRequest> byBroker;
    for (const ThrottleKey& key : keys) {
        const std::string name = key.topic.isEmpty() ? std::to_string(key.broker) : key.topic.toStdString();
        byBroker.try_emplace(key.broker, key.broker).first->second.resources[name].push_back(key);
    }
    std::vector<ThrottleRequest> requests;
    std::ranges::copy(std::views::values(byBroker), std::back_inserter(requests));
    return requests;
}

/// Sends the message that `build` makes of each request, and calls `answer(key, resource)` for every key.
template <class Build, class Answer>
void exchangeThrottles(wire::Client& client, const std::vector<ThrottleRequest>& requests, const std::stop_token& stop,
                       const QString& operation, Build build, Answer answer)
{
    std::mutex answering;
    inParallel(std::ssize(requests), [&](qsizetype i) {
        const ThrottleRequest& request = requests[i];
        const auto channel = request.broker < 0 ? client.controller({stop}) : client.channel(request.broker);
        const auto resources = channel.and_then([&](const auto& open) { return build(*open, request); });
        using Resource = typename std::remove_cvref_t<decltype(*resources)>::value_type;
        std::map<std::string, const Resource*> byName;
        for (size_t r = 0; resources && r < resources->size(); ++r) {
            byName[(*resources)[r].resourceName] = &(*resources)[r];
        }
        const std::scoped_lock lock(answering);
        for (const auto& [name, keys] : request.resources) {
            const auto resource = resources.and_then([&, found = byName[name]](const auto&) -> Result<const Resource*> {
                if (!found) {
                    return Failure(Error{.summary = "The broker's reply did not include a requested config.",
                                         .inconclusive = true});
                }
                return checkCode(found->errorCode, found->errorMessage).map([found] { return found; });
            });
            const QString subject = request.broker < 0 ? " on topic " + keys.front().topic : " on the cluster";
            for (const ThrottleKey& key : keys) {
                answer(key, withMissingPermission(operation + subject, resource));
            }
        }
    });
}

Result<ThrottleValue> throttleIn(const wire::DescribeConfigsResponse::Resource& resource, const ThrottleKey& key)
{
    const auto config = std::ranges::find(resource.configs, key.configName().toStdString(),
                                          &wire::DescribeConfigsResponse::Config::name);
    if (config == resource.configs.end() || config->configSource != (key.topic.isEmpty() ? setOnBroker : setOnTopic)) {
        return std::nullopt;
    }
    // A broker hides the value of a config whose type it does not know.
    if (!config->value) {
        return fail(ErrorKind::Unsupported, QString("The %1 is set, but the broker hides its value.").arg(key.text()));
    }
    return QString::fromStdString(*config->value);
}

} // namespace

std::map<ThrottleKey, Result<ThrottleValue>> readThrottles(wire::Client& client, const std::vector<ThrottleKey>& keys,
                                                           const std::stop_token& stop)
{
    std::map<ThrottleKey, Result<ThrottleValue>> values;
    exchangeThrottles(
        client, throttleRequestsFor(keys), stop, "DescribeConfigs",
        [&](wire::Channel& channel, const ThrottleRequest& request) {
            wire::DescribeConfigsRequest message;
            for (const auto& [name, asked] : request.resources) {
                auto& names = message.resources.emplace_back(request.type(), name).configurationKeys.emplace();
                for (const ThrottleKey& key : asked) {
                    names.push_back(key.configName().toStdString());
                }
            }
            return channel.call(message, {stop}).map([](const auto& reply) { return reply.results; });
        },
        [&](const ThrottleKey& key, const auto& resource) {
            values[key] = resource.and_then([&](const auto* found) { return throttleIn(*found, key); });
        });
    return values;
}

std::map<ThrottleKey, Error> setThrottles(wire::Client& client, const std::map<ThrottleKey, ThrottleValue>& values,
                                          const std::stop_token& stop)
{
    std::map<ThrottleKey, Error> failures;
    exchangeThrottles(
        client, throttleRequestsFor(std::views::keys(values)), stop, "AlterConfigs",
        [&](wire::Channel& channel, const ThrottleRequest& request) {
            wire::IncrementalAlterConfigsRequest message;
            for (const auto& [name, changed] : request.resources) {
                auto& resource = message.resources.emplace_back(request.type(), name);
                for (const ThrottleKey& key : changed) {
                    const ThrottleValue& value = values.at(key);
                    resource.configs.push_back({key.configName().toStdString(), value ? setOperation : deleteOperation,
                                                value ? std::optional(value->toStdString()) : std::nullopt});
                }
            }
            return channel.call(message, {stop, std::chrono::seconds(10), std::chrono::seconds(1)})
                .map([](const auto& reply) { return reply.responses; });
        },
        [&](const ThrottleKey& key, const auto& resource) {
            if (!resource) {
                failures[key] = resource.error();
            }
        });
    return failures;
}

} // namespace topicscope::kafka
