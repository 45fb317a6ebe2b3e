#include "app/cli/counted_topics.h"

#include "app/cli/command.h"
#include "models/base/task.h"

namespace topicscope::cli {

namespace {

using namespace std::chrono_literals;

void printHeading(const Topic& topic, const std::optional<Quorums>& quorums)
{
    printLine("Topic: " + topic.name +
              (topic.partitioned ? QString("\tPartitionCount: %1").arg(topic.partitionCount()) : "\tNot partitioned") +
              (quorums ? QString("\tEnsemble: %1\tWriteQuorum: %2\tAckQuorum: %3")
                             .arg(quorums->ensemble)
                             .arg(quorums->write)
                             .arg(quorums->ack)
                       : ""));
}

void printPartition(const Topic& topic, int partition, const Counters& counters, const QString& owner, bool json)
{
    if (json) {
        printJson({{"topic", topic.name},
                   {"partition", partition},
                   {"leader", orNull(counters.broker)},
                   {"replicas", QJsonArray()},
                   {"isr", QJsonArray()},
                   {"owner", owner.isEmpty() ? QJsonValue() : owner},
                   {"storage_bytes", knownOrNull(counters.storedBytes)},
                   {"size_bytes", knownOrNull(counters.storedBytes)},
                   {"backlog", knownOrNull(counters.backlog)}});
    } else {
        printLine(QString("\tTopic: %1\tPartition: %2\tOwner: %3\tStorageSize: %4\tBacklog: %5")
                      .arg(topic.name, QString::number(partition), owner.isEmpty() ? "unknown" : owner,
                           knownOrUnknown(counters.storedBytes), knownOrUnknown(counters.backlog)));
    }
}

} // namespace

int describeCounted(Cluster& cluster, const std::vector<Topic>& topics, bool json)
{
    std::vector<std::vector<OffsetReading>> readings(topics.size());
    inParallel(std::ssize(topics), [&](qsizetype i) {
        readings[i] = cluster.trafficReader({.topics = {topics[i]}})->sweep(Clock::now() + 20s, {});
    });
    // Only now are the owners known. Quorums cost a request, so they come for one topic alone.
    cluster.pollFirst(topics.size() == 1 ? topics.front().name : QString());
    const auto metadata = cluster.metadata(Cluster::Detail::None, {});
    if (!metadata) {
        return reportFailure(metadata.error());
    }
    int exitCode = Success;
    for (size_t i = 0; i < topics.size(); ++i) {
        const Topic* fresh = metadata->find(topics[i].name);
        if (!json) {
            printHeading(topics[i], fresh ? fresh->quorums : std::nullopt);
        }
        for (int partition = 0; partition < std::ssize(readings[i]); ++partition) {
            const Counters& counters = readings[i][partition].counters;
            printPartition(topics[i], partition, counters, metadata->addressOf(counters.broker), json);
        }
        const auto unread =
            std::ranges::find_if(readings[i], [](const OffsetReading& each) { return each.error != nullptr; });
        if (unread != readings[i].end()) {
            printMessage(QString("Warning: %1: %2").arg(topics[i].name, unread->error->oneLine()));
        }
        if (auto error = topics[i].error) {
            error->summary.prepend(topics[i].name + ": ");
            exitCode = reportFailure(*error);
        }
    }
    return exitCode;
}

} // namespace topicscope::cli
