#include "models/kafka/broker_identity.h"

#include "models/kafka/errors.h"
#include "models/kafka/wire/config_messages.h"
#include "models/kafka/wire/log_messages.h"

#include <set>

namespace topicscope::kafka {
namespace {

/// A broker describes only its own configs. Nothing if it does not say, as to an account without that permission.
std::optional<bool> describesItselfAs(wire::Channel& channel, int broker, const std::stop_token& stop)
{
    const wire::DescribeConfigsRequest request{{{RD_KAFKA_RESOURCE_BROKER, std::to_string(broker), {{"broker.id"}}}}};
    const auto reply = channel.call(request, {stop});
    const int code = reply && !reply->results.empty() ? reply->results.front().errorCode : -1;
    return code == 0 || code == RD_KAFKA_RESP_ERR_INVALID_REQUEST ? std::optional(code == 0) : std::nullopt;
}

} // namespace

std::vector<int> brokersServedBy(wire::Channel& channel, const Metadata& metadata, const std::stop_token& stop)
{
    wire::ListOffsetsRequest request;
    std::set<int> asked;
    for (const Topic& topic : metadata.topics) {
        wire::ListOffsetsRequest::Topic entry{topic.name.toStdString()};
        for (const Partition& partition : topic.partitions) {
            if (partition.leader && asked.insert(*partition.leader).second) {
                entry.partitions.push_back({.partitionIndex = partition.id, .timestamp = RD_KAFKA_OFFSET_SPEC_LATEST});
            }
        }
        if (!entry.partitions.empty()) {
            request.topics.push_back(std::move(entry));
        }
    }
    const auto reply = channel.call(request, {stop});
    std::vector<int> served;
    for (const auto& topic : reply ? reply->topics : decltype(reply->topics)()) {
        for (const auto& row : topic.partitions) {
            const Partition* partition = metadata.find({QString::fromStdString(topic.name), row.partitionIndex});
            if (row.errorCode == 0 && partition && partition->leader) {
                served.push_back(*partition->leader);
            }
        }
    }
    return served;
}

Result<bool> confirmMappedBroker(wire::Channel& channel, const Broker& broker, const Endpoint& target,
                                 const Metadata& metadata, const std::stop_token& stop)
{
    const auto mismatch = [&](const QString& found, const QString& detail = {}) {
        return fail(
            ErrorKind::InvalidConfig,
            QString("The address map sends broker %1 (%2) to %3, but that is %4.")
                .arg(QString::number(broker.id), broker.address(), target.text(), found),
            detail,
            "Each broker needs a port-forward of its own. Forward to the broker's pod or host, not to a service.");
    };
    const auto own = channel.call(wire::MetadataRequest{.topics = std::vector<wire::MetadataRequest::Topic>()}, {stop});
    if (const QString id = own ? QString::fromStdString(own->clusterId) : metadata.clusterId;
        id != metadata.clusterId) {
        return mismatch("a broker of another cluster",
                        QString("Its cluster id is %1, not %2.").arg(id, metadata.clusterId));
    }
    const std::vector<int> served = brokersServedBy(channel, metadata, stop);
    if (contains(served, broker.id)) {
        return true;
    }
    const auto isIt = describesItselfAs(channel, broker.id, stop);
    if (!isIt.value_or(served.empty())) {
        return mismatch(served.empty() ? "another broker" : QString("broker %1").arg(served.front()));
    }
    return isIt.has_value();
}

} // namespace topicscope::kafka
