#pragma once

#include "models/cluster/metadata.h"

#include <map>
#include <stop_token>

namespace topicscope {

constexpr std::int64_t unknownSize = -1;

/// A folder in which a broker keeps replicas.
struct LogDir {
    struct Replica {
        int partition = 0;
        std::int64_t bytes = 0;
        /// True for a copy that is on its way from another of the broker's directories.
        bool future = false;
    };

    struct Topic {
        QString name;
        std::vector<Replica> replicas;
    };

    QString path;
    /// Set if the directory is offline.
    std::optional<Error> error;
    /// Of the volume that holds the directory. Brokers before Kafka 3.3 do not tell.
    std::int64_t totalBytes = unknownSize;
    std::int64_t freeBytes = unknownSize;
    std::vector<Topic> topics;
};

/// By broker.
using LogDirs = std::map<int, Result<std::vector<LogDir>>>;

/// For a cluster whose brokers tell what their logs hold.
class LogInspector {
public:
    virtual ~LogInspector() = default;
    /// Asks each live broker of `part`. With `everyTopic` false, it asks only for the partitions that `part` lists.
    virtual LogDirs readLogDirs(const Metadata& part, bool everyTopic, std::stop_token stop) = 0;
    /// For each topic, the largest timestamp of its records, which is negative if it has none. Fails for a topic
    /// unless all of its partitions answer.
    virtual std::vector<Result<std::int64_t>> readNewestTimestamps(const std::vector<Topic>& topics,
                                                                   std::stop_token stop) = 0;
};

} // namespace topicscope
