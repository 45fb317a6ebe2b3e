#include "models/kafka/acl_admin.h"

#include "models/kafka/errors.h"
#include "models/kafka/topic_admin.h"

#include <array>

namespace topicscope::kafka {
namespace {

using Binding = Owned<rd_kafka_AclBinding_t, rd_kafka_AclBinding_destroy>;

constexpr int firstCode = 2;

Result<Binding> bindingOf(const Acl& acl)
{
    const qsizetype type = aclResourceTypes.indexOf(acl.resourceType);
    const qsizetype operation = aclOperations.indexOf(acl.operation);
    if (const auto valid = acl.check(); !valid) {
        return Failure(valid.error());
    }
    std::array<char, 256> reason{};
    Binding binding(
        rd_kafka_AclBinding_new(static_cast<rd_kafka_ResourceType_t>(firstCode + type), qUtf8Printable(acl.resource),
                                acl.prefixed ? RD_KAFKA_RESOURCE_PATTERN_PREFIXED : RD_KAFKA_RESOURCE_PATTERN_LITERAL,
                                qUtf8Printable(acl.principal), qUtf8Printable(acl.host),
                                static_cast<rd_kafka_AclOperation_t>(firstCode + operation),
                                acl.allow ? RD_KAFKA_ACL_PERMISSION_TYPE_ALLOW : RD_KAFKA_ACL_PERMISSION_TYPE_DENY,
                                reason.data(), reason.size()));
    if (!binding) {
        return fail(ErrorKind::InvalidInput, "That is not a valid ACL.", reason.data());
    }
    return binding;
}

/// librdkafka drops the error of a DescribeAcls reply, so a refusal looks like an empty list.
Result<> checkEmptyListIsTrue(const AdminCall& call)
{
    const auto event = call([&](auto* options, auto* queue) {
        rd_kafka_error_destroy(rd_kafka_AdminOptions_set_include_authorized_operations(options, 1));
        rd_kafka_DescribeCluster(call.client->get(), options, queue);
    });
    if (!event) {
        return Failure(event.error());
    }
    size_t count = 0;
    const auto* allowed = rd_kafka_DescribeCluster_result_authorized_operations(event->get(), &count);
    if (allowed && std::count(allowed, allowed + count, RD_KAFKA_ACL_OPERATION_DESCRIBE) == 0) {
        return check(RD_KAFKA_RESP_ERR_CLUSTER_AUTHORIZATION_FAILED, nullptr);
    }
    const Configs configs = call.broker ? describeBrokerConfigs(call, *call.broker).value_or(Configs()) : Configs();
    const auto authorizer = std::ranges::find(configs, "authorizer.class.name", &ConfigEntry::name);
    const bool absent =
        authorizer != configs.end() && !authorizer->sensitive && authorizer->value.value_or("").isEmpty();
    return absent ? check(RD_KAFKA_RESP_ERR_SECURITY_DISABLED, nullptr) : Result<>();
}

} // namespace

Result<std::vector<Acl>> describeAcls(const AdminCall& call)
{
    const Binding everything(
        rd_kafka_AclBindingFilter_new(RD_KAFKA_RESOURCE_ANY, nullptr, RD_KAFKA_RESOURCE_PATTERN_ANY, nullptr, nullptr,
                                      RD_KAFKA_ACL_OPERATION_ANY, RD_KAFKA_ACL_PERMISSION_TYPE_ANY, nullptr, 0));
    return call([&](auto* options, auto* queue) {
               rd_kafka_DescribeAcls(call.client->get(), everything.get(), options, queue);
           })
        .and_then([&](const Event& event) {
            std::vector<Acl> acls;
            for (const auto* each : items(event.get(), rd_kafka_DescribeAcls_result_acls)) {
                acls.push_back({rd_kafka_AclBinding_principal(each), rd_kafka_AclBinding_host(each),
                                rd_kafka_AclBinding_permission_type(each) == RD_KAFKA_ACL_PERMISSION_TYPE_ALLOW,
                                aclOperations.value(rd_kafka_AclBinding_operation(each) - firstCode, "Other"),
                                aclResourceTypes.value(rd_kafka_AclBinding_restype(each) - firstCode, "Other"),
                                rd_kafka_AclBinding_name(each),
                                rd_kafka_AclBinding_resource_pattern_type(each) == RD_KAFKA_RESOURCE_PATTERN_PREFIXED});
            }
            std::ranges::sort(acls, {}, [](const Acl& acl) { return acl.principal + '\n' + acl.text(); });
            acls.erase(std::ranges::unique(acls).begin(), acls.end());
            return (acls.empty() ? checkEmptyListIsTrue(call) : Result<>()).map([&] { return acls; });
        });
}

Result<> createAcl(const AdminCall& call, const Acl& acl)
{
    return bindingOf(acl)
        .and_then([&](const Binding& binding) {
            auto* only = binding.get();
            return call(
                [&](auto* options, auto* queue) { rd_kafka_CreateAcls(call.client->get(), &only, 1, options, queue); });
        })
        .and_then([](const Event& event) {
            const auto results = items(event.get(), rd_kafka_CreateAcls_result_acls);
            return results.empty() ? check(RD_KAFKA_RESP_ERR__BAD_MSG, nullptr)
                                   : check(rd_kafka_acl_result_error(results[0]));
        });
}

Result<> deleteAcl(const AdminCall& call, const Acl& acl)
{
    return bindingOf(acl)
        .and_then([&](const Binding& binding) {
            auto* only = binding.get();
            return call(
                [&](auto* options, auto* queue) { rd_kafka_DeleteAcls(call.client->get(), &only, 1, options, queue); });
        })
        .and_then([](const Event& event) -> Result<> {
            for (const auto* response : items(event.get(), rd_kafka_DeleteAcls_result_responses)) {
                if (auto valid = check(rd_kafka_DeleteAcls_result_response_error(response)); !valid) {
                    return valid;
                }
                for (const auto* match : items(response, rd_kafka_DeleteAcls_result_response_matching_acls)) {
                    return check(rd_kafka_AclBinding_error(match));
                }
            }
            return fail(ErrorKind::NotFound, "That ACL no longer exists.");
        });
}

} // namespace topicscope::kafka
