#include "models/kafka/scram_admin.h"

#include "models/kafka/errors.h"

namespace topicscope::kafka {

Result<std::vector<ScramCredential>> describeScramCredentials(const AdminCall& call)
{
    const auto event = call([&](auto* options, auto* queue) {
        rd_kafka_DescribeUserScramCredentials(call.client->get(), nullptr, 0, options, queue);
    });
    if (!event) {
        return Failure(event.error());
    }
    std::vector<ScramCredential> credentials;
    for (const auto* user : items(event->get(), rd_kafka_DescribeUserScramCredentials_result_descriptions)) {
        if (const auto described = check(rd_kafka_UserScramCredentialsDescription_error(user)); !described) {
            return Failure(described.error());
        }
        for (size_t i = 0; i < rd_kafka_UserScramCredentialsDescription_scramcredentialinfo_count(user); ++i) {
            const auto* info = rd_kafka_UserScramCredentialsDescription_scramcredentialinfo(user, i);
            credentials.push_back({rd_kafka_UserScramCredentialsDescription_user(user),
                                   scramMechanisms.value(rd_kafka_ScramCredentialInfo_mechanism(info) - 1, "Other"),
                                   rd_kafka_ScramCredentialInfo_iterations(info)});
        }
    }
    std::ranges::sort(credentials, {},
                      [](const ScramCredential& each) { return std::pair(each.user, each.mechanism); });
    return credentials;
}

Result<> alterScramCredential(const AdminCall& call, const ScramCredential& credential,
                              const std::optional<QString>& password)
{
    const auto mechanism = static_cast<rd_kafka_ScramMechanism_t>(scramMechanisms.indexOf(credential.mechanism) + 1);
    const QByteArray user = credential.user.toUtf8();
    const QByteArray secret = password.value_or(QString()).toUtf8();
    const Owned<rd_kafka_UserScramCredentialAlteration_t, rd_kafka_UserScramCredentialAlteration_destroy> alteration(
        password ? rd_kafka_UserScramCredentialUpsertion_new(user, mechanism, credential.iterations,
                                                             reinterpret_cast<const unsigned char*>(secret.constData()),
                                                             secret.size(), nullptr, 0)
                 : rd_kafka_UserScramCredentialDeletion_new(user, mechanism));
    auto* only = alteration.get();
    return call([&](auto* options, auto* queue) {
               rd_kafka_AlterUserScramCredentials(call.client->get(), &only, 1, options, queue);
           })
        .and_then([](const Event& event) {
            const auto results = items(event.get(), rd_kafka_AlterUserScramCredentials_result_responses);
            return results.empty() ? leftOutOfReply("the user")
                                   : check(rd_kafka_AlterUserScramCredentials_result_response_error(results[0]));
        });
}

} // namespace topicscope::kafka
