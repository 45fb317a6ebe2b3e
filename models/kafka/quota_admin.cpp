#include "models/kafka/quota_admin.h"

#include "models/cluster/config_units.h"
#include "models/kafka/admin_call.h"
#include "models/kafka/errors.h"
#include "models/kafka/wire/quota_messages.h"

#include <QLocale>

namespace topicscope::kafka {
namespace {

QString quotaText(double value)
{
    return QString::number(value, 'f', QLocale::FloatingPointShortest);
}

std::vector<wire::QuotaEntityPart> entityPartsOf(const QString& name)
{
    std::vector<wire::QuotaEntityPart> parts;
    for (const auto& [type, value] : QuotaEntity::named(name).parts) {
        parts.push_back({type.toStdString(), value ? std::optional(value->toStdString()) : std::nullopt});
    }
    return parts;
}

QString entityNameOf(const std::vector<wire::QuotaEntityPart>& parts)
{
    QuotaEntity entity;
    for (const auto& [type, value] : parts) {
        entity.parts[QString::fromStdString(type)] =
            value ? std::optional(QString::fromStdString(*value)) : std::nullopt;
    }
    return entity.name();
}

class KafkaQuotas : public QuotaAdmin {
public:
    explicit KafkaQuotas(wire::SharedWire client) : m_client(std::move(client)) {}

    Result<std::map<QString, Configs>> listQuotas(std::stop_token stop) override
    {
        std::map<QString, Configs> quotas;
        const auto listed = m_client->askAnyBroker({stop}, [&](wire::Channel& broker) {
            return broker.call(wire::DescribeClientQuotasRequest(), {stop})
                .and_then([&](const wire::DescribeClientQuotasResponse& reply) {
                    for (const auto& entry : reply.entries) {
                        Configs& configs = quotas[entityNameOf(entry.entity)];
                        for (const auto& [key, value] : entry.values) {
                            configs.push_back(
                                {QString::fromStdString(key), quotaText(value), ConfigEntry::Source::Own});
                        }
                        std::ranges::sort(configs, {}, &ConfigEntry::name);
                    }
                    return checkCode(reply.errorCode, reply.errorMessage);
                });
        });
        return withMissingPermission("DescribeConfigs on the cluster", listed).map([&] { return quotas; });
    }

    std::vector<Result<Configs>> readConfigs(const QStringList& names, std::stop_token stop) override
    {
        auto quotas = listQuotas(stop);
        std::vector<Result<Configs>> results;
        for (const QString& name : names) {
            results.push_back(quotas ? Result<Configs>((*quotas)[name]) : Failure(quotas.error()));
        }
        return results;
    }

    std::vector<Result<>> checkConfigs(const std::vector<ConfigUpdate>& updates, std::stop_token stop) override
    {
        return alter(updates, true, stop);
    }

    std::vector<Result<>> writeConfigs(const Permit& /*permit*/, const std::vector<ConfigUpdate>& updates,
                                       std::stop_token stop) override
    {
        return alter(updates, false, stop);
    }

    [[nodiscard]] Result<QString> parseValue(const QString& key, const QString& typed) const override
    {
        return parseConfigValue(key, typed.trimmed().endsWith("/s") ? typed.trimmed().chopped(2) : typed)
            .and_then([&](const QString& text) -> Result<QString> {
                const double value = text.toDouble();
                if (!std::isfinite(value) || value <= 0) {
                    return invalid(QString("%1 must be a number above 0.").arg(key), valueHint(key));
                }
                return quotaText(value);
            });
    }

    [[nodiscard]] QStringList commonKeys() const override
    {
        return {"producer_byte_rate", "consumer_byte_rate", "request_percentage", "controller_mutation_rate",
                "connection_creation_rate"};
    }

private:
    std::vector<Result<>> alter(const std::vector<ConfigUpdate>& updates, bool validateOnly,
                                const std::stop_token& stop)
    {
        wire::AlterClientQuotasRequest request{.validateOnly = validateOnly};
        for (const ConfigUpdate& update : updates) {
            request.entries.push_back({entityPartsOf(update.name)});
            for (const auto& [key, value] : update.values) {
                request.entries.back().ops.push_back({key.toStdString(), value.value_or("0").toDouble(), !value});
            }
        }
        const auto reply = m_client->controller({stop}).map_error(unsent).and_then(
            [&](const auto& channel) { return channel->call(request, {stop, changePatience, replyWaitAfterStop}); });
        QHash<QString, Result<>> answers;
        for (size_t i = 0; reply && i < reply->entries.size(); ++i) {
            const auto& entry = reply->entries[i];
            answers[entityNameOf(entry.entity)] = checkConfigCode(entry.errorCode, entry.errorMessage);
        }
        const Failure missing = reply ? leftOutOfReply("the quota") : Failure(reply.error());
        std::vector<Result<>> results;
        results.reserve(updates.size());
        for (const ConfigUpdate& update : updates) {
            results.push_back(
                withMissingPermission("AlterConfigs on the cluster", answers.value(update.name, missing)));
        }
        return results;
    }

    wire::SharedWire m_client;
};

} // namespace

std::unique_ptr<QuotaAdmin> createQuotaAdmin(wire::SharedWire client)
{
    return client->offers(wire::DescribeClientQuotasRequest::api) ? std::make_unique<KafkaQuotas>(std::move(client))
                                                                  : nullptr;
}

} // namespace topicscope::kafka
