#include "models/kafka/scram_admin.h"

#include "models/kafka/admin_call.h"
#include "models/kafka/errors.h"
#include "models/kafka/wire/scram_messages.h"

#include <QPasswordDigestor>
#include <QRandomGenerator>

namespace topicscope::kafka {
namespace {

std::int8_t mechanismCode(const ScramCredential& credential)
{
    return static_cast<std::int8_t>(scramMechanisms.indexOf(credential.mechanism) + 1);
}

Result<std::vector<ScramCredential>> credentialsIn(const wire::DescribeUserScramCredentialsResponse& reply)
{
    Result<> outcome = checkCode(reply.errorCode, reply.errorMessage);
    std::vector<ScramCredential> credentials;
    for (const auto& each : reply.results) {
        outcome = outcome ? checkCode(each.errorCode, each.errorMessage) : outcome;
        for (const auto& [mechanism, iterations] : each.credentialInfos) {
            credentials.push_back(
                {QString::fromStdString(each.user), scramMechanisms.value(mechanism - 1, "Other"), iterations});
        }
    }
    std::ranges::sort(credentials, {},
                      [](const ScramCredential& each) { return std::pair(each.user, each.mechanism); });
    return outcome.map([&] { return credentials; });
}

class KafkaScram : public ScramAdmin {
public:
    explicit KafkaScram(wire::SharedWire client) : m_client(std::move(client)) {}

    Result<std::vector<ScramCredential>> listCredentials(std::stop_token stop) override
    {
        Result<std::vector<ScramCredential>> credentials;
        const auto answered = m_client->askAnyBroker({stop}, [&](wire::Channel& broker) {
            return broker.call(wire::DescribeUserScramCredentialsRequest(), {stop}).map([&](const auto& reply) {
                credentials = credentialsIn(reply);
            });
        });
        return withMissingPermission("Describe on the cluster", answered.and_then([&] { return credentials; }));
    }

    Result<> setCredential(const Permit& /*permit*/, const ScramCredential& credential, const QString& password,
                           std::stop_token stop) override
    {
        std::array<quint32, 8> random{};
        QRandomGenerator::system()->fillRange(random.data(), random.size());
        const QByteArray salt(reinterpret_cast<const char*>(random.data()), sizeof(random));
        const auto hash =
            credential.mechanism == scramMechanisms.front() ? QCryptographicHash::Sha256 : QCryptographicHash::Sha512;
        const QByteArray salted = QPasswordDigestor::deriveKeyPbkdf2(
            hash, password.toUtf8(), salt, credential.iterations, QCryptographicHash::hashLength(hash));
        return alter({.upsertions = {{credential.user.toStdString(),
                                      mechanismCode(credential),
                                      credential.iterations,
                                      {salt.toStdString()},
                                      {salted.toStdString()}}}},
                     stop);
    }

    Result<> deleteCredential(const Permit& /*permit*/, const ScramCredential& credential,
                              std::stop_token stop) override
    {
        return alter({.deletions = {{credential.user.toStdString(), mechanismCode(credential)}}}, stop);
    }

private:
    Result<> alter(const wire::AlterUserScramCredentialsRequest& request, const std::stop_token& stop)
    {
        const auto altered = m_client->controller({stop})
                                 .map_error(unsent)
                                 .and_then([&](const auto& channel) {
                                     return channel->call(request, {stop, changePatience, replyWaitAfterStop});
                                 })
                                 .and_then([](const wire::AlterUserScramCredentialsResponse& reply) {
                                     return reply.results.empty() ? leftOutOfReply("the user")
                                                                  : checkCode(reply.results.front().errorCode,
                                                                              reply.results.front().errorMessage);
                                 });
        return withMissingPermission("Alter on the cluster", altered);
    }

    wire::SharedWire m_client;
};

} // namespace

std::unique_ptr<ScramAdmin> createScramAdmin(wire::SharedWire client)
{
    return client->offers(wire::DescribeUserScramCredentialsRequest::api)
               ? std::make_unique<KafkaScram>(std::move(client))
               : nullptr;
}

} // namespace topicscope::kafka
