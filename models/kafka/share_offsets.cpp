#include "models/kafka/share_offsets.h"

#include "models/kafka/errors.h"
#include "models/kafka/wire/share_messages.h"

namespace topicscope::kafka {
namespace {

Result<ShareOffsets> shareOffsetsIn(const wire::DescribeShareGroupOffsetsResponse& reply)
{
    if (reply.groups.empty()) {
        return groupLeftOut();
    }
    const auto& group = reply.groups.front();
    ShareOffsets offsets;
    for (const auto& topic : group.topics) {
        for (const auto& each : topic.partitions) {
            const TopicPartition place{QString::fromStdString(topic.topicName), each.partitionIndex};
            // The start is negative until a member has first fetched from the partition.
            if (each.errorCode != 0 || each.startOffset >= 0) {
                offsets.starts[place] =
                    checkCode(each.errorCode, each.errorMessage).map([&] { return each.startOffset; });
            }
            if (each.errorCode == 0 && each.lag >= 0) {
                offsets.lags[place] = each.lag;
            }
        }
    }
    return checkCode(group.errorCode, group.errorMessage).map([&] { return offsets; });
}

} // namespace

std::vector<Result<ShareOffsets>> readShareOffsets(wire::Channel& coordinator, const QStringList& groups,
                                                   const std::stop_token& stop)
{
    std::vector<wire::DescribeShareGroupOffsetsRequest> requests(groups.size());
    for (qsizetype i = 0; i < groups.size(); ++i) {
        requests[i].groups.push_back({groups[i].toStdString()});
    }
    std::vector<Result<ShareOffsets>> results;
    for (const auto& reply : coordinator.callAll(std::move(requests), {stop})) {
        results.push_back(reply.and_then(shareOffsetsIn));
    }
    return results;
}

Result<Commits> alterShareOffsets(wire::Channel& coordinator, const QString& group,
                                  const std::map<TopicPartition, std::int64_t>& offsets, const wire::Wait& wait)
{
    wire::AlterShareGroupOffsetsRequest request{group.toStdString()};
    Commits answers;
    for (const auto& [place, offset] : offsets) {
        if (request.topics.empty() || request.topics.back().topicName != place.topic.toStdString()) {
            request.topics.push_back({place.topic.toStdString()});
        }
        request.topics.back().partitions.push_back({place.partition, offset});
        answers[place] = leftOutOfReply("the partition");
    }
    return coordinator.call(request, wait).and_then([&](const wire::AlterShareGroupOffsetsResponse& reply) {
        for (const auto& topic : reply.responses) {
            for (const auto& each : topic.partitions) {
                if (const auto asked = offsets.find({QString::fromStdString(topic.topicName), each.partitionIndex});
                    asked != offsets.end()) {
                    answers[asked->first] =
                        checkCode(each.errorCode, each.errorMessage).map([&] { return asked->second; });
                }
            }
        }
        return checkCode(reply.errorCode, reply.errorMessage).map([&] { return answers; });
    });
}

Result<Commits> deleteShareOffsets(wire::Channel& coordinator, const QString& group,
                                   const std::map<TopicPartition, std::int64_t>& offsets, const wire::Wait& wait)
{
    const auto present = readShareOffsets(coordinator, {group}, wait.stop).front();
    if (!present) {
        return Failure(unsent(present.error()));
    }
    std::map<QString, Result<>> topics;
    for (const auto& [place, offset] : offsets) {
        topics[place.topic] = leftOutOfReply("the topic");
    }
    for (const auto& [place, start] : present->starts) {
        if (topics.contains(place.topic) && !offsets.contains(place)) {
            return invalid("A share group's offsets can be deleted only for a whole topic.");
        }
    }
    wire::DeleteShareGroupOffsetsRequest request{group.toStdString()};
    for (const auto& [topic, outcome] : topics) {
        request.topics.push_back({topic.toStdString()});
    }
    return coordinator.call(request, wait).and_then([&](const wire::DeleteShareGroupOffsetsResponse& reply) {
        for (const auto& topic : reply.responses) {
            topics[QString::fromStdString(topic.topicName)] = checkCode(topic.errorCode, topic.errorMessage);
        }
        Commits answers;
        for (const auto& each : offsets) {
            answers[each.first] = topics[each.first.topic].map([&] { return each.second; });
        }
        return checkCode(reply.errorCode, reply.errorMessage).map([&] { return answers; });
    });
}

} // namespace topicscope::kafka
