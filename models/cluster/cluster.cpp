#include "models/cluster/cluster.h"

#include "models/cluster/task.h"

#include <algorithm>

namespace topicscope {

using namespace std::chrono_literals;

std::vector<std::int64_t> readOffsets(Cluster& cluster, const Topic& topic, LogPosition position, std::stop_token stop)
{
    std::vector<std::int64_t> offsets;
    for (const auto& reading : cluster.offsetReader({.topics = {topic}}, position)->sweep(Clock::now() + 5s, stop)) {
        offsets.push_back(reading.offset);
    }
    return offsets;
}

Result<Topic> awaitTopic(Cluster& cluster, const QString& name, std::stop_token stop)
{
    const auto deadline = Clock::now() + 20s;
    do {
        const auto metadata = cluster.metadata(Cluster::Detail::None, stop);
        if (const Topic* topic = metadata ? metadata->find(name) : nullptr;
            topic && topic->partitionCount() > 0 &&
            std::ranges::count(readOffsets(cluster, *topic, LogEnd::End, stop), unknownOffset) == 0) {
            return *topic;
        }
    } while (Clock::now() < deadline && sleepUntil(Clock::now() + 100ms, stop));
    if (stop.stop_requested()) {
        return cancelled();
    }
    return fail(ErrorKind::TimedOut, QString("Some partitions of '%1' have no leader that answers.").arg(name), {},
                "Check the topic's health, then try again.");
}

Result<QMap<QString, QString>> parseConfigs(const QStringList& entries)
{
    QMap<QString, QString> configs;
    for (const QString& entry : entries) {
        if (entry.trimmed().isEmpty()) {
            continue;
        }
        const QString key = entry.section('=', 0, 0).trimmed();
        if (!entry.contains('=') || key.isEmpty()) {
            return fail(ErrorKind::InvalidInput, QString("The config '%1' is not of the form key=value.").arg(entry));
        }
        if (configs.contains(key)) {
            return fail(ErrorKind::InvalidInput, QString("The config '%1' is given twice.").arg(key));
        }
        configs.insert(key, entry.section('=', 1).trimmed());
    }
    return configs;
}

} // namespace topicscope
