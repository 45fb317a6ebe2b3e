#include "models/kafka/broker_configs.h"

#include "models/kafka/admin_call.h"
#include "models/kafka/config_source.h"
#include "models/kafka/errors.h"
#include "models/kafka/wire/config_messages.h"

namespace topicscope::kafka {
namespace {

ConfigEntry brokerEntryOf(const wire::DescribeConfigsResponse::Config& config, bool ofAllBrokers)
{
    const int ownSource = ofAllBrokers ? RD_KAFKA_CONFIG_SOURCE_DYNAMIC_DEFAULT_BROKER_CONFIG
                                       : RD_KAFKA_CONFIG_SOURCE_DYNAMIC_BROKER_CONFIG;
    ConfigEntry entry{.name = QString::fromStdString(config.name),
                      .value = config.value ? std::optional(QString::fromStdString(*config.value)) : std::nullopt,
                      .source = config.configSource == ownSource ? ConfigEntry::Source::Own
                                                                 : configSourceOf(config.configSource),
                      // A broker marks each key with a listener's prefix as read-only, though many are not.
                      .readOnly = config.readOnly && !ofAllBrokers && config.configSource != ownSource &&
                                  !config.name.starts_with("listener.name."),
                      .sensitive = config.isSensitive,
                      .origin = configOriginOf(config.configSource)};
    // The first synonym is the value in force, unless a key of another name gives it.
    for (const auto& synonym : config.synonyms) {
        const bool sameKey = synonym.name == config.name;
        if (!config.isSensitive && (!sameKey || synonym.source != config.configSource)) {
            entry.fallbacks.append(QString("%1%2 (%3)")
                                       .arg(sameKey ? "" : QString::fromStdString(synonym.name) + '=',
                                            synonym.value.empty() ? "none" : QString::fromStdString(synonym.value),
                                            configOriginOf(synonym.source)));
        }
    }
    return entry;
}

class BrokerConfigs : public ConfigEditor {
public:
    explicit BrokerConfigs(wire::SharedWire client) : m_client(std::move(client)) {}

    std::vector<Result<Configs>> readConfigs(const QStringList& names, std::stop_token stop) override
    {
        std::vector<Result<Configs>> results;
        for (const QString& name : names) {
            results.push_back(withMissingPermission("DescribeConfigs on the cluster", read(name, stop)));
        }
        return results;
    }

    std::vector<Result<>> checkConfigs(const std::vector<ConfigUpdate>& updates, std::stop_token stop) override
    {
        return alterEach(updates, true, stop);
    }

    std::vector<Result<>> writeConfigs(const Permit& /*permit*/, const std::vector<ConfigUpdate>& updates,
                                       std::stop_token stop) override
    {
        return alterEach(updates, false, stop);
    }

    [[nodiscard]] QString danger(const QString& key) const override
    {
        const bool deletes = key.startsWith("log.retention.") || key == "log.cleanup.policy";
        if (deletes) {
            return "This config applies to every topic that does not override it. Those topics may lose records.";
        }
        const bool reaches = key.startsWith("listener") || key.startsWith("ssl.") || key == "advertised.listeners";
        return reaches ? "A wrong value can cut clients off from the broker." : "";
    }

private:
    /// A broker answers only for itself, and checks a change against its own configs before it passes the change on.
    Result<std::shared_ptr<wire::Channel>> channelFor(const QString& name, const std::stop_token& stop)
    {
        return (name.isEmpty() ? m_client->controller({stop}) : m_client->channel(name.toInt())).map_error(unsent);
    }

    Result<Configs> read(const QString& name, const std::stop_token& stop)
    {
        const wire::DescribeConfigsRequest request{.resources = {{RD_KAFKA_RESOURCE_BROKER, name.toStdString()}},
                                                   .includeSynonyms = true};
        return channelFor(name, stop)
            .and_then([&](const auto& channel) { return channel->call(request, {stop}); })
            .and_then([&](const wire::DescribeConfigsResponse& reply) -> Result<Configs> {
                if (reply.results.empty()) {
                    return leftOutOfReply("the broker");
                }
                const auto& resource = reply.results.front();
                return checkCode(resource.errorCode, resource.errorMessage).map([&] {
                    Configs configs;
                    for (const auto& config : resource.configs) {
                        configs.push_back(brokerEntryOf(config, name.isEmpty()));
                    }
                    return configs;
                });
            });
    }

    Result<> alter(const ConfigUpdate& update, bool validateOnly, const std::stop_token& stop)
    {
        wire::IncrementalAlterConfigsRequest request{
            .resources = {{RD_KAFKA_RESOURCE_BROKER, update.name.toStdString()}}, .validateOnly = validateOnly};
        for (const auto& [key, value] : update.values) {
            const std::int8_t operation =
                value ? RD_KAFKA_ALTER_CONFIG_OP_TYPE_SET : RD_KAFKA_ALTER_CONFIG_OP_TYPE_DELETE;
            request.resources.front().configs.push_back(
                {key.toStdString(), operation, value ? std::optional(value->toStdString()) : std::nullopt});
        }
        return channelFor(update.name, stop)
            .and_then(
                [&](const auto& channel) { return channel->call(request, {stop, changePatience, replyWaitAfterStop}); })
            .and_then([](const wire::IncrementalAlterConfigsResponse& reply) {
                return reply.responses.empty()
                           ? leftOutOfReply("the broker")
                           : checkConfigCode(reply.responses.front().errorCode, reply.responses.front().errorMessage);
            });
    }

    std::vector<Result<>> alterEach(const std::vector<ConfigUpdate>& updates, bool validateOnly,
                                    const std::stop_token& stop)
    {
        std::vector<Result<>> results;
        results.reserve(updates.size());
        for (const ConfigUpdate& update : updates) {
            results.push_back(withMissingPermission("AlterConfigs on the cluster", alter(update, validateOnly, stop)));
        }
        return results;
    }

    wire::SharedWire m_client;
};

} // namespace

std::unique_ptr<ConfigEditor> createBrokerConfigEditor(wire::SharedWire client)
{
    return client->offers(wire::IncrementalAlterConfigsRequest::api)
               ? std::make_unique<BrokerConfigs>(std::move(client))
               : nullptr;
}

} // namespace topicscope::kafka
