#include "models/kafka/log_inspector.h"

#include "models/base/task.h"
#include "models/kafka/errors.h"
#include "models/kafka/wire/broker_messages.h"

namespace topicscope::kafka {
namespace {

/// Both requests make the broker look at its disks.
constexpr std::chrono::seconds diskPatience{10};
constexpr std::int64_t largestTimestampSpec = -3;
constexpr int firstVersionWithLargestTimestamp = 7;

Result<std::vector<LogDir>> logDirsOf(const wire::DescribeLogDirsResponse& reply)
{
    // Before version 3, a refusal is a reply without directories.
    if (reply.errorCode != 0 || reply.results.empty()) {
        return Failure(reply.errorCode != 0 ? explainCode(reply.errorCode)
                                            : explain(RD_KAFKA_RESP_ERR_CLUSTER_AUTHORIZATION_FAILED));
    }
    std::vector<LogDir> dirs;
    dirs.reserve(reply.results.size());
    for (const auto& source : reply.results) {
        LogDir& dir =
            dirs.emplace_back(LogDir{QString::fromStdString(source.logDir), firstError(checkCode(source.errorCode)),
                                     source.totalBytes, source.usableBytes});
        for (const auto& topic : source.topics) {
            auto& replicas = dir.topics.emplace_back(LogDir::Topic{QString::fromStdString(topic.name)}).replicas;
            for (const auto& each : topic.partitions) {
                replicas.push_back({each.partitionIndex, each.partitionSize, each.isFutureKey});
            }
        }
    }
    std::ranges::sort(dirs, {}, &LogDir::path);
    return dirs;
}

class WireLogInspector : public LogInspector {
public:
    explicit WireLogInspector(wire::SharedWire client) : m_client(std::move(client)) {}

    LogDirs readLogDirs(const Metadata& part, bool everyTopic, std::stop_token stop) override
    {
        wire::DescribeLogDirsRequest request;
        if (!everyTopic) {
            request.topics.emplace();
            for (const Topic& topic : part.topics) {
                auto& asked = request.topics->emplace_back(topic.name.toStdString());
                std::ranges::transform(topic.partitions, std::back_inserter(asked.partitions), &Partition::id);
            }
        }
        std::vector<Result<std::vector<LogDir>>> replies(part.brokers.size());
        inParallel(std::ssize(replies), [&](qsizetype i) {
            replies[i] =
                channelTo(part.brokers[i].id, stop)
                    .and_then([&](const auto& channel) { return channel->call(request, {stop, diskPatience}); })
                    .and_then(logDirsOf);
        });
        LogDirs dirs;
        for (size_t i = 0; i < replies.size(); ++i) {
            dirs.emplace(part.brokers[i].id, withMissingPermission("Describe on the cluster", std::move(replies[i])));
        }
        return dirs;
    }

    std::vector<Result<std::int64_t>> readNewestTimestamps(const std::vector<Topic>& topics,
                                                           std::stop_token stop) override
    {
        std::map<int, wire::ListOffsetsRequest> requests;
        std::map<std::string, Result<std::int64_t>> newest;
        for (const Topic& topic : topics) {
            const std::string name = topic.name.toStdString();
            newest[name] = -1;
            for (const Partition& partition : topic.partitions) {
                auto& asked = requests[partition.leader.value_or(-1)].topics;
                if (asked.empty() || asked.back().name != name) {
                    asked.push_back({name});
                }
                asked.back().partitions.push_back({.partitionIndex = partition.id, .timestamp = largestTimestampSpec});
            }
        }
        for (const auto& [leader, request] : requests) {
            const auto reply = askForLargestTimestamps(leader, request, stop);
            if (!reply) {
                for (const auto& topic : request.topics) {
                    newest[topic.name] = Failure(reply.error());
                }
                continue;
            }
            for (const auto& topic : reply->topics) {
                for (const auto& each : topic.partitions) {
                    newest[topic.name] = newest[topic.name].and_then([&](std::int64_t soFar) {
                        return checkCode(each.errorCode).map([&] { return std::max(soFar, each.timestamp); });
                    });
                }
            }
        }
        std::vector<Result<std::int64_t>> results;
        std::ranges::transform(topics, std::back_inserter(results),
                               [&](const Topic& topic) { return newest[topic.name.toStdString()]; });
        return results;
    }

private:
    wire::ReplyTo<wire::ListOffsetsRequest> askForLargestTimestamps(int leader, const wire::ListOffsetsRequest& request,
                                                                    const std::stop_token& stop)
    {
        if (leader < 0) {
            return Failure(explain(RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE));
        }
        return channelTo(leader, stop).and_then([&](const std::shared_ptr<wire::Channel>& channel) {
            return channel->version(wire::ListOffsetsRequest::api, stop).and_then([&](int version) {
                return version >= firstVersionWithLargestTimestamp
                           ? channel->call(request, {stop, diskPatience})
                           : fail(ErrorKind::Unsupported,
                                  "Brokers before Kafka 3.0 do not report the newest timestamp.");
            });
        });
    }

    /// These are channels of their own, so that a slow disk does not hold up the polls of offsets.
    Result<std::shared_ptr<wire::Channel>> channelTo(int broker, const std::stop_token& stop)
    {
        if (!m_client->endpointOf(broker)) {
            std::ignore = m_client->metadata(std::vector<std::string>(), {stop});
        }
        return m_client->endpointOf(broker).map([&](const Endpoint& endpoint) {
            const std::scoped_lock lock(m_mutex);
            auto& channel = m_channels[broker];
            if (!channel || channel->endpoint() != endpoint) {
                channel = m_client->newChannel(endpoint);
            }
            return channel;
        });
    }

    wire::SharedWire m_client;
    std::mutex m_mutex;
    std::map<int, std::shared_ptr<wire::Channel>> m_channels;
};

} // namespace

std::unique_ptr<LogInspector> createLogInspector(wire::SharedWire client)
{
    return std::make_unique<WireLogInspector>(std::move(client));
}

} // namespace topicscope::kafka
