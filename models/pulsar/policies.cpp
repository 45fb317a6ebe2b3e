#include "models/pulsar/policies.h"

#include "models/base/task.h"
#include "models/cluster/config_units.h"
#include "models/pulsar/names.h"

#include <QJsonDocument>

namespace topicscope::pulsar {
namespace {

const QString retentionKey = "retention";
const QString timeToLiveKey = "messageTTL";
const QString backlogQuotaKey = "backlogQuota";
const QString deduplicationKey = "deduplication";
const QStringList editablePolicies{retentionKey, timeToLiveKey, backlogQuotaKey, deduplicationKey};
const QStringList quotaActions{"producer_request_hold", "producer_exception", "consumer_backlog_eviction"};
const QString policyAdmin = "a tenant admin role";

/// The unit in which Pulsar stores an amount.
struct PolicyUnit {
    /// A Kafka config whose units the amount is shown and typed in.
    const char* like;
    qint64 size;
    const char* name;

    [[nodiscard]] QString text(qint64 amount) const
    {
        return amount == 0 ? "0" : configInUnits(like, QString::number(amount < 0 ? -1 : amount * size));
    }

    [[nodiscard]] Result<qint64> parse(const QString& typed) const
    {
        bool bare = false;
        const qint64 number = typed.trimmed().toLongLong(&bare);
        const auto parsed = parseConfigValue(like, typed);
        if (!parsed || (bare && number != 0 && number != -1)) {
            return invalid(QString("'%1' is not an amount with a unit.").arg(typed.trimmed().left(60)));
        }
        const qint64 amount = parsed->toLongLong();
        if (amount > 0 && (amount % size != 0 || (size > 1 && amount / size > INT32_MAX))) {
            return invalid(QString("Pulsar takes this amount in whole %1, up to 2,147,483,647.").arg(name));
        }
        return amount < 0 ? -1 : amount / size;
    }
};

constexpr PolicyUnit inMinutes{"retention.ms", 60'000, "minutes"};
constexpr PolicyUnit inSeconds{"retention.ms", 1000, "seconds"};
constexpr PolicyUnit inMebibytes{"retention.bytes", 1 << 20, "MiB"};
constexpr PolicyUnit inBytes{"retention.bytes", 1, "bytes"};

/// Absent if the policy is not set.
std::optional<QString> policyText(const QString& key, const QJsonValue& policy)
{
    if (key == retentionKey && policy.isObject()) {
        return inMinutes.text(policy["retentionTimeInMinutes"].toInteger()) + ", " +
               inMebibytes.text(policy["retentionSizeInMB"].toInteger());
    }
    if (key == backlogQuotaKey && policy.isObject()) {
        return inBytes.text(policy["limitSize"].toInteger(-1)) + ", " + policy["policy"].toString();
    }
    if (policy.isBool()) {
        return policy.toBool() ? "on" : "off";
    }
    if (policy.isDouble()) {
        return policy.toInteger() == 0 ? "off" : inSeconds.text(policy.toInteger());
    }
    return std::nullopt;
}

Result<QJsonValue> parsePolicy(const QString& key, const QString& typed)
{
    const QStringList parts = typed.split(',');
    const QString word = parts.back().trimmed().toLower();
    if (key == retentionKey && parts.size() == 2) {
        const auto minutes = inMinutes.parse(parts[0]);
        const auto mebibytes = inMebibytes.parse(parts[1]);
        if (const auto error = firstError(minutes, mebibytes)) {
            return Failure(*error);
        }
        if ((*minutes == 0) != (*mebibytes == 0)) {
            return invalid("The time and size limits must both be 0, which retains nothing, or both be non-zero.");
        }
        return QJsonObject{{"retentionTimeInMinutes", *minutes}, {"retentionSizeInMB", *mebibytes}};
    }
    if (key == backlogQuotaKey && parts.size() == 2 && quotaActions.contains(word)) {
        return inBytes.parse(parts[0]).map([&](qint64 bytes) -> QJsonValue {
            return QJsonObject{{"limitSize", bytes}, {"limitTime", -1}, {"policy", word}};
        });
    }
    if (key == timeToLiveKey && parts.size() == 1) {
        return inSeconds.parse(word == "off" ? "0" : typed).map([](qint64 seconds) {
            return QJsonValue(std::max<qint64>(seconds, 0));
        });
    }
    if (key == deduplicationKey && QStringList{"on", "off", "true", "false"}.contains(typed.trimmed().toLower())) {
        return word == "on" || word == "true";
    }
    return editablePolicies.contains(key)
               ? invalid(QString("'%1' is not a valid value for %2.").arg(typed.left(60), key))
               : invalid(QString("The policies that can be changed are %1.").arg(editablePolicies.join(", ")));
}

QByteArray policyBody(const QJsonValue& policy)
{
    // QJsonDocument writes no bare number or boolean.
    return QJsonDocument(QJsonArray{policy}).toJson(QJsonDocument::Compact).sliced(1).chopped(1);
}

class PolicyEditor : public ConfigEditor {
public:
    PolicyEditor(std::shared_ptr<Client> client, bool ofTopics) : m_client(std::move(client)), m_ofTopics(ofTopics) {}

    std::vector<Result<Configs>> readConfigs(const QStringList& names, std::stop_token stop) override
    {
        std::vector<Result<Configs>> results(names.size());
        inParallel(names.size(), [&](qsizetype i) { results[i] = read(names[i], stop); });
        return results;
    }

    std::vector<Result<>> writeConfigs(const Permit& /*permit*/, const std::vector<ConfigUpdate>& updates,
                                       std::stop_token stop) override
    {
        std::vector<Result<>> results(updates.size());
        inParallel(std::ssize(updates), [&](qsizetype i) {
            // A backlog quota must stay below the retention, so which of the two has to go first depends on their
            // values.
            ConfigChanges open = updates[i].values;
            const auto written = [&](const auto& each) {
                const auto result =
                    withMissingPermission(policyAdmin, write(updates[i].name, each.first, each.second, stop));
                results[i] = result ? results[i] : result;
                return result.has_value();
            };
            if (std::erase_if(open, written) > 0) {
                std::erase_if(open, written);
            }
            if (open.empty()) {
                results[i] = {};
            } else {
                results[i].error().inconclusive |= open.size() < updates[i].values.size();
            }
        });
        return results;
    }

    [[nodiscard]] Result<QString> parseValue(const QString& key, const QString& typed) const override
    {
        // The command line sets a value with a comma apart in brackets.
        return parsePolicy(key, QString(typed).remove('[').remove(']'))
            .map([&](const QJsonValue& policy) { return *policyText(key, policy); })
            .map_error([&](Error error) {
                error.advice = valueHint(key);
                return error;
            });
    }

    [[nodiscard]] QString valueHint(const QString& key) const override
    {
        static const QStringList hints{
            "The time and size limits for keeping acknowledged messages, such as 3 d, 10 GiB. Either can be 'no "
            "limit'.",
            "The age at which unread messages are acknowledged for every subscription, such as 12 h, or off.",
            "The backlog size limit and the action when it is exceeded, such as 10 GiB, producer_request_hold. The "
            "other actions "
            "are producer_exception and consumer_backlog_eviction.",
            "Whether the broker drops messages that a producer sends twice: on or off."};
        return hints.value(editablePolicies.indexOf(key));
    }

    [[nodiscard]] QStringList commonKeys() const override { return editablePolicies; }

    [[nodiscard]] QString danger(const QString& key) const override
    {
        static const QStringList dangers{"Acknowledged messages beyond the limits are deleted.",
                                         "Older messages expire, even if no consumer has read them.",
                                         "Beyond the limit, producers are stopped or unread messages are dropped."};
        return dangers.value(editablePolicies.indexOf(key));
    }

private:
    [[nodiscard]] QString pathTo(const QString& name, const QString& key) const
    {
        const QString holder =
            m_ofTopics ? pathOf(name)
                       : "namespaces/" + encoded(name.section('/', 0, 0)) + '/' + encoded(name.section('/', 1));
        return holder + '/' + (m_ofTopics && key == deduplicationKey ? "deduplicationEnabled" : key);
    }

    Result<std::optional<QString>> readOne(const QString& name, const QString& key, bool applied,
                                           const std::stop_token& stop)
    {
        const bool quota = key == backlogQuotaKey;
        return m_client->admin.get(pathTo(name, key) + (quota ? "Map" : "") + (applied ? "?applied=true" : ""), stop)
            .map(
                [&](const QJsonValue& reply) { return policyText(key, quota ? reply["destination_storage"] : reply); });
    }

    Result<Configs> read(const QString& name, const std::stop_token& stop)
    {
        Configs configs;
        for (const QString& key : editablePolicies) {
            auto value = readOne(name, key, false, stop);
            const bool own = value && *value;
            if (value && !own && m_ofTopics) {
                value = readOne(name, key, true, stop);
            }
            if (!value) {
                return withMissingPermission<Configs>(policyAdmin, Failure(value.error()));
            }
            configs.push_back({key, *value, own ? ConfigEntry::Source::Own : ConfigEntry::Source::Inherited});
        }
        return configs;
    }

    Result<> write(const QString& name, const QString& key, const std::optional<QString>& value,
                   const std::stop_token& stop)
    {
        const QString path =
            pathTo(name, key) + (key == backlogQuotaKey ? "?backlogQuotaType=destination_storage" : "");
        if (!value) {
            return m_client->admin.change("DELETE", path, {}, stop);
        }
        return parsePolicy(key, *value).and_then([&](const QJsonValue& policy) {
            if (m_ofTopics && key == timeToLiveKey) {
                return m_client->admin.change("POST", path + "?messageTTL=" + policyBody(policy), {}, stop);
            }
            return m_client->admin.change("POST", path, policyBody(policy), stop);
        });
    }

    std::shared_ptr<Client> m_client;
    bool m_ofTopics;
};

} // namespace

std::unique_ptr<ConfigEditor> createPolicyEditor(std::shared_ptr<Client> client, bool ofTopics)
{
    return std::make_unique<PolicyEditor>(std::move(client), ofTopics);
}

} // namespace topicscope::pulsar
