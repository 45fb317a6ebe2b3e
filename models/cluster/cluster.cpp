#include "models/cluster/cluster.h"

#include <functional>

namespace topicscope {

using namespace std::chrono_literals;

ConfigEditor* Cluster::configEditor(Scope scope)
{
    switch (scope) {
    case Scope::Topic:
        return topicConfigEditor() ? topicConfigEditor() : topicPolicyEditor();
    case Scope::Broker:
        return brokerConfigEditor();
    case Scope::Namespace:
        return namespacePolicyEditor();
    case Scope::Quota:
        return quotaAdmin();
    case Scope::Acl:
    case Scope::Group:
    case Scope::ShareGroup:
        break;
    }
    return nullptr;
}

QString Cluster::fullName(const QString& topic)
{
    return namespaces() ? namespaces()->qualify(topic) : topic;
}

QString Cluster::positionText(const TopicPartition& place, std::int64_t offset)
{
    return messageIds() ? messageIds()->idText(place, offset) : QString::number(offset);
}

Result<std::unique_ptr<RecordReader>> Cluster::reader(Isolation isolation)
{
    const bool uncommitted = isolation == Isolation::Uncommitted && uncommittedReads();
    return uncommitted ? uncommittedReads()->uncommittedReader() : committedReader();
}

std::unique_ptr<OffsetReader> Cluster::trafficReader(const Metadata& metadata)
{
    return counters() ? counters()->counterReader(metadata) : offsetReader(metadata, LogEnd::End);
}

Failure unsupported(const QString& what)
{
    return invalid(QString("Topicscope cannot %1 on this cluster.").arg(what));
}

std::vector<OffsetReading> readPositions(Cluster& cluster, const Topic& topic, LogPosition position,
                                         std::stop_token stop)
{
    return cluster.offsetReader({.topics = {topic}}, position)->sweep(Clock::now() + 5s, stop);
}

std::vector<std::int64_t> readOffsets(Cluster& cluster, const Topic& topic, LogPosition position, std::stop_token stop)
{
    std::vector<std::int64_t> offsets;
    for (const OffsetReading& reading : readPositions(cluster, topic, position, stop)) {
        offsets.push_back(reading.offset);
    }
    return offsets;
}

Error whyUnknown(const OffsetReading& reading, const Topic& topic, const Partition& partition, const Dialect& dialect)
{
    if (reading.error) {
        return *reading.error;
    }
    const bool led = partition.leader || topic.loadsOnDemand;
    return {.kind = ErrorKind::Unreachable,
            .summary = dialect.text(led ? Phrase::LeaderSilent : Phrase::NoLeader),
            .temporary = partition.leader.has_value()};
}

Result<Configs> readTopicConfigs(Cluster& cluster, const QString& topic, std::stop_token stop)
{
    TopicConfigReader* reader = cluster.topicConfigReader();
    return reader ? reader->readTopicConfigs({topic}, stop).front() : unsupported("read a topic's configs");
}

Result<Topic> awaitTopic(Cluster& cluster, const QString& name, std::stop_token stop)
{
    const auto readyTopic = [&]() -> Result<Topic> {
        const auto metadata = cluster.metadata(Cluster::Detail::None, stop);
        const Topic* topic = metadata ? metadata->find(name) : nullptr;
        if (!topic || topic->partitions.empty()) {
            return metadata ? noSuchTopic(name) : Failure(metadata.error());
        }
        const auto readings = readPositions(cluster, *topic, LogEnd::End, stop);
        const auto unknown = std::ranges::find(readings, unknownOffset, &OffsetReading::offset);
        if (unknown == readings.end()) {
            return *topic;
        }
        return Failure(whyUnknown(*unknown, *topic, topic->partitions[unknown - readings.begin()], cluster.dialect()));
    };
    auto topic = repeatDuringElection(readyTopic, std::logical_not(), stop);
    if (topic || stop.stop_requested()) {
        return topic;
    }
    return fail(ErrorKind::TimedOut, QString("Not every partition of '%1' became ready.").arg(name),
                topic.error().text(), "Check the topic's health, then try again.");
}

} // namespace topicscope
